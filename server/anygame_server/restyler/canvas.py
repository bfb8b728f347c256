"""Pictures of any size on a canvas that a model accepts, and back. They are padded, never stretched."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array
from anygame_sdk.sizes import Size

_WIDEST = 4  # H3 refuses more than 4:1


@dataclass(frozen=True)
class ModelCanvas:
    width: int
    height: int

    @classmethod
    def shaped_like(cls, size: Size, budget: Size, multiple: int) -> ModelCanvas:
        """The shape of `size`, within the short edge and the area of `budget`, rounded to `multiple`."""
        ratio = min(max(size) / min(size), _WIDEST)
        edge = min(*budget, math.sqrt(math.prod(budget) / ratio))
        short, long = (max(round(side / multiple), 1) * multiple for side in (edge, edge * ratio))
        long = min(long, _WIDEST * short)
        return cls(long, short) if size[0] >= size[1] else cls(short, long)

    def put(self, picture: Array) -> Array:
        """Centred, with its edges carried out to the canvas's. Black bars would be painted as scenery."""
        rows, columns = self._area((picture.shape[1], picture.shape[0]))
        inner = resized(picture, (columns.stop - columns.start, rows.stop - rows.start))
        margins = (rows.start, self.height - rows.stop), (columns.start, self.width - columns.stop), (0, 0)
        return np.pad(inner, margins, mode="edge")

    def crop(self, picture: Array, size: Size) -> Array:
        """The part of a canvas that holds a picture of `size`."""
        return picture[self._area(size)]

    def take(self, picture: Array, size: Size) -> Array:
        return resized(self.crop(picture, size), size)

    def _area(self, size: Size) -> tuple[slice, slice]:
        scale = min(self.width / size[0], self.height / size[1])
        width, height = (max(round(side * scale), 1) for side in size)
        left, top = (self.width - width) // 2, (self.height - height) // 2
        return slice(top, top + height), slice(left, left + width)


def resized(picture: Array, size: Size) -> Array:
    return np.array(Image.fromarray(picture).resize(size, Image.Resampling.LANCZOS))
