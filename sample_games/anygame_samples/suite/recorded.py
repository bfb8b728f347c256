"""Records a game with `agr record`, and brings it to the suite's frame rate."""

from __future__ import annotations

import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from anygame_samples.crowd.script import FPS
from anygame_samples.suite.cases import FRAMES, PygameExample, Sample, SuiteError
from anygame_sdk import Clip, Frame, open_clip

AGR = (sys.executable, "-P", "-m", "anygame_cli")
_TAKES = 20
_SECONDS = FRAMES / FPS
_LEAD_IN = {"aliens": 2.0, "chimp": 0.1}  # seconds in which the window is still empty


def record(case: Sample | PygameExample, folder: Path) -> Clip:
    """The first take that lasts long enough: a bomb may end a game of aliens at any time."""
    for take in range(_TAKES):
        clip = open_clip(_take(replace(case, seed=case.seed + 1000 * take), folder))
        if clip.times[-1] >= _LEAD_IN.get(case.game, 0) + _SECONDS:
            return clip
        clip.close()
    raise SuiteError(f"{case.game} ended too soon in {_TAKES} takes. Check that it runs by itself.")


def _take(case: Sample | PygameExample, folder: Path) -> Path:
    path, keys = folder / "whole.agr", folder / "keys.txt"
    command = [*AGR, "record", "-o", str(path), "--overwrite", "--headless", "--seed", str(case.seed)]
    command += ["--seconds", str(_LEAD_IN.get(case.game, 0) + _SECONDS + 0.1)]
    if isinstance(case, Sample):
        command += [case.game, "--", *case.flags.split()]
    else:
        player = _drive_and_shoot if case.game == "aliens" else _wave_and_punch
        keys.write_text("\n".join(player(random.Random(case.seed))), encoding="utf-8")
        command += ["--input", str(keys), "-m", f"pygame.examples.{case.game}"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SuiteError(f"Cannot record {case.game}. {done.stderr.strip()}")
    return path


def resampled(clip: Clip, case: Sample | PygameExample) -> Iterator[Frame]:
    """The recorded frame nearest to each 24th of a second."""
    start = _LEAD_IN.get(case.game, 0)
    for index in range(FRAMES):
        nearest = int(np.abs(np.subtract(clip.times, start + index / FPS)).argmin())
        yield replace(clip[nearest], index=index, time=index / FPS)


def _drive_and_shoot(dice: random.Random) -> Iterator[str]:
    for frame in range(0, 320, 32):
        yield f"{frame} hold {dice.choice(['left', 'right'])} {dice.randint(8, 30)}"
        yield f"{frame + dice.randint(1, 30)} key space"


def _wave_and_punch(dice: random.Random) -> Iterator[str]:
    x, y = 640.0, 260.0
    for frame in range(330):
        if frame % 55 == 0:
            goal_x, goal_y = dice.uniform(260, 1100), dice.uniform(120, 330)
        x, y = x + (goal_x - x) / 20, y + (goal_y - y) / 20
        yield f"{frame} {'click' if frame % 55 == 50 else 'move'} {round(x)} {round(y)}"
