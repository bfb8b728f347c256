import math
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from anygame_sdk.frame import Camera, Entity, Frame, Material
from anygame_sdk.frame.passes.camera import over_pixels, rays
from anygame_server import solids
from anygame_server.captions.blockout import draw_blockout
from anygame_server.datasets.footage.lifting import Viewpoint

SIZE, BLUE = (160, 120), (0, 60, 255)
WHOLE = (0, 0, *SIZE)
CAMERA = Viewpoint(SIZE, 150, math.radians(25), 4).camera


def flat(draw, *entities, **stored):
    mask = Image.new("L", SIZE)
    draw(ImageDraw.Draw(mask))
    return Frame(0, 0.0, SIZE, {"instance": np.array(mask, np.uint32), **stored}, entities)


def blue_in(frame, shape="box"):
    return (draw_blockout(frame, {"Hero": BLUE}, shape) == BLUE).all(axis=-1)


def ground():
    origins, directions = rays(CAMERA, SIZE)
    down = -over_pixels(directions, np.arange(SIZE[0]), np.arange(SIZE[1]))[1]
    return np.where(down > 0, origins[1, 2] / np.maximum(down, 1e-6), np.inf)


def on_ground(row, side, heading=0.0):
    """A cube that stands at the middle of this row of pixels."""
    origins, directions = rays(CAMERA, SIZE)
    foot = origins[:, 2] + ground()[row, 80] * directions @ (80, row, 1)
    return solids.Solid(foot + np.array([0, side / 2, 0]), np.full(3, side), heading)


def scene(walls=(), hero=None):
    """One material, and a hero who is a ball."""
    depths = [ground(), *(solids.distances(wall, "box", CAMERA, SIZE, WHOLE) for wall in walls)]
    behind = np.min(depths, axis=0)
    own = solids.distances(hero, "ellipsoid", CAMERA, SIZE, WHOLE) if hero else np.inf
    stored = {"depth": np.minimum(behind, own), "scenery_depth": behind}
    stored = {name: np.nan_to_num(depth, posinf=0).astype(np.float32) for name, depth in stored.items()}
    stored["instance"] = (own < behind).astype(np.uint32)
    entities = [Entity(1, "Hero", WHOLE, position=tuple(hero.centre), size=tuple(hero.sides))] if hero else []
    return Frame(0, 0.0, SIZE, stored, tuple(entities), CAMERA)


def test_scenery_and_inert_kinds_are_pale_grey_and_told_apart():
    material = (np.arange(SIZE[0]) // 10).astype(np.uint16)[None].repeat(SIZE[1], 0)
    tree = Entity(1, "Tree", (60, 60, 21, 21))
    frame = flat(lambda pen: pen.ellipse((60, 60, 80, 80), fill=1), tree, material=material)
    frame.materials = tuple(Material(str(index)) for index in range(16))
    picture = draw_blockout(frame, {}, "box").astype(int)
    assert not np.ptp(picture, axis=-1).any() and picture.min() > 120 and np.median(picture) > 190
    assert all(np.ptp(picture[5, x - 1 : x + 2]) >= 20 for x in range(10, 160, 10))
    assert picture[65, 65, 0] - picture[75, 75, 0] > 10


@pytest.mark.parametrize("has_normals", [False, True])
def test_the_faces_of_a_block_of_one_material_differ(has_normals):
    block = on_ground(85, 1.5, heading=0.7)
    frame = scene([block])
    points = (frame.passes["world"] - block.centre) @ block.axes.T
    face, on_block = np.abs(points).argmax(axis=-1), np.abs(points).max(axis=-1) < 0.751
    on_block &= frame.passes["world"][..., 1] > 0.01
    if has_normals:
        normals = block.axes[face] * np.sign(np.take_along_axis(points, face[..., None], -1))
        normals[~on_block] = 0, 1, 0
        frame.stored = {**frame.stored, "normal": np.rint(normals * 127.5 + 127.5).astype(np.uint8)}
    picture = draw_blockout(frame, {}, "box")[..., 0]
    greys = sorted(np.median(picture[on_block & (face == axis)]) for axis in range(3))
    assert np.diff(greys).min() >= 8 and greys[0] > 120 and greys[-1] == np.median(picture[-1])


@pytest.mark.parametrize("shape", ["box", "wire", "cylinder", "sphere"])
def test_a_3d_subject_is_one_solid_that_a_wall_hides(shape):
    hero, wall = on_ground(70, 2.0), on_ground(100, 1.2)
    frame = scene([wall], hero)
    word = {"wire": "wireframe box", "sphere": "ellipsoid"}.get(shape, shape)
    depth = solids.distances(hero, word, CAMERA, SIZE, WHOLE)
    expected = depth < np.where(frame.stored["scenery_depth"] > 0, frame.stored["scenery_depth"], np.inf)
    assert 50 < expected.sum() < np.isfinite(depth).sum()
    assert (blue_in(frame, shape) != expected).sum() <= 0.02 * expected.sum()


@pytest.mark.parametrize(("shape", "area"), [("box", 800), ("sphere", 200 * math.pi), ("wire", 200)])
def test_a_parallel_projection_and_a_roll_are_followed(shape, area):
    lens = np.diag([1 / 8, 1 / 6, -0.01, 1])  # ten pixels a unit
    roll = (math.sin(math.pi / 4), 0, 0, math.cos(math.pi / 4))
    hero = Entity(1, "Hero", WHOLE, position=(3, 0, -20), size=(4, 1, 2), rotation=roll)
    frame = flat(lambda pen: pen.point((110, 60), fill=1), hero)
    frame.camera = Camera(view=tuple(np.eye(4).flat), projection=tuple(lens.flat))
    ys, xs = np.nonzero(blue_in(frame, shape))
    assert len(ys) == pytest.approx(area, rel=0.45 if shape == "wire" else 0.02)
    assert (xs.min(), xs.max(), ys.min(), ys.max()) == (90, 129, 50, 69)


def test_a_subject_leaves_no_ghost_on_the_ground():
    frame = scene(hero=on_ground(70, 2.0))
    frame.stored = {**frame.stored, "normal": np.full((120, 160, 3), (128, 255, 128), np.uint8)}
    frame.stored["normal"][frame.stored["instance"] > 0] = 0, 128, 128
    picture = draw_blockout(frame, {"Hero": BLUE}, "wire")
    assert np.ptp(picture[40:][(picture[40:] != BLUE).any(axis=-1)]) <= 1


def test_a_3d_subject_of_no_known_size_keeps_its_outline():
    frame = scene(hero=on_ground(70, 2.0))
    frame.entities = (replace(frame.entities[0], size=(0.0, 0.0, 0.0)),)
    assert np.array_equal(blue_in(frame), frame.stored["instance"] > 0)


def test_a_2d_subject_is_a_rectangle_or_an_ellipse_and_the_primitive_pass_keeps_its_outline():
    hero = Entity(1, "Hero", (20, 30, 21, 21))
    frame = flat(lambda pen: pen.polygon([(20, 50), (40, 50), (30, 30)], fill=1), hero)
    assert blue_in(frame).sum() == 21 * 21 == blue_in(frame)[30:51, 20:41].sum()
    assert blue_in(frame, "sphere").sum() == pytest.approx(math.pi * 10.5**2, rel=0.03)
    assert np.array_equal(np.ptp(frame.passes["primitive"], axis=-1) > 0, frame.stored["instance"] > 0)


def test_a_slanting_beam_gets_a_slanting_box():
    frame = flat(lambda pen: pen.line((20, 20, 50, 50), fill=1, width=4), Entity(1, "Hero", (19, 19, 33, 33)))
    assert 1 <= blue_in(frame).sum() / frame.stored["instance"].sum() < 1.6


def test_a_ring_is_not_filled_in():
    frame = flat(
        lambda pen: pen.ellipse((20, 20, 99, 99), outline=1, width=3), Entity(1, "Hero", (20, 20, 80, 80))
    )
    assert np.array_equal(blue_in(frame), frame.stored["instance"] > 0)


def test_what_hid_a_2d_subject_still_does():
    hero, tree = Entity(1, "Hero", (20, 20, 20, 20), order=1), Entity(2, "Tree", (30, 20, 20, 20), order=2)
    behind_a_wall = flat(lambda pen: pen.rectangle((20, 20, 29, 39), fill=1), hero)
    behind_a_tree = flat(
        lambda pen: pen.rectangle((20, 20, 29, 39), fill=1), replace(hero, visible=0.5), tree
    )
    behind_a_tree.stored["instance"][20:40, 30:50] = 2
    for frame in (behind_a_wall, behind_a_tree, flat(lambda pen: None, hero)):
        assert np.array_equal(blue_in(frame), frame.stored["instance"] == 1)
