"""Resampling, padding, joining and resuming, on a stand-in model that repaints its guide."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from anygame_sdk import open_clip
from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Camera
from anygame_server.backend import Options
from anygame_server.restyler.canvas import ModelCanvas
from anygame_server.restyler.renderer import WindowRenderer
from anygame_server.restyler.settings import VideoSettings
from anygame_server.restyler.tweening import Painted, tween
from anygame_server.timeline import Timeline, Windowing
from support.frames import make_frame, write_clip

H3, VACE, SHORT = Windowing(17, 5, 124, 124), Windowing(4, 1, 81, 49), Windowing(17, 5, 22, 22)
SMALL = (32, 32)


class StandIn:
    multiple, notes, takes_style = 32, (), True

    def __init__(self, windowing=SHORT, *, fps=24, size=SMALL, paint=lambda window: window.guide.copy()):
        self.windowing, self.fps, self.size, self._paint = windowing, fps, size, paint
        self.seeds = []

    def guide(self, frames, legend):
        return lambda frame: frame.passes["color"]

    def paint(self, window, progress):
        length, height, width, _ = window.guide.shape
        assert length % self.windowing.chunk == self.windowing.tail and height % 32 == width % 32 == 0
        assert self.windowing.shortest <= length <= self.windowing.longest
        self.seeds.append(window.seed)
        return self._paint(window)


def renderer(model, settings=None, **options):
    options = Options(settings=settings or {}, **options)
    return WindowRenderer(options, VideoSettings.of(options), model)


def walk(count, fps=24, size=SMALL, entities=1):
    return [make_frame(index, size=size, fps=fps, entities=entities, layers=False) for index in range(count)]


def colors(frames):
    return [frame.passes["color"] for frame in frames]


@pytest.mark.parametrize("count", [1, 4, 31, 123, 124, 125])
@pytest.mark.parametrize(("windowing", "model_fps", "fps"), [(H3, 24, 24), (H3, 24, 60), (VACE, 16, 10)])
def test_each_frame_gets_its_own_picture(windowing, model_fps, fps, count):
    frames = walk(count, fps)
    pictures = list(renderer(StandIn(windowing, fps=model_fps)).render_clip(frames))
    assert len(pictures) == count
    np.testing.assert_allclose(pictures, colors(frames), atol=1)


def test_a_whole_window_of_frames_runs_the_model_once():
    for count, windows in [(124, 1), (125, 2), (226, 2), (227, 3)]:
        times = np.round(np.arange(count) / 24, 6)
        assert len(H3.cover(len(Timeline.of(times, 24).shown))) == windows


def test_uneven_frames_are_sampled_by_game_time():
    times = np.random.default_rng(0).uniform(0.002, 0.06, 200).cumsum()
    timeline = Timeline.of(times, 24)
    ticks = times[0] + np.arange(len(timeline.shown)) / 24
    np.testing.assert_array_equal(timeline.shown, np.abs(times - ticks[:, None]).argmin(axis=1))
    frames = [replace(frame, time=time) for frame, time in zip(walk(40), times, strict=False)]
    np.testing.assert_allclose(list(renderer(StandIn()).render_clip(frames)), colors(frames), atol=1)


def test_a_pause_is_skipped_and_a_stopped_clock_still_moves():
    assert len(Timeline.of([0, 0.1, 600, 600.1], 24).shown) == 18
    assert len(set(Timeline.of([0.0] * 61, 24).shown)) == 25


def test_scenery_follows_the_camera_between_painted_frames():
    ground = np.random.default_rng(0).integers(0, 256, (32, 64, 3), np.uint8)
    views = [
        Painted(replace(make_frame(size=SMALL, entities=0), camera=Camera((x, 0))), ground[:, x : x + 32])
        for x in (0, 3, 9)
    ]
    np.testing.assert_allclose(tween(views[1].frame, views[0], views[2], 0.5), views[1].picture, atol=1)


def test_an_entity_appears_and_vanishes_on_its_own_frame():
    frames = [make_frame(index, size=SMALL, fps=96, entities=int(2 <= index < 7)) for index in range(13)]
    np.testing.assert_allclose(list(renderer(StandIn()).render_clip(frames)), colors(frames), atol=1)


def drifting(window):
    """Continues its opening, then jumps to a tint of its own, which grows redder and flatter as it goes."""
    video, ramp = window.guide.astype(float), np.linspace(0, 1, len(window.guide))[:, None, None, None]
    if window.opening is None:
        return window.guide.copy()
    known = len(window.opening)
    video += (window.opening[-1] - video[known - 1]).mean(axis=(0, 1))
    video += np.random.default_rng(window.seed).uniform(-8, 8, 3)
    video = (video - 100) * (1 - 0.1 * ramp) + 100 + ramp * (6, 0, 0)
    video[:known] = window.opening
    return video.round().clip(0, 255).astype(np.uint8)


def errors_over_a_loop(count, **settings):
    """Each frame's mean error by channel, when one second of play is looped."""
    second = walk(24)
    frames = [replace(second[index % 24], index=index, time=index / 24) for index in range(count)]
    pictures = renderer(StandIn(H3, paint=drifting), settings).render_clip(frames)
    return np.array(
        [
            (p - f.passes["color"].astype(float)).mean(axis=(0, 1))
            for p, f in zip(pictures, frames, strict=True)
        ]
    )


def test_three_thousand_frames_neither_drift_nor_show_a_seam():
    errors = errors_over_a_loop(3000)
    assert np.abs(errors).max() < 1 and np.abs(np.diff(errors, axis=0)).max() < 1
    unheld = errors_over_a_loop(500, hold_color="false")
    assert np.abs(unheld).max() > 10 and np.abs(np.diff(unheld, axis=0)).max() > 4


def test_windows_that_ignore_their_opening_fade_into_each_other():
    def own_texture(window):
        return np.broadcast_to(
            np.random.default_rng(window.seed).integers(60, 200, (32, 32, 3), np.uint8), window.guide.shape
        ).copy()

    pictures = np.array(list(renderer(StandIn(H3, paint=own_texture)).render_clip(walk(130))), float)
    assert (
        np.abs(np.diff(pictures, axis=0)).mean(axis=(1, 2, 3)).max()
        < np.abs(pictures[-1] - pictures[0]).mean() / 15
    )


def test_a_new_material_keeps_its_own_colour():
    def on(material, frame):
        color = np.full((32, 32, 3), frame.materials[material].color, np.uint8)
        return replace(frame, stored={"color": color, "material": np.full(SMALL, material, np.uint16)})

    frames = [on(int(frame.index > 30), frame) for frame in walk(60, entities=0)]
    np.testing.assert_array_equal(list(renderer(StandIn()).render_clip(frames)), colors(frames))


@pytest.mark.parametrize(
    ("size", "canvas"),
    [
        ((1280, 720), (1344, 768)),
        ((1344, 768), (1344, 768)),
        ((360, 640), (768, 1344)),
        ((800, 600), (1024, 768)),
        ((5000, 100), (2016, 512)),
    ],
)
def test_a_picture_is_padded_and_not_stretched(size, canvas):
    fitted = ModelCanvas.shaped_like(size, (1344, 768), 32)
    assert (fitted.width, fitted.height) == canvas
    picture = np.zeros((size[1], size[0], 3), np.uint8)
    picture[10:90, 110:190] = 255
    padded = fitted.put(picture)
    rows, columns = np.nonzero(padded[..., 0] > 127)
    assert padded.shape[1::-1] == canvas and abs(np.ptp(rows) - np.ptp(columns)) <= 1
    np.testing.assert_array_equal(fitted.take(padded, size)[20:80, 120:180] > 127, True)
    assert abs((fitted.take(padded, size) > 127).sum() / 3 - 80 * 80) < 200


def test_a_stopped_job_resumes_with_the_same_pictures(tmp_path):
    frames, whole = walk(70), StandIn(paint=drifting)
    expected = list(renderer(whole).render_clip(frames))

    def stop_in_the_third(stage, share):
        if stage.startswith("Window 3 of 4"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(
            renderer(
                StandIn(paint=drifting), workspace=tmp_path / "w", progress=stop_in_the_third
            ).render_clip(frames)
        )
    resumed = renderer(model := StandIn(paint=drifting), workspace=tmp_path / "w")
    np.testing.assert_array_equal(list(resumed.render_clip(frames)), expected)
    assert model.seeds == whole.seeds[2:]
    assert "Resumed: 2 of 4 windows were already done." in resumed.take_notes()

    damaged = next((tmp_path / "w").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:1000])
    again = renderer(model := StandIn(paint=drifting), workspace=tmp_path / "w")
    np.testing.assert_array_equal(list(again.render_clip(frames)), expected)
    assert len(model.seeds) == 1


def test_a_full_disk_is_found_before_the_first_window(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: type("Usage", (), {"free": 1000}))
    with pytest.raises(AnygameError, match="ANYGAME_CACHE"):
        next(renderer(model := StandIn(), workspace=tmp_path).render_clip(walk(4)))
    assert not model.seeds


def test_memory_does_not_grow_with_the_clip(tmp_path):
    def peak(count):
        with open_clip(write_clip(tmp_path / f"{count}.agr", walk(count, size=(96, 96)))) as clip:
            tracemalloc.start()
            sum(1 for _ in renderer(StandIn(size=(96, 96))).render_clip(clip))
            _, most = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return most

    assert peak(124) < 1.2 * peak(39)


def test_keyframes_are_the_stretches_that_show_every_kind():
    frames = walk(200, entities=3)
    for frame in frames:
        late = {"Slime": range(60, 64), "Tree": range(170, 175)}
        frame.entities = tuple(e for e in frame.entities if frame.index in late.get(e.kind, range(200)))
    anchors = []
    model = StandIn(paint=lambda window: anchors.append(window.anchor) or window.guide.copy())
    both = renderer(model)
    chosen = dict(both.render_keyframes(frames, 2))
    assert (
        len(chosen) == 44
        and list(chosen) == sorted(chosen)
        and {*range(60, 64), *range(170, 175)} <= set(chosen)
    )
    assert anchors[0] is None and anchors[1].role == "style"
    assert not any("--keyframes" in note for note in both.take_notes())
    one = renderer(StandIn())
    for place, picture in one.render_keyframes(frames, 1):
        np.testing.assert_array_equal(picture, frames[place].passes["color"])
    assert "No stretch shows Slime plainly. Try more --keyframes." in one.take_notes()
    assert [place for place, _ in renderer(StandIn()).render_keyframes(frames[:30], 9)] == list(range(30))


@pytest.mark.parametrize(
    ("size", "setting", "role", "shape"),
    [
        (SMALL, "auto", "first_frame", (32, 32)),
        (SMALL, "style", "style", (64, 64)),
        ((900, 100), "auto", "style", (100, 300)),
        ((900, 100), "first_frame", "first_frame", (32, 32)),
    ],
)
def test_an_anchor_is_a_first_frame_or_a_style(tmp_path, size, setting, role, shape):
    Image.new("RGBA", size, (9, 9, 9, 0)).save(tmp_path / "art.png")
    anchors = []
    model = StandIn(paint=lambda window: anchors.append(window.anchor) or window.guide.copy())
    next(renderer(model, {"anchor_role": setting}, anchor=tmp_path / "art.png").render_clip(walk(1)))
    assert (anchors[0].role, anchors[0].picture.shape[:2], anchors[0].picture.min()) == (role, shape, 255)


def test_warnings_about_the_prompt_become_notes():
    warned = renderer(StandIn(), prompt="clay with no HUD")
    list(warned.render_clip(walk(30)))
    notes = warned.take_notes()
    assert any("HUD" in note for note in notes) and len(notes) == len(set(notes))
