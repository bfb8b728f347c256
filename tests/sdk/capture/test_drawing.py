import math

import numpy as np
import pygame
import pytest
from pygame import Surface

from anygame_sdk.clip import ClipWriter, open_clip, records
from anygame_sdk.config import Config
from anygame_sdk.frame import BakedBackdrop, Blit, Text
from anygame_sdk.sources.pygame.passes import replayed
from support.capture import BLUE, DIRT, GOLD, GRASS, RED, SIZE, WHITE, Actor, Enemy, block
from support.redraw import wrong_share


def recorded(rig, path, draw, count):
    """The frames as they were live, and as a clip has them."""
    with ClipWriter(path, config=Config()) as clip:
        for frame in (frames := rig.play(draw, count)):
            clip.write(frame)
    return frames, list(open_clip(path))


def arrow():
    picture = Surface((20, 12), pygame.SRCALPHA)
    pygame.draw.polygon(picture, RED, [(0, 0), (19, 6), (0, 11)])
    return picture


def test_strokes_have_their_geometry_layer_and_owner(rig, tmp_path):
    enemy, actor = Enemy(60, 70), Actor(200, 100, pygame.transform.rotate(arrow(), 30))
    group = pygame.sprite.Group(actor)

    def draw(screen, n):
        screen.fill(GRASS)
        pygame.draw.rect(screen, DIRT, (0, 150, 320, 40))
        enemy.draw(screen)
        group.draw(screen)
        with rig.capture.hud():
            screen.set_clip((0, 0, 100, 30))
            pygame.draw.rect(screen, BLUE, (4, 4, 200, 24), 2, 5, border_top_left_radius=9)
            screen.set_clip(None)
            screen.blit(rig.font.render("Score: 12 é", True, GOLD), (8, 8))

    live, kept = recorded(rig, tmp_path / "run.agr", draw, 2)
    assert list(live[1].drawing) == list(kept[1].drawing) and wrong_share(kept[1]) == 0
    ground, road, body, sprite, panel, score = (frame := kept[1]).drawing
    assert [frame.materials[shape.material].color for shape in (ground, road)] == [GRASS, DIRT]
    assert (road.layer, road.form, road.points, road.entity) == (
        "scenery",
        "rect",
        ((0, 150), (320, 190)),
        None,
    )
    assert (body.form, body.points, body.radii, body.color) == ("circle", ((60, 70),), (10, 10), RED)
    assert [(s.layer, s.entity) for s in (body, sprite)] == [("entities", e.id) for e in frame.entities]
    assert (sprite.box, sprite.rotation) == (tuple(actor.rect), pytest.approx(-math.pi / 6))
    assert (panel.layer, panel.width, panel.radii, panel.clip) == ("hud", 2, (9, 5, 5, 5), (0, 0, 100, 30))
    assert (score.words, score.color, score.box[:2]) == ("Score: 12 é", GOLD, (8, 8))
    assert score.picture.pixels.shape == (score.box[3], score.box[2], 4)


def test_outlined_scaled_and_freetype_text_keeps_its_words(rig, tmp_path):
    pygame.freetype.init()
    ink, edge = (rig.font.render("Outlined", True, color) for color in (WHITE, (0, 0, 0)))
    outlined = Surface((ink.get_width() + 2, ink.get_height() + 2), pygame.SRCALPHA)
    outlined.blits([(edge, (0, 0)), (edge, (2, 2)), (ink, (1, 1))])

    def draw(screen, n):
        screen.fill(GRASS)
        screen.blit(outlined, (10, 10))
        screen.blit(pygame.transform.scale_by(rig.font.render("Large", False, "red", "blue"), 2), (10, 40))
        pygame.freetype.Font(None, 16).render_to(screen, (10, 90), "Free", GOLD)

    frame = recorded(rig, tmp_path / "run.agr", draw, 1)[1][0]
    texts = [(s.words, s.color) for s in frame.drawing if isinstance(s, Text)]
    assert texts == [("Outlined", WHITE), ("Large", (255, 0, 0)), ("Free", GOLD)]


def test_a_baked_backdrop_comes_out_as_its_strokes_and_is_stored_once(rig, tmp_path):
    world, tuft = Surface((1000, 240)), arrow()
    with rig.capture.scenery("meadow"):
        world.fill(GRASS)
        for x, y in np.random.default_rng(0).integers(0, (1000, 240), (2000, 2)).tolist():
            pygame.draw.circle(world, DIRT, (x, y), 2)
        world.blit(tuft, (330, 50))
    with rig.capture.scenery("pond"):
        pygame.draw.rect(world, BLUE, (300, 100, 40, 20))

    def draw(screen, n):
        screen.blit(world, (-100 * min(n, 1), 0))
        Enemy(50 + n, 200).draw(screen)

    live, kept = recorded(rig, tmp_path / "run.agr", draw, 6)
    for frame in (live[5], kept[5]):
        *_, picture, pond, _ = frame.drawing
        assert (picture.box, pond.points) == ((230, 50, 20, 12), ((200, 100), (240, 120)))
        assert frame.materials[pond.material].color == BLUE and 500 < len(frame.drawing) < 800
        assert isinstance(frame.drawing.parts[0], BakedBackdrop) and len(frame.drawing.parts) < 25
        assert wrong_share(frame) == 0
    with (tmp_path / "run.agr").open("rb") as file:
        found = [each.record for each in records.scan(file)]
    assert [record.WhichOneof("content") for record in found[-5:]] == ["frame"] * 4 + ["end"]
    assert found[-2].strokes[0].ByteSize() < 1000


def test_a_scaled_canvas_comes_out_in_window_pixels(rig):
    canvas = Surface((160, 120))

    def draw(screen, n):
        canvas.fill(GRASS)
        Enemy(30 + n, 40).draw(canvas)
        pygame.transform.scale(canvas, SIZE, screen)

    frame = rig.play(draw, 3)[-1]
    body = frame.drawing[-1]
    assert (body.points, body.radii, body.grain) == (((64, 80),), (20, 20), (2, 2))
    assert wrong_share(frame) == 0


def test_a_scrolling_picture_is_stored_as_it_comes_into_view(rig, tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (2000, 240, 3), np.uint8)
    world = pygame.surfarray.make_surface(noise)
    _, kept = recorded(rig, tmp_path / "run.agr", lambda screen, n: screen.blit(world, (-30 * n, 0)), 5)
    assert [wrong_share(frame) for frame in kept] == [0] * 5
    pixels = kept[-1].drawing[0].picture.pixels
    assert np.array_equal(pixels[:, :440, :3], noise[:440].swapaxes(0, 1)) and not pixels[:, 440:].any()
    assert kept[0].drawing[0].picture.tiles[0, 0] == kept[-1].drawing[0].picture.tiles[0, 0]


def test_a_frame_that_was_not_taken_apart_has_a_drawing(rig):
    rig.capture.uninstall()
    rig.screen.fill(GRASS)
    rig.screen.blit(block((9, 9), RED), (5, 5))
    frame = rig.shoot()
    assert [(type(s), s.layer) for s in frame.drawing] == [(Blit, "scenery"), (Blit, "hud")]
    assert wrong_share(frame) == 0


def test_nothing_is_made_until_it_is_read(rig, monkeypatch):
    made = []
    monkeypatch.setattr(replayed, "whole_table", lambda *args: made.append("drawing") or 1 / 0)
    monkeypatch.setattr(replayed.ReplayedPasses, "_make", lambda self, name: made.append(name))
    rig.screen.fill(GRASS)
    Enemy(50, 50).draw(rig.screen)
    frame = rig.capture.snapshot(0, 0.0)
    assert frame.entities and not made
    frame.stored.tables()
    assert made == ["drawing"]
