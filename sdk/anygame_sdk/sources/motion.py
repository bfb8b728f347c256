"""Velocity and distance travelled, from an entity's positions over time."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

from anygame_sdk.frame import Vec3

STILL: Vec3 = (0.0, 0.0, 0.0)
FORGET_SECONDS = 10.0
SURVEY_FRAMES = 15  # between measurements of what hides each entity, when no pass needs that
_LEAP = 4  # strides


@dataclass(slots=True, eq=False)
class Motion:
    """One entity's."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    time: float | None = None  # when it was there
    velocity: Vec3 = STILL  # world units a second
    distance: float = 0.0  # travelled in all

    def advance(self, x: float, y: float, z: float, time: float, span: float) -> None:
        """A sudden leap of `span` or more by something that was moving, as when it wraps around the window,
        counts as one more stride, so that animation by distance keeps its beat.
        """
        if self.time is not None:
            across, down, deep, elapsed = x - self.x, y - self.y, z - self.z, time - self.time
            step = math.hypot(across, down, deep)
            if step >= span and 0 < _LEAP * (stride := math.hypot(*self.velocity) * elapsed) < step:
                step = stride
            self.distance += step
            if elapsed > 0:
                self.velocity = (across / elapsed, down / elapsed, deep / elapsed)
        self.x, self.y, self.z, self.time = x, y, z, time


class MotionTracker:
    """Remembers where each entity was last seen."""

    def __init__(self) -> None:
        self._motions: dict[int, Motion] = defaultdict(Motion)
        self._swept = 0.0

    def update(self, id: int, position: Vec3, time: float, span: float = math.inf) -> tuple[Vec3, float]:
        """The entity's velocity, and how far it has travelled."""
        motion = self._motions[id]
        motion.advance(*position, time, span)
        return motion.velocity, motion.distance

    def sweep(self, time: float) -> None:
        """Forget entities that have not been seen for ten seconds."""
        if abs(time - self._swept) >= 1.0:
            self._swept = time
            for id in [id for id, last in self._motions.items() if time - (last.time or 0) > FORGET_SECONDS]:
                del self._motions[id]
