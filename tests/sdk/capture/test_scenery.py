"""Materials and the camera."""

import random

import numpy as np
import pygame
import pytest

from support.capture import DIRT, GRASS, SIZE, WATER, Actor, Enemy, block, kinds, material_at, rigged


def paint(surface):
    surface.fill(GRASS)
    pygame.draw.line(surface, DIRT, (0, 100), (320, 100), 30)
    pygame.draw.circle(surface, WATER, (250, 190), 35)
    return surface


def noisy_picture():
    pixels = pygame.surfarray.array3d(paint(pygame.Surface(SIZE))).astype(int)
    return pygame.surfarray.make_surface(pixels + np.random.default_rng(0).integers(-14, 15, pixels.shape))


@pytest.mark.parametrize("backdrop", [None, lambda: paint(pygame.Surface(SIZE)).convert(), noisy_picture])
def test_scenery_splits_and_continues_behind_entities(rig, backdrop):
    enemy, image = Enemy(100, 100), backdrop and backdrop()

    def draw(screen, n):
        screen.blit(image, (0, 0)) if image else paint(screen)
        enemy.draw(screen)

    for frame in rig.play(draw, 3):
        for spot, color in [((20, 20), GRASS), ((100, 100), DIRT), ((250, 190), WATER)]:
            assert material_at(frame, *spot).color == pytest.approx(color, abs=3)
        assert len(np.unique(frame.passes["material"])) == 3
        assert len(np.unique(frame.passes["material"][:70])) == 1


def test_a_backdrop_baked_before_capture_began(screen):
    image = paint(pygame.Surface(SIZE))
    with rigged() as rig:
        frame = rig.play(lambda screen, n: screen.blit(image, (0, 0)), 1)[0]
    assert material_at(frame, 100, 100).color == DIRT


def test_names_are_fixed_and_renames_merge(screen):
    with rigged() as rig:
        frame = rig.play(lambda screen, n: paint(screen), 1)[0]
    assert [m.name for m in frame.materials] == ["green-54843c", "brown-9c6c3c", "blue-3c6ccc"]
    with rigged('[materials]\ngreen-54843c = "land"\nbrown-9c6c3c = "land"') as rig:
        frame = rig.play(lambda screen, n: paint(screen), 1)[0]
    assert [m.name for m in frame.materials] == ["land", "blue-3c6ccc"]


def test_changing_gradients_make_few_materials(rig):
    def draw(screen, n):
        screen.fill(GRASS)
        for y in range(240):
            pygame.draw.line(screen, (y, n * 25, 255 - y), (0, y), (300, y))

    assert len(rig.play(draw, 10)[-1].materials) <= 40


class Crate(Actor):
    pass


def test_sprites_edge_to_edge_are_tiles_and_scattered_ones_are_not(rig):
    group = pygame.sprite.Group(Actor(10 + 20 * i, 200, block((20, 20), DIRT)) for i in range(12))
    group.add(Crate(10 + 25 * i, 50) for i in range(12))

    def draw(screen, n):
        screen.fill(GRASS)
        group.draw(screen)

    frame = rig.play(draw, 1)[0]
    assert kinds(frame) == ["Crate"] * 12
    assert material_at(frame, 50, 200).color == DIRT


def tiles(varied):
    images, dice = [block((32, 32), GRASS), block((32, 32), DIRT)], random.Random(1)
    level = {(i, j): images[varied and dice.random() < 0.2] for i in range(40) for j in range(40)}

    def draw(screen, left, top):
        for i in range(left // 32, left // 32 + 11):
            for j in range(top // 32, top // 32 + 9):
                screen.blit(level[i, j], (i * 32 - left, j * 32 - top))

    return draw


def viewport(cut):
    level = pygame.Surface((900, 900))
    paint(level)

    def draw(screen, left, top):
        if cut == "area":
            screen.blit(level, (0, 0), (left, top, *SIZE))
        elif cut == "subsurface":
            screen.blit(level.subsurface(left, top, *SIZE), (0, 0))
        else:
            screen.blit(level, (-left, -top))

    return draw


def grid(_):
    def draw(screen, left, top):
        screen.fill(GRASS)
        for x in range(-left % 40, 320, 40):
            pygame.draw.line(screen, DIRT, (x, 0), (x, 240))
        for y in range(-top % 40, 240, 40):
            pygame.draw.line(screen, DIRT, (0, y), (320, y))

    return draw


def landmarks(_):
    trees = [Enemy(30 + 70 * i, 30 + 70 * j) for i in range(10) for j in range(10)]

    def draw(screen, left, top):
        screen.fill(GRASS)
        for tree in trees:
            pygame.draw.circle(screen, DIRT, (tree.x - left, tree.y - top), 8)

    return draw


@pytest.mark.parametrize(
    ("make", "option"),
    [(tiles, False), (tiles, True), (grid, None), (landmarks, None)]
    + [(viewport, cut) for cut in ("area", "subsurface", "offset")],
)
def test_the_camera_follows_scrolling_without_drift(rig, make, option):
    ground, hero, dice = make(option), Actor(160, 120), random.Random(2)
    path = [(0, 0)]
    for _ in range(40):
        path.append((path[-1][0] + dice.randint(0, 9), max(0, path[-1][1] + dice.randint(-3, 6))))

    def draw(screen, n):
        ground(screen, *path[n])
        screen.blit(hero.image, hero.rect)

    frames = rig.play(draw, len(path))
    assert [frame.camera.offset for frame in frames] == path
    assert frames[-1].entities[-1].position[:2] == (160 + path[-1][0], 120 + path[-1][1])
