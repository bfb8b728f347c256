"""What is no entity follows the user's art too: lines, stars, icons, plates, particles and title screens."""

import random

import numpy as np
import pygame
import pytest
from PIL import Image
from pygame import draw

from anygame_sdk.config import Config
from anygame_sdk.looks.art.stored import stored_art
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.art.packing import packed
from anygame_sdk.looks.perception import lab
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.sources.hints import HintValues
from support.art import LIME, PINK, TEAL, read, svg
from support.capture import rigged, window

PALE = (226, 214, 190)


@pytest.fixture
def shoot():
    """Captures a black frame, with `paint` in one layer."""
    with window(), rigged() as rig:
        pygame.font.init()

        def shoot(layer, paint, has_player=True):
            with rig.capture.scenery("night"):
                rig.screen.fill((0, 0, 0))
            if layer == "scenery":
                with rig.capture.scenery("chalk"):
                    paint(rig.screen)
            if has_player:
                with rig.capture.entity(1, HintValues(kind="Imp")):
                    draw.rect(rig.screen, (220, 30, 30), (280, 200, 20, 20))
            if layer != "scenery":
                with getattr(rig.capture, layer)():
                    paint(rig.screen)
            return rig.shoot()

        yield shoot


def painted(art, frame):
    return next(LookRenderer(open_look("storybook").with_art(art), Config(), hud=True).render_clip([frame]))


def has(picture, color):
    return np.abs(picture.astype(int) - color).max(axis=-1) <= 12


def plain(color):
    return Image.new("RGB", (64, 48), color)


def write(screen, words, place):
    screen.blit(pygame.font.Font(None, 26).render(words, True, "white"), place)


@pytest.mark.parametrize("layer", ["scenery", "hud"])
@pytest.mark.parametrize("ground", [PALE, (40, 40, 44), (120, 120, 120)])
def test_a_faint_centre_line_shows_on_any_backdrop(tmp_path, shoot, layer, ground):
    frame = shoot(layer, lambda screen: draw.line(screen, (40, 40, 40), (160, 0), (160, 240), 2))
    levels = lab(painted(read(tmp_path, {"backdrop.png": plain(ground)}), frame)[100, 150:170])[:, 0]
    assert 9 < np.ptp(levels) < 25


@pytest.mark.parametrize("layer", ["scenery", "effects", "hud"])
def test_a_backdrop_replaces_only_what_it_names_even_once_packed(tmp_path, shoot, layer):
    def lines(screen):
        for x in (60, 160):
            draw.line(screen, (250, 60, 60), (x, 0), (x, 240), 3)

    body = '<rect width="320" height="240" fill="#008c8c" data-replaces="#FA3C3C 158 0 5 241"/>'
    art = stored_art(packed(read(tmp_path, {"backdrop.svg": svg(body, "0 0 320 240")})))
    row = has(painted(art, shoot(layer, lines))[100], TEAL)
    assert row[140:180].all() and not row[60]


def test_a_malformed_replacement_is_explained(tmp_path):
    art = read(tmp_path, {"backdrop.svg": svg('<rect width="9" height="9" data-replaces="white line"/>')})
    assert 'data-replaces="white line"' in art.problems[0] and "#ffffff 398" in art.problems[0]


@pytest.mark.parametrize("layer", ["scenery", "effects", "hud"])
def test_a_picture_stands_for_shapes_of_its_colour_and_size(tmp_path, shoot, layer):
    def discs(screen):
        for x, radius in ((20, 10), (50, 10), (120, 30)):
            draw.circle(screen, (220, 50, 50), (x, 40), radius)
            draw.circle(screen, "white", (x, 40), 3)

    art = read(tmp_path, {"shapes/dc3232-20.png": Image.new("RGBA", (24, 24), LIME)})
    row = has(painted(art, shoot(layer, discs))[40], LIME)
    assert row[15:25].all() and row[45:55].all() and not row[80:].any()


@pytest.mark.parametrize("in_rows", [False, True])
def test_stars_fade_on_a_backdrop_but_pellets_do_not(tmp_path, shoot, in_rows):
    pick = random.Random(1).randrange
    places = [(20 * (i % 8 + 1), 20 * (i // 8 + 1)) if in_rows else (pick(250), pick(180)) for i in range(32)]
    frame = shoot("scenery", lambda screen: [draw.circle(screen, "white", at, 2) for at in places])
    picture = painted(read(tmp_path, {"backdrop.png": plain((70, 50, 40))}), frame)
    assert (picture[:185, :255].min(axis=2).max() > 130) == in_rows


def test_the_selected_card_glows_and_no_other(tmp_path, shoot):
    def cards(screen):
        for x, border in ((20, (80, 180, 240)), (170, (60, 60, 70))):
            draw.rect(screen, (20, 20, 36), (x, 40, 120, 140))
            draw.rect(screen, border, (x, 40, 120, 140), 2)
            write(screen, "Play", (x + 10, 60))

    art = read(tmp_path, {"hud/panel.png": plain(PINK), "backdrop.png": plain((40, 30, 20))})
    blue = painted(art, shoot("hud", cards))[120, :, 2]
    assert blue[18] > 200 and blue[168] < 40


def test_loose_words_get_a_plate_and_a_title_screen_its_own_backdrop(tmp_path, shoot):
    files = {"hud/plate.png": plain(PINK), "backdrop.png": plain(TEAL), "backdrop.title.png": plain(LIME)}
    art = read(tmp_path, files)
    play = painted(art, shoot("hud", lambda screen: write(screen, "Score: 12", (10, 10))))
    title = painted(art, shoot("hud", lambda screen: write(screen, "IMPS", (140, 60)), has_player=False))
    assert has(play[:40, :130], PINK).sum() > 800 and has(play[150, :200], TEAL).all()
    assert has(title[220], LIME).all() and not art.problems


def test_a_particle_takes_the_users_shape_in_its_own_colour(tmp_path, shoot):
    ring = svg('<circle cx="20" cy="20" r="16" fill="none" stroke="#fff" stroke-width="8"/>')
    art = read(tmp_path, {"effects/spark.svg": ring, "backdrop.png": plain(TEAL)})
    row = painted(art, shoot("effects", lambda screen: draw.circle(screen, PINK, (50, 50), 9)))[50]
    assert has(row[50], TEAL) and has(row[38:46], PINK).any()
