"""Keeps play at its true speed when frames come slowly."""

from __future__ import annotations

import pygame

from anygame_samples.arcade import FPS, STEP

MOST_STEPS = 4  # in one frame; past this the game slows down


class Pace:
    def __init__(self) -> None:
        self._clock = pygame.time.Clock()
        self._owed = 0.0  # steps
        self.steps = 1  # to play before the next frame

    def tick(self) -> None:
        """Wait for the next frame. The clock's jitter is ignored, so full speed is one step a frame."""
        passed = self._clock.tick(FPS) / 1000 / STEP
        steps, self._owed = divmod(self._owed + (passed if passed > 1.15 else 1), 1)
        self.steps = min(int(steps), MOST_STEPS)
