"""Makes pictures once, and live a slice at a time."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.prepared import NOTHING, Prepared

Made = TypeVar("Made")

_LIMIT = 48 << 20  # bytes; what has not been asked for while this much was made is forgotten


class Workshop:
    """Unless it is `live`, it does all work at once. Its pictures depend on `stage` and their keys."""

    def __init__(self, live: bool, prepared: Prepared = NOTHING, stage: Hashable = None) -> None:
        self.live, self._prepared, self._stage = live, prepared, stage
        self.is_behind = False  # something that this frame asked for is not ready
        self._made: dict[Hashable, tuple[Any, int]] = {}
        self._older: dict[Hashable, tuple[Any, int]] = {}
        self._used = 0
        self._begun: dict[Hashable, Steps[Any]] = {}
        self._paused: dict[Hashable, Steps[Any]] = {}
        self._seconds = 0.0

    def begin_frame(self, seconds: float) -> None:
        """Allow about `seconds` of work. What the last frame did not ask for again is given up."""
        self._seconds, self.is_behind = seconds, False
        self._paused, self._begun = self._begun, {}
        if self._used > _LIMIT:
            self._older, self._made, self._used = self._made, {}, 0

    @property
    def has_time(self) -> bool:
        return self._seconds > 0 or not self.live

    @contextmanager
    def working(self) -> Iterator[None]:
        """Count some work against the frame's time."""
        began = time.perf_counter()
        yield
        self._seconds -= time.perf_counter() - began

    def get(
        self, key: Hashable, size: int, make: Callable[[], Steps[Made]], *, wait: bool = False
    ) -> Made | None:
        """What `make` gives, which takes `size` bytes, or None if it is not ready.

        With `wait`, it is begun live only if the last frame asked for it too.
        """
        if (made := self.find(key)) is not None:
            return made
        steps = self._begun.get(key) or self._paused.get(key)
        if steps is None and (made := self._prepared.get((self._stage, key))) is not None:
            return self.keep(key, size, made)
        is_due = steps is not None or not (wait and self.live)
        steps = steps or make()
        while is_due and self.has_time:
            with self.working():
                try:
                    next(steps)
                except StopIteration as end:
                    self._begun.pop(key, None)
                    self._prepared.keep((self._stage, key), end.value)
                    return self.keep(key, size, end.value)
        self._begun[key], self.is_behind = steps, True
        return None

    def find(self, key: Hashable) -> Any:
        if found := self._made.get(key):
            return found[0]
        return self.keep(key, found[1], found[0]) if (found := self._older.get(key)) else None

    def keep(self, key: Hashable, size: int, made: Made) -> Made:
        self._made[key] = made, size
        self._used += size + 600
        return made
