"""The quick ways to paint scenery give what the plain ways do."""

import gc
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from anygame_sdk import Camera, Frame, Material
from anygame_sdk.frame.passes.camera import project, unproject
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.format.store import load_look
from anygame_sdk.looks.look import SKY, Texture
from anygame_sdk.looks.painting import ArrayPainter, stamps
from anygame_sdk.looks.painting.occlusion import Occlusion
from anygame_sdk.looks.painting.sampling import coverage
from anygame_sdk.looks.scenery.calibration import open_network
from anygame_sdk.looks.scenery.network import SceneryNetwork
from anygame_sdk.looks.scenery.quantised import QuantisedNetwork, ranges
from anygame_sdk.looks.scenery.terrain import ground_coordinates, sky_angles, sky_texel
from anygame_sdk.looks.scenery.textures import SceneryReader
from support import meadow
from support.painting import Easel

LOOK = load_look(Path(__file__).parents[2] / "fixtures" / "v1.look")
OWN = [MaterialArt("grass"), MaterialArt("dirt")]
FEATURES = SceneryReader(LOOK).read(meadow.frame(), OWN).values
PERSPECTIVE = (1, 0, 0.1, 0, 0, 1.5, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0)
PARALLEL = (0.5, 0, 0, 0.1, 0, 0.75, 0, 0, 0, 0, -0.01, 0, 0, 0, 0, 1)


def plain(lens, bearing):
    """Level ground, from a camera that looks down a little."""
    cos, sin = np.cos(bearing), np.sin(bearing)
    ahead, right = np.array([0.96 * cos, -0.28, 0.96 * sin]), np.array([-sin, 0, cos])
    turn = np.array([right, np.cross(right, ahead), -ahead])
    view = np.vstack([np.column_stack([turn, -turn @ (-70, 2, 33)]), (0, 0, 0, 1)])
    camera, ones = Camera(view=tuple(view.ravel()), projection=lens), np.ones((130, 193), np.float32)
    near, far = unproject(camera, 0 * ones)[1], unproject(camera, ones)[1]
    depth = np.where(far < near - 0.01, near / (near - far), 0).astype(np.float32)
    return Frame(0, 0, (193, 130), {"scenery_depth": depth}, (), camera, materials=(Material("grass"),))


def waves(height, width):
    ys, xs = np.indices((height, width))
    return (128 + 100 * np.sin(2 * np.pi * np.dstack([xs / width, ys / height, 0 * xs]))).astype(np.uint8)


@pytest.mark.parametrize("lens", [PERSPECTIVE, PARALLEL])
@pytest.mark.parametrize("bearing", [0.4, np.pi])
def test_ground_and_sky_are_read_where_fitting_puts_them(lens, bearing):
    tile, sky = waves(512, 512), waves(200, 800)
    look = replace(LOOK, materials={"grass": Texture("grass", tile, np.zeros(4, np.uint8))}, sky=sky)
    frame = plain(lens, bearing)
    depth = frame.passes["scenery_depth"]
    world = unproject(frame.camera, np.where(depth > 0, depth, np.float32(1e4)))
    pixels, _ = project(frame.camera, frame.size, world[:, 100, 30])
    assert pixels == pytest.approx((30.5, 100.5), abs=0.01)
    features = SceneryReader(look).read(frame, [MaterialArt("grass")])
    read = features.values[features.window][..., :3].astype(int)
    column, row = (ground_coordinates(world) * 512 / look.period // 1 % 512).astype(int)
    assert np.abs(read - tile[row, column])[90:].max() <= 8
    behind = sky[sky_texel(sky.shape, *sky_angles(frame, world, depth == 0))]
    assert np.abs(read[depth == 0] - behind).max(initial=0) <= 4


@pytest.mark.parametrize(("rise", "lit"), [(0.0, False), (0.6, True)])
def test_a_hillside_is_lit_by_its_slope_and_level_ground_is_not(rise, lit):
    grey = Texture("grass", np.full((64, 64, 3), 200, np.uint8), np.zeros(4, np.uint8))
    frame = plain(PERSPECTIVE, np.pi)
    tilt = np.eye(4)
    tilt[:2, :2] = [[np.cos(rise), np.sin(rise)], [-np.sin(rise), np.cos(rise)]]
    view = np.reshape(frame.camera.view, (4, 4)) @ np.linalg.inv(tilt)
    frame = replace(frame, camera=replace(frame.camera, view=tuple(view.ravel())))
    features = SceneryReader(replace(LOOK, materials={"grass": grey})).read(frame, [MaterialArt("grass")])
    light = 0.6 + 0.5 * (0.8 * np.cos(rise) - 0.45 * np.sin(rise)) if lit else 1
    assert features.values[features.window][90:, :, :3] == pytest.approx(200 * light, abs=2)


@pytest.mark.parametrize("span", [9.5, 61.25, 100.0, 143.3, 700.0])
def test_filtering_in_blocks_keeps_the_sampling_rule(span):
    lines = np.random.default_rng(0).uniform(0, 255, (100, 8)).astype(np.float32)
    weights, first = stamps._filter(((span, 0.25), (-50, 100, 100)))
    rule = coverage(np.arange(len(weights)) + first + 0.25, span, 100)
    assert stamps._filtered(weights, lines) == pytest.approx(rule @ lines, abs=0.02)


def apart(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other))[12:-12, 12:-12, :3]


def test_integers_paint_what_floats_do():
    quick = open_network(LOOK)
    assert isinstance(quick, QuantisedNetwork)
    assert np.sqrt(np.mean(apart(quick(FEATURES), SceneryNetwork(LOOK.network)(FEATURES)) ** 2)) < 1.2


def test_integers_hold_a_negative_gain():
    blank = {name: 0 * weight for name, weight in LOOK.network.items()}
    hazy = blank | {"head.bias": np.repeat([0.8, -1.25], [48, 16]).astype(np.float32)}
    assert (
        apart(QuantisedNetwork(hazy, ranges(hazy, FEATURES))(FEATURES), SceneryNetwork(hazy)(FEATURES)).max()
        <= 2
    )


def test_a_network_that_integers_cannot_hold_plays_in_floats():
    wild = LOOK.network | {"head.bias": np.repeat([-2, 3], [48, 16]).astype(np.float32)}
    assert not apart(
        open_network(replace(LOOK, network=wild))(FEATURES), SceneryNetwork(wild)(FEATURES)
    ).any()


@pytest.mark.parametrize("rows", [5, 50, len(FEATURES)])
def test_skipping_open_sky_changes_nothing_below_it(rows):
    features = FEATURES.copy()
    features[:rows, :, 3:] = 255
    found, edge = ranges(LOOK.network, features), max(rows - 12, 0)
    whole, spared = (
        QuantisedNetwork(LOOK.network, replace(found, spares_sky=s))(features)[..., :3] for s in (False, True)
    )
    assert np.array_equal(spared[:edge], features[:edge, :, :3])
    assert rows == len(features) or np.array_equal(spared[edge:], whole[edge:])


def test_a_backdrop_scrolls_slower_than_the_ground():
    blank = {name: 0 * weight for name, weight in LOOK.network.items()}
    painter = Easel(replace(LOOK, backdrop=waves(128, 300), network=blank))
    for left in (0, 40):
        scene = meadow.frame(offset=(left, 0))
        picture = painter.paint(scene, [MaterialArt(SKY), MaterialArt("dirt")])
        sky = scene.passes["material"] == 0
        assert np.array_equal(picture[sky], waves(128, 300)[:, left // 4 :][:, :192][sky])


def test_a_painter_is_freed_without_the_garbage_collector():
    look = replace(LOOK)
    painter = Easel(look)
    painter.paint(meadow.frame([meadow.entity(1, "Rock", 9, 9)]))
    held = [weakref.ref(part) for part in (look, painter.composer._sprites._stamper)]
    gc.disable()
    try:
        del look, painter
        assert [part() for part in held] == [None, None]
    finally:
        gc.enable()


@pytest.mark.parametrize("nearest", [-1, 3, 6, 1e5])
@pytest.mark.parametrize("wall", [0, 2])
@pytest.mark.parametrize("top", [-20, 60, 120])
def test_a_sprite_is_hidden_exactly_where_scenery_is_nearer(nearest, wall, top):
    depth = plain(PERSPECTIVE, 0).passes["scenery_depth"]
    depth[:, 20 : 20 + wall] = 4
    black, shown = Bitmap(np.zeros((*depth.shape, 4), np.uint8)), np.zeros(depth.shape, bool)
    white = Occlusion(depth).unhidden(Bitmap(np.full((60, 40, 4), 255, np.uint8)), -5, top, nearest)
    canvas = ArrayPainter().paint(DrawList(black, [(white, (-5, top))]))
    shown[max(top, 0) : top + 60, :35] = True
    assert np.array_equal(canvas[..., 0] > 0, shown & ((depth == 0) | (depth >= nearest)))
