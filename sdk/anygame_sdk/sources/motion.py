"""Velocity and distance travelled, from an entity's positions over time."""

from __future__ import annotations

import math

from anygame_sdk.frame import Vec3

STILL: Vec3 = (0.0, 0.0, 0.0)
FORGET_SECONDS = 10.0
SURVEY_FRAMES = 15  # between measurements of what hides each entity, when no pass needs that
_LEAP = 4  # strides


class MotionTracker:
    """Remembers where each entity was last seen."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[Vec3, float, Vec3, float]] = {}
        self._swept = 0.0

    def update(self, id: int, position: Vec3, time: float, span: float = math.inf) -> tuple[Vec3, float]:
        """The entity's velocity in world units a second, and how far it has travelled in all.

        A sudden leap of `span` or more by something that was moving, as when it wraps around the window,
        counts as one more stride, so that animation by distance keeps its beat.
        """
        last = self._last.get(id)
        velocity, distance = STILL, 0.0
        if last is not None:
            before, then, velocity, distance = last
            step, elapsed = math.dist(position, before), time - then
            if step >= span and 0 < _LEAP * (stride := math.hypot(*velocity) * elapsed) < step:
                distance += stride
            else:
                distance += step
            if elapsed > 0:
                velocity = (
                    (position[0] - before[0]) / elapsed,
                    (position[1] - before[1]) / elapsed,
                    (position[2] - before[2]) / elapsed,
                )
        self._last[id] = (position, time, velocity, distance)
        return velocity, distance

    def sweep(self, time: float) -> None:
        """Forget entities that have not been seen for ten seconds."""
        if abs(time - self._swept) >= 1.0:
            self._swept = time
            self._last = {id: last for id, last in self._last.items() if time - last[1] <= FORGET_SECONDS}
