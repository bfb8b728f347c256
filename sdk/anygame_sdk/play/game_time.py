"""Putting the virtual clock behind every way that a game has of telling the time or waiting."""

from __future__ import annotations

import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

import pygame

from anygame_sdk.game_code import is_game_code
from anygame_sdk.messages import note
from anygame_sdk.patches import Patches, after_fork
from anygame_sdk.play.clock import MILLISECOND, SECOND, VirtualClock
from anygame_sdk.play.input_file import InputFile
from anygame_sdk.play.mixer_time import MixerTime
from anygame_sdk.play.thread_waits import install_asyncio, install_threads
from anygame_sdk.play.turns import Turns
from anygame_sdk.play.work import Work

_UPTIME = 1000 * SECOND  # where monotonic clocks start: games take a time of 0 to mean "long ago"
_MAX_TIMER_EVENTS = 1000  # at once, for each timer
_THREAD_STARTERS = ("threading", "concurrent.futures.thread")
_SPINS = 10  # what giving way counts as, in a loop that does nothing else


@dataclass
class _Timer:
    event: pygame.event.Event
    period: int  # nanoseconds
    due: int
    left: float  # times still to fire


class _ForGame:
    """One function for the game's code and the real one for libraries. Like a built-in, it never binds.

    `virtual` is also given the caller's frame.
    """

    def __init__(self, real: Callable[..., Any], virtual: Callable[..., Any], game_time: GameTime) -> None:
        self._real, self._virtual, self._time = real, virtual, game_time
        self.__name__ = real.__name__

    def __call__(self, *args: Any) -> Any:
        caller = sys._getframe(1)
        by_game = is_game_code(caller.f_globals, self._time.package) or (
            caller.f_globals.get("__name__") in _THREAD_STARTERS and self._time.is_game_thread()
        )  # as in Thread(target=time.sleep)
        return self._virtual(caller, *args) if by_game else self._real(*args)


class _ThisThread(threading.local):
    def __init__(self, package: str) -> None:
        self.thread = threading.current_thread()
        self.work = Work(package)
        self.seen = (
            0,
            time.perf_counter_ns(),
        )  # outside the turns: the last game time, and the real one then


class GameTime:
    """The game's view of `clock`. Threads that take turns move it; any others really wait."""

    def __init__(
        self, clock: VirtualClock, epoch: float, package: str, script: InputFile | None = None
    ) -> None:
        """`time.time()` starts from `epoch`, in seconds. `package` is the game's, if it is installed."""
        self.package = package
        self.turns = Turns(clock, package)
        self.on_slow: Callable[[int, int, int], None] | None = None  # in live play: frame, poll and ms
        self.mixer: MixerTime | None = None  # its end events come like those of timers
        self._clock, self._epoch = clock, round(epoch * 1000) * MILLISECOND
        self._slow = script.slow if script and script.exact else None
        # In play that was saved as version 1, threads ran freely and each reading was one spin.
        self.by_turns = not (script and script.exact and script.version == 1)
        self._polls = 0  # of the clock, in this frame
        self._noted = False
        self._this = _ThisThread(package)
        self._timers: dict[int, _Timer] = {}

    def install(self, patches: Patches) -> None:
        virtual: dict[str, Callable[..., Any]] = {"sleep": lambda _, seconds: self._sleep(seconds)}
        for name, zero in (("time", self._epoch), ("monotonic", _UPTIME), ("perf_counter", _UPTIME)):
            virtual[name] = lambda caller, zero=zero: (zero + self.read(caller)) / SECOND
            virtual[f"{name}_ns"] = lambda caller, zero=zero: zero + self.read(caller)
        for name, function in virtual.items():
            patches.set(time, name, _ForGame(getattr(time, name), function, self))
        clock_class = type("Clock", (_Clock,), {"_time": self})
        patches.set(pygame.time, "Clock", clock_class)
        patches.set(pygame, "Clock", clock_class)
        patches.set(pygame.time, "get_ticks", self._get_ticks)
        patches.set(pygame.time, "wait", self._delay)
        patches.set(pygame.time, "delay", self._delay)
        patches.set(pygame.time, "set_timer", self._set_timer)
        pygame.register_quit(self._timers.clear)
        install_asyncio(self, patches)
        if self.by_turns:
            install_threads(self, patches)
            self._clock.move = self._move
        after_fork(self.turns.close)

    @property
    def has_timers(self) -> bool:
        return bool(self._timers or (self.mixer and self.mixer.has_events_to_come))

    def timer_events(self) -> Iterator[pygame.event.Event]:
        """The events of the timers that have come due, oldest first."""
        yield from self.mixer.events() if self.mixer else ()
        for _ in range(_MAX_TIMER_EVENTS * len(self._timers)):
            timer = min(self._timers.values(), key=lambda timer: timer.due, default=None)
            if timer is None or timer.due > self._clock.ns:
                return
            timer.due += timer.period
            timer.left -= 1
            if timer.left == 0:
                del self._timers[timer.event.type]
            yield timer.event

    def is_game_thread(self) -> bool:
        thread = threading.current_thread()
        return thread in self.turns.members or self.turns.was_let_go(thread)

    def now(self) -> int:
        """This thread's time in nanoseconds. Outside the turns it runs on while the clock stands still."""
        if threading.current_thread() in self.turns.members:
            return self._clock.ns
        (seen, then), real = self._this.seen, time.perf_counter_ns()
        self._this.seen = (max(self._clock.ns, seen + real - then), real)
        return self._this.seen[0]

    def read(self, caller: FrameType | None = None) -> int:
        """The time, for the game. It moves on for a `caller` that keeps asking."""
        this = self._this
        if this.thread not in self.turns.members:
            return self.now()
        if not self.by_turns:
            self._clock.spin(1)
        elif caller is not None and (due := this.work.read(caller)) is not None:
            self._polls += 1
            if due := due + self._let_real_time_in():
                self.block(self._clock.ns + due * MILLISECOND, resting=False)
        return self._clock.ns

    def wait_until(self, ns: int) -> int:
        """Returns the time at which the wait ended."""
        if ns <= self.now() and threading.current_thread() is self.turns.drawer:
            self.give_way()
        elif left := self.block(max(ns, self.now() + 1)):
            time.sleep(left)
        return self.now()

    def block(
        self,
        until: float,
        ready: Callable[[], object] | None = None,
        outside: bool = False,
        resting: bool = True,
    ) -> float:
        """Wait as `Turns.wait` does."""
        thread, began = threading.current_thread(), self.now()
        if thread not in self.turns.members:
            return max(until - began, 0) / SECOND
        if resting and until > began:
            self.rest()
        if thread is not self.turns.drawer:  # else one that barely sleeps would take all the turns
            until = max(until, began + MILLISECOND)
        left = self.turns.wait(until, ready, outside)
        if thread is self.turns.drawer and self._clock.ns > began:
            self._clock.count_wait()
        if thread not in self.turns.members:
            self._this.seen = (began, time.perf_counter_ns())
        return left

    def give_way(self) -> None:
        """Let other threads run, for a game that may be waiting for one in a busy loop."""
        if self.turns.shared and threading.current_thread() in self.turns.members:
            self.turns.wait(0)
            self._clock.spin(_SPINS)

    def spin(self) -> None:
        """The game has asked for something that changes with time, perhaps in a loop that only asks."""
        if threading.current_thread() in self.turns.members:
            self._clock.spin(1)

    def rest(self) -> None:
        self._this.work.rest()

    def end_frame(self) -> None:
        self.rest()
        self._polls = 0
        if threading.current_thread() in self.turns.members:
            self.turns.drawer = threading.current_thread()
        self._clock.end_frame()
        self.give_way()

    def leave(self) -> None:
        """This thread has come to the end of the game's code."""
        self.rest()
        self.turns.leave(threading.current_thread())

    def _move(self, ns: int) -> None:
        if threading.current_thread() in self.turns.members:
            self.turns.wait(ns)
        else:
            self._clock.advance(ns)

    def _let_real_time_in(self) -> int:
        work, when = self._this.work, (self._clock.frame, self._polls)
        milliseconds = (
            work.missed(self.on_slow is not None) if self._slow is None else self._slow.get(when, 0)
        )
        if not milliseconds:
            return 0
        work.let_in(milliseconds)
        if self.on_slow is not None:
            self.on_slow(*when, milliseconds)
        elif self._slow is None and not self._noted:
            self._noted = True
            note(
                "The game times work outside its own code, so this run follows real time and may not repeat."
            )
        return milliseconds

    def _get_ticks(self) -> int:
        return self.read(sys._getframe(1)) // MILLISECOND

    def _sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.wait_until(self.now() + round(seconds * SECOND))

    def _delay(self, milliseconds: int) -> int:
        self._sleep(max(milliseconds, 0) / 1000)
        return max(milliseconds, 0)

    def _set_timer(self, event: int | pygame.event.Event, millis: int, loops: int = 0) -> None:
        if isinstance(event, int):
            event = pygame.event.Event(event)
        self._timers.pop(event.type, None)
        if (period := int(millis) * MILLISECOND) > 0:
            self._timers[event.type] = _Timer(event, period, self._clock.ns + period, loops or math.inf)


class _Clock:
    """Stands in for `pygame.time.Clock`."""

    _time: GameTime

    def __init__(self) -> None:
        self._ticks = deque([self._time.read()], maxlen=11)  # pygame averages its rate over ten ticks
        self._elapsed = self._worked = 0  # milliseconds

    def tick(self, framerate: float = 0) -> int:
        last, now = self._ticks[-1], self._time.read(None if framerate > 0 else sys._getframe(1))
        self._worked = (now - last) // MILLISECOND
        if framerate > 0:
            now = self._time.wait_until(last + math.ceil(SECOND / framerate))
        self._elapsed = now // MILLISECOND - last // MILLISECOND
        self._ticks.append(now)
        return self._elapsed

    tick_busy_loop = tick

    def get_time(self) -> int:
        return self._elapsed

    def get_rawtime(self) -> int:
        return self._worked

    def get_fps(self) -> float:
        span = self._ticks[-1] - self._ticks[0]
        return round(10 * SECOND / span, 3) if len(self._ticks) > 10 and span else 0.0
