"""A least-recently-used cache with no clock, so that the same calls always give the same answers."""

from __future__ import annotations

from typing import Generic, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Recent(Generic[_Key, _Value]):
    """Keeps at least the most recently used values whose costs add up to `room`, and at most twice that."""

    def __init__(self, room: int) -> None:
        self._room = self._left = room
        self._new: dict[_Key, tuple[_Value, int]] = {}
        self._old: dict[_Key, tuple[_Value, int]] = {}

    def get(self, key: _Key) -> _Value | None:
        entry = self._new.get(key)
        if entry is None and (entry := self._old.get(key)) is not None:
            self.put(key, *entry)
        return None if entry is None else entry[0]

    def put(self, key: _Key, value: _Value, cost: int = 1) -> None:
        if self._left <= 0:
            self._old, self._new, self._left = self._new, {}, self._room
        self._new[key] = value, cost
        self._left -= cost
