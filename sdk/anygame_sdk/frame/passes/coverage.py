"""Which entity each pixel shows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from anygame_sdk.frame.values import Array, Entity

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame

_last: WeakKeyDictionary[Frame, Coverage] = WeakKeyDictionary()


@dataclass(frozen=True)
class Coverage:
    """The pixels that entities cover, and the index of each one's entity."""

    entities: tuple[Entity, ...]
    ys: Array
    xs: Array
    rows: Array

    @classmethod
    def of(cls, frame: Frame) -> Coverage:
        """The last frame's is kept, since several passes start from it."""
        if (found := _last.get(frame)) and found.entities is frame.entities:
            return found
        _last.clear()
        instance = frame.passes["instance"]
        ids = np.array([entity.id for entity in frame.entities], np.uint32)
        is_start = np.ones(instance.shape, bool)  # ids are looked up once for each run of them in a row
        np.not_equal(instance[:, 1:], instance[:, :-1], out=is_start[:, 1:])
        starts = np.flatnonzero(is_start)
        shown, lengths = instance.ravel()[starts], np.diff(starts, append=instance.size)
        known = (shown != 0) & np.isin(shown, ids)
        (ys, lefts), lengths = np.divmod(starts[known], instance.shape[1]), lengths[known]
        xs = (lefts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())
        by_id = np.argsort(ids)
        rows = by_id[np.searchsorted(ids[by_id], shown[known])]
        found = _last[frame] = cls(frame.entities, ys.repeat(lengths), xs, rows.repeat(lengths))
        return found

    def values(self, of: Callable[[Entity], object]) -> Array:
        """`of(entity)` for each covered pixel."""
        return np.array([of(entity) for entity in self.entities], np.float32).take(self.rows, axis=0)

    def paint(self, canvas: Array, of: Callable[[Entity], object]) -> Array:
        """Write `of(entity)` into each entity's pixels of `canvas`, and return it."""
        if len(self.rows):
            values = np.array([of(entity) for entity in self.entities], np.float32).astype(canvas.dtype)
            self.put(canvas, values.take(self.rows, axis=0))
        return canvas

    def put(self, canvas: Array, values: Array) -> None:
        """Write a value of `canvas`'s dtype into each covered pixel."""
        if canvas.flags.c_contiguous and canvas.shape[2:] == values.shape[1:]:
            pixel = f"V{canvas[0, 0].nbytes}"  # as one item, which is several times quicker
            places = self.ys * canvas.shape[1] + self.xs
            canvas.reshape(-1).view(pixel).put(places, values.reshape(-1).view(pixel))
        else:
            canvas[self.ys, self.xs] = values
