"""Window-sized surfaces and arrays, handed out again once nothing refers to them.

Fresh memory comes from the system a page at a time, which costs several times as much as filling it.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from pygame import Surface

from anygame_sdk.frame import Array
from anygame_sdk.sources.pygame import native

_KEPT = 20
_UNUSED = 2  # references: the entry's and getrefcount's own. A local name counts differently in each Python
_T = TypeVar("_T")

_entries: list[tuple[Any, Any]] = []  # (what was asked for, the thing), newest first
_lock = threading.Lock()


def canvas(size: tuple[int, int], make: Callable[[tuple[int, int]], Surface], clear: bool = True) -> Surface:
    """What `make(size)` would give. Unless `clear`, it may hold any pixels."""
    surface = _reused((make, size), lambda: make(size))
    surface.set_clip(None)
    if clear:
        native.fill(surface, 0)
    return surface


def pixels(size: tuple[int, int], channels: int) -> Array:
    """Height x width x `channels` bytes, of any value."""
    return _reused((size, channels), lambda: np.empty((size[1], size[0], channels), np.uint8))[...]


def forget() -> None:
    _entries.clear()


def _reused(key: Any, make: Callable[[], _T]) -> _T:
    with _lock:
        for entry in _entries:
            if entry[0] == key and sys.getrefcount(entry[1]) <= _UNUSED:
                return entry[1]
        thing = make()
        _entries[:] = [(key, thing), *_entries[: _KEPT - 1]]
        return thing
