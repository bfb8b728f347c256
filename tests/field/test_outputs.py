"""No command overwrites its own input or leaves half an output."""

import json
import os
import shlex
import shutil
import signal
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from rich.progress import Progress

from anygame_sdk.cli import main
from anygame_sdk.outputs import OutputError, refuse_inputs, whole_folder
from anygame_sdk.video import write_pictures
from support.frames import make_frame, write_clip
from support.playing import agr as agr_process
from support.playing import write_game

LOOK = Path(__file__).parents[1] / "fixtures" / "v2.look"
needs_torch = pytest.mark.skipif(not find_spec("diffusers"), reason="needs the diffusion extra")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("run.agr", 8)
    for name in ("run.mp4", "frames"):
        write_pictures(name, (255 - make_frame(index).passes["color"] for index in range(8)), range(8))
    shutil.copy("frames/000000.png", "art.png")
    shutil.copy(LOOK, "mine.look")
    Path("agr.toml").touch()
    write_game(tmp_path, "pygame.display.flip()")


def on_disk():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def agr(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


@pytest.mark.skipif(os.name != "posix", reason="makes links")
@pytest.mark.parametrize("name", ["run.mp4", "frames"])
def test_an_input_is_known_by_any_spelling(tmp_path, name):
    Path("link").symlink_to(name)
    Path("here").symlink_to(".")
    spellings = ["link", f"here/{name}", f"./{name}/", f"absent/../{name}", tmp_path / name]
    for spelling in spellings:
        for output, source in ((spelling, name), (name, spelling)):
            with pytest.raises(OutputError, match="also an input"):
                refuse_inputs(output, None, "absent", source)
    refuse_inputs("new.mp4", *spellings)


@pytest.mark.parametrize(
    ("line", "source", "output"),
    [
        ("inspect run.agr --sheet {}", "run.agr", "same.png"),
        ("export run.mp4 --pass color -o {}", "run.mp4", "same.mp4"),
        ("export run.agr --pass target --target frames -o {}", None, "frames"),
        ("export run.agr --pass target --target frames --frame 1 -o {}", None, "frames/000001.png"),
        ("restyle run.mp4 -o {}", "run.mp4", "same.mp4"),
        ("restyle run.agr --anchor frames/000000.png -o {}", None, "frames"),
        ("restyle run.agr --config agr.toml -o {}", "agr.toml", "same.mp4"),
        ("fit run.agr --paint 0=art.png -o {}", "art.png", "same.look"),
        ("fit run.agr --anchor art.png --look mine.look -o {}", None, "mine.look"),
        ("looks mine.look --gallery {}", "mine.look", "same.png"),
        ("looks export mine.look -o {}", None, "mine.look"),
        ("eval run.agr run.mp4 --html {}", "run.mp4", "same.html"),
        ("caption run.mp4 --reference {}", "run.mp4", "same.mp4"),
        ("import run.mp4 --model frames -o {}", "run.mp4", "same.agr"),
        ("share run.agr frames -o {}", None, "frames"),
        ("train framediffuser run.agr --target frames -o {}", None, "frames"),
        ("train inverse run.agr --base frames -o {}", None, "frames"),
        ("train restyler frames -o {}", None, "frames"),
    ],
)
def test_a_command_refuses_to_write_over_its_input(line, source, output):
    if source:
        os.link(source, output)
    before = on_disk()
    result = agr(line.format(f"absent/../{output}") + " --overwrite")
    assert result.exit_code == 1 and "would be overwritten" in result.output
    assert on_disk() == before


@pytest.mark.parametrize("output", ["run.mp4", "absent/../run.mp4", "same.mp4"])
def test_a_batch_refuses_to_write_over_its_input(output):
    os.link("run.mp4", "same.mp4")
    Path("jobs.jsonl").write_text(json.dumps({"clip": "run.mp4", "out": output}), encoding="utf-8")
    before = on_disk()
    assert agr("batch jobs.jsonl --again --overwrite").exit_code == 1
    assert on_disk() == before


@pytest.mark.parametrize(
    "line",
    [
        "record game.py -o absent/../game.py",
        "record game.py -o agr.toml",
        "preview game.py --stats game.py",
        "preview game.py --look mine.look --stats mine.look",
    ],
)
def test_playing_a_game_overwrites_none_of_its_files(tmp_path, line):
    before = on_disk()
    assert agr_process(tmp_path, *line.split(), "--headless", "--overwrite").returncode in (1, 2)
    assert on_disk() == before


@pytest.mark.parametrize(
    "line",
    [
        "inspect run.agr --sheet art.png",
        "export run.agr --pass depth -o run.mp4",
        "export run.agr --pass depth -o frames",
        "export run.agr --layout framediffuser -o new",
        "caption run.agr --reference run.mp4",
        "looks mine.look mine.look --gallery art.png",
        "looks export storybook --cell 8 --facings 1 --phases 1 -o new",
        "share run.agr frames -o new",
        pytest.param("eval run.agr run.mp4 --html new.html", marks=needs_torch),
    ],
)
def test_ctrl_c_partway_through_the_progress_bar_changes_nothing(monkeypatch, line):
    def update(self, task, completed=0, **_):
        if completed > 0:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Progress, "update", update)
    before = on_disk()
    result = agr(f"{line} --overwrite")
    assert result.exit_code == 130 and "Cancelled." in result.stderr
    assert on_disk() == before


@pytest.mark.parametrize("moves", [0, 3, 8, 9])
@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_frames_that_cannot_all_be_replaced_all_stay(monkeypatch, moves, fault):
    """Eight old frames move out and two move in, and the move after the first `moves` fails."""
    replace, made = Path.replace, []

    def failing(origin, place):
        made.append(origin)
        if len(made) == moves + 1:
            raise fault
        return replace(origin, place)

    before = on_disk()
    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, OutputError)):
        patch.setattr(Path, "replace", failing)
        write_pictures("frames", np.zeros((2, 4, 4, 3), np.uint8), [0, 1])
    assert on_disk() == before


def test_a_folder_named_like_a_frame_is_kept():
    Path("frames/000099.png").mkdir()
    with whole_folder("frames") as scratch:
        shutil.copy("art.png", scratch / "000000.png")
    assert sorted(os.listdir("frames")) == ["000000.png", "000099.png"]
