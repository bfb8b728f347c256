"""Idle entries of agr.toml, and frame limits, through the real commands."""

import subprocess
import sys

from anygame_sdk import open_clip

GAME = """
import numpy, pygame, anygame_sdk as agr
pygame.display.init()
pygame.display.set_mode((64, 48))
passes = {"material": numpy.zeros((48, 64), "uint16"), "color": numpy.zeros((48, 64, 3), "uint8")}
while True:
    karts = (agr.Entity(1, "Kart", (4, 4, 8, 8), size=(8, 8, 0)),)
    agr.Session().present(lambda n, time: agr.Frame(n, time, (64, 48), passes, karts, kinds=("Kart",)))
    pygame.display.flip()
"""


def agr(folder, line, first="pass"):
    main = f"{first}; from anygame_cli import main; main()"
    command = [sys.executable, "-c", main, *line.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    return done.returncode, done.stdout + done.stderr


def test_each_command_reports_an_idle_entry_once(tmp_path):
    (tmp_path / "game.py").write_text(GAME, encoding="utf-8")
    (tmp_path / "agr.toml").write_text('[kinds]\nkart = "car"\nCart = "car"', encoding="utf-8")
    for line in ("record game.py -o a.agr --headless --frames 2", "inspect a.agr", "restyle a.agr -o a.mp4"):
        status, said = agr(tmp_path, line)
        assert status == 0 and said.count('"Cart" matched no kind') == said.count("matched no") == 1, said


def test_recording_stops_at_the_longest_clip_and_keeps_it(tmp_path):
    (tmp_path / "game.py").write_text(GAME, encoding="utf-8")
    lower = "import anygame_sdk.frame_limits as limits; limits.MAX_CLIP_FRAMES = 3"
    status, said = agr(tmp_path, "record game.py -o a.agr --headless --frames 9", lower)
    with open_clip(tmp_path / "a.agr") as clip:
        assert status == 1 and "at most 3 frames" in said and len(clip) == 3
