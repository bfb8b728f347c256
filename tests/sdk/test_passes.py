import colorsys
import gc
import math
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from anygame_sdk import Camera, Entity, Frame, Material
from anygame_sdk.frame.passes import PASS_NAMES, kind_color, over, view
from anygame_sdk.frame.passes.camera import project
from support.floor import CRATE, road


@pytest.fixture
def frame():
    instance = np.zeros((20, 30), np.uint32)
    instance[2:10, 2:10] = 70_000
    instance[6:14, 8:16] = 3
    material = np.zeros((20, 30), np.uint16)
    material[:, 20:] = 1
    entities = (
        Entity(70_000, "Ogre", (2, 2, 8, 8), 0, (106, 6, 0), (8, 8, 0), height=5, velocity=(30, 0, 0)),
        Entity(3, "GoldCoin", (8, 6, 8, 8), 1, (112, 10, 0), (8, 8, 0), heading=math.pi / 2, height=5),
    )
    return Frame(
        0,
        0.0,
        (30, 20),
        {"color": np.full((20, 30, 3), 50, np.uint8), "instance": instance, "material": material},
        entities,
        Camera((100, 0)).after(Camera((99, 0)), 0.1),
        ("GoldCoin", "Ogre"),
        (Material("grass", (0, 200, 0)), Material("water", (0, 0, 200))),
    )


@pytest.mark.parametrize("name", [name for name in PASS_NAMES if name != "target"])
def test_every_pass_can_be_shown_in_2d_and_3d_and_with_no_entities(frame, name):
    for one in (frame, replace(frame, entities=()), road(CRATE)):
        picture = view(one, name)
        assert (picture.shape, picture.dtype) == ((*one.size[::-1], 3), np.uint8)


def test_a_missing_pass_names_those_there_are(frame):
    assert "target" not in frame.passes
    with pytest.raises(KeyError, match="primitive"):
        frame.passes["target"]


def test_primitive_is_grey_scenery_and_one_colour_for_each_kind(frame):
    primitive = frame.passes["primitive"]
    assert tuple(primitive[3, 3]) == kind_color(1)
    assert tuple(primitive[12, 12]) == kind_color(0)
    assert np.ptp(primitive[18], axis=1).max() == 0
    assert primitive[18, 0, 0] != primitive[18, 25, 0]


def test_kind_colours_are_saturated_and_distinct():
    colors = [kind_color(index) for index in range(60)]
    assert len(set(colors)) == 60
    assert min(colorsys.rgb_to_hsv(*color)[1] for color in colors) > 0.5


def test_2d_depth_follows_height_then_draw_order(frame):
    depth = frame.passes["depth"]
    assert depth[12, 12] < depth[3, 3] < depth[18, 0] - 5


def test_motion_is_entity_velocity_less_the_scroll(frame):
    assert frame.passes["motion"][3, 3] == pytest.approx((20, 0))
    assert frame.passes["motion"][18, 0] == pytest.approx((-10, 0))


def test_local_runs_along_the_heading(frame):
    assert frame.passes["world"][18, 0] == pytest.approx((100.5, 18.5, 0))
    assert frame.passes["local"][13, 12] == pytest.approx((0.875, -0.125, 0), abs=1e-5)


def test_surface_properties_come_from_names(frame):
    assert frame.passes["metallic"][12, 12] == 255
    assert frame.passes["roughness"][18, 25] < frame.passes["roughness"][18, 0]


def test_3d_world_points_project_back_to_their_pixels():
    floor = road()
    point = floor.passes["world"][50, 20]
    assert point[1] == pytest.approx(0, abs=1e-3)
    assert project(floor.camera, floor.size, point)[0] == pytest.approx((20.5, 50.5), abs=1e-2)


def test_ground_slides_left_under_a_3d_camera_moving_right():
    floor = road()
    earlier = list(floor.camera.view)
    earlier[3] += 0.1
    moving = replace(floor, camera=floor.camera.after(replace(floor.camera, view=tuple(earlier)), 0.1))
    speed = floor.camera.projection[0] * floor.size[0] / 2 / floor.passes["depth"][50, 20]
    assert moving.passes["motion"][50, 20] == pytest.approx((-speed, 0), abs=0.1)


def test_opaque_layers_are_exact_and_translucent_ones_blend():
    layer = np.array([[[10, 20, 30, 255], [200, 0, 0, 128], [9, 9, 9, 0]]], np.uint8)
    assert over(np.full((1, 3, 3), 100, np.uint8), layer).tolist() == [
        [[10, 20, 30], [150, 50, 50], [100] * 3]
    ]


def test_a_dropped_frame_is_freed_without_the_garbage_collector(frame):
    copy = replace(frame)
    gc.disable()
    try:
        depth = weakref.ref(copy.passes["depth"])
        del copy
        assert depth() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("share", [0, 0.001, 1])
def test_layers_are_composited_as_pillow_composites_them_whole(share):
    random = np.random.default_rng(0)
    picture = random.integers(0, 256, (70, 90, 3), np.uint8)
    layers = random.integers(0, 256, (2, 70, 90, 4), np.uint8)
    layers[..., 3] *= random.random(layers.shape[:3]) < share
    expected, before = Image.fromarray(picture), picture.copy()
    for layer in map(Image.fromarray, layers):
        expected.paste(layer, mask=layer)
    assert np.array_equal(over(picture, *layers), expected)
    assert np.array_equal(picture, before)
