"""Putting the virtual clock behind every way that a game has of telling the time or waiting."""

from __future__ import annotations

import asyncio
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pygame

from anygame_sdk.patches import Patches
from anygame_sdk.play.clock import MILLISECOND, SECOND, VirtualClock
from anygame_sdk.play.libraries import is_game_code

_UPTIME = 1000 * SECOND  # where monotonic clocks start: games take a time of 0 to mean "long ago"
_MAX_TIMER_EVENTS = 1000  # at once, for each timer


@dataclass
class _Timer:
    event: pygame.event.Event
    period: int  # nanoseconds
    due: int
    left: float  # times still to fire


class _ForGame:
    """One function for the game's code and the real one for libraries. Like a built-in, it never binds."""

    def __init__(self, real: Callable[..., Any], virtual: Callable[..., Any], package: str) -> None:
        self._real, self._virtual, self._package = real, virtual, package
        self.__name__ = real.__name__

    def __call__(self, *args: Any) -> Any:
        by_game = is_game_code(sys._getframe(1).f_globals, self._package)
        return self._virtual(*args) if by_game else self._real(*args)


class GameTime:
    """The game's view of `clock`. Only the game's main thread moves it; its other threads really wait."""

    def __init__(self, clock: VirtualClock, epoch: int, package: str) -> None:
        """`time.time()` starts from `epoch`, in seconds. `package` is the game's, if it is installed."""
        self._clock, self._epoch, self._package = clock, epoch, package
        self._thread = threading.get_ident()
        self._real_sleep = time.sleep
        self._timers: dict[int, _Timer] = {}

    def install(self, patches: Patches) -> None:
        virtual: dict[str, Callable[..., Any]] = {"sleep": self._sleep}
        for name, zero in (("time", self._epoch * SECOND), ("monotonic", _UPTIME), ("perf_counter", _UPTIME)):
            virtual[name] = lambda zero=zero: (zero + self.read()) / SECOND
            virtual[f"{name}_ns"] = lambda zero=zero: zero + self.read()
        for name, function in virtual.items():
            patches.set(time, name, _ForGame(getattr(time, name), function, self._package))
        clock_class = type("Clock", (_Clock,), {"_time": self})
        patches.set(pygame.time, "Clock", clock_class)
        patches.set(pygame, "Clock", clock_class)
        patches.set(pygame.time, "get_ticks", self._get_ticks)
        patches.set(pygame.time, "wait", self._delay)
        patches.set(pygame.time, "delay", self._delay)
        patches.set(pygame.time, "set_timer", self._set_timer)
        pygame.register_quit(self._timers.clear)
        self._install_asyncio(patches)

    @property
    def has_timers(self) -> bool:
        return bool(self._timers)

    def timer_events(self) -> Iterator[pygame.event.Event]:
        """The events of the timers that have come due, oldest first."""
        for _ in range(_MAX_TIMER_EVENTS * len(self._timers)):
            timer = min(self._timers.values(), key=lambda timer: timer.due, default=None)
            if timer is None or timer.due > self._clock.ns:
                return
            timer.due += timer.period
            timer.left -= 1
            if timer.left == 0:
                del self._timers[timer.event.type]
            yield timer.event

    def read(self) -> int:
        return self._clock.read() if self._on_game_thread() else self._clock.ns

    def wait_until(self, ns: int) -> int:
        """Returns the time at which the wait ended."""
        if self._on_game_thread():
            self._clock.wait_until(ns)
        else:
            self._real_sleep(max(ns - self._clock.ns, 0) / SECOND)
        return self._clock.ns

    def _on_game_thread(self) -> bool:
        return threading.get_ident() == self._thread

    def _get_ticks(self) -> int:
        return self.read() // MILLISECOND

    def _sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.wait_until(self._clock.ns + round(seconds * SECOND))

    def _delay(self, milliseconds: int) -> int:
        self._sleep(max(milliseconds, 0) / 1000)
        return max(milliseconds, 0)

    def _set_timer(self, event: int | pygame.event.Event, millis: int, loops: int = 0) -> None:
        if isinstance(event, int):
            event = pygame.event.Event(event)
        self._timers.pop(event.type, None)
        if (period := int(millis) * MILLISECOND) > 0:
            self._timers[event.type] = _Timer(event, period, self._clock.ns + period, loops or math.inf)

    def _install_asyncio(self, patches: Patches) -> None:
        """Run the game's event loop on the virtual clock, so that its tasks wake in their true order."""
        loop_class: Any = asyncio.BaseEventLoop
        real_time, real_run_once = loop_class.time, loop_class._run_once

        def loop_time(loop: Any) -> float:
            return self.read() / SECOND if self._on_game_thread() else real_time(loop)

        def run_once(loop: Any) -> None:
            if self._on_game_thread() and not loop._ready and not loop._stopping:
                wake = min(
                    (call.when() for call in loop._scheduled if not call.cancelled()), default=math.inf
                )
                if wake < math.inf:
                    self._clock.wait_until(math.ceil(wake * SECOND) + 1)
            real_run_once(loop)

        patches.set(loop_class, "time", loop_time)
        patches.set(loop_class, "_run_once", run_once)


class _Clock:
    """Stands in for `pygame.time.Clock`."""

    _time: GameTime

    def __init__(self) -> None:
        self._ticks = deque([self._time.read()], maxlen=11)  # pygame averages its rate over ten ticks
        self._elapsed = self._worked = 0  # milliseconds

    def tick(self, framerate: float = 0) -> int:
        last, now = self._ticks[-1], self._time.read()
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
