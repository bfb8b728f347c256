"""The frame rate and CPU of any games, raw and under `agr preview`: headless, on the real clock.

    python tests/benchmarks/styled_rate.py games.json [--only NAME]... [--look NAME]

games.json is as for capture_cost.py, and a game may also have an "env". Each is cast afresh, with no cache.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from machine import describe

SETTLING, LONGEST = 1.0, 6.0  # seconds of play
COLUMNS = "Raw fps", "Styled fps", "Raw CPU ms", "Styled CPU ms", "Styled p99 ms", "Raw long", "Styled long"


def play(game, styled, look):
    """One run, in this process. A raw one has the same scripted input, but no capture."""
    from anygame_cli import main
    from anygame_sdk.play.pipeline import FramePipeline
    from anygame_sdk.play.runner import PygameRun
    from anygame_sdk.sources.pygame import PygameCapture

    marks, after_frame = [], PygameRun._after_frame

    def note(run):
        marks.append((time.perf_counter(), time.process_time(), time.thread_time()))
        if len(marks) >= game["frames"] - 1 or marks[-1][0] > marks[0][0] + SETTLING + LONGEST:
            settled = [mark for mark in marks if mark[0] > marks[0][0] + SETTLING]
            wall, cpu, _ = np.diff(settled if len(settled) > 10 else marks, axis=0).T
            long = int((np.diff(marks, axis=0)[:, 2] > 1 / 60).sum())
            figures = 1 / wall.mean(), 1000 * cpu.mean(), 1000 * np.percentile(wall, 99), long
            print(json.dumps(figures), flush=True)
            os._exit(0)
        after_frame(run)

    PygameRun._after_frame = note
    if not styled:
        FramePipeline.show = PygameCapture.install = lambda *args: None
        FramePipeline.active = True
        FramePipeline._count = lambda pipeline: setattr(pipeline, "frames", pipeline.frames + 1)
    random.seed(game.get("seed", 1))
    keys = ["--input", game["input"]] if game.get("input") else []
    main(["preview", "--headless", "--recast", f"--look={look}", *keys, *game["game"]])


def measure(game, styled, look):
    """Frames a second, CPU ms a frame, the 99th percentile of a frame's length in ms, and the long frames.

    Those take the game's thread over a sixtieth of a second, and are counted from the second frame on.
    """
    with tempfile.TemporaryDirectory() as home:
        if game.get("input"):  # without its seed, which would put the game on the virtual clock
            keys, lines = Path(home, "input.txt"), Path(game["input"]).read_text().splitlines(keepends=True)
            keys.write_text("".join(line for line in lines if not line.startswith("seed")))
            game = game | {"input": str(keys)}
        environment = os.environ | game.get("env", {}) | {"HOME": home, "PYTHONHASHSEED": "0"}
        command = [sys.executable, os.path.abspath(__file__), "--play", json.dumps([game, styled, look])]
        run = subprocess.run(command, cwd=game.get("cwd"), env=environment, capture_output=True, text=True)
    try:
        return json.loads(run.stdout.splitlines()[-1])
    except (IndexError, ValueError):
        return None  # it ended early


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path)
    parser.add_argument("--only", action="append")
    parser.add_argument("--look", default="storybook")
    options, kept = parser.parse_args(), []
    print(f"{describe()}\n\n| Game | {' | '.join(COLUMNS)} |")
    for game in json.loads(options.games.read_text()):
        if options.only and game["name"] not in options.only:
            continue
        raw, styled = (measure(game, styled, options.look) for styled in (False, True))
        if raw and styled:
            kept.append(styled[0] >= 0.95 * min(raw[0], 60))
            cells = [f"{value:.1f}" for value in (raw[0], styled[0], raw[1], *styled[1:3])]
            cells += [str(raw[3]), str(styled[3])]
        print(f"| {game['name']} | {' | '.join(cells) if raw and styled else 'ended early'} |", flush=True)
    print(f"\n{sum(kept)} of {len(kept)} keep 95% of their own frame rate, or of 60 if that is lower.")


if __name__ == "__main__":
    play(*json.loads(sys.argv[2])) if sys.argv[1:2] == ["--play"] else main()
