"""Sums with boxes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from anygame_sdk.frame.values import Array, Box

_FEW_PAIRS = 1 << 13  # are quicker to try than to sort


def stretched(box: Box, area: Box, onto: Box) -> Box:
    """Where `box` lands when `area` is stretched over `onto`."""
    (x, y, width, height), (onto_x, onto_y, across, down) = area, onto
    left, right = -((x - box[0]) * across // width), -((x - box[0] - box[2]) * across // width)
    top, bottom = -((y - box[1]) * down // height), -((y - box[1] - box[3]) * down // height)
    return onto_x + left, onto_y + top, max(1, right - left), max(1, bottom - top)


def overlap(a: Box, b: Box | None) -> Box:
    if b is None:
        return a
    x, y = max(a[0], b[0]), max(a[1], b[1])
    return x, y, max(min(a[0] + a[2], b[0] + b[2]) - x, 0), max(min(a[1] + a[3], b[1] + b[3]) - y, 0)


def overlapping(some: Array, others: Array) -> tuple[Array, Array]:
    """Every pair that overlaps, as indices into two n x 4 arrays of boxes, in no order."""
    a, b = (
        np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:].astype(np.int64)]) for boxes in (some, others)
    )
    pairs = np.hstack([np.zeros((2, 0), int), *_pairs(a, b, np.arange(len(a)), np.arange(len(b)))])
    return pairs[0], pairs[1]


def _pairs(a: Array, b: Array, these: Array, those: Array) -> Iterator[Array]:
    """Halves `those` of `b` until few of `a` are near. Rows are left, top, right and bottom."""
    if not these.size or not those.size:
        return
    edges = b[those]
    low, high = edges[:, :2].min(axis=0), edges[:, 2:].max(axis=0)
    these = these[((a[these, :2] < high) & (a[these, 2:] > low)).all(axis=1)]
    if these.size * those.size <= _FEW_PAIRS or those.size == 1:
        left, top, right, bottom = a[these].T[..., None]
        across, down = (
            (left < edges[:, 2]) & (right > edges[:, 0]),
            (top < edges[:, 3]) & (bottom > edges[:, 1]),
        )
        rows, columns = np.nonzero(across & down)
        yield np.stack([these[rows], those[columns]])
    else:
        order = np.argsort(edges[:, np.ptp(edges[:, :2], axis=0).argmax()])
        for half in np.array_split(those[order], 2):
            yield from _pairs(a, b, these, half)
