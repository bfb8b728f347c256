"""Plays 30 frames of one of pygame's examples. Prints its kinds, any notes, and `hud` if it has one."""

import os
import random
import runpy
import sys

import pygame

from anygame_sdk.config import Config
from anygame_sdk.sources.pygame import PygameCapture

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
capture, frames = PygameCapture(Config()), []


def show(*rects):
    frames.append(capture.snapshot(len(frames), len(frames) / 60))
    if len(frames) == 30:
        print(*frames[-1].kinds, *capture.take_notes(), "hud" * bool(frames[-1].passes["hud"].any()))
        sys.exit()


capture.install()
pygame.display.flip = pygame.display.update = show
random.seed(1)
runpy.run_module(f"pygame.examples.{sys.argv[1]}", run_name="__main__")
