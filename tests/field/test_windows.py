"""What only Windows does: launchers, consoles and open files. `.ci/wine` runs these."""

import json
import os
import subprocess
import sys
from functools import partial

import psutil
import pytest

from anygame_sdk import open_clip
from anygame_sdk.outputs import OutputError, claim, whole_file
from anygame_server.runner.workers import ChildWorker
from support.playing import ENVIRONMENT, record, write_game

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

GAME = """
    while True:
        screen.fill("gray")
        pygame.display.flip()
        print(flush=True)
        clock.tick(60)
"""
#: Stands for the shell: it has a console, runs a command there, and presses Ctrl-C at its first line.
SHELL = """if True:
    import ctypes, signal, subprocess, sys
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # heed Ctrl-C, whatever our parent does
    signal.signal(signal.SIGINT, lambda *_: None)
    command = subprocess.Popen([sys.executable, "-m", "anygame_cli", *sys.argv[1:]], stdout=subprocess.PIPE)
    command.stdout.readline()
    ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
    command.communicate()
    print(command.returncode)"""


def status_after_ctrl_c(folder, *args):
    done = subprocess.run(
        [sys.executable, "-c", SHELL, *args],
        cwd=folder,
        env=ENVIRONMENT | {"TMPDIR": str(folder), "PYGAME_HIDE_SUPPORT_PROMPT": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
        timeout=120,
    )
    assert b"Traceback" not in done.stderr and done.stdout, done
    return json.loads(done.stdout)


@pytest.mark.parametrize("seed", [(), ("--seed", "1")], ids=["live", "seeded"])
def test_ctrl_c_finishes_the_clip(tmp_path, seed):
    write_game(tmp_path, GAME)
    assert status_after_ctrl_c(tmp_path, "record", "game.py", "-o", "a.agr", "--headless", *seed) == 130
    with open_clip(tmp_path / "a.agr") as clip:
        assert len(clip) >= 1 and clip.damage is None


def test_ctrl_break_finishes_the_clip(tmp_path):
    """The game raises it, since Wine's console ends a process at Ctrl-Break whatever its handlers."""
    write_game(tmp_path, GAME + "        import signal; signal.raise_signal(signal.SIGBREAK)")
    assert record(tmp_path).returncode == 130
    with open_clip(tmp_path / "a.agr") as clip:
        assert len(clip) >= 1 and clip.damage is None


def test_ctrl_c_stops_a_server_tidily(tmp_path):
    assert status_after_ctrl_c(tmp_path, "serve", "--port", "0") in (0, 130)
    assert not os.listdir(tmp_path)


def test_a_result_is_kept_when_a_player_has_the_old_one_open(tmp_path):
    path = tmp_path / "run.mp4"
    path.write_bytes(b"old")
    with (
        path.open("rb"),
        pytest.raises(OutputError, match="may have it open"),
        claim(path, overwrite=True),
        whole_file(path) as scratch,
    ):
        scratch.write_bytes(b"new")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {
        "run.mp4": b"old",
        "run.1.mp4": b"new",
    }


def test_a_worker_gives_way_and_has_our_packages_with_no_launcher_between():
    worker = ChildWorker("do less")
    try:
        worker.lower_priority()
        code = "(__import__('os').getpid(), __import__('sys').prefix)"
        assert worker.call(partial(eval, code), lambda job: True).result == (worker.pid, sys.prefix)
        assert psutil.Process(worker.pid).nice() == psutil.BELOW_NORMAL_PRIORITY_CLASS
    finally:
        worker.close()
