"""A headless window with capture installed, for small games whose truth the test knows."""

import os
from contextlib import contextmanager

import numpy as np
import pygame

from anygame_sdk.config import parse_config
from anygame_sdk.sources.pygame import PygameCapture

SIZE = (320, 240)
GRASS, DIRT, WATER = (74, 140, 60), (150, 110, 70), (50, 110, 200)
RED, BLUE, WHITE, GOLD = (200, 40, 40), (40, 60, 220), (255, 255, 255), (250, 200, 40)


class Rig:
    def __init__(self, config=""):
        self.capture = PygameCapture(parse_config(config))
        self.font = pygame.font.Font(None, 20)
        self.count = 0

    @property
    def screen(self):
        return pygame.display.get_surface()

    def pixels(self):
        with self.capture.paused():
            return pygame.surfarray.array3d(self.screen).swapaxes(0, 1)

    def shoot(self):
        """The next frame, checked to add up to the window."""
        frame = self.capture.snapshot(self.count, self.count / 60)
        self.count += 1
        assert np.abs(frame.passes["final"].astype(int) - self.pixels()).max() <= 3
        return frame

    def play(self, draw, frames):
        """Call `draw(screen, n)` for each of some frames. Capture must have nothing to complain of."""
        shots = []
        for n in range(frames):
            draw(self.screen, n)
            shots.append(self.shoot())
        notes = self.capture.take_notes()
        assert not notes, notes
        return shots


@contextmanager
def window(size=SIZE):
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    pygame.display.init()
    pygame.font.init()
    try:
        yield pygame.display.set_mode(size)
    finally:
        pygame.quit()


@contextmanager
def rigged(config=""):
    rig = Rig(config)
    rig.capture.install()
    try:
        yield rig
    finally:
        rig.capture.uninstall()


class Enemy:
    def __init__(self, x, y, color=RED):
        self.x, self.y, self.color = x, y, color

    def draw(self, screen):
        pygame.draw.circle(screen, self.color, (self.x, self.y), 10)


class Actor(pygame.sprite.Sprite):
    def __init__(self, x, y, image=None):
        super().__init__()
        self.image = image or block((20, 20), RED)
        self.rect = self.image.get_rect(center=(x, y))


def block(size, color):
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(color)
    return surface


def kinds(frame):
    return sorted(entity.kind for entity in frame.entities)


def layer_at(frame, x, y):
    """The topmost layer at a pixel."""
    for name in ("hud", "effects"):
        if frame.passes[name][y, x, 3]:
            return name
    return "entity" if frame.passes["instance"][y, x] else "scenery"


def material_at(frame, x, y):
    return frame.materials[frame.passes["material"][y, x]]
