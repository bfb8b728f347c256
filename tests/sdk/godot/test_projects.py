"""Finding an engine and a project, and the copy that is played. None of this needs Godot."""

import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.errors import CaptureError, ConfigError
from anygame_sdk.folders import config_folder
from anygame_sdk.play.godot_input import actions_for_addon, key_code
from anygame_sdk.play.input_file import parse_input
from anygame_sdk.sources.godot import engine
from anygame_sdk.sources.godot.launch import screen_for
from anygame_sdk.sources.godot.project import ADDON, find_project, keep_saves, private_copy

SETTINGS = 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
posix = pytest.mark.skipif(os.name != "posix", reason="the stand-in for the engine is a shell script")


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my game é"
    folder.mkdir()
    (folder / "project.godot").write_text(SETTINGS, encoding="utf-8")
    return folder


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Writes a program that prints `answer`, and notes each call beside itself."""
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(engine, "_FOLDERS", [str(tmp_path / "Downloads")])

    def write(name, answer="4.6.3.stable.official.abc"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "$2" >>"$0.calls"\necho "{answer}"\n', encoding="utf-8")
        path.chmod(0o755)
        return path

    return write


@posix
def test_the_engine_is_the_named_one_else_the_first_that_is_new_enough(program, monkeypatch):
    with pytest.raises(engine.NoEngineError, match="set GODOT"):
        engine.find_engine()
    old = program("bin/godot", "3.2.3.stable.custom_build")
    with pytest.raises(CaptureError, match=r"is Godot 3\.2\.3, and anygame needs 4\.4"):
        engine.find_engine()
    bundled = program("Downloads/Godot.app/Contents/MacOS/Godot", "4.5.stable.official")
    assert engine.find_engine() == engine.Engine(bundled, (4, 5))
    for named, cause in (
        (old, "needs 4.4"),
        (program("cat", "meow"), "is not Godot"),
        ("absent", "cannot be run"),
    ):
        monkeypatch.setenv("GODOT", str(named))
        with pytest.raises(CaptureError, match=f"GODOT is .*{cause}"):
            engine.find_engine()


@posix
def test_the_copy_follows_the_project_and_is_imported_only_when_that_changes(folder, program):
    godot = engine.Engine(program("godot"), (4, 6))
    project = find_project(str(folder / "project.godot"))

    def imports():
        calls = Path(f"{godot.path}.calls")
        private_copy(project, godot)
        return calls.read_text(encoding="utf-8").count("--import") if calls.exists() else 0

    (folder / "a.gd").write_text("extends Node", encoding="utf-8")
    (folder / "run.agr").touch()
    (folder / "loop").symlink_to(folder)
    assert imports() == 0
    (folder / "a.gd").write_text("class_name A\nextends Node", encoding="utf-8-sig")
    assert imports() == 1
    (folder / "agr.toml").touch()
    assert imports() == 1
    (folder / "a.gd").rename(folder / "b.png")
    (folder / "run.agr").write_bytes(b"another clip")
    assert imports() == 2
    copy = private_copy(project, godot)
    assert {path.name for path in copy.iterdir()} == {
        ".godot",
        "addons",
        "agr.toml",
        "b.png",
        "project.godot",
    }
    assert (copy / ADDON / "boot.gd").is_file()


@posix
def test_what_a_game_saves_in_the_copy_is_kept_even_if_its_run_was_killed(folder, program, capsys):
    godot, project = engine.Engine(program("godot"), (4, 6)), find_project(str(folder))
    (folder / "level.json").write_text("first", encoding="utf-8")
    copy = private_copy(project, godot)
    keep_saves(project, copy)
    assert not (config_folder() / "godot-saves").exists()

    (copy / "level.json").write_text("edited in the game", encoding="utf-8")
    (folder / "level.json").write_text("edited by hand", encoding="utf-8")
    private_copy(project, godot)
    keep_saves(project, copy)

    (kept,) = (config_folder() / "godot-saves").glob("*/*")
    assert (kept.name, kept.read_text(encoding="utf-8")) == ("level.json", "edited in the game")
    assert str(kept.parent) in capsys.readouterr().err
    assert (copy / "level.json").read_text(encoding="utf-8") == "edited by hand"


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ("\ufeffconfig_version=4\r\n", [], "is a Godot 3 project"),
        ("config_version=5\n", [], "names no main scene"),
        (SETTINGS, ["-o", "project.godot"], "would be overwritten"),
    ],
)
def test_a_project_that_cannot_be_recorded_is_refused_with_the_cause(
    folder, monkeypatch, settings, options, cause
):
    monkeypatch.chdir(folder)
    (folder / "project.godot").write_bytes(settings.encode())
    result = CliRunner().invoke(main, ["record", ".", "-o", "a.agr", "--headless", *options])
    assert result.exit_code == 1 and cause in result.output
    assert os.listdir() == ["project.godot"]


def test_a_scene_is_not_a_project(folder):
    with pytest.raises(CaptureError, match=r"Give the folder that holds project\.godot"):
        find_project(str(folder / "main.tscn"))


def test_with_no_display_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "PATH"):
        monkeypatch.setenv(name, "")
    for headless, advice in ((False, "Add --headless"), (True, "Install xvfb")):
        with pytest.raises(CaptureError, match=advice):
            screen_for(headless)


def test_an_input_file_names_keys_as_for_pygame():
    script = parse_input('1 down K_ESCAPE\n2 down w\n3 type "É"\n5 up f12', key_code=key_code)
    assert [action[2:3] for action in actions_for_addon(script)] == [[4194305], [87], [201], [201], [4194343]]
    with pytest.raises(ConfigError, match="did you mean 'space'"):
        parse_input("1 key spcae", key_code=key_code)
    with pytest.raises(ConfigError, match="'resize' at frame 4 is for pygame"):
        actions_for_addon(parse_input("4 resize 10 10", key_code=key_code))
