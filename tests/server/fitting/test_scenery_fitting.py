from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from anygame_sdk import Camera, Frame, Material
from anygame_sdk.frame.passes.camera import unproject
from anygame_sdk.looks.scenery.painter import SceneryPainter
from anygame_server.backend import Example
from support import meadow

pytest.importorskip("torch")

from anygame_server.fitting import murals
from anygame_server.fitting.crops import own_grounds
from anygame_server.fitting.plates import build_plates
from anygame_server.fitting.scenery import fit_scenery
from anygame_server.fitting.selections import select_frames

WIDTH, HEIGHT = meadow.SIZE
ROCKS = [meadow.entity(1, "Rock", 50, 30), meadow.entity(2, "Rock", 140, 96)]


def ignore(stage, done):
    pass


def psnr(a, b):
    return 10 * np.log10(255**2 / (np.mean((a.astype(float) - b) ** 2) + 1e-6))


def plates_of(frames, targets):
    return build_plates(select_frames([Example(frames, targets)], ignore), ignore)


def fit(frames, targets, steps=0):
    return fit_scenery("test", plates_of(frames, targets), steps, ignore)


def scenery(look, frame):
    return SceneryPainter(look).paint(frame, own_grounds(frame)).rgb()


def field(entities=(), offset=(0, 0), material=0):
    stored = {"material": np.full((HEIGHT, WIDTH), material, np.uint16)}
    return replace(meadow.frame(entities, offset), stored=stored)


def grain(seed, shape=(HEIGHT, WIDTH)):
    return 40 * ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 1.2)[..., None]


def hand_painted(frame, seed=0):
    """Ground that never repeats, lit from the left, with one pink flower."""
    colors = np.array([material.color for material in frame.materials])[frame.passes["material"]]
    picture = colors + grain(seed) + np.linspace(20, -20, WIDTH)[:, None]
    picture[100:112, 20:32] = (250, 90, 200)
    return picture.astype(np.uint8)


def with_rocks(ground):
    picture = ground.copy()
    for x, y, side, _ in (rock.box for rock in ROCKS):
        picture[y + 8 : y + side + 5, x + 4 : x + side + 5] //= 2
        picture[y : y + side, x : x + side] = (220, 220, 240)
    return picture


def sharpness(picture):
    return np.abs(np.diff(picture.astype(float), axis=1)).mean()


@pytest.fixture(scope="module")
def painted():
    ground = hand_painted(meadow.frame())
    return ground, fit([meadow.frame(ROCKS)], [with_rocks(ground)], steps=60)


def test_a_fixed_camera_gets_the_painting_back_without_entities_or_shadows(painted):
    ground, look = painted
    picture, hidden = scenery(look, meadow.frame()), (with_rocks(ground) != ground).any(axis=-1)
    beside = ndimage.binary_dilation(hidden, iterations=7)
    assert np.array_equal(
        picture[~ndimage.binary_dilation(hidden, iterations=20)],
        ground[~ndimage.binary_dilation(hidden, iterations=20)],
    )
    assert psnr(picture[~beside], ground[~beside]) > 38
    assert psnr(picture[hidden], ground[hidden]) > 22
    assert sharpness(picture[24:38, 44:58]) > 0.7 * sharpness(ground[24:38, 44:58])


def test_unpainted_ground_is_sharp_even_seamless_and_without_the_one_flower(painted):
    ground, look = painted
    tile = look.materials["grass"].tile.astype(float)
    assert tile[..., 0].max() < 140
    assert ndimage.uniform_filter(tile[..., 1], 48, mode="wrap").std() < 2.5
    assert np.abs(tile[0] - tile[-1]).mean() < 1.5 * sharpness(tile)
    assert np.abs(tile[:, 0] - tile[:, -1]).mean() < 1.5 * sharpness(tile)
    assert sharpness(scenery(look, field(offset=(5000, 5000)))) == pytest.approx(
        sharpness(ground[:15]), rel=0.2
    )


def test_a_mural_gives_way_to_tiles_without_a_step(painted):
    beyond = scenery(painted[1], field(offset=(0, -HEIGHT + 12))).astype(float)
    assert np.abs(np.diff(beyond[:, :40].mean(axis=(1, 2)))).max() < 6


def test_a_look_from_flat_paintings_does_not_discolour_a_3d_view(painted):
    view = landscape(0)[0]
    bare = replace(painted[1], network={name: 0 * weight for name, weight in painted[1].network.items()})
    assert psnr(scenery(painted[1], view), scenery(bare, view)) > 30


def test_ground_that_repeats_is_exact_behind_entities_and_far_away():
    frames = [field(ROCKS), field(offset=(1000, 777))]
    look = fit(frames, [meadow.finished(frame) for frame in frames])
    assert look.period == meadow.PERIOD
    for frame in (field(), field(offset=(-3001, 450))):
        assert psnr(scenery(look, frame), meadow.finished(frame)) > 45


def test_a_backdrop_that_repeats_only_across_is_exact_behind_entities():
    ground = (
        np.tile(grain(1, (HEIGHT, 50)), (1, 4, 1))[:, :WIDTH]
        + np.linspace((40, 40, 90), (90, 160, 200), HEIGHT)[:, None]
    ).astype(np.uint8)
    assert psnr(scenery(fit([field(ROCKS)], [with_rocks(ground)]), field()), ground) > 50


def test_two_paintings_of_one_view_do_not_ghost():
    first, second = hand_painted(field(), 1), hand_painted(field(), 2) // 4 * 3
    paintings = {
        i: np.dstack([p, np.full((HEIGHT, WIDTH), 255, np.uint8)])
        for i, p in enumerate((with_rocks(first), second))
    }
    (plate,) = build_plates(
        select_frames([Example([field(ROCKS), field()], paintings=paintings)], ignore), ignore
    )
    assert psnr(plate.picture[:, 80:110], first[:, 80:110]) > 45
    assert plate.picture[22:38, 42:58].mean() == pytest.approx(first[22:38, 42:58].mean(), abs=6)


def test_each_level_has_its_own_mural_and_their_area_is_bounded(monkeypatch):
    frames = [field(), field(offset=(40, 0)), field(material=1), field(offset=(9000, 0))]
    monkeypatch.setattr(murals, "MAX_AREA", 200_000)
    look = fit(frames, [meadow.finished(frame) for frame in frames])
    assert [int(mural.layout.max()) for mural in look.murals] == [1, 0]
    assert look.murals[1].picture.shape[1] == look.murals[0].picture.shape[1] + 40


def test_a_sliver_of_a_material_still_gives_a_tile():
    frame = field()
    frame.stored["material"][60:63, 40:70] = 1
    tile = fit([frame], [hand_painted(frame)]).materials["dirt"].tile
    assert tile.mean(axis=(0, 1)) == pytest.approx(meadow.MATERIALS[1].color, abs=15)
    assert 2 < tile[..., 0].std() < 15


def test_a_chequer_seen_on_a_strip_is_carried_on_in_step():
    ys, xs = np.indices((HEIGHT, WIDTH))
    chequer = np.where(((xs // 8 + ys // 8) % 2)[..., None], (220, 40, 40), (240, 240, 240)).astype(np.uint8)
    frame = field()
    frame.stored["material"][40:76] = 1
    look = fit([frame], [np.where(frame.stored["material"][..., None], chequer, np.uint8(90))])
    assert psnr(scenery(look, field(offset=(1600, 3200), material=1)), chequer) > 40


def test_scenery_that_is_never_seen_gives_a_look_without_materials():
    frame = field([meadow.entity(1, "Wall", 96, 64, body=300)])
    look = fit([frame], [hand_painted(frame)], steps=5)
    assert (look.materials, look.murals) == ({}, ())


def landscape(turn):
    """A floor under a sky that has a rolling ridge, and its finished picture."""
    cos, sin = np.cos(turn), np.sin(turn)
    view = (cos, 0, sin, 0, 0, 1, 0, -2, -sin, 0, cos, 0, 0, 0, 0, 1)
    camera = Camera(view=view, projection=(2, 0, 0, 0, 0, 3, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0))
    x, y, z = unproject(camera, np.ones((HEIGHT, WIDTH), np.float32))
    depth = np.where(y < 1.99, 2 / np.maximum(2 - y, 1e-6), 0).astype(np.float32)
    ridge = (y - 2) / np.hypot(x, z) < 0.1 + 0.03 * np.sin(11 * np.arctan2(z, x))
    sky = np.where(ridge[..., None], (60, 60, 120), (160, 200, 250))
    picture = np.where(depth[..., None] > 0, np.add((60, 160, 60), grain(0)), sky).astype(np.uint8)
    stored = {"material": (depth == 0).astype(np.uint16), "scenery_depth": depth}
    return Frame(
        0, 0.0, meadow.SIZE, stored, camera=camera, materials=(Material("grass"), Material("air"))
    ), picture


def test_one_3d_view_gives_a_whole_sky_with_an_unbroken_ridge():
    frame, picture = landscape(0)
    look = fit([frame], [picture])
    assert psnr(scenery(look, frame)[:60], picture[:60]) > 28
    ridge = (look.sky[:355, :, 0] < 110).sum(axis=0)
    assert np.abs(ridge - np.roll(ridge, 1)).max() <= 3
    assert all(np.ptp(quarter) > 12 for quarter in np.array_split(ridge, 4))
    assert scenery(look, landscape(3)[0])[90:].mean(axis=(0, 1)) == pytest.approx((60, 160, 60), abs=6)
