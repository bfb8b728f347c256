"""A stream's history: how it starts, what carries over, and when it is let go."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

from anygame_sdk.frame import Camera, Material
from anygame_server.framediffuser.engine import DiffuserEngine
from anygame_server.framediffuser.gbuffer import frame_gbuffer, frame_motion
from anygame_server.framediffuser.hardware import Tuning
from anygame_server.framediffuser.packing import irradiance, pack, warp
from anygame_server.framediffuser.settings import DiffuserSettings
from anygame_server.framediffuser.stream import DiffuserStream
from support import tiny_framediffuser as tiny
from support.frames import IDENTITY, make_frame

DESERT = (Material("sand", (230, 200, 120)), Material("rock", (40, 40, 160)))


def model(**card):
    torch.manual_seed(0)
    card = tiny.COMPACT.card.model_copy(update={"steps": 3, "cold_start": True, **card})
    return tiny.as_if_trained(tiny.COMPACT.random_model(card))


@pytest.fixture(scope="module")
def engine():
    return DiffuserEngine(model(), Tuning(torch.device("cpu")))


def stream(engine, **settings):
    return DiffuserStream(engine, DiffuserSettings(**{"fixed_noise": True, **settings}))


def frame(index=0, **options):
    return make_frame(index, **{"size": tiny.SIZE, **options})


def last(renderer, *frames):
    return [*renderer.render_clip(frames)][-1]


@pytest.mark.parametrize("warped", [False, True])
@pytest.mark.parametrize("kept", [False, True])
@torch.no_grad()
def test_a_rollout_is_the_trained_models_own_across_dropped_frames(engine, warped, kept):
    plain, generator = model(), torch.Generator().manual_seed(5)
    renderer = stream(engine, warp=warped, keep_latent=kept, seed=5, fixed_noise=False)
    before = None
    for now in (frame(0), frame(1), frame(4)):
        gbuffer = torch.tensor(frame_gbuffer(now, tiny.SIZE, plain.card.conventions))[None]
        noise, more = (torch.randn(1, *plain.latent_shape, generator=generator) for _ in range(2))
        light, previous = None, torch.zeros_like(noise)
        if before:
            time, picture, old_gbuffer, latent = before
            shift = torch.tensor(frame_motion(now, tiny.SIZE))[None] * (now.time - time) * warped
            light = warp(irradiance(picture, old_gbuffer), shift)
            previous = warp(latent, shift) if kept else plain.encode(warp(picture, shift), more)
        latent = plain.denoise(noise, pack(gbuffer, light), previous, 3)
        found = torch.tensor(renderer.render(now)).permute(2, 0, 1)[None] / 255
        assert (found - plain.decode(latent)).abs().max() < 0.6 / 255
        before = now.time, found, gbuffer, latent


@pytest.mark.parametrize(
    "switch",
    [
        {"history": False},
        {"irradiance": False},
        {"warp": True},
        {"keep_latent": True},
        {"steps": 2},
        {"seed": 1},
    ],
    ids=str,
)
def test_each_switch_changes_the_picture(engine, switch):
    frames = frame(0), frame(3)
    assert (last(stream(engine, **switch), *frames) != last(stream(engine), *frames)).any()


def test_switches_default_to_what_the_model_was_trained_with(engine):
    trained = DiffuserEngine(model(warp=True, irradiance=False), Tuning(torch.device("cpu")))
    explicit, frames = stream(engine, warp=True, irradiance=False), (frame(0), frame(3))
    np.testing.assert_array_equal(last(stream(trained), *frames), last(explicit, *frames))
    assert stream(trained).take_notes() == []
    assert "without warp" in explicit.take_notes()[0]
    assert "not distilled" in stream(engine, steps=1).take_notes()[0]


@pytest.mark.parametrize("size", [(96, 64), (31, 45)])
def test_a_frame_of_any_size_reaches_the_model_as_it_did_in_training(engine, size):
    renderer, scene = stream(engine), frame(size=size, solid=True)
    renderer.render(scene)
    trained_on = frame_gbuffer(scene, tiny.SIZE, engine.card.conventions).astype(int)
    assert np.abs(renderer._last[1].gbuffer[0].numpy() - trained_on).max() <= 1


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [37, 218, 128, 128, 217, 0]),
        ({"clip_normals": True}, [0, 181, 0, 128, 217, 0]),
        ({"srgb": True}, [106, 238, 188, 188, 238, 0]),
        ({"clip_normals": True, "srgb": True}, [0, 219, 0, 188, 238, 0]),
    ],
)
def test_passes_can_be_given_as_an_engine_exports_them(engine, settings, expected):
    scene = frame(solid=True, entities=0)
    scene.stored["normal"][:], scene.stored["depth"][:8], scene.stored["depth"][8:] = (37, 218, 128), 0, 10
    gbuffer = stream(engine, **settings).read(scene)[1][0]
    assert gbuffer[:, -1, 0].tolist() == [140, 100, 60, *expected, 140, 100, 60]
    assert not gbuffer[3:, 0].any()


def test_the_finished_picture_is_never_read(engine):
    blind, offered = ([frame(i, target=given, solid=True) for i in range(2)] for given in (False, True))
    np.testing.assert_array_equal(last(stream(engine), *blind), last(stream(engine), *offered))
    assert "target" not in DiffuserStream.passes


def test_the_sky_comes_from_the_games_own_picture(engine):
    def rendered(rows, **settings):
        scene = frame(solid=True)
        scene.stored["depth"][:8] = 0
        scene.stored["color"][rows] = (255, 0, 255)
        return stream(engine, **settings).render(scene)

    nowhere, sky, ground = slice(0), slice(8), slice(8, None)
    assert (rendered(sky) != rendered(nowhere)).any()
    np.testing.assert_array_equal(rendered(ground), rendered(nowhere))
    np.testing.assert_array_equal(rendered(sky, sky=False), rendered(nowhere, sky=False))


def test_a_model_that_never_started_cold_starts_from_the_games_picture():
    authors = DiffuserEngine(model(cold_start=False), Tuning(torch.device("cpu")))
    told = stream(authors)
    told.start_from(frame().stored["color"])
    np.testing.assert_array_equal(stream(authors).render(frame()), told.render(frame()))


def seen_from(x=0.0, degrees=0.0):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    view = (cos, 0, sin, -x, 0, 1, 0, 0, -sin, 0, cos, 0, 0, 0, 0, 1)
    return replace(frame(2, solid=True), camera=Camera(view=view, projection=IDENTITY))


@pytest.mark.parametrize(
    ("first", "second", "follows"),
    [
        (frame(1), frame(2), True),
        (frame(1), frame(600), True),  # a slow renderer, and little has changed
        (frame(1), frame(1), True),  # paused
        (frame(1), frame(0), False),
        (frame(1), frame(2, size=(50, 32)), False),
        (frame(1), replace(frame(2), materials=DESERT), False),
        (frame(1), frame(2, solid=True), False),
        (frame(1), replace(frame(2), camera=Camera(offset=(6, 0))), True),
        (frame(1), replace(frame(2), camera=Camera(offset=(0, 30))), False),
        (seen_from(), seen_from(x=2, degrees=10), True),
        (seen_from(), seen_from(x=40), False),
        (seen_from(), seen_from(degrees=90), False),
    ],
)
def test_cuts_are_told_from_play(engine, first, second, follows):
    shots = [stream(engine).read(each)[0] for each in (first, second)]
    assert shots[1].follows(shots[0]) == follows


def test_a_texture_that_scrolls_is_no_cut(engine):
    speckled = np.random.default_rng(0).integers(256, size=(360, 648, 3), dtype=np.uint8)
    frames = [frame(index, size=(640, 360)) for index in range(2)]
    for each in frames:
        each.stored["basecolor"] = speckled[:, 8 * each.index :][:, :640]
    first, second = (stream(engine).read(each)[0] for each in frames)
    assert second.follows(first)


@pytest.mark.parametrize("after", [replace(frame(1), materials=DESERT), frame(1, size=(64, 40))])
def test_after_a_cut_nothing_of_the_past_remains(engine, after):
    np.testing.assert_array_equal(last(stream(engine), frame(0), after), stream(engine).render(after))


def test_an_anchor_steers_the_frames_that_follow_and_outlasts_a_cut(engine):
    def rendered(color):
        renderer = stream(engine)
        renderer.start_from(np.full((90, 70, 3), color, np.uint8))
        return list(renderer.render_clip([frame(0), frame(1), replace(frame(2), materials=DESERT)]))

    for red, blue in zip(rendered((250, 20, 20)), rendered((10, 10, 90)), strict=True):
        assert (red != blue).any()


def test_the_game_shows_through_a_transparent_anchor(engine):
    clear, own = stream(engine), stream(engine)
    clear.start_from(np.zeros((32, 48, 4), np.uint8))
    own.start_from(frame().stored["color"])
    np.testing.assert_array_equal(clear.render(frame()), own.render(frame()))


def test_streams_on_threads_share_a_model_and_nothing_else(engine):
    def play(number):
        renderer = stream(engine, seed=number, steps=2 + number % 2, fixed_noise=False)
        return last(renderer, *(frame(index, entities=number) for index in range(3)))

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(play, range(4)))
    np.testing.assert_array_equal(together, [play(number) for number in range(4)])
