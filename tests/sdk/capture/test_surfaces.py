"""Canvases, subsurfaces, dirty rects and pixels that capture cannot follow."""

import pygame
import pytest

from support.capture import (
    BLUE,
    DIRT,
    GRASS,
    RED,
    SIZE,
    WHITE,
    Actor,
    Enemy,
    block,
    kinds,
    layer_at,
    material_at,
    rigged,
)  # fmt: skip


def scene(canvas, enemy, font):
    canvas.fill(GRASS)
    pygame.draw.rect(canvas, DIRT, (0, 80, 160, 20))
    enemy.draw(canvas)
    canvas.blit(font.render("Hi", False, WHITE, BLUE), (2, 2))


PRESENTERS = {
    "scale": lambda canvas, screen: screen.blit(pygame.transform.scale(canvas, SIZE), (0, 0)),
    "into": lambda canvas, screen: pygame.transform.scale(canvas, SIZE, screen),
    "by": lambda canvas, screen: screen.blit(pygame.transform.scale_by(canvas, 2), (0, 0)),
    "smooth": lambda canvas, screen: screen.blit(pygame.transform.smoothscale(canvas, SIZE), (0, 0)),
}


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("present", PRESENTERS)
def test_a_canvas_scaled_to_the_window(rig, present, fresh):
    kept, enemy = pygame.Surface((160, 120)), Enemy(50, 50)

    def draw(screen, n):
        canvas = pygame.Surface((160, 120)) if fresh else kept
        enemy.x = 50 + n
        scene(canvas, enemy, rig.font)
        PRESENTERS[present](canvas, screen)

    for n, frame in enumerate(rig.play(draw, 4)):
        assert [(e.id, e.box) for e in frame.entities] == [(1, (80 + 2 * n, 80, 40, 40))]
        assert (layer_at(frame, 100, 100), layer_at(frame, 8, 8)) == ("entity", "hud")
        assert material_at(frame, 10, 180).color == DIRT
        assert frame.camera.offset == (0, 0)


def test_a_transparent_layer_of_entities(rig):
    layer, enemy = pygame.Surface(SIZE, pygame.SRCALPHA), Enemy(50, 50)

    def draw(screen, n):
        screen.fill(GRASS)
        layer.fill((0, 0, 0, 0))
        enemy.draw(layer)
        screen.blit(layer, (5, 0))

    assert [e.box for e in rig.play(draw, 2)[1].entities] == [(45, 40, 20, 20)]


def test_subsurfaces_as_target_and_as_sprite_sheet(rig):
    sheet = block((40, 20), RED)
    sheet.fill(BLUE, (20, 0, 20, 20))
    actors, enemy = [Actor(50, 50, sheet.subsurface(20, 0, 20, 20))], Enemy(5, 50)

    def draw(screen, n):
        screen.fill(GRASS)
        enemy.draw(screen.subsurface(160, 0, 160, 240))
        for actor in actors:
            screen.blit(actor.image, actor.rect)

    frame = rig.play(draw, 2)[1]
    assert [(e.box, e.color) for e in frame.entities] == [((155, 40, 20, 20), RED), ((40, 40, 20, 20), BLUE)]
    assert (layer_at(frame, 158, 50), layer_at(frame, 162, 50)) == ("scenery", "entity")


@pytest.mark.parametrize("group", ["RenderUpdates", "LayeredDirty"])
def test_dirty_rect_groups(rig, group):
    class Mover(Actor, pygame.sprite.DirtySprite):
        pass

    backdrop = pygame.Surface(SIZE)
    backdrop.fill(GRASS)
    mover, sitter = Mover(50, 50), Mover(200, 50)
    sprites = getattr(pygame.sprite, group)(mover, sitter)
    rig.screen.blit(backdrop, (0, 0))

    def draw(screen, n):
        sprites.clear(screen, backdrop)
        mover.rect.x += 3
        mover.dirty = 1
        sprites.draw(screen)

    frame = rig.play(draw, 20)[-1]
    assert sorted((e.id, e.position[0]) for e in frame.entities) == [(1, 110), (2, 200)]
    assert "effects" not in frame.stored
    assert (frame.passes["instance"] > 0).sum() == 800


def test_sprites_rubbed_out_with_the_fill_colour(rig):
    actor = Actor(50, 50)
    rig.screen.fill(GRASS)

    def draw(screen, n):
        screen.fill(GRASS, actor.rect)
        actor.rect.x += 30
        screen.blit(actor.image, actor.rect)

    frame = rig.play(draw, 5)[-1]
    assert [e.position[0] for e in frame.entities] == [200]
    assert "effects" not in frame.stored


def test_a_frozen_copy_of_the_window_keeps_its_entities(rig):
    enemy = Enemy(50, 50)
    rig.play(lambda screen, n: scene(screen, enemy, rig.font), 3)
    frozen = rig.screen.copy()
    frame = rig.play(lambda screen, n: screen.blit(frozen, (0, 0)), 5)[-1]
    assert [e.id for e in frame.entities] == [1]


def test_the_window_changes_size(rig):
    enemy = Enemy(50, 50)
    small = rig.play(lambda screen, n: scene(screen, enemy, rig.font), 1)[0]
    pygame.display.set_mode((401, 303))
    large = rig.play(lambda screen, n: scene(screen, enemy, rig.font), 1)[0]
    assert (small.passes["material"].shape, large.passes["material"].shape) == ((240, 320), (303, 401))
    assert large.entities[0].id == small.entities[0].id


def test_a_frame_is_unchanged_by_later_drawing(rig):
    actor = Actor(50, 50)
    rig.screen.fill(GRASS)
    rig.screen.blit(actor.image, actor.rect)
    frame = rig.capture.snapshot(0, 0)
    actor.image.fill((0, 0, 0, 0))
    actor.rect.x += 100
    rig.screen.fill(BLUE)
    assert (layer_at(frame, 50, 50), tuple(frame.passes["color"][50, 50])) == ("entity", RED)


def test_pixels_written_through_an_array_stay_visible(rig):
    scene(rig.screen, Enemy(50, 50), rig.font)
    pygame.surfarray.pixels3d(rig.screen)[200:210, 200:210] = WHITE
    frame = rig.shoot()
    assert (kinds(frame), layer_at(frame, 205, 205)) == (["Enemy"], "effects")
    assert "surfarray" in rig.capture.take_notes()[0]


def test_a_method_bound_before_capture_is_noticed(screen):
    blit, image = screen.blit, block((40, 40), RED)
    with rigged() as rig:
        for _ in range(3):
            screen.fill(GRASS)
            blit(image, (100, 100))
            frame = rig.shoot()
        assert layer_at(frame, 110, 110) == "effects"
        assert len(rig.capture.take_notes()) == 1


def test_a_rotated_scene_stays_visible(rig):
    canvas, enemy = pygame.Surface(SIZE), Enemy(50, 50)

    def draw(screen, n):
        scene(canvas, enemy, rig.font)
        screen.blit(pygame.transform.flip(canvas, True, False), (0, 0))

    assert layer_at(rig.play(draw, 3)[-1], 270, 50) == "hud"


def test_a_raycaster_is_noticed(rig):
    rig.screen.fill(BLUE)
    for x in range(0, 320, 2):
        height = 40 + x // 4 * 2
        pygame.draw.rect(rig.screen, DIRT, (x, 120 - height // 2, 2, height))
    assert rig.shoot().passes["hud"][..., 3].min() == 255
    assert "raycaster" in rig.capture.take_notes()[0]
