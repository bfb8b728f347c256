"""Keeps capture's own objects from setting off Python's cycle collector.

A crowded frame makes thousands of them, and all are freed by their reference counts a frame later. They would
still bring on a full collection, of tens of milliseconds, several times a second.
"""

from __future__ import annotations

import gc

_ROOM = 20  # objects for each stroke
_USUAL_EVERY = 32  # frames: the game's own garbage waits no longer than this


class Collector:
    def __init__(self) -> None:
        self._usual = self._set = -1

    def allow(self, strokes: int, frame: int) -> None:
        """Make room for another frame like the last."""
        threshold = gc.get_threshold()[0]
        if threshold != self._set:
            self._usual = threshold  # the game's choice; 0 turns collection off
        self._set = self._usual + (_ROOM * strokes if self._usual and frame % _USUAL_EVERY else 0)
        gc.set_threshold(self._set)

    def restore(self) -> None:
        self.allow(0, 0)
