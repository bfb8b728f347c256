"""Window-sized surfaces and arrays, handed out again once nothing refers to them.

Fresh memory comes from the system a page at a time, which costs several times as much as filling it.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from pygame import Surface

from anygame_sdk.capture import native
from anygame_sdk.frame import Array

_KEPT = 20
_UNUSED = 3  # references: the entry's, a name and getrefcount's own
_T = TypeVar("_T")

_entries: list[tuple[Any, Any]] = []  # (what was asked for, the thing), newest first


def canvas(size: tuple[int, int], make: Callable[[tuple[int, int]], Surface], clear: bool = True) -> Surface:
    """What `make(size)` would give. Unless `clear`, it may hold any pixels."""
    surface = _spare((make, size), lambda: make(size))
    surface.set_clip(None)
    if clear:
        native.fill(surface, 0)
    return surface


def pixels(size: tuple[int, int], channels: int) -> Array:
    """Height x width x `channels` bytes, of any value."""
    return _spare((size, channels), lambda: np.empty((size[1], size[0], channels), np.uint8))[...]


def forget() -> None:
    _entries.clear()


def _spare(key: Any, make: Callable[[], _T]) -> _T:
    for known, thing in _entries:
        if known == key and sys.getrefcount(thing) <= _UNUSED:  # once named here, no other thread takes it
            return thing
    thing = make()
    _entries[:] = [(key, thing), *_entries[: _KEPT - 1]]
    return thing
