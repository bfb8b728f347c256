"""Tells bare ground from art around an entity, where its art may reach but need not."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.look import REACH
from anygame_sdk.looks.placement import Placement, place
from anygame_server.fitting.smoothing import blurred, mean_by_label, near_border

#: Clearances, in reaches: a body ends at the first, its art at 1, and the faintest glow at the second.
BODY, FAR = 1 / REACH, 1.5
_LIMB = 1.4  # half bodies from its centre, beyond which a part of an entity needs more room
_RARE = 0.02  # this share of bare ground looks unusual too
_BINS = 24
_MARGIN = 3  # pixels of soft edge around what looks like art


def clearance(frame: Frame) -> Array:
    """How far each pixel is from the nearest entity's centre, in that entity's reaches, up to FAR."""
    width, height = frame.size
    room = np.full((height, width), FAR, np.float32)
    xs, ys = (np.arange(side, dtype=np.float32) + 0.5 for side in frame.size)
    for spot in place(frame):
        for x, y, wide, tall in _reaches(spot):
            columns = slice(max(int(x - FAR * wide), 0), max(int(x + FAR * wide) + 1, 0))
            rows = slice(max(int(y - FAR * tall), 0), max(int(y + FAR * tall) + 1, 0))
            away = np.maximum(np.abs(xs[columns] - x) / wide, np.abs(ys[rows, None] - y) / tall)
            np.minimum(room[rows, columns], away, out=room[rows, columns])
    return room


def overhang(spot: Placement) -> float:
    """How far the game draws an entity from its body's centre, in half bodies; 1 if it has no limbs."""
    (x, y, *sides), body = spot.entity.box, spot.body * np.sqrt([spot.aspect, 1 / spot.aspect])
    shift = np.abs(np.add((x - spot.x, y - spot.y), np.divide(sides, 2)))
    is_only_turned = shift.max() < 2 and max(sides) < np.hypot(*body) + 2
    furthest = float(((2 * shift + sides) / body).max())
    is_elsewhere = (2 * shift > sides).any()  # a box that misses its own body says nothing of limbs
    return 1.0 if spot.in_3d or is_only_turned or is_elsewhere or furthest < _LIMB else furthest


def _reaches(spot: Placement) -> Iterator[tuple[float, float, float, float]]:
    """The centre of an entity's art, and how far it may spread across and down. Then that of its limbs."""
    wide, tall = (spot.body * REACH / 2 * max(spot.aspect**power, 1) + 0.5 for power in (0.5, -0.5))
    if spot.in_3d:  # a solid body is measured generously, and its box is the closer guide
        width, height = spot.entity.box[2:]
        wide, tall = min(wide, 0.8 * width + 2), min(tall, 0.75 * height + 2)
    yield spot.x, spot.y, wide, tall
    if overhang(spot) > 1:
        x, y, width, height = spot.entity.box
        yield x + width / 2, y + height / 2, width / 2 + spot.body / 2, height / 2 + spot.body / 2


def looks_bare(picture: Array, material: Array, room: Array) -> Array:
    """Pixels that are beyond every entity's reach, or that look like those and lie outside what does not."""
    seen, painted = room >= 1, room > 0
    if not seen.any() or not (painted & ~seen).any():
        return seen
    labels = 2 * material.astype(np.int32) + near_border(material, 3)
    ground = mean_by_label(picture, seen, labels, 12)
    odd = np.zeros(seen.shape, bool)
    for view in (picture, blurred(picture, painted, 2.0)):  # outlines show in one, shadows in the other
        odd |= _unusual(view - ground, seen, labels)
    bodies = painted & (room < 0.8 * BODY)
    suspect = ndimage.minimum_filter(ndimage.maximum_filter(odd & ~seen | bodies, 3), 3) & ~seen
    art = ndimage.binary_fill_holes(ndimage.binary_propagation(bodies, np.ones((3, 3)), suspect))
    return seen | (painted & (ndimage.distance_transform_edt(~art) > _MARGIN))


def _unusual(residuals: Array, seen: Array, labels: Array) -> Array:
    """Where a departure from the local ground is one that bare ground of that label seldom shows."""
    opponents = residuals @ np.array([[1, 1, 1], [1.5, -1.5, 0], [0.75, 0.75, -1.5]], np.float32).T / 3
    bins = (3.4 * np.arcsinh(opponents / 4) + _BINS / 2).clip(0, _BINS - 1).astype(np.int32)
    cells = bins @ np.array([_BINS**2, _BINS, 1], np.int32)
    odd = np.ones(seen.shape, bool)
    for label in np.flatnonzero(np.bincount(labels[seen]) > 50):
        inside = labels == label
        samples = cells[inside & seen]
        counts = np.bincount(samples, minlength=_BINS**3).reshape((_BINS,) * 3).astype(np.float32)
        density = ndimage.gaussian_filter(counts, 0.6).ravel()
        odd[inside] = density[cells[inside]] < 0.7 * np.quantile(density[samples], _RARE)
    return odd
