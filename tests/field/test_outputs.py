"""No command destroys a user's file or leaves half an output."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from rich.progress import Progress

from anygame_cli import main
from anygame_sdk import open_clip
from anygame_sdk.outputs import OutputError, refuse_inputs, whole_folder
from anygame_sdk.video import write_pictures
from support.commands import all_commands
from support.frames import make_frame, write_clip
from support.playing import ENVIRONMENT, python, write_game
from support.playing import agr as agr_process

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
        ("art pack frames --look mine.look -o {}", None, "mine.look"),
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


#: A line, and a file that it writes.
WRITERS = [
    ("inspect run.agr --sheet a.png", "a.png"),
    ("art proof run.agr -o a.png", "a.png"),
    ("guide --install", ".claude/skills/anygame-art/SKILL.md"),
    ("export run.agr --frame 1 -o a.png", "a.png"),
    ("export run.agr --pass depth -o a.mp4", "a.mp4"),
    ("export run.agr --pass depth -o a", "a/000001.png"),
    ("export run.agr --layout framediffuser -o a", "a/Depth/Depth_0001.png"),
    ("caption run.agr --reference a", "a/000001.png"),
    ("looks mine.look --gallery a.png", "a.png"),
    ("art pack frames --look mine.look -o a.look", "a.look"),
    ("looks export mine.look --cell 8 -o a", "a/look.json"),
    ("share run.agr frames --pass none -o a", "a/poster.jpg"),
    ("restyle run.agr --backend passthrough -o a.mp4", "a.mp4"),
    ("batch jobs.jsonl --again", "a/000001.png"),
    pytest.param("eval run.agr run.mp4 --html a.html", "a.html", marks=needs_torch),
]


@pytest.mark.parametrize(("line", "name"), WRITERS)
def test_a_command_replaces_its_own_output_until_the_user_changes_it(line, name):
    Path("jobs.jsonl").write_text('{"clip": "run.agr", "out": "a", "backend": "passthrough"}', "utf-8")
    assert [agr(line).exit_code, agr(line).exit_code] == [0, 0]
    ours = on_disk()
    Path(name).write_bytes(b"a painting")
    before, result = on_disk(), agr(line)
    assert result.exit_code == 1 and on_disk() == before
    assert f"{Path(name)} has been changed since" in result.output and "--overwrite" in result.output
    assert agr(f"{line} --overwrite").exit_code == 0
    assert on_disk().keys() == ours.keys() and Path(name).read_bytes() != b"a painting"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("export run.agr --pass depth -o a", "a/000123.png"),
        ("restyle run.agr -o a", "a/000123.png"),
        ("fit run.agr --anchor art.png -o a.look", "a.look"),
        ("import run.mp4 --model frames -o a.agr", "a.agr"),
        ("demo -o a", "a/tower_defense.png"),
        pytest.param("train framediffuser run.agr -o a", "a/controlnet/config.json", marks=needs_torch),
        pytest.param("train inverse run.agr -o a", "a/base/vae/config.json", marks=needs_torch),
        pytest.param("train restyler --preset compact -o a", "a/lora.safetensors", marks=needs_torch),
        ("crowd -o a.agr", "a.agr"),
        ("finished run.agr -o a.mp4", "a.mp4"),
        ("styles clay", "clay.look"),
    ],
)
def test_a_users_file_is_refused_before_any_work(line, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(b"mine")
    before, (first, *rest) = on_disk(), line.split()
    result = CliRunner().invoke(sample_tool(first), rest) if first in SAMPLE_TOOLS else agr(line)
    assert result.exit_code == 1 and f"{Path(name)} already exists" in result.output
    assert on_disk() == before


SAMPLE_TOOLS = ("crowd", "finished", "styles", "suite")
#: Any other command must have --overwrite. `serve` and `join` write only anygame's own files, and
#: `suite render` only videos that are missing.
WRITE_NOTHING = {
    "art list",
    "art brief",
    "cast",
    "doctor",
    "serve",
    "join",
    "jobs list",
    "jobs watch",
    "jobs cancel",
    "suite render",
}


def sample_tool(name):
    return import_module(f"anygame_samples.{name}.__main__").main


def test_every_command_that_writes_has_overwrite():
    commands = all_commands()
    for name in SAMPLE_TOOLS:
        commands |= all_commands(sample_tool(name), (name,))
    lacking = {
        " ".join(words)
        for words, command in commands.items()
        if not hasattr(command, "commands") and "overwrite" not in [it.name for it in command.params]
    }
    assert lacking == WRITE_NOTHING


def test_a_batch_does_not_take_a_users_pictures_for_its_result():
    Path("jobs.jsonl").write_text('{"clip": "run.agr", "out": "frames"}', "utf-8")
    result = agr("batch jobs.jsonl")
    assert result.exit_code == 1 and "000000.png already exists" in result.output


def test_a_layout_loses_our_stale_finished_pictures_and_keeps_the_users():
    line, picture = "export run.agr --layout framediffuser -o a", Path("a/FinalImage/FinalImage_0000.png")
    assert agr(f"{line} --target frames").exit_code == 0 and picture.exists()
    assert agr(line).exit_code == 0 and not picture.exists()
    picture.write_bytes(b"mine")
    assert "may not match" in agr(line).stderr and picture.exists()


def test_only_our_stale_frames_are_removed_and_no_others_mix_with_the_new():
    write_clip("short.agr", 2)
    assert agr("export run.agr --pass depth -o a").exit_code == 0
    Path("a/notes.txt").write_text("mine")
    assert agr("export short.agr --pass depth -o a").exit_code == 0
    assert sorted(os.listdir("a")) == ["000000.png", "000001.png", "notes.txt"]
    Path("a/000123.png").write_text("a photo")
    assert "older.1" in agr("export short.agr --pass depth -o a --overwrite").stderr
    assert sorted(os.listdir("a")) == ["000000.png", "000001.png", "notes.txt", "older.1"]
    assert Path("a/older.1/000123.png").read_text() == "a photo"


@pytest.mark.parametrize("flag", ["", "--overwrite"])
@pytest.mark.parametrize(
    ("output", "name", "kept"), [("a.mp4", "a.mp4", "a.1.mp4"), ("a", "a/000001.png", "a.1/000007.png")]
)
def test_a_file_changed_during_the_work_stays_and_so_does_the_result(monkeypatch, output, name, kept, flag):
    line = f"export run.agr --pass depth -o {output} {flag}"
    agr(line)
    monkeypatch.setattr(Progress, "update", lambda *_, **__: Path(name).write_bytes(b"a painting"))
    result = agr(line)
    assert result.exit_code == 1 and Path(kept).parts[0] in result.output and "Wrote" not in result.output
    assert Path(name).read_bytes() == b"a painting" and Path(kept).stat().st_size > 100


@pytest.mark.parametrize(
    ("words", "name", "kept"),
    [
        ("--pass depth -o a.mp4", "a.mp4", "a.1.mp4"),
        ("--layout framediffuser -o a", "a/Normals/Normals_0003.png", "a.1/Depth/Depth_0007.png"),
    ],
)
def test_a_result_whose_target_is_open_elsewhere_is_kept_beside_it(monkeypatch, words, name, kept):
    agr(f"export run.agr {words}")
    before, replace, locked = on_disk(), Path.replace, Path(name).resolve()

    def as_on_windows(origin, place):
        if locked in (origin, place):
            raise PermissionError(13, "Access is denied", str(origin), None, str(place))
        return replace(origin, place)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    result = agr(f"export run.agr {words}")
    assert result.exit_code == 1 and f"{locked} cannot be replaced" in result.output
    assert Path(kept).parts[0] in result.output and Path(kept).is_file()
    assert before.items() <= on_disk().items()


def frames_in(path):
    with open_clip(path) as clip:
        return len(clip)


@pytest.mark.parametrize(
    "line",
    [
        "record game.py -o notes.agr --headless",
        "record game.py -o a.agr --save-input level.py",
        "preview game.py --stats level.py --headless",
        "preview game.py --screenshot art.png --headless",
    ],
)
def test_playing_a_game_refuses_a_users_file(tmp_path, line):
    for name in ("notes.agr", "level.py"):
        Path(name).write_text("mine")
    before, result = on_disk(), agr_process(tmp_path, *line.split())
    assert result.returncode == 1 and "already exists" in result.stderr and "--overwrite" in result.stderr
    assert on_disk() == before


def test_a_crashed_take_leaves_the_good_one_under_a_number(tmp_path):
    write_game(tmp_path, "pygame.display.flip()\n1 / 0")
    Path("run.1.agr").write_text("taken")
    words = ["record", "game.py", "-o", "run.agr", "--headless"]
    assert "The older run.agr is kept as run.2.agr." in agr_process(tmp_path, *words).stderr
    assert [frames_in("run.agr"), frames_in("run.2.agr")] == [1, 8]
    agr_process(tmp_path, *words, "--overwrite")
    assert not Path("run.3.agr").exists()


def test_a_clip_and_its_saved_input_keep_one_number(tmp_path):
    older = b"version 1\r\nseed 7\r\nepoch 0\r\nexact\r\n8 end\r\n"
    Path("run.input.txt").write_bytes(older)
    Path("run.1.input.txt").touch()
    result = agr_process(tmp_path, "record", "game.py", "-o", "run.agr", "--save-input", "run.input.txt")
    assert result.returncode == 0, result.stderr
    assert frames_in("run.2.agr") == 8 and Path("run.2.input.txt").read_bytes() == older
    assert frames_in("run.agr") == 1 and "1 end" in Path("run.input.txt").read_text()


def test_a_session_keeps_older_clips_and_only_warns_of_other_files(tmp_path):
    body = """
        import anygame_sdk as agr
        for name, overwrite in [("run.agr", False), ("run.agr", True), ("art.png", False)]:
            with agr.Session(record=name, overwrite=overwrite):
                pygame.display.flip()
        print("played")
    """
    art, result = Path("art.png").read_bytes(), python(tmp_path, write_game(tmp_path, body))
    assert "played" in result.stdout and "RuntimeWarning: Nothing is recorded. art.png" in result.stderr
    assert {path.name: frames_in(path) for path in Path().glob("*.agr")} == {"run.agr": 1, "run.1.agr": 8}
    assert Path("art.png").read_bytes() == art


def test_a_path_is_locked_until_its_writer_dies_and_then_its_scratch_is_cleared(tmp_path):
    body = """
        import sys
        from anygame_sdk.outputs import whole_file, whole_folder
        with whole_file("a.mp4"), whole_folder("frames"):
            print("writing", flush=True)
            sys.stdin.read()
    """
    write_game(tmp_path, body, "slow.py")
    words = ["record", "slow.py", "-o", "a.agr", "--headless"]
    shared = ENVIRONMENT | {"ANYGAME_CACHE": os.environ["ANYGAME_CACHE"]}
    command, pipe = [sys.executable, "-m", "anygame_cli", *words], subprocess.PIPE
    with subprocess.Popen(command, env=shared, stdin=pipe, stdout=pipe, text=True) as first:
        assert "writing\n" in first.stdout
        second = agr_process(tmp_path, *words, "--overwrite", env=shared)
        assert second.returncode == 1 and "is being written by another command" in second.stderr
        assert agr("export run.agr --frame 0 -o a.png").exit_code == 0
        assert len(list(Path().rglob("*.part"))) == 2
        first.kill()
    assert agr_process(tmp_path, "record", "game.py", "-o", "a.agr", "--headless", env=shared).returncode == 0
    assert agr("export run.agr --pass depth -o frames --overwrite").exit_code == 0
    assert not list(Path().rglob("*.part"))
