"""Decides, by measuring, whether a look is painted in the game's frame or one frame behind on a thread."""

from __future__ import annotations

import time
from itertools import pairwise
from statistics import median
from typing import NamedTuple

STRETCH = 30  # frames that are judged together
_FULL_RATE = 58  # frames a second; a game that makes these loses nothing to painting
_PAINT_SHARE = 0.15  # of a frame; painting that takes less is not what slows the game
_BUSY, _AT_EASE = 0.8, 0.65  # of one processor
_GAIN = 1.05  # the game must be this much faster with the thread
_KEPT = 0.6  # and show this share of the pictures that it did without
_WORSE = 1.25  # after a trial has failed, the game must get this much slower before the next


class _Stretch(NamedTuple):
    period: float  # the median seconds from one frame to the next
    painting: float  # and of those, spent painting on the game's thread
    load: float  # the share of one processor that the process used
    styled: float  # pictures for each frame


class OverrunJudge:
    """After two stretches in which painting overruns the frame, or one by far, the thread is tried for one.

    It is kept only if the game gains, and until one processor would do again. Each time that it is kept,
    it is held for twice as long, so a game on the edge settles.
    """

    def __init__(self) -> None:
        self.behind = False  # paint on the thread
        self._times: list[float] = []
        self._paintings: list[float] = []
        self._cpu, self._pictures = 0.0, 0  # as the stretch began
        self._overrun: _Stretch | None = None  # the last stretch, if painting overran in it
        self._futile = 0.0  # the period at which the thread gained nothing
        self._hold, self._at_ease = 1, 0  # stretches

    def count(self, painting: float, pictures: int) -> None:
        """Count a frame that took the game `painting` seconds. `pictures` have been painted so far."""
        self._times.append(time.perf_counter())
        self._paintings.append(painting)
        if 1 < len(self._times) <= STRETCH:
            return
        times, cpu = self._times, time.process_time()
        if len(times) > STRETCH and times[-1] > times[0]:
            period = median(later - earlier for earlier, later in pairwise(times))
            load, styled = (cpu - self._cpu) / (times[-1] - times[0]), (pictures - self._pictures) / STRETCH
            self._judge(_Stretch(period, median(self._paintings), load, styled))
        self._times, self._paintings, self._cpu, self._pictures = times[-1:], [], cpu, pictures

    def _judge(self, now: _Stretch) -> None:
        before, self._overrun = self._overrun, None
        if not self.behind:
            slow = now.period > max(1 / _FULL_RATE, _WORSE * self._futile)
            if slow and now.load > _BUSY and now.painting > _PAINT_SHARE * now.period:
                self._overrun, self.behind = now, before is not None or now.period > _WORSE / _FULL_RATE
        elif before is not None:  # the trial
            speed = before.period / max(now.period, 1e-6)
            self.behind = speed >= _GAIN and speed * now.styled >= _KEPT
            if self.behind:
                self._hold, self._at_ease = 2 * self._hold, 0
            else:
                self._futile = before.period
        else:
            self._at_ease = self._at_ease + 1 if now.load < _AT_EASE else 0
            self.behind = self._at_ease < self._hold
