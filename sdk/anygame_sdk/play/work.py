"""The game time that a thread's work takes while it polls the clock, counted in lines of the game's code.

Lines, unlike seconds, are the same in every run. Counting slows Python down, so it starts only when one place
in the code reads the clock twice with no wait or flip between, and stops at places that prove ordinary.
"""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from anygame_sdk.game_code import is_game_code
from anygame_sdk.play.clock import MILLISECOND, SECOND
from anygame_sdk.play.deadlines import checks_deadline

_LINE = 150  # nanoseconds: about what a line, a call or a return takes while it is counted
_READING = 4000
_GRACE = SECOND // 2  # work that is free where the source shows no deadline, as in a loop over particles
_ALWAYS_COUNTED = 32  # readings at one place; after these, the work up to the next is counted now and then
_COUNT_EVERY = 61
_STUCK_LIVE = SECOND // 10  # real time beyond the count, after which it has plainly missed the work
_STUCK = SECOND  # without a player, where real time would spoil a run's exactness
_STUCK_UNSURE = 10 * SECOND  # and where the source shows no deadline
_SLOWEST_MACHINE = 20  # times the count


@dataclass(slots=True)
class _Place:
    """A place in the code that reads the clock, as called from one other place."""

    readings: int = 0  # since the thread last waited or flipped
    ordinary: int = 1  # this many readings are no sign of polling
    deadline: bool | None = None  # whether its source shows one; None until that matters
    moved_time: bool = False
    uncountable: bool = False  # its work has been found to have too few lines


class Work:
    """One thread's work since it last waited or flipped."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._places: dict[tuple[int, ...], _Place] = {}
        self._codes: list[CodeType] = []  # kept, so that no other code comes to have their ids
        self._read: list[_Place] = []
        self._polled = _Place()
        self._tracer: Any = None
        self._lines = 0
        self._samples = (0, 0)  # the last two counts of lines between readings
        self._counted = self._owed = self._passed = self._began = 0  # nanoseconds

    def rest(self) -> None:
        """The thread waits or flips."""
        self._stop_counting()
        for place in self._read:
            if place.readings > place.ordinary and not place.moved_time:
                place.ordinary = 2 * place.readings
            place.readings = 0
        self._read.clear()
        self._samples = (0, 0)
        self._counted = self._owed = self._passed = 0

    def read(self, frame: FrameType) -> int | None:
        """The milliseconds that must pass before `frame` is told the time, or None if it is not polling."""
        caller = frame.f_back or frame
        key = (id(frame.f_code), frame.f_lasti, id(caller.f_code), caller.f_lasti)
        if (place := self._places.get(key)) is None:
            place = self._places[key] = _Place()
            self._codes += (frame.f_code, caller.f_code)
        place.readings += 1
        if place.readings == 1:
            self._began = self._began if self._read else time.perf_counter_ns()
            self._read.append(place)
        polls = place.readings - place.ordinary
        if polls <= 0:
            return None
        if place.deadline is None:
            place.deadline = checks_deadline(frame)
        self._polled = place
        cost = _READING + _LINE * self._count_lines(frame, polls)
        self._counted += cost
        self._owed += cost if place.deadline else max(min(cost, self._counted - _GRACE), 0)
        due, self._owed = divmod(self._owed, MILLISECOND)
        self.let_in(due)
        return due

    def missed(self, live: bool) -> int:
        """Real milliseconds to let in after a poll, when the work is in a library and has no lines."""
        place, real = self._polled, time.perf_counter_ns() - self._began
        if not place.uncountable:
            patience = _STUCK_LIVE if live else _STUCK if place.deadline else _STUCK_UNSURE
            if real < patience + self._counted * (2 if live else _SLOWEST_MACHINE):
                return 0
            place.uncountable = bool(place.deadline)
        return max((real - self._passed) // MILLISECOND, 0)

    def let_in(self, milliseconds: int) -> None:
        if milliseconds:
            self._passed += milliseconds * MILLISECOND
            self._polled.moved_time = True

    def _count_lines(self, frame: FrameType, polls: int) -> int:
        """The lines since the last poll: counted, or else as in the last ones that were."""
        lines = min(self._samples)
        if self._tracer is not None:
            lines, self._lines = self._lines, 0
            self._samples = (self._samples[1], lines)
        if polls > _ALWAYS_COUNTED and polls % _COUNT_EVERY:
            self._stop_counting()
        elif self._tracer is None and sys.gettrace() is None:  # a debugger's stays
            self._start_counting(frame)
        return lines

    def _start_counting(self, frame: FrameType | None) -> None:
        games: dict[str, bool] = {}  # by file, whether it is the game's

        def count(frame: FrameType, event: str, argument: object) -> Any:
            self._lines += 1
            return count

        def on_call(frame: FrameType, event: str, argument: object) -> Any:
            file = frame.f_code.co_filename
            if file not in games:
                games[file] = is_game_code(frame.f_globals, self._package)
            return count if games[file] else None

        self._tracer, self._lines = on_call, 0
        while frame is not None:
            frame.f_trace = on_call(frame, "call", None)
            frame = frame.f_back
        sys.settrace(on_call)

    def _stop_counting(self) -> None:
        if self._tracer is not None and sys.gettrace() is self._tracer:
            sys.settrace(None)
        self._tracer = None
