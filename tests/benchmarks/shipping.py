"""The size and start-up time of what `agr ship` makes of a one-file game, beside the plain game's.

Start-up is from launch to the end of the first flip, with no window: the median of --runs, after one more.
The plain game is built twice, since PyInstaller packs NumPy with pygame wherever that is installed.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from machine import AGR, describe

from anygame_sdk.shipping.program import write_zip

STOP = """\
import os, pygame
if "STOP_AT_FIRST_FLIP" in os.environ:
    pygame.display.flip = pygame.display.update = lambda *_, flip=pygame.display.flip: (flip(), os._exit(0))
"""
ENVIRONMENT = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}


def run(folder, *command, **environment):
    """Wall and CPU seconds."""
    began, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, cwd=folder, env=ENVIRONMENT | environment, check=True, capture_output=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - used


def report(name, folder, command, runs, made_in=0.0):
    size = sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir())
    write_zip(folder, archive := folder.with_suffix(".zip"), lambda stage, share: None)
    times = [run(folder, *command, STOP_AT_FIRST_FLIP="1") for _ in range(runs + 1)][1:]
    wall, cpu = map(statistics.median, zip(*times, strict=True))
    figures = (
        f"{size / 1e6:.1f} | {archive.stat().st_size / 1e6:.1f} | {wall:.2f} | {cpu:.2f} | {made_in:.0f}"
    )
    print(f"| {name} | {figures} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print(describe(), "\n\n| | MB | Zipped | Start-up, s | Its CPU, s | Making it, s |", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "plain").mkdir()
        (home / "plain/game.py").write_bytes(STOP.encode() + options.game.read_bytes())
        report("Plain script", home / "plain", [sys.executable, "game.py"], options.runs)
        seconds, _ = run(home, *AGR, "ship", "plain/game.py", "-o", "folder")
        report("Shipped folder", home / "folder", [sys.executable, "main.py"], options.runs, seconds)
        pyinstaller = [sys.executable, "-m", "PyInstaller", "plain/game.py", "--windowed", "--noupx", "-y"]
        for name, command in {
            "Plain program, without NumPy": [*pyinstaller, "--exclude-module=numpy"],
            "Plain program": pyinstaller,
            "Shipped program": [*AGR, "ship", "plain/game.py", "-o", "dist", "--exe"],
        }.items():
            seconds, _ = run(home, *command)
            report(name, home / "dist/game", [home / "dist/game/game"], options.runs, seconds)
            shutil.rmtree(home / "dist")


if __name__ == "__main__":
    main()
