"""Arithmetic on boxes, each a row of left, top, right and bottom."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array

_STRIP = 64  # boxes that `touching` compares with their neighbours at a time


def centres(boxes: Array) -> Array:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def sides(boxes: Array) -> Array:
    return boxes[..., 2:] - boxes[..., :2]


def sizes(boxes: Array) -> Array:
    """The side of a square of the same area."""
    return np.sqrt(sides(boxes).prod(-1))


def touching(boxes: Array, others: Array) -> tuple[Array, Array]:
    """The indices, in order, of each box and other that overlap or meet. A crowd costs no full table."""
    pairs = [np.zeros(0, np.intp)]
    order = np.argsort(boxes[:, 0])
    left, top, right, bottom = np.ascontiguousarray(others.T)
    for start in range(0, len(order), _STRIP):
        rows = order[start : start + _STRIP]
        strip = boxes[rows].T[..., None]
        near = np.flatnonzero((left <= strip[2].max()) & (right >= strip[0].min()))
        across = (left[near] <= strip[2]) & (right[near] >= strip[0])
        row, column = np.nonzero(across & (top[near] <= strip[3]) & (bottom[near] >= strip[1]))
        pairs.append(rows[row] * len(others) + near[column])
    return np.divmod(np.sort(np.concatenate(pairs)), max(len(others), 1))


def around(points: Array, reach: Array | float = 0) -> Array:
    """A box that reaches so far from each point."""
    return np.hstack([points - reach, points + reach])


def overlaps(boxes: Array, others: Array) -> Array:
    """The area that each box shares with the other in its place."""
    shared = np.minimum(boxes[..., 2:], others[..., 2:]) - np.maximum(boxes[..., :2], others[..., :2])
    return shared[..., 0].clip(0) * shared[..., 1].clip(0)


def pair_ious(boxes: Array, others: Array) -> Array:
    """The IoU of each box with the other in its place."""
    shared = overlaps(boxes, others)
    return shared / np.maximum(sides(boxes).prod(-1) + sides(others).prod(-1) - shared, 1e-6)


def ious(rows: Array, columns: Array) -> Array:
    """A table of every pair's IoU, for a few boxes."""
    return pair_ious(rows[:, None], columns)


def window(box: Array) -> tuple[slice, slice]:
    """The rows and columns of a picture that a box touches."""
    left, top, right, bottom = box.clip(0).tolist()
    return slice(int(top), int(np.ceil(bottom))), slice(int(left), int(np.ceil(right)))
