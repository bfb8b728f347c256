"""A game's threads, run one at a time in a fixed order, so that they do the same in every run."""

from __future__ import annotations

import math
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Thread
from types import FrameType

from anygame_sdk.game_code import is_game_code, is_ours
from anygame_sdk.messages import note
from anygame_sdk.play.clock import MILLISECOND, SECOND, VirtualClock

_IDLE_SECONDS = 0.25  # a turn that uses no processor for this long is waiting for something outside the game
_IDLE_SHARE = 0.1  # of a processor
_WORKER_SECONDS = 5.0  # of processor time, that the game is held up for one turn of another thread
_DRAWER_SECONDS = 1.0  # and that another thread is held up for the one that draws
_LONGEST_SECONDS = 10.0  # of real time, for either
_WATCH_SECONDS = 0.05
_READY_SECONDS = 0.001  # between looks at what is awaited, when it must come from outside
_FREE_TURNS = 100  # threads that only wake each other get this many turns before time passes
_TURNS_A_MILLISECOND = 10


@dataclass(eq=False)
class _Wait:
    thread: Thread
    until: float  # game nanoseconds, or infinity
    ready: Callable[[], object] | None
    outside: bool  # something other than the game's threads may end it
    real_zero: float  # real seconds less game seconds, when it began

    def real_time(self, ns: float) -> float:
        """When a game time would come, had the real clock run since this wait began."""
        return self.real_zero + ns / SECOND


class Turns:
    """A thread runs until it waits. Time moves when all are waiting, to the end of the first wait.

    A thread that holds the others up, or is held up by a wait that we cannot see, is let go. It then runs
    freely, on real time.
    """

    def __init__(self, clock: VirtualClock, package: str) -> None:
        self.drawer = threading.current_thread()  # the thread that flips, which is never let go
        self._clock, self._package = clock, package
        self._changed = threading.Condition()
        self.members = {self.drawer}
        self._free: list[Thread] = []
        self._ended: list[Thread] = []
        self._waits: list[_Wait] = []  # oldest first
        self._running: Thread | None = self.drawer
        self._moving = False  # the running thread is only moving the clock
        self._noted = False
        self._still = (0, 0)  # a game time, and the turns that were taken at it
        self._restart_watch()

    @property
    def shared(self) -> bool:
        return len(self.members) > 1

    @property
    def others_alive(self) -> bool:
        return self.shared or any(thread.is_alive() for thread in self._free)

    def has_ended(self, thread: Thread) -> bool:
        return thread in self._ended or not thread.is_alive()

    def was_let_go(self, thread: Thread) -> bool:
        return thread in self._free

    def add(self, thread: Thread) -> None:
        """Give the next turn to a thread that is about to start. It must call `enter`, and `leave`."""
        with self._changed:
            self.members.add(thread)
            self._waits.insert(0, _Wait(thread, 0, None, False, 0.0))

    def enter(self) -> None:
        with self._changed:
            me = threading.current_thread()
            for wait in [wait for wait in self._waits if wait.thread is me]:
                self._await_turn(wait)

    def leave(self, thread: Thread, ending: bool = False) -> None:
        with self._changed:
            if ending and thread in self.members:
                self._ended.append(thread)
            self.members.discard(thread)
            self._waits = [wait for wait in self._waits if wait.thread is not thread]
            if self._running is thread:
                self._running = None
                self._restart_watch()
            self._changed.notify_all()

    def close(self) -> None:
        """Let every thread go. It takes no lock, so that a forked child may call it."""
        self.members = set()

    def wait(self, until: float, ready: Callable[[], object] | None = None, outside: bool = False) -> float:
        """Let the others run until that game time, or until `ready`.

        Returns the real seconds that the caller must still wait by itself, if it was let go meanwhile.
        """
        me, clock = threading.current_thread(), self._clock
        wait = _Wait(me, until, ready, outside, time.monotonic() - clock.seconds())
        with self._changed:
            if me in self.members:
                self._waits.append(wait)
                self._running = None
                self._restart_watch()
                self._await_turn(wait)
            if me not in self.members:
                return max(wait.real_time(wait.until) - time.monotonic(), 0)
            self._moving = True
        try:
            while self._ended:
                self._ended.pop().join(_IDLE_SECONDS)  # so that `is_alive` has one answer
            if clock.ns < until < math.inf and not (ready and ready()):
                clock.advance(int(until))
            else:
                self._count_turn()
        finally:
            self._restart_watch()
            self._moving = False
        return 0

    def _count_turn(self) -> None:
        at, turns = self._still
        turns = turns + 1 if at == self._clock.ns else 0
        if turns > _FREE_TURNS and any(self._clock.ns < wait.until < math.inf for wait in self._waits):
            self._clock.advance(self._clock.ns + MILLISECOND)
            turns = _FREE_TURNS - _TURNS_A_MILLISECOND
        self._still = (self._clock.ns, turns)

    def _await_turn(self, wait: _Wait) -> None:
        try:
            while wait.thread in self.members:
                if self._running is None:
                    self._choose()
                elif self._running is not wait.thread and not self._moving:
                    self._watch(self._running, wait)
                if self._running is wait.thread:
                    return
                self._changed.wait(_WATCH_SECONDS if self._running else _READY_SECONDS)
        except BaseException:  # from a signal handler: the thread runs on, so it takes the turn
            self._running = wait.thread
            raise
        finally:
            self._waits = [other for other in self._waits if other is not wait]

    def _choose(self) -> None:
        now = self._clock.ns
        chosen = next((w for w in self._waits if w.until <= now or (w.ready and w.ready())), None)
        if chosen is None:
            chosen = min(self._waits, key=lambda wait: wait.until)
            if chosen.until == math.inf or self._is_too_soon(chosen.until):
                return
        self._running = chosen.thread
        self._restart_watch()
        self._changed.notify_all()

    def _is_too_soon(self, ns: float) -> bool:
        """A game that may be waiting for something outside the turns must be given the real time for it."""
        self._free = [thread for thread in self._free if thread.is_alive()]
        return any(
            wait.outside or (self._free and (wait.ready or self._clock.moves > 1))
            for wait in self._waits
            if wait.thread is self.drawer and time.monotonic() < wait.real_time(ns)
        )

    def _restart_watch(self) -> None:
        """Real and processor seconds: when the turn began, was last seen working, and was last seen."""
        self._began = self._busy = self._seen = (time.monotonic(), time.process_time())

    def _watch(self, running: Thread, wait: _Wait) -> None:
        now, cpu = time.monotonic(), time.process_time()
        seen, self._seen = self._seen, (now, cpu)
        if cpu - self._busy[1] > _IDLE_SECONDS * _IDLE_SHARE:
            self._busy = (now, cpu)
        stuck = (
            now - self._busy[0] > _IDLE_SECONDS
            or now - self._began[0] > _LONGEST_SECONDS
            or cpu - self._began[1] > (_DRAWER_SECONDS if running is self.drawer else _WORKER_SECONDS)
        )
        if running is not self.drawer:
            if stuck:
                self._let_go(running)
        elif self._is_in_our_code(running):
            self._busy = (now, cpu)  # capture and painting are not the game's work, so they do not count
            self._began = (self._began[0] + now - seen[0], self._began[1] + cpu - seen[1])
        elif stuck and (now > wait.real_time(wait.until) or (wait.ready and wait.ready())):
            self._let_go(wait.thread)

    def _is_in_our_code(self, thread: Thread) -> bool:
        frame: FrameType | None = sys._current_frames().get(thread.ident or 0)
        while frame is not None and not is_game_code(frame.f_globals, self._package):
            if is_ours(frame.f_globals):
                return True
            frame = frame.f_back
        return False

    def _let_go(self, thread: Thread) -> None:
        if not self._noted:
            self._noted = True
            note(f"The game's thread {thread.name} now runs on real time, so a replay may differ.")
        self._free.append(thread)
        self.leave(thread)
