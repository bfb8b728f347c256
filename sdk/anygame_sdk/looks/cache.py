"""A cache with a limit in bytes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_OVERHEAD = 600  # bytes that Python spends on an entry


class BoundedCache(dict[Key, Value]):
    """`cache[key]` makes what is missing. The oldest entries go first, so a hit is a plain dict's."""

    def __init__(self, make: Callable[[Key], Value], cost: Callable[[Value], int], limit: int) -> None:
        self._make, self._cost, self._limit = make, cost, limit
        self._order: deque[Key] = deque()
        self._used = 0

    @classmethod
    def of_values(cls, cost: Callable[[Value], int], limit: int) -> BoundedCache[Key, Value]:
        """One that makes nothing itself, and holds only what is `put`."""
        return cls({}.__getitem__, cost, limit)  # type: ignore[arg-type]

    def __missing__(self, key: Key) -> Value:
        return self.put(key, self._make(key))

    def put(self, key: Key, value: Value) -> Value:
        """Keep a value that was made elsewhere, for a key that is missing."""
        self._used += self._cost(value) + _OVERHEAD
        while self._used > self._limit and self._order:
            self._used -= self._cost(self.pop(self._order.popleft())) + _OVERHEAD
        self._order.append(key)
        self[key] = value
        return value
