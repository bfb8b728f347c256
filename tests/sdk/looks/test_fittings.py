"""What a setting makes of a game's lines, grids and bare ground."""

from dataclasses import replace

import numpy as np
import pytest

from support.meadow import entity
from support.scenes import Scene
from support.stages import Stage, apart, mean

BLACK, WHITE, GREY = (0, 0, 0), (255, 255, 255), (128, 128, 128)
GREEN, BROWN, SKY = (50, 140, 60), (140, 100, 60), (140, 200, 240)


@pytest.mark.parametrize("setting", ["arcade", "garden", "board"])
def test_nothing_frames_a_window_that_is_played_to_its_edge(setting):
    picture = Stage(setting=setting).paint(Scene().fill(BLACK).frame())
    assert apart(picture, (0, 80, 4, 80), (8, 80, 4, 80)) < 8


def test_a_centre_line_glows_and_is_not_the_white_of_a_ball():
    scene, bare = Scene().fill(BLACK), Stage(setting="arcade").paint(Scene().fill(BLACK).frame())
    for y in range(0, 288, 30):
        scene.rect(WHITE, 237, y, 6, 20)
    picture = Stage(setting="arcade").paint(scene.frame())
    red, _, blue = mean(picture, 239, 65, 2, 10)
    assert blue > 200 and blue > red + 40 and mean(picture - bare, 244, 65, 2, 10)[2] > 20


def test_a_grid_that_is_ruled_many_times_over_is_faint():
    scene = Scene().fill(BLACK)
    for y in range(40, 241, 20):
        scene.polygon(GREY, (160, y), (320, y), line=1)
        for x in range(160, 321, 20):
            scene.polygon(GREY, (x, 40), (x, 240), line=1)
    picture = Stage(setting="arcade").paint(scene.frame())
    assert 10 < apart(picture, (240, 104, 1, 12), (246, 104, 8, 12)) < 50


@pytest.mark.parametrize("side", [20, 24])
def test_a_lawn_is_chequered_in_the_cells_that_its_snake_keeps_to(side):
    food = replace(entity(1, "Food", 0, 0), box=(3 * side + 1, 2 * side + 1, side - 2, side - 2))
    picture = Stage(setting="garden").paint(replace(Scene().fill(BLACK).frame(), entities=(food,)))
    jumps = np.abs(np.diff(picture[..., 1], axis=1)).mean(axis=0)
    assert set(np.argsort(jumps)[-12:] % side) == {side - 1}


@pytest.mark.parametrize("is_one_rect", [False, True])
def test_lines_round_a_garden_are_a_wall(is_one_rect):
    scene = Scene().fill(BLACK)
    if is_one_rect:
        scene.rect(WHITE, 20, 20, 440, 248, line=2)
    for box in (
        () if is_one_rect else ((20, 20, 440, 2), (20, 266, 440, 2), (20, 20, 2, 248), (458, 20, 2, 248))
    ):
        scene.rect(WHITE, *box)
    picture = Stage(setting="garden").paint(scene.frame())
    assert apart(picture, (15, 80, 4, 100), (40, 80, 4, 100)) > 70 and picture[80:180, 20:22].mean() < 200


def test_mortar_on_a_ledge_goes_but_a_mark_in_another_colour_stays():
    def painted(color):
        scene = Scene().fill(SKY).rect(BROWN, 0, 230, 480, 58)
        return Stage(view="side").paint((scene.rect(color, 200, 250, 60, 2) if color else scene).frame())

    assert np.array_equal(painted((90, 60, 30)), painted(None))
    assert mean(painted((40, 80, 250)), 200, 250, 60, 2)[2] > 180


def test_a_pit_shows_mist_and_no_land():
    scene = Scene().fill(SKY).rect(BROWN, 0, 230, 200, 58).rect(BROWN, 300, 230, 180, 58)
    _, green, blue = mean(Stage(view="side").paint(scene.frame()), 220, 250, 60, 30)
    assert blue > green > 150


def test_round_hills_behind_the_ground_give_way_to_the_backdrop():
    stage = Stage(view="side")
    stage.paint(Scene().fill(SKY).circle(GREEN, 200, 250, 90).rect(BROWN, 0, 250, 480, 38).frame())
    assert stage.art(GREEN)[1] == "backdrop"
