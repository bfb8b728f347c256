import json
import os
import runpy
import shutil
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace

import pytest

import anygame_sdk as agr
from anygame_sdk import _pyinstaller, frozen
from support.playing import python, write_game

ROOT = Path(__file__).parents[2]
HOOKS = Path(_pyinstaller.__file__).parent

# Like a windowed build: it runs the game whatever its arguments, with no sys.stdout and no left-out module.
PROGRAM = """#!/bin/sh
exec "{python}" -P -c '
import runpy, sys
sys.executable, sys.stdout = "{folder}/program", None
sys.modules.update(dict.fromkeys({absent}))
runpy.run_path("{folder}/game.py", run_name="__main__")
' "$@"
"""
GAME = """
    import sys, anygame_sdk as agr
    open(__file__ + ".runs", "a").write(pygame.display.get_driver() + " ")
    shown = []
    pygame.display.flip = lambda: shown.append(screen.get_at((5, 5))[:3])
    with agr.Session(look="mine.look") as session:
        with session.scenery("floor"):
            screen.fill((90, 90, 90))
        pygame.display.flip()
    red, green, blue = shown[0]
    assert red > green > blue + 20, f"the first frame is not dirt: {shown}"
"""


SERVED_GAME = """
    import anygame_sdk as agr
    open(__file__ + ".runs", "a").write("run ")
    with agr.Session(backend="passthrough", look="storybook", wait=60):
        pygame.display.flip()
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="the frozen program's stand-in is a shell script")


def runs_when_frozen(tmp_path, game, absent):
    """How many times the program was started."""
    folder = tmp_path / "bundle"
    write_game(folder, game)
    shutil.copy(ROOT / "tests/fixtures/v1.look", folder / "mine.look")
    (folder / "agr.toml").write_text('[casting.materials]\nfloor = "dirt"')
    program = PROGRAM.format(python=sys.executable, folder=folder, absent=json.dumps(absent))
    (folder / "program").write_text(program)
    (folder / "program").chmod(0o755)
    result = python(tmp_path, "-c", "import os; os.execv('bundle/program', ['program'])")
    assert result.returncode == 0 and "server" not in result.stderr, result.stderr
    return len((folder / "game.py.runs").read_text().split())


@posix_only
def test_a_frozen_game_starts_styled_with_no_server(tmp_path):
    absent = [*_pyinstaller.LEFT_OUT, "grpc", "anygame_server", "cryptography", "av", "moderngl"]
    assert runs_when_frozen(tmp_path, GAME, absent) == 1


@posix_only
def test_a_frozen_game_that_packs_the_server_becomes_it(tmp_path):
    assert runs_when_frozen(tmp_path, SERVED_GAME, ["av", "moderngl"]) == 2


def test_a_frozen_server_that_fails_exits_with_the_cause(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["game", *frozen.server_arguments(), "folder"])
    monkeypatch.setitem(sys.modules, "anygame_server.service.server", None)
    with pytest.raises(SystemExit, match="ModuleNotFoundError"):
        agr.freeze_support()


def test_the_hook_packs_the_games_files_and_the_bundled_looks(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert resolve_name(project["entry-points"]["pyinstaller40"]["hook-dirs"])() == [str(HOOKS)]
    for name in ("agr.toml", "mine.look", "night.look", "mine_draft.look", "look.look", "run.agr"):
        (tmp_path / name).touch()
    (tmp_path / "game.py").write_text('Session(look="./mine.look")  # not mine_draft', encoding="utf-8")
    (tmp_path / "levels.py").write_text("looks = [f'{name}.look' for name in ['night']]", encoding="utf-8")
    hook, datas = runpy.run_path(str(HOOKS / "hook-anygame_sdk.py")), []
    analysis = SimpleNamespace(inputs=[str(tmp_path / "game.py")])
    hook["hook"](SimpleNamespace(analysis=analysis, add_datas=datas.extend))
    assert datas[-3:] == [(str(tmp_path / name), ".") for name in ("agr.toml", "mine.look", "night.look")]
    packed = {Path(folder, Path(path).name).as_posix() for path, folder in datas[:-3]}
    assert packed > {"anygame_sdk/lexicon.toml", "anygame_sdk/looks/bundled/ink.look"}
    assert packed > {"anygame_sdk/looks/library/index.json", "anygame_sdk/looks/library/drawings/cat.svg"}


def test_waiting_ends_when_its_time_is_spent(monkeypatch):
    import pygame

    from support.playing import FakeClient

    clock, client = [0.0], FakeClient()

    def sleep(seconds):
        clock[0] += seconds

    client.wait_ready = lambda timeout: sleep(1)
    monkeypatch.setattr("anygame_sdk.play.preview.open_styler", lambda *_, **__: client)
    fake_time = SimpleNamespace(perf_counter=lambda: clock[0], sleep=sleep)
    monkeypatch.setattr("anygame_sdk.play.preview.time", fake_time)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with agr.Session(server="localhost:1", wait=3):
        pygame.display.set_mode((32, 32))
        pygame.display.flip()
        pygame.display.flip()
    pygame.quit()
    assert clock[0] == pytest.approx(3, abs=0.02) and len(client.submitted) == 2


@pytest.mark.parametrize("wait", [-1, "long", float("nan")])
def test_a_bad_wait_is_a_warning(wait):
    with pytest.warns(RuntimeWarning, match="seconds from 0"), agr.Session(look="ink", wait=wait) as session:
        assert not session.active
