"""Small games, and ways to run them: under `agr`, under plain Python, or in this process."""

import os
import subprocess
import sys
import textwrap
import time

import numpy as np

from anygame_sdk.styler import Styled

ENVIRONMENT = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}

START = """\
import pygame
pygame.init()
screen = pygame.display.set_mode((160, 120))
clock = pygame.time.Clock()
"""


def write_game(folder, body, name="game.py", start=START):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(start + textwrap.dedent(body), encoding="utf-8")
    return path


def python(folder, *args, env=ENVIRONMENT):
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)


def agr(folder, *args, env=ENVIRONMENT):
    """Seeded runs are given their hash seed, which saves starting Python twice."""
    return python(folder, "-P", "-m", "anygame_cli", *args, env={"PYTHONHASHSEED": "0"} | env)


def record(folder, *args):
    return agr(folder, "record", "game.py", "-o", "a.agr", "--headless", *args)


class FakeClient:
    """Stands in for LiveClient. It styles frames as flat blue, and only when told to."""

    COLOR = (0, 0, 200)
    looks, passes, patience = (), ("material",), 0.0

    def __init__(self, **options):
        self.options = options
        self.submitted = []
        self.styled = self.error = self.trouble = None
        self.notes = []
        self.closed = False

    def answer(self, index=-1):
        frame, at = self.submitted[index]
        self.styled = Styled(frame, np.full((*frame.size[::-1], 3), self.COLOR, np.uint8), at)

    def submit(self, frame):
        self.submitted.append((frame, time.perf_counter()))

    def latest(self):
        return self.styled

    def wait_ready(self, timeout):
        pass

    def take_notes(self):
        notes, self.notes = self.notes, []
        return notes

    def close(self):
        self.closed = True
