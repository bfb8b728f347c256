"""`agr record` and `agr preview` on Godot projects, with the real engine."""

import json
import os
import shutil
import signal
import time

import numpy as np
import psutil
import pytest
from PIL import Image

from anygame_sdk import open_clip
from anygame_sdk.sources.godot.project import find_project
from support.godot import agr, need_engine, start_agr

SPRITE = """\
class_name Slime
extends Sprite2D

func _init():
	texture = preload("res://slime.png")
	position = Vector2(20, 20)
"""
MAIN = """\
[gd_scene format=3]
[sub_resource type="GDScript" id="1"]
script/source = "extends Node2D
func _ready():
	add_child(Slime.new())
"
[node name="Main" type="Node2D"]
script = SubResource("1")
"""


@pytest.fixture(autouse=True)
def engine():
    need_engine()


def contents(folder):
    return {
        path: (path.is_file() and path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")
    }


def wait_until(condition, process=None):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline and (process is None or process.poll() is None)
        time.sleep(0.05)


def small_copy(sample, folder):
    """The sample's view at a quarter of its pixels, which a software renderer draws sooner."""
    project = shutil.copytree(find_project(sample).folder, folder / sample)
    smaller = "[display]\nwindow/size/viewport_width=320\nwindow/size/viewport_height=180\n"
    (project / "override.cfg").write_text(smaller, encoding="utf-8")
    return project


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_a_project_that_was_never_imported_stays_as_it_was_however_agr_ends(tmp_path):
    project = tmp_path / "my game é"
    project.mkdir()
    settings = '[application]\nrun/main_scene="res://main.tscn"\n[display]\nwindow/size/viewport_width=64\n'
    settings += "window/size/viewport_height=64\n[debug]\ngdscript/warnings/unsafe_method_access=2\n"
    for name, text in (
        ("project.godot", "config_version=5\n" + settings),
        ("main.tscn", MAIN),
        ("a.gd", SPRITE),
    ):
        (project / name).write_text(text, encoding="utf-8")
    Image.new("RGB", (8, 8), "lime").save(project / "slime.png")
    before = contents(project)
    for ending, status in ((signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)):
        clip = tmp_path / f"{ending.name}.agr"
        with start_agr(
            tmp_path, "record", project, "-o", clip, "--headless", "--renderer=compatibility"
        ) as run:
            wait_until(clip.exists, run)
            started = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(ending)
            printed = run.communicate(timeout=600)[0]  # its pipe stays open while the game runs
        assert run.returncode == status and ("Importing" in printed) == (ending == signal.SIGKILL), printed
        assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(started, 5)[1])
        assert contents(project) == before
    with open_clip(clip) as recorded:
        assert [(e.kind, e.box, e.color) for e in recorded[0].entities] == [
            ("Slime", (16, 16, 8, 8), (0, 255, 0))
        ]


def test_the_3d_sample_records_the_same_clip_for_the_same_seed(tmp_path):
    project = small_copy("godot_3d", tmp_path)
    (scratch := tmp_path / "temporary files").mkdir()
    options = ("--headless", "--seed", 3, "--seconds", 0.1)
    for name in "ab":
        agr(tmp_path, "record", project, "-o", f"{name}.agr", *options, TMPDIR=str(scratch))
    assert (tmp_path / "a.agr").read_bytes() == (tmp_path / "b.agr").read_bytes()
    with open_clip(tmp_path / "a.agr") as clip:
        assert len(clip) == 6 and set(clip[5].kinds) == {"Knight", "Skeleton", "Coin", "Pine", "Castle"}
        assert {material.name for material in clip[5].materials} == {"sky", "grass", "dirt", "sand", "water"}
        assert next(entity for entity in clip[5].entities if entity.kind == "Knight").distance > 0.2


def test_a_window_that_the_engine_does_not_draw_records_the_same_clip(tmp_path):
    """As on macOS, where a window off the screen is one."""
    project = small_copy("godot_2d", tmp_path)
    options = ("--headless", "--seed", 3, "--frames", 6, "--", "--autopilot")
    agr(tmp_path, "record", project, "-o", "a.agr", *options, pygame=True)
    (project / "hide.gd").write_text(
        "extends Node\nfunc _init(): RenderingServer.render_loop_enabled = false\n"
    )
    with (project / "override.cfg").open("a", encoding="utf-8") as settings:
        settings.write('[autoload]\nHide="*res://hide.gd"\n')
    agr(tmp_path, "record", project, "-o", "b.agr", *options, pygame=True)
    with open_clip(tmp_path / "a.agr") as drawn, open_clip(tmp_path / "b.agr") as forced:
        assert len(forced) == 6 and drawn[5].entities
        for one, other in zip(drawn, forced, strict=True):
            assert [e.box for e in one.entities] == [e.box for e in other.entities]
            assert np.array_equal(one.passes["final"], other.passes["final"])


@pytest.mark.parametrize("pygame", [False, True])
def test_a_preview_shows_the_2d_sample_styled_in_its_own_window(tmp_path, pygame):
    project = small_copy("godot_2d", tmp_path)
    (tmp_path / "keys.txt").write_text(
        "2 key f8\n4 key f8\n6 key 8\n8 key f8\n10 down ctrl\n11 key 8\n12 up ctrl\n", encoding="utf-8"
    )
    options = "--headless --seed 1 --frames 180 --input keys.txt --stats stats.json --screenshot shot.png"
    options += " -- --autopilot"
    assert "kind Knight -> Knight" in agr(tmp_path, "preview", project, *options.split(), pygame=pygame)
    stats = json.loads((tmp_path / "stats.json").read_bytes())
    assert stats["frames"] == 180 and stats["styled_frames"] + stats["dropped"] == 180
    assert 0 < stats["styled_fps"] <= stats["game_fps"] and stats["latency_p95_ms"] > 0
    window = np.array(Image.open(tmp_path / "shot.png"))[40:140]
    raw, styled = ((half[:, 1:] == half[:, :-1]).all(2).mean() for half in np.hsplit(window, 2))
    assert raw > 0.85 and styled < 0.5  # Ctrl+8 has split it into flat colours and textures
    # A preview runs on the real clock, so the knight may end beside the pond. Some grass is always in view.
    pixels = np.hsplit(window, 2)[1].reshape(-1, 3)
    grass = pixels[pixels.argmax(1) == 1]
    red, green, blue = np.median(grass, axis=0)
    assert len(grass) > len(pixels) / 10 and green > red > blue  # its channels are in order
