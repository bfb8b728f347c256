import hashlib
import json
import re
from dataclasses import replace

import av
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageSequence

import anygame_sdk as agr
from anygame_cli import main
from anygame_sdk import share
from anygame_sdk.frame.passes import view
from anygame_sdk.share import boxes, excerpt, folder, gif
from anygame_sdk.share.scaling import Scaler
from anygame_sdk.share.stacked_videos import GUTTER, plan_stacks
from anygame_sdk.share.views import PageView
from anygame_sdk.video import open_pictures, write_pictures
from support.frames import make_frame, write_clip
from support.numbered import SIZE, box_at, numbered_clip, numbered_video, read_stripes, stripes
from support.servers import local_server

TIMES = [number / 30 for number in range(6)]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gif, "_STEP_MS", 200)
    numbered_clip(tmp_path / "run.agr", TIMES)
    numbered_video(tmp_path / "run-red.mp4", TIMES, "red")


def run(line="run.agr run-red.mp4", *, status=0):
    usual = [*["-o", "out"] * ("-o" not in line.split()), *["--pass", "none"] * ("--pass" not in line)]
    result = CliRunner().invoke(main, ["share", *line.split(), *usual])
    assert result.exit_code == status, result.output
    return result.output


def page_data():
    with open("out/index.html", encoding="utf-8") as page:
        return json.loads(re.search(r'type="application/json">(.*?)</script>', page.read())[1])


def shown(number=0):
    """Each frame's stripes, on the game's side and on the other."""
    height = page_data()["size"][1]
    pairs = open_pictures(f"out/view-{number}.mp4")
    return [(read_stripes(pair[:height]), read_stripes(pair[height + GUTTER :])) for pair in pairs]


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def test_a_restyled_clip_gets_its_look_and_the_usual_passes():
    write_clip("real.agr", 2, size=(336, 32))
    with local_server() as server:
        restyle = ["restyle", "real.agr", "-o", "a.mp4", "--look", "neon", "--server", server]
        assert CliRunner().invoke(main, restyle).exit_code == 0
    assert CliRunner().invoke(main, ["share", "real.agr", "a.mp4", "-o", "out"]).exit_code == 0
    assert page_data()["views"] == ["Neon", "Primitive", "Depth", "Normal"]
    write_clip("other.agr", 2, size=(336, 32), entities=1)
    assert "a.mp4 was restyled from another recording" in run("other.agr a.mp4", status=1)
    run("other.agr a.mp4 --force")


def test_folders_larger_videos_and_the_demos_video_pair_up_frame_for_frame():
    numbered_video("frames", TIMES, "green")
    numbered_video("large.mp4", [time * 2 for time in TIMES], "red", (505, 143))
    write_pictures("run.mp4", (np.hstack([stripes(n, "game"), stripes(n, "green")]) for n in range(6)), TIMES)
    run("run.agr frames large.mp4 run.mp4")
    assert (page_data()["views"], page_data()["size"]) == (["Frames", "Large", "Restyled"], [505, 144])
    for place, ink in enumerate(["green", "red", "green"]):
        assert shown(place) == [(("game", number), (ink, number)) for number in range(6)]


@pytest.mark.parametrize("size", [(1920, 1080), (641, 363)])
def test_more_views_than_are_encoded_at_once_keep_their_places_and_colours(size, monkeypatch):
    monkeypatch.setattr(folder, "_AT_ONCE", 2)
    write_clip("real.agr", 1, size=size)
    pictures = np.full((1, *size[::-1], 3), (200, 60, 30), np.uint8)
    write_pictures("look.mp4", pictures, [0])
    names = ["primitive", "world", "normal", "depth", "semantic", "roughness"]
    run("real.agr look.mp4 --pass " + " --pass ".join(names))
    data = page_data()
    with agr.open_clip("real.agr") as clip:
        game, *passes = (view(clip[0], name) for name in ("final", *names))
    for number, expected in enumerate([pictures[0], *passes]):
        cell = data["cells"][str(number)]
        both, (width, height) = open_pictures(f"out/{cell['file']}")[0].astype(int), cell["size"]
        for (x, y), whole in (((0, 0), game), (cell["corner"], expected)):
            part = both[y : y + height, x : x + width]
            assert np.abs(part - Image.fromarray(whole).resize(cell["size"])).mean() < 3


@pytest.mark.parametrize("space", [{}, {"dst_colorspace": "ITU601", "dst_color_range": "JPEG"}])
def test_another_programs_video_keeps_its_colours(space):
    decoded = av.VideoFrame.from_ndarray(np.full((48, 64, 3), (30, 200, 60), np.uint8), "rgb24")
    decoded = decoded.reformat(format="yuv420p", **space)
    for size in ((64, 48), (40, 30), (128, 96)):
        scaled = Scaler(size).yuv(decoded)
        assert scaled.to_ndarray()[0, 0] == pytest.approx(16 + 153.8 * 219 / 255, abs=2)  # BT.709's luma


def test_a_part_of_a_fast_game_is_thinned_and_keeps_its_times_and_boxes(tmp_path):
    times = [number / 500 for number in range(200)]
    numbered_clip("fast.agr", times)
    numbered_video("fast.mp4", times, "red")
    run("fast.agr fast.mp4 --start 0.1 --seconds 0.2")
    numbers = [game[1] for game, look in shown() if game[1] == look[1]]
    assert len(numbers) == 14 and numbers[0] == 50 and numbers[-1] < 150
    starts = page_data()["starts"][:-1]
    assert starts == [2 * (number - 50) for number in numbers]
    assert starts == [round(time * 1000) for time in open_pictures("out/view-0.mp4").times]
    rows = json.loads((tmp_path / "out/boxes-0.js").read_text()[11:-4] + "]")
    assert rows == [[0, *box_at(number)] for number in numbers]


@pytest.mark.parametrize("times", [[0.0], [2.0, 2.0, 2.0]])
def test_a_clip_whose_clock_never_moves_is_shown_whole(times):
    numbered_clip("still.agr", times)
    numbered_video("still.mp4", times, "red")
    run("still.agr still.mp4")
    assert [look[1] for _, look in shown()] == list(range(len(times)))


def test_boxes_follow_a_resized_window_and_leave_out_what_is_unseen(tmp_path):
    narrow = make_frame(2, size=(40, 80), entities=0)
    entities = [agr.Entity(1, "Edge", (-5, 10, 15, 20)), agr.Entity(2, "Away", (50, 0, 5, 5))]
    entities.append(agr.Entity(3, "Hidden", (0, 0, 5, 5), visible=0))
    frames = [make_frame(index, size=(320, 80), entities=0) for index in range(2)]
    with agr.open_clip(write_clip("resized.agr", [*frames, replace(narrow, entities=entities)])) as clip:
        summary = boxes.write_boxes(tmp_path, share.choose_excerpt(clip, []), lambda _: None)
    assert list(summary.kinds) == ["Edge"]
    assert (tmp_path / "boxes-0.js").read_text() == "addBoxes(0,[[],[],[0,280,20,20,40],]);"


@pytest.mark.parametrize("size", [(3840, 2160), (1080, 1920), (1024, 1024), (8192, 100), (1280, 720)])
def test_any_window_makes_a_video_within_level_4_2(size):
    views = [PageView("", size, None, name) for name in (None, "primitive", "depth", "normal")]
    look, passes = plan_stacks(views, shown := excerpt._shown_size(size, []))
    assert look.cell == shown and passes.cell[0] > 0.68 * shown[0]
    for stack in (look, passes):
        columns, rows = (-(-side // 16) for side in stack.size)
        assert columns * rows * excerpt.MAX_FPS <= 522_240 and max(columns, rows) ** 2 <= 8 * 8704


def test_noise_is_squeezed_into_the_folders_and_the_gifs_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_FILE_BYTES", 60_000)
    times = [number / 10 for number in range(20)]
    noise = np.random.default_rng(0).integers(0, 256, (20, *SIZE[::-1], 3), np.uint8)
    write_pictures("noise", noise, times)
    with agr.open_clip(numbered_clip("long.agr", times)) as clip:
        views = share.look_views(clip, [tmp_path / "noise"], [], force=False)
        lines = share.write_folder(tmp_path / "out", "", share.choose_excerpt(clip, []), views, 80_000, print)
    assert "--seconds" in lines[0]
    assert (tmp_path / "out/view-0.mp4").stat().st_size <= 60_000
    assert 40_000 < (tmp_path / "out/preview.gif").stat().st_size <= 80_000
    with av.open("out/view-0.mp4") as video:
        assert video.streams.video[0].codec_context.pix_fmt == "yuv420p"


def test_the_gif_loops_opens_on_both_sides_and_shows_each_look_in_step():
    numbered_video("green.mp4", TIMES, "green")
    run("run.agr run-red.mp4 green.mp4 --name 墨")
    with Image.open("out/preview.gif") as animation:
        assert animation.info["loop"] == 0
        pictures = [np.array(each.convert("RGB"))[: SIZE[1]] for each in ImageSequence.Iterator(animation)]
    seen = [(read_stripes(picture, 0.02), read_stripes(picture, 0.98)) for picture in pictures]
    assert seen[0] == (("game", 0), ("red", 0))
    assert all(left[1] == right[1] for left, right in seen)
    assert {left[0] for left, _ in seen} == {"game", "red", "green"}


def test_the_gif_skips_a_title_screen():
    timeline = excerpt.Excerpt(None, range(100), range(0, 10_100, 100), SIZE)
    assert folder._busiest(timeline, [0] * 50 + [9] * 20 + [1] * 30, 2) == 50


@pytest.mark.parametrize(
    ("game", "title"),
    [("space_rocks", "Space rocks"), ("pygame.examples.aliens", "Aliens"), ("C:\\me\\jam.py", "Jam")],
)
def test_the_title_is_the_games_name(game, title):
    with agr.open_clip("run.agr") as clip:
        clip.game = game
        assert share.game_title(clip) == title


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run.agr short.mp4", "short.mp4 has 5 frames and run.agr has 6"),
        ("run.agr square.mp4", "square.mp4 is 96x96, which is not the shape of run.agr"),
        ("run.agr absent.mp4", "Cannot read absent.mp4"),
        ("run.agr run.agr", "run.agr is not a readable video"),
        ("run.agr run-red.mp4 --start 9", "runs from 0 to 0.2 seconds"),
        ("run.agr run-red.mp4 --pass target", "no target pass"),
        ("run.agr" + " run-red.mp4" * 25, "holds 24 videos and passes"),
        ("hour.agr run-red.mp4", "--seconds 30"),
        ("run.agr run-red.mp4 -o run.agr", "also an input"),
        ("run.agr run-red.mp4 -o short.mp4", "Name a folder"),
    ],
)
def test_what_cannot_be_shown_is_refused_and_nothing_is_written(tmp_path, line, words):
    numbered_video("short.mp4", TIMES[:5], "red")
    numbered_video("square.mp4", TIMES, "red", (96, 96))
    numbered_clip("hour.agr", [720.0 * number for number in range(6)])
    before = contents(tmp_path)
    assert words in run(line, status=1)
    assert contents(tmp_path) == before


def test_a_video_tagged_with_this_clip_is_accepted_under_a_name_of_its_own(tmp_path):
    tags = {"anygame_clip": hashlib.sha256((tmp_path / "run.agr").read_bytes()).hexdigest()}
    numbered_video("red.mp4", TIMES, "red", metadata=tags)
    run("run.agr run-red.mp4 red.mp4")
    assert page_data()["views"] == ["Red 1", "Red 2"]


def test_a_folder_is_left_alone_unless_we_wrote_its_page(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index.html").write_text("<h1>My game</h1>")
    for output in ("out", "absent/../out"):
        assert "did not write" in run(f"run.agr run-red.mp4 -o {output}", status=1)
    assert contents(tmp_path / "out") == {"index.html": b"<h1>My game</h1>"}
    (tmp_path / "out/index.html").write_text('<head><meta name="generator" content="agr share">')
    assert "no record of writing it" in run(status=1)
    run("run.agr run-red.mp4 --pass none --overwrite")


def test_a_second_run_replaces_only_its_own_files_and_only_when_it_finishes(tmp_path, monkeypatch):
    run("run.agr run-red.mp4 --pass depth")
    (tmp_path / "out/notes.txt").write_text("mine")
    before = contents(tmp_path / "out")
    assert "also an input" in run("run.agr out/view-1.mp4", status=1)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_gif", interrupt)
        run(status=130)
    assert contents(tmp_path / "out") == before
    run()
    ours = {"index.html", "poster.jpg", "preview.gif", "boxes-0.js", "view-0.jpg", "view-0.mp4"}
    assert set(contents(tmp_path / "out")) == ours | {"notes.txt"}
