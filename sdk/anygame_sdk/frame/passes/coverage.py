"""Which entity each pixel shows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from anygame_sdk.frame.values import Array, Entity

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame


@dataclass(frozen=True)
class Coverage:
    """The pixels that entities cover, and the index of each one's entity."""

    entities: tuple[Entity, ...]
    ys: Array
    xs: Array
    rows: Array

    @classmethod
    def of(cls, frame: Frame) -> Coverage:
        instance = frame.passes["instance"]
        ids = np.array([entity.id for entity in frame.entities], np.uint32)
        places = np.flatnonzero(instance != 0)  # few, so they are found first
        ys, xs = np.divmod(places[np.isin(instance.ravel()[places], ids)], instance.shape[1])
        by_id = np.argsort(ids)
        return cls(frame.entities, ys, xs, by_id[np.searchsorted(ids[by_id], instance[ys, xs])])

    def values(self, of: Callable[[Entity], object]) -> Array:
        """`of(entity)` for each covered pixel."""
        return np.array([of(entity) for entity in self.entities], np.float32)[self.rows]

    def paint(self, canvas: Array, of: Callable[[Entity], object]) -> Array:
        """Write `of(entity)` into each entity's pixels of `canvas`, and return it."""
        if len(self.rows):
            canvas[self.ys, self.xs] = self.values(of)
        return canvas
