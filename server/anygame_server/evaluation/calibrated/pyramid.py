"""An image pyramid, so that one network finds entities of every size."""

from __future__ import annotations

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import expit

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import overlaps, sides, sizes, touching
from anygame_server.evaluation.calibrated.network import STRIDE, UNIT

#: A level answers for entities of these sizes, in its own pixels. The first and last are open-ended.
_SMALLEST, _LARGEST = 14.0, 32.0
_LEAST_HEAT = 0.25
_SAME_IOU = 0.45
_SAME_INSIDE = 0.7  # the share of one box inside another of its kind, from the next level
_MOST_CANDIDATES = 3000
CANDIDATE = np.dtype([("box", "f4", 4), ("heat", "f4"), ("kind", "i4"), ("level", "i4")])


def level_of(size: Array) -> Array:
    return np.ceil(np.log2(np.maximum(size / _LARGEST, 1))).astype(int)


def misfit(size: Array, level: Array | int, levels: int) -> Array:
    """How many times too small or large a size is for a level, in that level's pixels. Under 1, it fits."""
    return np.maximum(
        _SMALLEST / np.maximum(size, 1e-3) * (level > 0), size / _LARGEST * (level < levels - 1)
    )


def halvings(picture: Image.Image, levels: int) -> list[Image.Image]:
    return [picture.reduce(2**level) for level in range(levels)]


def candidates(outputs: Array, level: int, levels: int) -> Array:
    """The hot cells among the head's outputs for one level, with boxes at the working scale."""
    heat = expit(outputs[..., 0])
    ys, xs = np.nonzero((heat > _LEAST_HEAT) & (heat > 0.93 * ndimage.maximum_filter(heat, 3)))
    cells = outputs[ys, xs]
    middles = np.stack([xs, ys], 1) * STRIDE + 0.5 + cells[:, 1:3] * UNIT
    halves = np.exp(cells[:, 3:5].clip(-3, 3)) * UNIT / 2
    boxes = np.hstack([middles - halves, middles + halves])
    found = np.zeros(len(cells), CANDIDATE)
    found["box"], found["heat"] = boxes * 2**level, heat[ys, xs]
    found["kind"], found["level"] = cells[:, 5:].argmax(1), level
    return found[misfit(sizes(boxes), level, levels) < 1.1]


def merged(found: Array) -> Array:
    """One candidate for each entity: its hottest, with the mean box of those that agree with it."""
    found = found[np.argsort(-found["heat"], kind="stable")[:_MOST_CANDIDATES]]
    boxes = np.ascontiguousarray(found["box"])
    rows, others = touching(boxes, boxes)
    shared, areas = overlaps(boxes[rows], boxes[others]), sides(boxes).prod(1)
    agreement = shared / (areas[rows] + areas[others] - shared)
    nested = shared > _SAME_INSIDE * np.minimum(areas[rows], areas[others])
    kinds, levels = found["kind"], found["level"]
    akin = (kinds[rows] == kinds[others]) & (np.abs(levels[rows] - levels[others]) == 1)
    same = (agreement > _SAME_IOU) | (nested & akin)
    copies, starts = others[same], np.searchsorted(rows[same], np.arange(len(found) + 1)).tolist()
    taken, kept = np.zeros(len(found), bool), []
    for row in range(len(found)):
        if not taken[row]:
            kept.append(row)
            taken[copies[starts[row] : starts[row + 1]]] = True
    close = (agreement > 0.6) & np.isin(rows, kept)
    weights = np.zeros((len(kept), len(found)), np.float32)
    weights[np.searchsorted(kept, rows[close]), others[close]] = found["heat"][others[close]] ** 2
    found = found[kept]
    found["box"] = weights @ boxes / weights.sum(1, keepdims=True)
    return found
