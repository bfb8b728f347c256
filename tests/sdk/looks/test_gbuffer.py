"""A look's art as unlit passes."""

import cmath
from dataclasses import replace

import numpy as np
import pytest
from pygame import draw

from anygame_sdk.config import Casting, Config
from anygame_sdk.frame import Camera, Entity, Frame, Material
from anygame_sdk.looks.finishes import FINISHES, Part
from anygame_sdk.looks.finishes.finish import finished
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.gbuffer import LookPasses, finishes
from anygame_sdk.looks.gbuffer.sprites import relief_of
from anygame_sdk.looks.painting.masters import MIRROR, NO_TRIM, Master, rotation, stamped
from anygame_sdk.sources.hints import HintValues
from support.capture import GRASS, RED, rigged, window

OWN_SHAPES = Config(casting=Casting({"Thing": "game", "IronThing": "game"}))
FLAT = [128, 128, 255]


@pytest.fixture(scope="module")
def scene():
    """A ball at (80, 80), an iron one at (160, 80), a wall below the first and water below the second."""
    with window(), rigged() as rig:
        with rig.capture.scenery("grass"):
            rig.screen.fill(GRASS)
        for name, color, x in (("wall", (110, 110, 110), 50), ("water", (40, 90, 200), 140)):
            with rig.capture.scenery(name):
                draw.rect(rig.screen, color, (x, 140, 60, 60))
        for kind, x in (("Thing", 80), ("IronThing", 160)):
            with rig.capture.entity(kind, HintValues(kind=kind)):
                draw.circle(rig.screen, RED, (x, 80), 28)
        frame = rig.shoot()
        frame.entities = tuple(replace(entity, age=5.0) for entity in frame.entities)
        yield frame


@pytest.fixture(scope="module", params=FINISHES)
def painted(request, scene):
    art = LookPasses(open_look(request.param), OWN_SHAPES)
    return art.paint(scene).passes, art.lit(scene), request.param


def test_light_is_taken_out_of_the_colour_and_relief_goes_into_the_normals(painted):
    passes, lit, look = painted
    ball = np.s_[66:96, 66:96]
    assert np.ptp(lit[ball], axis=(0, 1)).max() > 25
    np.testing.assert_allclose(passes["basecolor"][ball] - np.array(FINISHES[look].tone(RED)), 0, atol=1)
    left, right, top, bottom = passes["normal"][[80, 80, 60, 100], [60, 100, 80, 80]]
    assert left[0] < 80 < 176 < right[0]
    assert bottom[1] < 80 < 176 < top[1]
    np.testing.assert_allclose(passes["normal"][80, 80], FLAT, atol=25)
    np.testing.assert_allclose(np.linalg.norm(passes["normal"] - 127.5, axis=-1), 127.5, atol=2)


def test_a_wall_rises_and_water_is_sunk(painted):
    right = painted[0]["normal"][150:190, :, 0].mean(axis=0)
    assert right[50:54].min() < 100 < 156 < right[106:110].max()
    assert right[140:144].max() > 140 > 116 > right[196:200].min()


def test_roughness_and_metal_follow_the_art(painted):
    passes, _, look = painted
    places = [80, 80, 170, 20], [80, 160, 170, 20]
    assert passes["metallic"][places][:, 0].tolist() == [0, 255, 0, 0]
    np.testing.assert_allclose(
        passes["roughness"][places][:, 0], [finishes.ROUGHNESS[look], 64, 64, 217], atol=1
    )


@pytest.mark.parametrize("transform", [MIRROR, rotation(cmath.pi / 2), rotation(2.5)], ids=str)
def test_normals_turn_with_their_sprite(transform):
    disc = (np.hypot(*np.mgrid[-20:20, -20:20] + 0.5) < 18) * np.uint8(255)
    stamps = []
    for finish in (finishes.normals("storybook", sign) for sign in (1, -1)):
        picture = finished(finish.lit([Part(disc, (0, 0), RED)], (40, 40), 1, 1))
        stamps.append(stamped(Master(picture, -20 - 20j, 1, 1), finish, transform, NO_TRIM, ()))
    normals, (_, left, top) = relief_of((stamps[0][0], stamps[1][0])).normals, stamps[0]
    assert normals[-top, 13 - left, 0] > 180
    assert normals[-13 - top, -left, 1] > 180


def test_in_3d_a_proxy_gives_way_to_its_art_in_every_pass():
    """The camera is 2 above a plain, and a tall box stands for a coin 8 away."""
    (width, height), lens = (160, 120), (1.5, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0)
    camera = Camera(view=(1, 0, 0, 0, 0, 1, 0, -2, 0, 0, 1, 0, 0, 0, 0, 1), projection=lens)
    below = (np.arange(height, dtype=np.float32)[:, None] + 0.5 - height / 2).repeat(width, axis=1)
    ground = np.where(below > 0, 2 * height / below, np.float32(0))
    coin = Entity(1, "Coin", (65, 60, 30, 30), position=(0, 1, -8), size=(2, 2, 2), rotation=(0, 0, 0, 1))
    stored = {
        "scenery_depth": ground,
        "depth": ground.copy(),
        "normal": np.full((height, width, 3), (128, 255, 128), np.uint8),
        "instance": np.zeros((height, width), np.uint32),
        "material": (below > 0).astype(np.uint16),
    }
    box = np.s_[60:90, 65:95]
    stored["depth"][box], stored["normal"][box], stored["instance"][box] = 7, FLAT, 1
    materials = Material("sky", (120, 170, 240)), Material("grass", GRASS)
    frame = Frame(0, 0.0, (width, height), stored, (coin,), camera, ("Coin",), materials)
    passes = LookPasses(open_look("storybook"), Config()).paint(frame).passes
    art = passes["instance"] == 1
    bared = (stored["instance"] == 1) & ~art & (below > 2)
    assert min(art.sum(), bared.sum()) > 50
    assert (passes["depth"] == np.where(art, 8, ground)).all()
    assert (passes["metallic"][..., 0] == art * 255).all()
    np.testing.assert_allclose(passes["normal"][bared] - np.array([128, 255, 128]), 0, atol=1)
    assert passes["normal"][art][:, 2].mean() > 200
    assert passes["basecolor"][100:].std(axis=(0, 1)).min() > 2
