"""Morphology by shifted slices, which is many times faster than SciPy's on whole frames."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array


def grown(bits: Array, radius: int) -> Array:
    """Each pixel ORed with the square around it."""
    for _ in range(2):
        source, bits = bits, bits.copy(order="K")
        for step in range(1, radius + 1):
            bits[step:] |= source[:-step]
            bits[:-step] |= source[step:]
        bits = bits.T
    return bits


def shrunk(mask: Array, radius: int) -> Array:
    return ~grown(~mask, radius)


def edges(labels: Array) -> Array:
    """Where a pixel differs from one of its four neighbours."""
    found = np.zeros(labels.shape, bool)
    for one, out in ((labels, found), (labels.T, found.T)):
        differs = one[1:] != one[:-1]
        out[1:] |= differs
        out[:-1] |= differs
    return found


def filled(labels: Array, holes: Array) -> Array:
    """The labels, with each hole given the nearest one outside it. At least one pixel must be outside."""
    rows, columns = ndimage.distance_transform_cdt(holes, "taxicab", False, True)
    return labels[rows, columns]


def shifted(plane: Array, x: int, y: int, shape: tuple[int, ...], blank: int = 0) -> Array:
    """The part of `plane` of that shape whose corner is at x, y; `blank` where it lies outside."""
    out = np.full(shape, blank, plane.dtype)
    part = plane[max(y, 0) : max(y + shape[0], 0), max(x, 0) : max(x + shape[1], 0)]
    top, left = max(-y, 0), max(-x, 0)
    out[top : top + part.shape[0], left : left + part.shape[1]] = part
    return out
