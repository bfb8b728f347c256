"""Stopping a game that does not know that it should stop."""

from __future__ import annotations

import contextlib
import math
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any

from anygame_sdk.patches import after_fork
from anygame_sdk.play.threads import start_thread

STALL_SECONDS = 30.0  # a headless game that draws nothing for this long is given up on
GRACE_SECONDS = 5.0  # for the game's own clean-up
_NOTICE_SECONDS = 1.0  # for a game to reach its next flip, where it can be stopped
_MAX_REFUSALS = 3
# Ctrl-C, a polite kill, a closed terminal, and Windows' Ctrl-Break
STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def heeded_signals() -> list[signal.Signals]:
    """The stop signals, less a closed terminal under nohup."""
    return [s for s in STOP_SIGNALS if s.name != "SIGHUP" or signal.getsignal(s) != signal.SIG_IGN]


@contextlib.contextmanager
def raising_when_terminated(error: BaseException) -> Iterator[None]:
    """Have every stop signal but Ctrl-C raise `error`, so that a command tidies up."""

    def terminate(*_: object) -> None:
        raise error

    handlers = {each: signal.signal(each, terminate) for each in heeded_signals() if each != signal.SIGINT}
    try:
        yield
    finally:
        _restore(handlers)


class Reason(Enum):
    LIMIT = auto()  # the frames or seconds asked for
    INTERRUPTED = auto()
    STALLED = auto()  # no frames are coming
    FAILED = auto()  # there is nothing left to record or show


class Ending:
    """Raises SystemExit in the game, and calls `abandon` (which must not return) if that does not end it."""

    def __init__(self, abandon: Callable[[], None]) -> None:
        self.reason: Reason | None = None
        self._abandon = abandon
        self._raised = 0
        self._abandon_at = math.inf
        self._expiry: tuple[float, Reason] = (math.inf, Reason.STALLED)

    def request(self, reason: Reason) -> None:
        if self.reason is None:
            self.reason, self._abandon_at = reason, time.monotonic() + _NOTICE_SECONDS

    def expect_frame(self, seconds: float, otherwise: Reason) -> None:
        """End the game unless this is called again within `seconds` of real time."""
        self._expiry = (time.monotonic() + seconds, otherwise)

    def check(self) -> None:
        """Call on the game's thread, wherever the game may be stopped."""
        if self.reason is None:
            return
        self._raised += 1
        if self._raised == 1:
            self._abandon_at = time.monotonic() + GRACE_SECONDS
        elif self._raised > _MAX_REFUSALS:  # a bare `except:` in its loop
            self._abandon()
        raise SystemExit  # which `except Exception`, asyncio and threads all let through quietly

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Watch for Ctrl-C, and for a game that stalls or will not stop."""
        done = threading.Event()
        terminals = [stream for stream in (1, 2) if os.isatty(stream)]

        def interrupt(number: int, _: object) -> None:
            if signal.Signals(number).name == "SIGHUP":
                _silence(terminals)
            self.request(Reason.INTERRUPTED)

        is_main = threading.current_thread() is threading.main_thread()
        handlers = {number: signal.signal(number, interrupt) for number in heeded_signals() if is_main}
        after_fork(lambda: _restore(handlers))  # or the game could not terminate its child
        start_thread(lambda: self._watch(done), "agr-watchdog")
        try:
            yield
        finally:
            done.set()
            _restore(handlers)

    def _watch(self, done: threading.Event) -> None:
        while not done.wait(0.2):
            expires, reason = self._expiry
            if time.monotonic() > expires:
                self.request(reason)
            if time.monotonic() > self._abandon_at:
                self._abandon()


def _silence(streams: list[int]) -> None:
    """Printing to a terminal that has closed is an error, which would cut the clean-up short."""
    with open(os.devnull, "wb") as nowhere:
        for stream in streams:
            os.dup2(nowhere.fileno(), stream)


def _restore(handlers: dict[Any, Any]) -> None:
    while handlers:
        signal.signal(*handlers.popitem())
