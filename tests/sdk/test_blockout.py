import math
import tempfile

import av
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

import anygame_sdk
from anygame_cli import main
from anygame_sdk import open_clip
from anygame_sdk.clip import DamagedClipWarning, check_clip
from anygame_sdk.config import parse_config
from anygame_sdk.video import VideoError, open_pictures
from anygame_sdk.video.blockout import importer, paths, scenery
from support.videos import beep_time, encode

RED, BLUE, GREEN, GREY = (255, 0, 0), (0, 60, 255), (0, 255, 0), (190, 190, 190)
ROCKS = [(x, 15 + x * 7 % 60, (120, 120, 120), 14) for x in range(10, 400, 47)]


def draw(discs, size=(160, 96), ground=GREY, scroll=0):
    """Anti-aliased discs, each (x, y, colour, radius)."""
    picture = Image.new("RGB", (size[0] * 2, size[1] * 2), ground)
    for x, y, color, radius in discs:
        box = np.array([x - scroll - radius, y - radius, x - scroll + radius, y + radius]) * 2
        ImageDraw.Draw(picture).ellipse((box - (0, 0, 1, 1)).tolist(), color)
    return np.array(picture.reduce(2))


def walk(index, **how):
    return draw([*ROCKS[:2], (20 + 3 * index, 70, RED, 8), (130, 24, BLUE, 10)], **how)


def film(path, scene=walk, count=16, **quirks):
    return encode(path, map(scene, range(count)), [index / 30 for index in range(count)], **quirks)


def of_kind(clip, kind):
    return [entity for frame in clip for entity in frame.entities if entity.kind == kind]


def check_walk(clip):
    assert (len(clip), clip.size, clip.damage) == (16, (160, 96), None)
    assert all(sorted(entity.kind for entity in frame.entities) == ["blue", "red"] for frame in clip)
    wanted = [(20 + 3 * index, 70, 0) for index in range(16)]
    assert np.abs(np.subtract([entity.position for entity in of_kind(clip, "red")], wanted)).max() < 2


def test_colours_become_kinds_and_tracks_steady_entities(tmp_path):
    clip = open_clip(film(tmp_path / "in.mp4", crf=33).rename(tmp_path / "nameless"))
    check_walk(clip)
    red, blue = of_kind(clip, "red"), of_kind(clip, "blue")
    assert len({(entity.id, entity.size) for entity in red}) == 1
    assert len({(entity.id, entity.position, entity.velocity) for entity in blue}) == 1
    assert (red[8].state, blue[8].state, blue[8].age) == ("move", "idle", clip.times[8] - clip.times[0])
    assert red[8].velocity == pytest.approx((90, 0, 0), abs=8)
    assert (red[8].heading, red[-1].distance) == (pytest.approx(0, abs=0.1), pytest.approx(45, abs=3))
    assert clip[8].passes["instance"][70, 44] == red[8].id
    assert all(np.array_equal(frame.passes["material"], clip[0].passes["material"]) for frame in clip)
    assert not any(frame.passes["hud"].any() or any(frame.camera.offset) for frame in clip)
    for index in (12, 3):
        assert np.abs(clip[index].passes["final"][70, 20 + 3 * index] - np.array(RED)).max() < 40


@pytest.mark.parametrize(
    ("name", "scene", "quirks"),
    [
        ("in.gif", walk, {"codec": "gif"}),
        ("in.webm", walk, {"codec": "libvpx-vp9"}),
        ("in.avi", walk, {"codec": "mpeg4"}),
        ("in.mkv", walk, {"full_range": True}),
        ("in.mov", lambda index: np.rot90(walk(index), -1), {"rotation": 90}),
        ("in.mp4", lambda index: walk(index)[:, ::2], {"stretch": 2, "crf": 20}),
    ],
)
def test_a_video_is_read_as_a_player_shows_it(tmp_path, name, scene, quirks):
    if "rotation" in quirks and not hasattr(av.VideoStream, "set_display_rotation"):
        pytest.skip("this PyAV reads a rotation but cannot write one")
    check_walk(open_clip(film(tmp_path / name, scene, **quirks)))


def test_a_large_video_is_analysed_small_and_measured_in_its_own_pixels(tmp_path, monkeypatch):
    monkeypatch.setattr(importer, "_ANALYSED_PIXELS", 100 * 60)
    clip = open_clip(film(tmp_path / "in.mp4", crf=18))
    check_walk(clip)
    assert clip[0].passes["instance"].shape == clip[0].passes["material"].shape == (96, 160)


def test_ids_last_through_a_crossing_and_behind_another_kind(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "_BLOCK", 16)

    def scene(i):
        crossing = [(20 + 3 * i, 22, RED, 8), (140 - 3 * i, 26, RED, 8)]
        return draw([*crossing, (20 + 3 * i, 70, GREEN, 6), (80, 70, BLUE, 15)])

    clip = open_clip(film(tmp_path / "in.mp4", scene, 40))
    assert {len(frame.entities) for frame in clip} == {4}
    first, last = ({entity.id: entity for entity in clip[index].entities} for index in (0, -1))
    assert sorted(last[id].position[0] - first[id].position[0] for id in first) == pytest.approx(
        [-117, 0, 117, 117], abs=3
    )
    assert of_kind(clip, "green")[20].visible == 0
    assert of_kind(clip, "green")[-1].distance == pytest.approx(117, abs=5)


def test_one_that_is_half_outside_keeps_its_size(tmp_path):
    red = of_kind(open_clip(film(tmp_path / "in.mp4", lambda i: draw([(2 * i, 50, RED, 10)]), 20)), "red")
    assert red[0].box == pytest.approx((-10, 40, 20, 20), abs=2)


def test_ground_sticks_to_a_scrolling_world(tmp_path, monkeypatch):
    monkeypatch.setattr(scenery, "_STRETCH", 10)
    clip = open_clip(
        film(
            tmp_path / "in.mp4", lambda i: draw([*ROCKS, (80 + 4 * i, 48, RED, 8)], scroll=4 * i), 24, crf=26
        )
    )
    assert np.array([f.camera.offset for f in clip]) == pytest.approx(np.outer(range(24), (4, 0)), abs=1)
    assert of_kind(clip, "red")[12].velocity[0] == pytest.approx(120, abs=15)
    step = round(clip[6].camera.offset[0] - clip[5].camera.offset[0])
    assert np.array_equal(clip[5].passes["material"][:, step:], clip[6].passes["material"][:, :-step])


def test_one_kind_marching_on_bare_ground_is_not_the_camera(tmp_path):
    clip = open_clip(
        film(tmp_path / "in.mp4", lambda i: draw([(x + 2 * i, 40, RED, 8) for x in (20, 50, 80)]))
    )
    assert {frame.camera.offset for frame in clip} == {(0, 0)}


def test_the_faces_of_a_lit_solid_are_one_kind(tmp_path):
    def scene(index):
        picture = draw([])
        picture[30:60, 20 + index : 40 + index], picture[30:60, 40 + index : 54 + index] = RED, (150, 0, 0)
        return picture

    (entity,) = open_clip(film(tmp_path / "in.mp4", scene))[0].entities
    assert (entity.kind, entity.box) == ("red", pytest.approx((20, 30, 34, 30), abs=2))


def test_a_small_washed_out_copy_of_a_colour_is_no_kind(tmp_path):
    def scene(i):
        return draw([(30, 30, RED, 10), (20 + 3 * i, 70, (205, 95, 95), 3), (140 - i, 40, BLUE, 4)])

    assert set(open_clip(film(tmp_path / "in.mp4", scene, crf=28))[0].kinds) == {"red", "blue"}


def test_coloured_ground_is_scenery_and_text_stays_on_top(tmp_path):
    def scene(index):
        picture = Image.fromarray(
            draw([(120, 86, (60, 130, 210), 38), (20 + 3 * index, 60, RED, 8)], ground=(90, 170, 80))
        )
        ImageDraw.Draw(picture).text((6, 4), "Score 1200", "white", ImageFont.load_default(16))
        return np.array(picture)

    frame = open_clip(film(tmp_path / "in.mp4", scene, crf=24))[5]
    assert ([entity.kind for entity in frame.entities], len(frame.materials)) == (["red"], 2)
    assert (frame.passes["hud"][:26, :, 3] > 0).sum() > 100
    assert not frame.passes["hud"][26:].any()


def test_a_config_renames_colours(tmp_path):
    clip = open_clip(film(tmp_path / "in.mp4"), parse_config('[kinds]\nred = "Goblin"'))
    assert len(of_kind(clip, "Goblin")) == 16


def test_footage_and_videos_past_the_limits_are_refused(tmp_path, monkeypatch):
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(96, 160, 3)), (3, 3, 0))
    path = film(tmp_path / "in.mp4", lambda _: (128 + 500 * noise).clip(0, 255).astype(np.uint8), 4)
    with pytest.raises(VideoError, match="too little flat colour"):
        open_clip(path)
    monkeypatch.setattr(importer, "MAX_CLIP_FRAMES", 3)
    with pytest.raises(VideoError, match="at most 3"):
        check_clip(path)
    monkeypatch.undo()
    monkeypatch.setattr("anygame_sdk.frame_limits.MAX_SIZE", (100, 100))
    with pytest.raises(VideoError, match="160x96, and the limit is as many pixels as 100x100"):
        check_clip(path)


@pytest.mark.parametrize("name", ["in.mp4", "in.mkv"])
def test_a_truncated_video_gives_its_intact_frames(tmp_path, name):
    path = film(tmp_path / name, count=45, crf=10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 7 // 10])
    with pytest.warns(DamagedClipWarning, match="cut short"):
        clip = open_clip(path)
    assert 5 < len(clip) < 45
    assert clip[-1].passes["color"].shape == (96, 160, 3)


def test_a_single_frame_leaves_no_files_and_outlasts_its_clip(tmp_path, monkeypatch):
    path = film(tmp_path / "in.mp4", count=1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with open_clip(path) as clip:
        frame = clip[0]
    assert list(tmp_path.iterdir()) == [path]
    assert len(np.unique(frame.passes["instance"])) == 3
    assert len(np.unique(frame.passes["material"])) == 2


@pytest.mark.parametrize("command", [["restyle"], ["export", "--pass", "primitive"]])
def test_uneven_times_an_odd_size_and_sound_reach_the_output(tmp_path, command):
    times = [0.2 + index / 30 + 0.02 * math.sin(index) + 0.1 * (index > 6) for index in range(16)]
    pictures = (walk(index, size=(161, 97)) for index in range(16))
    path, out = encode(tmp_path / "in.mov", pictures, times, layout="yuv444p", beep=0.5), tmp_path / "out.mp4"
    result = CliRunner().invoke(main, [*command, str(path), "-o", str(out)])
    assert result.exit_code == 0, result.output
    with av.open(str(out)) as video:
        assert [f.time for f in video.decode(video=0)] == pytest.approx(np.subtract(times, 0.2), abs=1e-3)
    assert open_pictures(out)[0].shape == (97, 161, 3)
    assert beep_time(out) == pytest.approx(0.3, abs=0.01)


def pond_game(index):
    picture = Image.fromarray(draw([(30 + 3 * index, 60, RED, 11)], (320, 200), (70, 130, 60)))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((120, 120, 190, 165), (50, 90, 190))
    pen.text((8, 6), "Score 120", (255, 255, 255), ImageFont.load_default(18))
    return picture


def letterboxed(index):
    picture = Image.new("RGB", (440, 300))
    picture.paste(pond_game(index), (40, 0))
    return picture


def windowed(index):
    picture = Image.new("RGB", (324, 228), (240, 240, 240))
    ImageDraw.Draw(picture).text((8, 4), "pygame window", (0, 0, 0), ImageFont.load_default(16))
    picture.paste(pond_game(index), (2, 26))
    return picture


@pytest.mark.parametrize(
    ("scene", "corner"), [(pond_game, (0, 0)), (letterboxed, (40, 0)), (windowed, (2, 26))]
)
def test_a_screen_recording_gives_the_same_game_whatever_surrounds_it(tmp_path, scene, corner):
    path = film(tmp_path / "in.mp4", lambda index: np.array(scene(index)), crf=23)
    frame, (x, y) = open_clip(path)[8], corner
    assert (list(frame.kinds), len(frame.materials)) == (["red"], 2)
    on_top = frame.passes["hud"][..., 3] > 0
    assert on_top[y : y + 30, x : x + 100][
        frame.passes["color"][y : y + 30, x : x + 100].min(axis=2) > 200
    ].all()
    on_top[y : y + 200, x : x + 320] = True
    assert on_top.all()
    assert anygame_sdk.cast(path).kinds["red"].source == "library"
