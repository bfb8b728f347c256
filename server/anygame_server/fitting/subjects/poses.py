"""How alike two poses are: the kernel of a Gaussian process over a kind's facing and its travel."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array


@dataclass(frozen=True)
class SightedPoses:
    facing: Array  # radians
    travel: Array  # body lengths

    def __getitem__(self, part: slice) -> SightedPoses:
        return SightedPoses(self.facing[part], self.travel[part])


@dataclass(frozen=True)
class Kernel:
    """Variances of what changes with each variable, where what is common to all poses has 1."""

    by_facing: float = 0.0
    by_phase: float = 0.0
    by_both: float = 0.0
    noise: float = 0.05
    facing_width: float = 0.8  # radians
    phase_width: float = 1.5
    stride: float = 0.0

    @property
    def faces(self) -> bool:
        return bool(self.by_facing)

    @property
    def varies(self) -> bool:
        return self.faces or bool(self.stride)

    def __call__(self, a: SightedPoses, b: SightedPoses) -> Array:
        facing = likeness(a.facing, b.facing, self.facing_width) if self.faces else 0.0
        result = np.ones((len(a.facing), len(b.facing))) + self.by_facing * facing
        if self.stride:
            rate = math.tau / self.stride
            phase = likeness(a.travel * rate, b.travel * rate, self.phase_width)
            result += phase * (self.by_phase + self.by_both * facing)
        return result


def likeness(a: Array, b: Array, width: float) -> Array:
    """A Matern 3/2 kernel on the circle, with a long tail."""
    chord = np.abs(np.exp(1j * a).astype("c8")[:, None] - np.exp(1j * b).astype("c8")) / np.float32(width)
    return 0.6 * (1 + 3 * chord) * np.exp(-3 * chord) + 0.4 * np.exp(-chord)
