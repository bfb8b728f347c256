"""Array work that casting and painting do with NumPy alone, on the caller's thread."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array

#: Left, top, right and bottom, in pixels.
Box = tuple[int, int, int, int]

#: OpenBLAS gives a product of more multiplications than this to its threads, which then spin beside the game.
ONE_THREAD = 1 << 18


def product(left: Array, right: Array, out: Array | None = None) -> Array:
    """`left @ right` for matrices, a few columns of `right` at a time."""
    step = max(ONE_THREAD // left.size, 1)
    if step >= right.shape[1]:
        return np.matmul(left, right, out=out)
    if out is None:
        out = np.empty((len(left), right.shape[1]), np.result_type(left, right))
    for start in range(0, right.shape[1], step):
        np.matmul(left, right[:, start : start + step], out=out[:, start : start + step])
    return out


def islands(mask: Array, *, diagonal: bool = False) -> tuple[Array, Array]:
    """The boxes (n, 4) and areas of a mask's connected parts, in reading order. `diagonal` joins corners."""
    pitch = mask.shape[1] + 2
    starts, stops = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))).ravel())).reshape(-1, 2).T
    # Pair each run of pixels with those that it touches in the row above.
    first = np.searchsorted(stops, starts - pitch - diagonal, "right")
    counts = np.searchsorted(starts, stops - pitch + diagonal) - first
    roots = np.arange(len(starts))
    lower = roots.repeat(counts)
    upper = np.arange(len(lower)) + (first + counts - counts.cumsum()).repeat(counts)
    while not np.array_equal(one := roots[lower], other := roots[upper]):
        np.minimum.at(roots, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(roots, roots[roots]):
            roots = roots[roots]
    order, rows = roots.argsort(), starts // pitch
    groups = np.flatnonzero(np.diff(roots[order], prepend=-1))
    near = np.minimum.reduceat(np.column_stack([starts % pitch, rows])[order], groups)
    far = np.maximum.reduceat(np.column_stack([stops % pitch, rows + 1])[order], groups)
    return np.hstack([near, far]), np.add.reduceat((stops - starts)[order], groups)


def counts_within(mask: Array, reach: int) -> Array:
    """How many set pixels lie within `reach` of each, across and down. The mask is mirrored at its edges."""
    side = 2 * reach + 1
    sums = np.pad(mask, (reach + 1, reach), "symmetric").cumsum(axis=1, dtype=np.int32)
    sums = (sums[:, side:] - sums[:, :-side]).cumsum(axis=0, dtype=np.int32)
    return sums[side:] - sums[:-side]
