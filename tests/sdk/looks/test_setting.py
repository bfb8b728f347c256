import math
from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk import Frame, Material
from anygame_sdk.config import parse_config
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting.materials import MaterialCasting
from anygame_sdk.looks.casting.subjects import SubjectCasting
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting.headings import Headings
from support.floor import road
from support.meadow import entity

BLACK, BLUE, GREEN, BROWN, WHITE = (9, 9, 9), (135, 206, 235), (60, 160, 60), (140, 90, 50), (250, 250, 250)
FLOOR = [np.s_[180:]]
LEDGES = [np.s_[50:62, 20:90], np.s_[100:112, 120:200], np.s_[150:162, 30:110]]
WALLS = [np.s_[:16], np.s_[180:], np.s_[:, :16], np.s_[:, -16:]]
ROWS, COLUMNS = np.indices((200, 300))


def scene(backdrop, *layers, entities=()):
    """Each layer is a colour and the places that it covers."""
    plane = np.zeros((200, 300), np.uint16)
    for index, (_, places) in enumerate(layers, 1):
        for place in places:
            plane[place] = index
    colors = (backdrop, *(color for color, _ in layers))
    materials = tuple(Material(f"m{i}", color) for i, color in enumerate(colors))
    return Frame(0, 0.0, (300, 200), {"material": plane}, tuple(entities), materials=materials)


def grounds(*frames, toml=""):
    casting = MaterialCasting(open_look(None), parse_config(toml))
    return [[ground.art for ground in casting.watch(frame)] for frame in frames][-1]


def parts(frame):
    casting = SubjectCasting(open_look(None), parse_config(""))
    casting.watch(frame)
    return casting.parts


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (scene(BLUE, (GREEN, FLOOR), (BROWN, LEDGES)), "sky cliff brick"),
        (scene(BLACK, (GREEN, LEDGES)), "sky cliff"),
        (scene(BLUE, (BROWN, FLOOR), (GREEN, [np.s_[172:180]])), "sky cliff cliff"),
        (scene(BLUE, ((115, 186, 225), [np.s_[100:]]), (GREEN, FLOOR)), "sky sky cliff"),
        (scene(BLUE, (GREEN, FLOOR), (WHITE, [np.hypot(ROWS - 40, COLUMNS - 90) < 22])), "sky cliff sky"),
        (scene(BLUE, (WHITE, [np.s_[::20], np.s_[:, ::20]]), (GREEN, FLOOR)), "sky sky cliff"),
        (scene(BLACK, (GREEN, WALLS)), "grass stone"),
        (scene(GREEN, (BROWN, FLOOR)), "grass dirt"),
        (scene(BLACK, (WHITE, [np.s_[110:]]), entities=[entity(1, "Player", 150, 150)]), "grass stone"),
    ],
    ids=["level", "ledges", "turf", "gradient", "cloud", "grid", "arena", "field", "the edge of a map"],
)
def test_only_a_side_view_gets_a_sky_and_upright_ground(frame, expected):
    assert grounds(frame) == expected.split()


def test_a_level_after_a_menu_is_cast_afresh():
    assert grounds(scene(BLACK), scene(BLACK, (GREEN, FLOOR))) == ["sky", "cliff"]


def test_agr_toml_makes_or_unmakes_a_side_view():
    toml = '[casting.materials]\nm0 = "{}"'.format
    assert grounds(scene(BLACK, (GREEN, WALLS)), toml=toml("sky")) == ["sky", "cliff"]
    assert not {"sky", "cliff"} & set(grounds(scene(BLACK, (GREEN, FLOOR)), toml=toml("snow")))


def test_grass_under_a_3d_sky_stays_grass():
    frame = replace(road(), materials=(Material("grass"), Material("sky")))
    frame.stored["material"][:40] = 1
    assert grounds(frame) == ["grass", "sky"]


@pytest.mark.parametrize(("power", "backdrop"), [(2, "sky"), (1, "grass")], ids=["jump", "walk up and down"])
def test_a_jump_gives_away_a_walled_level(power, backdrop):
    heights = [0, 0, *(1 - abs(step / 18 - 1) ** power for step in range(37)), 0, 0]
    frames = [
        replace(
            scene(WHITE, (BLACK, WALLS), entities=[entity(1, "Player", 99, 172 - round(70 * h))]), time=i / 60
        )
        for i, h in enumerate(heights)
    ]
    assert grounds(*frames)[0] == backdrop


@pytest.mark.parametrize(
    ("y", "foe", "expected"),
    [
        (100, "Enemy", "grass Knight Goblin"),
        (185, "Enemy", "space Ship Saucer"),
        (100, "Ufo", "space Ship Saucer"),
    ],
)
def test_a_shooter_is_set_in_space(y, foe, expected):
    frame = scene(BLACK, entities=[entity(1, "Player", 150, y), entity(2, foe, 20, 20, body=11)])
    cast = parts(frame)
    assert [*grounds(frame), cast["Player"].art, cast[foe].art] == expected.split()


def headings(kind, poses, side_on):
    frames = [scene(BLACK, entities=[entity(1, kind, x, 99, heading=heading)]) for x, heading in poses]
    turner, cast = Headings(open_look(None)), Cast(view="side" if side_on else "top", kinds=parts(frames[0]))
    return [turner.turn(frame, cast).entities[0].heading for frame in frames]


def test_a_walker_keeps_its_side_through_a_jump():
    poses = [(9, heading) for heading in (math.pi / 2, 2.6, -math.pi / 2, math.pi / 2, -0.9)]
    assert headings("Player", poses, side_on=True) == [0, math.pi, math.pi, math.pi, 0]
    assert headings("Player", poses, side_on=False) == [heading for _, heading in poses]


def test_a_ship_points_up_unless_the_game_turns_it():
    sliding = [(5 * abs(step % 10 - 5), math.pi * (0 < step % 10 <= 5)) for step in range(100)]
    assert set(headings("Ship", sliding, side_on=False)) == {-math.pi / 2}
    assert headings("Ship", [(9, step / 10) for step in range(11)], side_on=False)[-1] == 1
