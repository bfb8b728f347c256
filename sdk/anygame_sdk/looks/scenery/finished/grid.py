"""Noise and lattices that repeat, read one block of the world at a time."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array

BLOCK = 96  # pixels a side: about as much as can be painted in a millisecond
PERIOD = 4 * BLOCK  # of a pattern
WIDE_PERIOD = 4 * PERIOD  # of patches and decoration
_PAD = 6


class Cells(NamedTuple):
    """For each pixel, the cell that it lies in. Lengths are in a pattern's own units."""

    inset: Array  # from the cell's edge
    x: Array  # from its centre
    y: Array
    luck: Array  # the cell's own number, from -1 to 1


@lru_cache(maxsize=256)
def _lattice(columns: int, rows: int, seed: int) -> Array:
    return np.random.default_rng(seed).random((rows, columns), np.float32) * 2 - 1


@lru_cache(maxsize=128)
def _wrapped(columns: int, rows: int, seed: int) -> Image.Image:
    return Image.fromarray(np.pad(_lattice(columns, rows, seed), _PAD, "wrap"))


def step(values: Array, at: float, softness: float = 1.0) -> Array:
    """From 0 below `at` to 1 above it, over `softness`."""
    rise = (values - np.float32(at - softness / 2)) * np.float32(1 / softness)
    return np.minimum(np.maximum(rise, 0, out=rise), 1, out=rise)


class Grid:
    """The pixels of the block at `column` and `row`, and `margin` more all round.

    A pixel is `grain` window pixels a side, and a pattern's unit is `zoom` of them.
    """

    def __init__(
        self, column: int, row: int, grain: int, zoom: float, period: int = PERIOD, margin: int = 0
    ) -> None:
        self.side = BLOCK // grain + 2 * margin
        self._span, self._step = period / zoom, grain / zoom
        self._left, self._top = ((at * BLOCK % period - margin * grain) / zoom for at in (column, row))
        along = (np.arange(self.side, dtype=np.float32) + 0.5) * np.float32(self._step)
        self.x, self.y = self._left + along[None], self._top + along[:, None]

    def fitted(self, length: float, multiple: int = 1) -> tuple[int, float]:
        """How many of about `length` make up a period, and their exact length."""
        count = max(round(self._span / length / multiple), 1) * multiple
        return count, self._span / count

    def noise(self, across: float, down: float | None = None, seed: int = 0) -> Array:
        """Smooth, from about -1 to 1, with features of that size."""
        (columns, width), (rows, height) = self.fitted(across), self.fitted(down or across)
        left, top, reach = self._left / width + _PAD, self._top / height + _PAD, self.side * self._step
        area = left, top, left + reach / width, top + reach / height
        image = _wrapped(columns, rows, seed).resize((self.side,) * 2, Image.Resampling.BICUBIC, area)
        return np.asarray(image)

    def wave(self, along: Array, length: float) -> Array:
        return np.sin(along * np.float32(math.tau / self.fitted(length)[1]))

    def spots(self, size: float, room: float, seed: int = 0) -> Cells:
        """One point in each square of `size`, at least `room` from its sides. `inset` is its distance."""
        count, size = self.fitted(size)
        column, row = np.floor(self.x / size), np.floor(self.y / size)
        columns, rows = column[0].astype(int) % count, row[:, 0].astype(int) % count
        right, down, luck = (_lattice(count, count, seed + i)[rows][:, columns] for i in (11, 12, 13))
        play = max(size / 2 - room, 0)
        x, y = self.x - (column + 0.5) * size - right * play, self.y - (row + 0.5) * size - down * play
        return Cells(np.sqrt(x * x + y * y), x, y, luck)

    def stones(self, across: float, down: float, rounding: float, warp: Array | float = 0.0) -> Cells:
        """Irregular cells with rounded corners."""
        (columns, width), (rows, height) = self.fitted(across), self.fitted(down)
        us, vs = (
            np.arange(math.floor(axis.min() / size - 0.9), math.floor(axis.max() / size + 0.9) + 1)
            for axis, size in ((self.x, width), (self.y, height))
        )
        right, down_, luck = (_lattice(columns, rows, i)[vs % rows][:, us % columns] for i in (21, 22, 23))
        xs = ((us + 0.5 + 0.36 * right) * width).astype(np.float32)
        ys = ((vs[:, None] + 0.5 + 0.36 * down_) * height).astype(np.float32)
        u = (np.floor(self.x[0] / width).astype(int) - us[0]) + np.array([[-1], [0], [1]])
        v = (np.floor(self.y[:, 0] / height).astype(int) - vs[0]) + np.array([[-1], [0], [1]])
        near = [(j.clip(0, len(vs) - 1), i.clip(0, len(us) - 1)) for j in v for i in u]
        here_x, here_y, squash = self.x + warp, self.y - warp, np.float32(width / height)
        nearest, total = np.full((self.side,) * 2, 1e6, np.float32), np.zeros((self.side,) * 2, np.float32)
        lucks, distances = total.copy(), []
        for j, i in near:
            x, y = here_x - xs[j][:, i], (here_y - ys[j][:, i]) * squash
            distances.append(distance := np.sqrt(x * x + y * y))
            np.copyto(lucks, luck[j][:, i], where=distance < nearest)
            np.minimum(nearest, distance, out=nearest)
        for distance in distances:
            total += np.exp(np.maximum((nearest - distance) / np.float32(rounding), -12))
        return Cells(np.log(np.maximum(total - 1, 1e-4)) * np.float32(-rounding / 2), nearest, nearest, lucks)

    def courses(self, across: float, down: float, radius: float, stagger: float, vary: float = 0.0) -> Cells:
        """Rows of blocks. Odd rows are shifted by `stagger` of a block, and widths differ by `vary`."""
        (pairs, pair), (rows, height) = self.fitted(2 * across), self.fitted(down, 2)
        row = np.floor(self.y / height)
        which = row.astype(int) % rows
        along = self.x / pair + (row % 2) * (stagger / 2) + vary * 2 * _lattice(1, rows, 31)[which, 0]
        column = np.floor(along)
        along -= column
        place = which * pairs + column.astype(int) % pairs
        split = 0.5 + vary * _lattice(pairs, rows, 32).take(place)
        is_second = along > split
        half = np.where(is_second, 1 - split, split) * (pair / 2)
        x, y = (along - split * is_second) * pair - half, self.y - (row + 0.5) * height
        out_x, out_y = np.abs(x) - half + radius, np.abs(y) - height / 2 + radius
        corner = np.sqrt(np.maximum(out_x, 0) ** 2 + np.maximum(out_y, 0) ** 2)
        inset = radius - corner - np.minimum(np.maximum(out_x, out_y), 0)
        return Cells(inset, x, y, _lattice(2 * pairs, rows, 33).take(2 * place + is_second))
