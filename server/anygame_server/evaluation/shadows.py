"""Dropping detections that are only another one's shadow or reflection, or part of the HUD."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import around, centres, overlaps, sides, touching
from anygame_server.evaluation.detection import Detections

_STEPS = np.linspace(-0.45, 0.45, 10)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), -1)  # (y, x, 2), in boxes from the centre
_CORE = np.linalg.norm(_GRID, axis=-1) < 0.33
RING = np.array([(x, y) for x in (-0.75, 0, 0.75) for y in (-0.75, 0, 0.75) if x or y])


def without_shadows(found: Detections, picture: Array) -> Detections:
    patches = sample(picture, found.boxes, _GRID)
    dropped = _shadows(found, patches, sample(picture, found.boxes, RING)) | _reflections(found, patches)
    return found[~dropped]


def without_overlays(found: Detections, overlay: Array) -> Detections:
    """Less those whose middle lies under effects or the HUD, such as the icon of a coin."""
    return found[sample(overlay, found.boxes, _GRID[_CORE]).mean(1) < 0.75]


def sample(picture: Array, boxes: Array, places: Array) -> Array:
    """The pixels at (..., 2) places, measured in boxes from each box's centre: (boxes, ...)."""
    shape = len(boxes), *[1] * (places.ndim - 1), 2
    points = centres(boxes).reshape(shape) + places * sides(boxes).reshape(shape)
    points = points.astype(int).clip(0, np.subtract(picture.shape[1::-1], 1))
    return picture[points[..., 1], points[..., 0]].astype(np.float32)


def _shadows(found: Detections, patches: Array, rings: Array) -> Array:
    """Those that are the ground around them, evenly dimmed, and touch a surer one no lower than they are."""
    shares = (patches[:, _CORE] + 8) / (np.median(rings, axis=1)[:, None] + 8)
    light = shares.mean(-1)
    dimmed = (light > 0.25) & (light < 0.9) & (np.ptp(shares, axis=-1) < 0.15)
    suspects = (dimmed.mean(1) > 0.9) & (light.std(1) < 0.1)
    reach = found.boxes + np.tile(sides(found.boxes), 2) * (-0.25, -0.25, 0.25, 0.25)
    rows, others = touching(reach[suspects], found.boxes)
    rows, heights = np.flatnonzero(suspects)[rows], found.centroids[:, 1]
    casts = (overlaps(reach[rows], found.boxes[others]) > 0) & ~suspects[others]
    casts &= (heights[rows] >= heights[others]) & (found.scores[rows] <= found.scores[others])
    return np.isin(np.arange(len(found)), rows[casts])


def _reflections(found: Detections, patches: Array) -> Array:
    """Those that hang from another's feet, and are a fainter picture of it upside down."""
    (left, top, right, bottom), (width, height) = found.boxes.T, sides(found.boxes).T
    feet = around(np.stack([left, bottom], 1), sides(found.boxes) * 0.36)
    lower, upper = touching(around(found.boxes[:, :2]), feet)
    misaligned = np.maximum(np.abs(left[lower] - left[upper]), np.abs(right[lower] - right[upper]))
    hangs = (misaligned < 0.25 * width[upper]) & (np.abs(top[lower] - bottom[upper]) < 0.35 * height[upper])
    lower, upper = lower[hangs], upper[hangs]
    shapes = patches - patches.mean((1, 2), keepdims=True)
    contrast = np.sqrt(np.square(shapes).sum((1, 2, 3))) + 1e-3
    shapes /= contrast[:, None, None, None]
    upright, inverted = ((shapes[lower] * shapes[upper, ::step]).sum((1, 2, 3)) for step in (1, -1))
    mirrored = (inverted > 0.7) & (inverted > upright + 0.15) & (contrast[lower] < 0.9 * contrast[upper])
    return np.isin(np.arange(len(found)), lower[mirrored])
