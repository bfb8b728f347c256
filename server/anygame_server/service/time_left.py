"""Estimating a job's remaining time from its recent progress."""

from __future__ import annotations

from collections import deque

_RECENT_SECONDS = 120


class TimeLeft:
    """Timed from the first step forward, since loading a model says nothing of the steps after it."""

    def __init__(self) -> None:
        self._share = 0.0
        self._steps: deque[tuple[float, float]] = deque()  # when, and to what share

    def advance(self, share: float, now: float) -> None:
        if share < self._share:  # importing a video counts from 0, and restyling it does again
            self._steps.clear()
        elif share > self._share:
            self._steps.append((now, share))
        self._share = share
        while len(self._steps) > 2 and self._steps[0][0] < now - _RECENT_SECONDS:
            self._steps.popleft()

    def seconds_left(self, now: float) -> float | None:
        if not self._steps:
            return None
        (start, first), (end, last) = self._steps[0], self._steps[-1]
        if end - start < 1:  # too short to tell, or finished windows flying by
            return None
        return max((1 - last) * (end - start) / (last - first) - (now - end), 0.0)
