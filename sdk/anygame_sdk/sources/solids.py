"""The poses of 3D bodies, in the world and in the window."""

from __future__ import annotations

from itertools import combinations, product

import numpy as np

from anygame_sdk.frame import Array

CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_EDGES = np.array([(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1])
_REACH = 4  # a box is cut off this many half-windows from the window's centre


class Poses:
    """Arrays with a row for each body, from its model matrix (n, 4, 4) and its own bounds (n, 2, 3)."""

    def __init__(
        self, models: Array, bounds: Array, view: Array, projection: Array, window: tuple[int, int]
    ) -> None:
        axes, extents = models[:, :3, :3], bounds[:, 1] - bounds[:, 0]
        scales = np.linalg.norm(axes, axis=1)
        self.positions = np.einsum("nij,nj->ni", axes, bounds.mean(axis=1)) + models[:, :3, 3]
        self.sizes = extents * scales
        self.headings = np.arctan2(axes[:, 2, 0], axes[:, 0, 0])
        self.mirrored = np.linalg.det(axes) < 0
        turns = axes / np.maximum(scales, 1e-12)[:, None]
        turns[self.mirrored, :, 2] *= -1
        self.rotations = _quaternions(turns)
        corners = self.positions[:, None] + (CORNERS * extents[:, None]) @ axes.transpose(0, 2, 1)
        self.heights = np.ptp(corners[..., 1], axis=1)
        self.depths = -(self.positions @ view[2, :3] + view[2, 3])
        to_clip = projection @ view
        self.boxes = _window_boxes(corners @ to_clip[:, :3].T + to_clip[:, 3], window)


def _quaternions(turns: Array) -> Array:
    """Rotation matrices (n, 3, 3) as (x, y, z, w). Done here because importing scipy stalls a frame."""
    trace = np.trace(turns, axis1=1, axis2=2)
    outer = np.empty((len(turns), 4, 4))  # four times the quaternion's outer product with itself
    outer[:, :3, :3] = turns + turns.transpose(0, 2, 1) + (1 - trace)[:, None, None] * np.eye(3)
    outer[:, 3, :3] = outer[:, :3, 3] = turns[:, (2, 0, 1), (1, 2, 0)] - turns[:, (1, 2, 0), (2, 0, 1)]
    outer[:, 3, 3] = 1 + trace
    best = outer[np.arange(len(turns)), np.diagonal(outer, axis1=1, axis2=2).argmax(axis=1)]
    return best / np.copysign(np.linalg.norm(best, axis=1), best[:, 3])[:, None]


def _window_boxes(corners: Array, window: tuple[int, int]) -> Array:
    """The pixels (x, y, width, height) around what lies past the near plane, given clip corners (n, 8, 4)."""
    clearance = corners[..., 2] + corners[..., 3]
    past = np.count_nonzero(clearance > 0, axis=1)
    pixels = _pixels(np.ascontiguousarray(corners.transpose(1, 0, 2)), window)
    low, high = pixels.min(axis=0), pixels.max(axis=0)
    low[past == 0], high[past == 0] = 1e6, -1e6
    if len(cut := np.flatnonzero(past % len(CORNERS))):
        points, counts = _cut(corners[cut], clearance[cut])
        pixels = _pixels(points, window)
        low[cut] = pixels.min(axis=1, where=counts, initial=1e6)
        high[cut] = pixels.max(axis=1, where=counts, initial=-1e6)
    low, high = np.floor(low + 1e-6), np.ceil(high - 1e-6)
    return np.hstack([low, np.maximum(high - low, 0)]).astype(int)


def _cut(corners: Array, clearance: Array) -> tuple[Array, Array]:
    """The corners of boxes and where their edges would meet the near plane, and which of those count."""
    start, end = clearance[:, _EDGES[:, 0]], clearance[:, _EDGES[:, 1]]
    crosses = (start > 0) != (end > 0)
    along = (start / np.where(crosses, start - end, 1))[..., None]
    cuts = corners[:, _EDGES[:, 0]] * (1 - along) + corners[:, _EDGES[:, 1]] * along
    return np.concatenate([corners, cuts], axis=1), np.concatenate([clearance > 0, crosses], axis=1)[
        ..., None
    ]


def _pixels(points: Array, window: tuple[int, int]) -> Array:
    ndc = (points[..., :2] / np.maximum(points[..., 3:], 1e-9)).clip(-_REACH, _REACH)
    return (ndc * (0.5, -0.5) + 0.5) * window
