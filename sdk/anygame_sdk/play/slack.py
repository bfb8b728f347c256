"""The part of a frame that the game is about to sleep through in `Clock.tick`."""

from __future__ import annotations

import threading
import time
from collections import deque
from typing import Any

import pygame

from anygame_sdk.patches import Patches

_MARGIN_SECONDS = 0.002  # a wait may end late
_MAX_SECONDS = 0.02
_REMEMBERED_FRAMES = 8


class Slack:
    """Time that a flip may take without changing the game's pace. A game that does not tick has none."""

    def __init__(self) -> None:
        self._patches = Patches()
        self._ticked = 0.0
        self._period = 0.0  # seconds between ticks, or 0 unless one has come since the last flip
        self._resumed: tuple[int, float] | None = None  # the last flip's thread, and when it went on
        self._chores: deque[float] = deque(maxlen=_REMEMBERED_FRAMES)  # seconds from then to the tick

    def install(self) -> None:
        for name in ("tick", "tick_busy_loop"):
            self._patches.wrap(pygame.time.Clock, name, self._watched)

    def uninstall(self) -> None:
        self._patches.undo()

    def seconds(self) -> float:
        spare = self._ticked + self._period - time.perf_counter() - max(self._chores, default=0.0)
        return min(max(spare - _MARGIN_SECONDS, 0.0), _MAX_SECONDS)

    def resume(self) -> None:
        """Call it at each flip, after any wait."""
        self._period, self._resumed = 0.0, (threading.get_ident(), time.perf_counter())

    def _watched(self, real: Any) -> Any:
        def tick(clock: Any, /, *args: Any, **kwargs: Any) -> Any:
            began, result = time.perf_counter(), real(clock, *args, **kwargs)
            if self._resumed is not None and self._resumed[0] == threading.get_ident():
                self._chores.append(began - self._resumed[1])
                self._ticked, self._resumed = time.perf_counter(), None
                rate = args[0] if args else kwargs.get("framerate")
                if isinstance(rate, int | float) and rate > 0:
                    self._period = 1000 // rate / 1000  # pygame counts whole milliseconds
            return result

        return tick
