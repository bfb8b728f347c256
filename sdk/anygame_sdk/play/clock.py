"""A clock that moves only when the game waits or flips, so that a run can be repeated exactly."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping

SECOND = 1_000_000_000  # the clock counts whole nanoseconds
MILLISECOND = 1_000_000

_FRAME = SECOND // 60  # what a flip costs in a game that does not pace itself
_QUICK_FLIP = MILLISECOND // 100  # what it costs in one that does: frames keep distinct times
_QUICK_FLIPS = 30  # this many flips without a wait, and the game has stopped pacing itself
_BUSY_SPINS = 10_000  # this many spins without a wait, and the game is waiting in a busy loop
_LATE_MS = 3  # live play that falls further behind the real clock than this catches up


class VirtualClock:
    """Game time. It runs flat out unless `pace` ties it to the real clock.

    A slow machine must not slow live play down, so there the first wait after a flip also skips the time that
    was lost, and tells `on_late`. A replay is given those skips as `late`: milliseconds by frame.
    """

    def __init__(self, late: Mapping[int, int] | None = None) -> None:
        self.ns = 0
        self.frame = 0
        self.moves = 0  # since the last flip
        self.move: Callable[[int], None] = self.advance  # replaced by what lets other threads run on the way
        self._late = late or {}
        self._quick_flips = _QUICK_FLIPS
        self._spins = 0
        self._sleep: Callable[[float], object] | None = None
        self._on_late: Callable[[int, int], None] | None = None
        self._real_zero = 0

    def pace(
        self, sleep: Callable[[float], object], on_late: Callable[[int, int], None] | None = None
    ) -> None:
        """Keep to the real clock from now on, by calling `sleep` with seconds."""
        self._sleep, self._on_late = sleep, on_late
        self._real_zero = time.perf_counter_ns() - self.ns

    def seconds(self) -> float:
        return self.ns / SECOND

    def spin(self, count: int) -> None:
        """The game has looked for something that takes no time. If it does nothing else, time creeps on."""
        self._spins += count
        if self._spins > _BUSY_SPINS:
            self.wait_until(self.ns + MILLISECOND)
            self._spins = _BUSY_SPINS - 100

    def wait(self, seconds: float) -> None:
        self.wait_until(self.ns + round(seconds * SECOND))

    def wait_until(self, ns: int) -> None:
        if ns > self.ns:
            self.count_wait()
            self.move(ns)

    def count_wait(self) -> None:
        """The game paces itself, so its next flips cost next to nothing."""
        self._quick_flips = 0

    def end_frame(self) -> None:
        self.frame += 1
        self.moves = self._spins = 0
        self._quick_flips += 1
        if self._quick_flips > _QUICK_FLIPS:
            self.move(self.ns + _FRAME)
        else:
            self.ns += _QUICK_FLIP

    def advance(self, ns: int) -> None:
        """Go straight to a later time."""
        first = self.moves == 0
        self.moves += 1
        self._spins = 0
        self.ns = ns + (self._late.get(self.frame, 0) * MILLISECOND if first else 0)
        if self._sleep is None:
            return
        behind = time.perf_counter_ns() - self._real_zero - self.ns
        if behind < 0:
            self._sleep(-behind / SECOND)
        elif first and behind >= _LATE_MS * MILLISECOND:
            if self._on_late is None:
                self._real_zero += behind
            else:
                self.ns += behind // MILLISECOND * MILLISECOND
                self._on_late(self.frame, behind // MILLISECOND)
