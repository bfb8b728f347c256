"""A sequence that holds none of its items."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

_Item = TypeVar("_Item")


class Lazy(Sequence[_Item]):
    """`make(key)` for each key, made anew at every use so that memory stays flat."""

    def __init__(self, make: Callable[[Any], _Item], keys: Sequence[Any]) -> None:
        self._make, self._keys = make, keys

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: Any) -> Any:
        return (
            Lazy(self._make, self._keys[index]) if isinstance(index, slice) else self._make(self._keys[index])
        )
