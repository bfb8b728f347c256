import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_sdk.frame import Camera
from support.frames import COLORS, MATERIALS, make_frame, write_clip


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *map(str, arguments)])


def summary(*arguments):
    return json.loads(inspect(*arguments, "--json").stdout)


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "my run.agr", 15, entities=4)


def test_json_counts_what_is_there(clip):
    found = summary(clip)
    assert (found["frames"], found["duration"], found["size"], found["damage"]) == (15, 0.5, [96, 64], None)
    assert found["camera"] == {"type": "fixed", "travel": 0}
    knight = {"name": "Knight", "count": 2, "most_at_once": 2, "frames": 15, "size": [10, 10], "speed": 60}
    assert found["kinds"][0] == knight
    assert found["materials"][1] == {"name": "dirt", "color": [140, 100, 60], "share": 0.5}


def test_cameras(tmp_path):
    frames = [replace(make_frame(i), camera=Camera((3.0 * i, 4.0 * i))) for i in range(3)]
    assert summary(write_clip(tmp_path / "a.agr", frames))["camera"] == {"type": "scrolling", "travel": 10}
    assert summary(write_clip(tmp_path / "b.agr", 2, solid=True))["camera"]["type"] == "3d"


def test_tables_show_names_as_plain_text(clip, tmp_path):
    (tmp_path / "agr.toml").write_text('[kinds]\nKnight = "[/b]:cat:\\u001b"')
    result = inspect(clip, "--config", tmp_path / "agr.toml")
    for expected in ("[/b]:cat:\\x1b", "Slime", "10 x 10", "#8c643c", "50.0%", "15 frames of 96x64"):
        assert expected in result.stdout


def test_damage_is_reported(clip):
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    assert "cut short" in summary(clip)["damage"]
    assert "Damage: it was cut short" in inspect(clip).stdout


def test_the_sheet_shows_every_kind_and_material(clip, tmp_path):
    assert summary(clip, "--sheet", tmp_path / "sheet.PNG")["frames"] == 15
    cards = np.asarray(Image.open(tmp_path / "sheet.PNG"))[-340:]
    for color in (*COLORS, *(material.color for material in MATERIALS)):
        assert (cards == color).all(axis=-1).sum() > 1000


@pytest.mark.parametrize("sizes", [[(1, 1)], [(2000, 3)], [(20, 900), (96, 64), (33, 17)]])
def test_sheets_of_odd_and_empty_clips(tmp_path, sizes):
    frames = [make_frame(index, size=size, entities=0) for index, size in enumerate(sizes)]
    result = inspect(write_clip(tmp_path / "a.agr", frames), "--sheet", tmp_path / "a.png")
    assert "No entities" in result.stdout
    assert Image.open(tmp_path / "a.png").height < 2000


def test_the_sheet_never_replaces_the_clip(tmp_path):
    clip = write_clip(tmp_path / "a.png")
    assert "also an input" in inspect(clip, "--sheet", clip).stderr
    assert "End its name with .png" in inspect(clip, "--sheet", tmp_path / "b.agr").stderr
    assert summary(clip)["frames"] == 10


def test_a_missing_clip(tmp_path):
    result = inspect(tmp_path / "none.agr")
    assert (result.exit_code, "Cannot read" in result.stderr) == (1, True)


def test_the_printed_commands_export_the_frames_to_paint(clip, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paint = summary(clip)["paint"]
    (frame,), (export, fit) = paint["frames"], paint["commands"]
    assert export in inspect(clip).stdout
    assert f"--paint {frame}=" in fit
    CliRunner().invoke(main, export.removeprefix("agr "))
    assert np.array_equal(Image.open(f"frame{frame}.png"), make_frame(frame, entities=4).stored["color"])
