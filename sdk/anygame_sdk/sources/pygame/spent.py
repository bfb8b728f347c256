"""Keeps a crowd from setting off Python's cycle collector, without changing its settings.

The collector runs once 700 more objects have been made than freed. A frame makes thousands, and frees them
all at once, which would bring on a full collection several times a second. So an old frame's objects wait
here, and each loop that makes one frees one.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from anygame_sdk.sources.pygame.observe.figures import Figure

_CROWD = 150  # entities
_AGE = 2  # frames, after which nothing else refers to them


class Spent:
    def __init__(self) -> None:
        self.objects: list[object] = []  # to be popped
        self._frames: deque[Sequence[Sequence[object]]] = deque()

    def add(self, strokes: Sequence[object], figures: Sequence[Figure], entities: Sequence[object]) -> None:
        self.objects.clear()
        crowd = len(entities) >= _CROWD
        self._frames.append(
            (strokes, [figure.parts for figure in figures], figures, entities) if crowd else ()
        )
        if len(self._frames) > _AGE:
            for objects in self._frames.popleft():
                self.objects += objects
