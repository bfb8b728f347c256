"""A small game to ship, and a player's Python: only the shipped requirements, and what a browser allows."""

import os
import subprocess
import sys

import numpy as np
from PIL import Image

from support.playing import ENVIRONMENT, write_game

START = """\
import sys
import pygame
pygame.init()
screen = pygame.display.set_mode((240, 160))
pygame.display.set_caption("Reef")
clock = pygame.time.Clock()
"""
#: A `Crab` comes only when the game is given an argument, so no take sees one.
GAME = """
    class Shark:
        color = 200, 60, 60
        def __init__(self, x, y):
            self.rect = pygame.Rect(x, y, 44, 24)
        def draw(self):
            pygame.draw.rect(screen, self.color, self.rect)
    class Diver(Shark):
        color = 250, 210, 50
    class Crab(Shark):
        color = 240, 120, 210

    def main():
        things, frame = [Diver(10, 20), Shark(40, 60)], 0
        while frame < 40:
            pygame.event.get()
            frame += 1
            if frame == 5 and sys.argv[1:]:
                things.append(Crab(120, 100))
            screen.fill((24, 110, 170))
            pygame.draw.rect(screen, (194, 170, 110), (0, 135, 240, 25))
            for thing in things:
                thing.rect.x += 1
                thing.draw()
            pygame.display.flip()
            clock.tick(50)

    if __name__ == "__main__":
        main()
"""
#: The clock advances with the flips alone, as under `--seed`.
_PLAYER = """
import importlib.machinery, os, runpy, sys, threading, time

main, *allowed = sys.argv[1].split(os.pathsep)
folder, flips = os.path.dirname(main), []

class Finder(importlib.machinery.PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        is_there = path or name in allowed or name in sys.stdlib_module_names or name.startswith("_sysconfig")
        own = [each for each in sys.path if each.startswith(folder)]
        return super().find_spec(name, path if is_there else own, target)

def refuse(what):
    print("The game tried", what, file=sys.stderr, flush=True)
    os._exit(3)

def audit(event, arguments):
    if event in ("subprocess.Popen", "os.fork", "os.posix_spawn", "socket.bind", "socket.connect"):
        os.name == "nt" and event.startswith("socket") or refuse(event)  # there, asyncio talks to itself

import pygame
sys.meta_path[:] = [importlib.machinery.BuiltinImporter, importlib.machinery.FrozenImporter, Finder]
sys.addaudithook(audit)
threading.Thread.start = lambda thread: refuse("a thread")
pygame.display.flip = lambda: flips.append(0)
time.perf_counter = lambda: len(flips) / 50
sys.path.insert(0, folder)
sys.argv[:2] = [main]
runpy.run_path(main, run_name="__main__")
"""


def reef(folder, more="", name="game.py"):
    return write_game(folder, GAME, name, START + more + "\n")


def play_shipped(folder, *args, frames=36):
    """The picture at that frame, and what was printed. It fails unless that was styled."""
    picture = folder.with_name(f"{folder.name}.png")
    environment = ENVIRONMENT | {"ANYGAME_SCREENSHOT": str(picture), "ANYGAME_FRAMES": str(frames)}
    allowed = os.pathsep.join([str(folder / "main.py"), "pygame", "numpy", "PIL"])
    command = [sys.executable, "-P", "-u", "-Wignore:::pygame.pkgdata", "-c", _PLAYER, allowed, *args]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    return np.asarray(Image.open(picture)), result.stdout
