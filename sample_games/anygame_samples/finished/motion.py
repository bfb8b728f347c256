"""How joints move. A motion maps the phase of the gait, in radians, to a transform about the pivot."""

from __future__ import annotations

import math
from collections.abc import Callable

from anygame_samples.finished.space import X, shift, spin, stretch
from anygame_sdk.frame import Array

Motion = Callable[[float], Array]


def swing(axis: int, degrees: float, lag: float = 0.0) -> Motion:
    """To and fro once a cycle. `lag` is in cycles."""
    return lambda phase: spin(axis, degrees * math.sin(phase - lag * math.tau))


def bob(height: float, beats: int = 1, lag: float = 0.0) -> Motion:
    return lambda phase: shift((0, height * (1 + math.cos(beats * phase - lag * math.tau)) / 2, 0))


def squash(amount: float) -> Motion:
    """Flatten on landing and stretch in the air, keeping the volume."""

    def motion(phase: float) -> Array:
        tall = 1 - amount * math.sin(phase)
        return stretch((tall**-0.5, tall, tall**-0.5))

    return motion


def roll(turns: float) -> Motion:
    """A wheel. Give it a pattern that repeats every `turns`."""
    return lambda phase: spin(X, math.degrees(phase) * turns)
