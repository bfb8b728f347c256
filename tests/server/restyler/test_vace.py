from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from diffusers import WanVACEPipeline
from PIL import Image

from anygame_server.backend import Options
from anygame_server.restyler.vace.backend import open_offline
from anygame_server.restyler.vace.depth import DepthGuide
from support.frames import make_frame


def paint(settings, count=1, **options):
    frames = [make_frame(index, fps=16) for index in range(count)]
    return np.array(list(open_offline(Options(settings=settings, **options)).render_clip(frames)))


def test_near_is_white_and_sky_is_black_on_one_scale():
    frames = [make_frame(index, solid=True, entities=0) for index in range(4)]
    for frame in frames:
        frame.stored["depth"][:8] = 0
    further = replace(frames[0], stored={**frames[0].stored, "depth": frames[0].stored["depth"] * 2})
    guide = DepthGuide([*frames, further])
    column = guide.draw(frames[0])[:, -1, 0].astype(int)
    assert column[0] == 0 and column[-1] > 230 and (np.diff(column) >= 0).all()
    assert guide.draw(further).max() < 140


def test_a_flat_game_shows_its_entities_and_materials():
    frame = make_frame()
    depth, on_entity = DepthGuide([frame]).draw(frame)[..., 0], frame.passes["instance"] > 0
    assert depth[on_entity].min() > depth[~on_entity].max() + 40
    assert len(np.unique(depth[~on_entity])) == 2


def test_the_anchor_and_each_opening_are_kept_by_the_mask(tiny_settings, tmp_path, monkeypatch):
    calls, call = [], WanVACEPipeline.__call__

    def recorded(pipeline, **given):
        calls.append(given)
        assert pipeline.scheduler.config.flow_shift == 16
        return call(pipeline, **given)

    monkeypatch.setattr(WanVACEPipeline, "__call__", recorded)
    Image.new("RGB", (96, 64), (200, 30, 30)).save(tmp_path / "first.png")
    paint(
        tiny_settings("vace") | {"window": 25, "shift": 16},
        26,
        prompt="origami",
        anchor=tmp_path / "first.png",
    )
    for given, kept in zip(calls, (1, 5), strict=True):
        assert [mask.getextrema() for mask in given["mask"]] == [(0, 0)] * kept + [(255, 255)] * (25 - kept)
        is_grey = [not np.ptp(np.array(picture), axis=-1).any() for picture in given["video"]]
        assert is_grey == [False] * kept + [True] * (25 - kept)
        assert given["reference_images"] is None
        assert "origami" in given["prompt"].lower() and "<" not in given["prompt"]


def test_only_a_picture_that_the_user_gave_is_a_reference(tiny_settings, tmp_path, monkeypatch):
    references = []

    def recorded(_, reference_images, video, **__):
        references.append(reference_images and reference_images[0].getpixel((0, 0)))
        return SimpleNamespace(frames=[np.array(video) / 255])

    monkeypatch.setattr(WanVACEPipeline, "__call__", recorded)
    frames = [make_frame(index, fps=16) for index in range(30)]
    list(open_offline(Options(settings=tiny_settings("vace"))).render_keyframes(frames, 2))
    Image.new("RGB", (70, 70), (200, 30, 30)).save(tmp_path / "hero.png")
    renderer = open_offline(Options(settings=tiny_settings("vace"), anchor=tmp_path / "hero.png"))
    list(renderer.render_clip(frames[:1]))
    assert references == [None, None, (200, 30, 30)]
    assert any("as a subject" in note for note in renderer.take_notes())


def test_the_prompt_changes_the_video_and_offloading_does_not(tiny_settings):
    settings = tiny_settings("vace") | {"guidance": 20}
    clay = paint(settings, caption="clay")
    assert (clay != paint(settings, caption="Neon wire")).any()
    np.testing.assert_array_equal(clay, paint(settings | {"memory": "minimal"}, caption="clay"))
