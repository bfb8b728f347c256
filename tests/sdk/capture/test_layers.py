"""Effects and the HUD."""

import numpy as np
import pygame
import pygame.freetype
import pygame.gfxdraw
import pytest

from anygame_sdk.frame.passes import over
from support.capture import (
    BLUE,
    DIRT,
    GOLD,
    GRASS,
    RED,
    WATER,
    WHITE,
    Actor,
    Enemy,
    block,
    kinds,
    layer_at,
    material_at,
)


class Knight(Enemy):
    def draw(self, screen):
        halo = pygame.Surface((80, 80), pygame.SRCALPHA)
        pygame.draw.circle(halo, (100, 200, 255, 60), (40, 40), 40)
        screen.blit(halo, (self.x - 40, self.y - 40))
        super().draw(screen)
        pygame.draw.circle(screen, WHITE, (self.x + 3, self.y), 2)
        pygame.draw.rect(screen, RED, (self.x - 12, self.y - 18, 24, 4))
        pygame.draw.rect(screen, GOLD, (self.x - 12, self.y - 18, 3, 4))
        pygame.draw.circle(screen, WHITE, (self.x, self.y), 60, 2)
        pygame.draw.line(screen, GOLD, (self.x, self.y), (self.x, self.y + 100), 3)


def test_effects_drawn_inline_leave_the_entity(rig):
    knight = Knight(100, 100)

    def draw(screen, n):
        screen.fill(GRASS)
        knight.draw(screen)

    frame = rig.play(draw, 1)[0]
    assert [e.box for e in frame.entities] == [(90, 90, 20, 20)]
    for spot in [(89, 83), (110, 83), (159, 100), (100, 190), (125, 100)]:
        assert layer_at(frame, *spot) == "effects"
        assert tuple(frame.passes["color"][spot[1], spot[0]]) == GRASS
    assert frame.passes["effects"][100, 125] == pytest.approx((100, 200, 255, 60), abs=4)
    assert layer_at(frame, 103, 99) == layer_at(frame, 95, 100) == "entity"  # it covers its halo


class Particle(Enemy):
    pass


class Note:
    def __init__(self, font):
        self.x, self.y, self.image = 200, 100, font.render("+10", False, GOLD, RED)


def test_later_loops_particles_and_floating_text(rig):
    enemies, particles, notes = [Enemy(50, 100)], [Particle(120, 100)], [Note(rig.font)]

    def draw(screen, n):
        screen.fill(GRASS)
        for thing in enemies + particles:
            thing.draw(screen)
        for enemy in enemies:
            pygame.draw.rect(screen, GOLD, (enemy.x - 10, enemy.y - 16, 20, 3))
        for note in notes:
            note.y -= 1
            screen.blit(note.image, (note.x, note.y))

    frame = rig.play(draw, 3)[-1]
    assert kinds(frame) == ["Enemy"]
    assert {layer_at(frame, *spot) for spot in [(50, 85), (120, 100), (203, 101)]} == {"effects"}


@pytest.mark.parametrize("enemies", [[], [Enemy(100, 100)]])
def test_an_inline_panel_is_hud_and_an_inline_path_is_not(rig, enemies):
    def draw(screen, n):
        screen.fill(GRASS)
        pygame.draw.line(screen, DIRT, (0, 60), (320, 60), 30)
        for enemy in enemies:
            enemy.draw(screen)
        pygame.draw.rect(screen, (30, 30, 40), (0, 200, 320, 40))
        pygame.draw.circle(screen, GOLD, (250, 220), 8)
        screen.blit(rig.font.render("Gold 12", True, WHITE), (10, 210))
        screen.blit(block((100, 10), (255, 0, 0, 128)), (200, 10))

    frame = rig.play(draw, 1)[0]
    assert material_at(frame, 10, 60).color == DIRT
    assert material_at(frame, 10, 220).color == GRASS
    assert np.array_equal(frame.passes["hud"][200:, :, :3], rig.pixels()[200:])
    assert frame.passes["hud"][200:, :, 3].min() == 255
    styled = over(np.full((240, 320, 3), (0, 0, 200), np.uint8), frame.passes["hud"])
    assert styled[15, 250] == pytest.approx((128, 0, 100), abs=2)


def test_icons_in_a_hud_function_are_not_entities(rig):
    enemy = Enemy(100, 100)

    def draw_hud(screen):
        for life in [Enemy(20, 20), Enemy(45, 20)]:
            life.draw(screen)

    def draw(screen, n):
        screen.fill(GRASS)
        draw_hud(screen)
        enemy.draw(screen)

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 20, 20)) == (["Enemy"], "hud")


def test_a_class_named_like_ui_may_draw_the_whole_game(rig):
    class GameUI:
        def draw(self, screen, n):
            screen.fill(GRASS)
            for enemy in [Enemy(100, 100)]:
                enemy.draw(screen)

    frame = rig.play(GameUI().draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 5, 5)) == (["Enemy"], "scenery")


def test_a_labelled_sprite_is_a_button_and_a_lettered_one_is_a_unit(rig):
    start, unit = Actor(100, 50, block((80, 30), BLUE)), type("Unit", (Actor,), {})(100, 150)
    start.image.blit(rig.font.render("Start", True, WHITE), (5, 5))
    unit.image.blit(rig.font.render("K", True, WHITE), (5, 5))
    group = pygame.sprite.Group(start, unit)

    def draw(screen, n):
        screen.fill(GRASS)
        group.draw(screen)

    frame = rig.play(draw, 1)[0]
    assert (kinds(frame), layer_at(frame, 130, 60)) == (["Unit"], "hud")


def test_a_menu_is_all_hud(rig):
    def draw(screen, n):
        screen.fill(BLUE)
        screen.blit(rig.font.render("Press space", True, WHITE), (120, 110))

    assert rig.play(draw, 1)[0].passes["hud"][..., 3].min() == 255


def test_a_dimming_overlay_keeps_the_scene_beneath(rig):
    enemy = Enemy(100, 100)

    def draw(screen, n):
        screen.fill(GRASS)
        enemy.draw(screen)
        veil = pygame.Surface(screen.get_size())
        veil.set_alpha(150)
        screen.blit(veil, (0, 0))
        screen.blit(rig.font.render("Paused", True, WHITE), (140, 110))

    frame = rig.play(draw, 2)[1]
    assert kinds(frame) == ["Enemy"]
    assert tuple(frame.passes["hud"][5, 5]) == (0, 0, 0, 150)
    assert tuple(frame.passes["color"][100, 100]) == RED


def test_gfxdraw_freetype_keywords_and_additive_light(rig):
    pygame.freetype.init()
    font, enemies = pygame.freetype.Font(None, 20), [Enemy(50, 100)]

    def draw(screen, n):
        screen.fill(color=GRASS)
        for enemy in enemies:
            pygame.gfxdraw.filled_circle(screen, enemy.x, enemy.y, 10, RED)
            pygame.gfxdraw.aacircle(screen, enemy.x, enemy.y, 10, RED)
            pygame.draw.circle(screen, color="white", center=(enemy.x, enemy.y), radius=40, width=2)
            screen.blit(block((10, 10), (90, 60, 0)), (enemy.x + 15, 95), special_flags=pygame.BLEND_RGB_ADD)
        font.render_to(screen, (200, 10), "HHH", WHITE, BLUE)
        screen.blit(font.render("HHH", WHITE, BLUE)[0], (200, 50))

    frame = rig.play(draw, 2)[1]
    assert [e.box for e in frame.entities] == [(40, 90, 21, 21)]
    spots = [(50, 100), (89, 100), (70, 100), (205, 15), (205, 55)]
    assert [layer_at(frame, *spot) for spot in spots] == ["entity", "effects", "effects", "hud", "hud"]


def test_a_world_that_arrives_in_one_additive_blit(rig):
    actors = [Actor(50, 50), Actor(60, 50, block((20, 20), BLUE))]

    def draw(screen, n):
        screen.fill((10, 10, 30))
        world = pygame.Surface(screen.get_size(), pygame.SRCALPHA)
        for actor in actors:
            world.blit(actor.image, actor.rect, special_flags=pygame.BLEND_ADD)
        screen.blit(world, (0, 0), special_flags=pygame.BLEND_ADD)
        for left in (100, 105):
            screen.blit(block((20, 20), (140, 100, 0)), (left, 100), special_flags=pygame.BLEND_ADD)

    assert kinds(rig.play(draw, 2)[1]) == ["Actor.blue", "Actor.red"]


def test_icons_after_a_label_are_hud_even_before_the_entities(rig):
    heart, enemy = block((10, 10), RED), Enemy(100, 100)

    def draw(screen, n):
        screen.fill(GRASS)
        screen.blit(rig.font.render("Lives", True, WHITE), (5, 5))
        for i in range(10):
            screen.blit(heart, (50 + 12 * i, 6))
        enemy.draw(screen)

    assert layer_at(rig.play(draw, 1)[0], 160, 10) == "hud"


@pytest.mark.parametrize("case", ["plain", "hidden by an entity", "additive"])
def test_painting_the_layers_is_laying_their_arrays_over_a_picture(rig, case):
    screen, glass = rig.screen, block((200, 30), (0, 0, 40, 150))
    screen.fill(GRASS)
    with rig.capture.effects():
        pygame.draw.circle(screen, GOLD, (100, 100), 40, 3)
        screen.blit(
            block((60, 60), (90, 30, 0, 90)), (70, 85), None, pygame.BLEND_RGB_ADD * (case == "additive")
        )
    Enemy(130 if case == "hidden by an entity" else 250, 100).draw(screen)
    with rig.capture.hud():
        screen.blit(glass, (0, 50))
        screen.blit(rig.font.render("Score 12", True, WHITE), (60, 60))
    frame = rig.shoot()
    with rig.capture.paused():
        picture, expected = pygame.Surface(frame.size, 0, 32), np.full((*frame.size[::-1], 3), WATER, float)
        picture.fill(WATER)
        picture.set_clip((80, 0, 999, 999))
        for name in ("effects", "hud"):
            frame.stored.paint(name, picture)
            layer = frame.stored[name][:, 80:]
            expected[:, 80:] += (layer[..., :3] - expected[:, 80:]) * (layer[..., 3:] / 255)
        assert np.abs(pygame.surfarray.array3d(picture).swapaxes(0, 1) - expected).max() <= 4
