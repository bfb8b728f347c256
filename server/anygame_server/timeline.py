"""A clip on a model's clock: the frame that each tick shows, and the windows that the ticks fall into."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array

_LONGEST_STEP = 0.5  # seconds; a loading pause is not worth painting
_STOPPED_STEP = 1 / 60  # for frames between which the game's clock stood still


@dataclass(frozen=True)
class Timeline:
    clock: Array  # each frame's time in seconds, strictly rising
    shown: Array  # for each tick, the place of the nearest frame. The first and the last frame have one

    @classmethod
    def of(cls, times: Sequence[float], fps: float) -> Timeline:
        steps = np.diff(times)
        steps = np.where(steps > 1e-6, np.minimum(steps, _LONGEST_STEP), _STOPPED_STEP)
        clock = np.concatenate([[0.0], steps.cumsum()])
        # Times are stored rounded, which must neither add a tick nor break a tie differently each time.
        count = max(math.ceil(clock[-1] * fps - 0.05) + 1, min(len(clock), 2))
        shown = np.searchsorted((clock[1:] + clock[:-1]) / 2 + 1e-5, np.arange(count) / fps)
        shown[-1] = len(clock) - 1
        return cls(clock, shown)

    def best_ticks(self) -> Array:
        """Whether each tick is the one to take its frame's picture from: the middle of those that show it."""
        _, first, count = np.unique(self.shown, return_index=True, return_counts=True)
        return np.isin(np.arange(len(self.shown)), first + (count - 1) // 2)


@dataclass(frozen=True)
class Windowing:
    """A model takes `chunk * n + tail` frames at a time."""

    chunk: int
    tail: int
    longest: int
    shortest: int

    @property
    def overlap(self) -> int:
        """About a fifth of a window, and itself a length that the model's VAE can encode."""
        return max(self.longest // 5 - self.tail, 0) // self.chunk * self.chunk + self.tail

    def padded(self, ticks: int) -> int:
        length = math.ceil((max(ticks, self.shortest) - self.tail) / self.chunk) * self.chunk + self.tail
        return min(length, self.longest)

    def cover(self, ticks: int) -> list[range]:
        starts = range(0, max(ticks - self.overlap, 1), self.longest - self.overlap)
        return [range(start, min(start + self.longest, ticks)) for start in starts]
