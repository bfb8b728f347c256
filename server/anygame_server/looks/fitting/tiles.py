"""Learns a seamless tile for each material, and the sky, from plates."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.passes.camera import unproject
from anygame_server.looks.fitting.plates import Plate, enlarged
from anygame_server.looks.look import FEATURES, Look, Texture
from anygame_server.looks.scenery import corner, ground_coordinates, sky_angles, sky_texel
from anygame_server.looks.store import MAX_MATERIALS

_PERIODS = np.arange(64, 321)
_DEFAULT_PERIOD = 192
_BORDER = 9.0  # pixels from a material's edge within which its picture is mostly border
_SKY_SHAPE = (400, 2512)


class _Samples(NamedTuple):
    """Bare pixels of one material in one plate."""

    name: str
    world: Array  # (2, n) in 2D world pixels
    colors: Array  # (n, 3)
    trust: Array  # (n,)


def fit_tiles(name: str, plates: Sequence[Plate]) -> Look:
    """A look that has materials and a sky, and as yet no subjects or network."""
    period = _find_period([plate for plate in plates if not plate.frame.camera.is_3d])
    side = period * plates[0].scale
    areas: Counter[str] = Counter()
    folds: dict[str, _Fold] = {}
    for plate in plates:
        for samples in _samples(plate):
            areas[samples.name] += len(samples.trust)
            folds.setdefault(samples.name, _Fold(period, side)).add(samples)
    if not folds:
        raise LookError("Entities or the HUD cover all the scenery in every frame. Record some quieter play.")
    materials = {
        material: Texture(material, folds[material].tile(), np.zeros(FEATURES, np.uint8))
        for material, _ in areas.most_common(MAX_MATERIALS)
    }
    return Look(name, {}, materials, period, {}, _fit_sky(plates))


class _Fold:
    """Wraps world pixels onto one tile.

    Where the finished ground repeats, every sample of a texel agrees. Where it does not, the samples
    near one anchor outweigh the rest, so that the tile stays sharp and fades across its own seam.
    """

    def __init__(self, period: int, side: int) -> None:
        self._period, self._side = period, side
        self._anchor: Array | None = None
        self._sums = np.zeros((4, side * side))

    def add(self, samples: _Samples) -> None:
        if self._anchor is None:
            self._anchor = np.median(samples.world, axis=1, keepdims=True)
        away = np.abs(samples.world - self._anchor).max(axis=0) / (self._period / 2)
        weights = samples.trust / (1 + np.minimum(away, 1.4) ** 16)
        columns, rows = np.floor(samples.world * (self._side / self._period)).astype(int) % self._side
        self._sums += _weighted_sums(rows * self._side + columns, samples.colors, weights, self._side**2)

    def tile(self) -> Array:
        sums = self._sums.T.reshape(self._side, self._side, 4).copy()
        shifts = np.random.default_rng(0).integers(self._side, size=(64, 2))
        for shift in shifts:  # texels that nobody saw borrow from the rest of the tile
            missing = sums[..., 3] == 0
            sums[missing] = np.roll(sums, shift, axis=(0, 1))[missing]
        return _resolved(sums)


def _weighted_sums(texels: Array, colors: Array, weights: Array, count: int) -> Array:
    return np.stack([np.bincount(texels, values * weights, count) for values in (*colors.T, 1)])


def _resolved(sums: Array) -> Array:
    """Weighted sums (height, width, 4) as colours, each empty texel taking its nearest neighbour's."""
    nearest = ndimage.distance_transform_edt(sums[..., 3] == 0, return_distances=False, return_indices=True)
    filled = sums[tuple(nearest)]
    return np.rint(filled[..., :3] / filled[..., 3:]).astype(np.uint8)


def _samples(plate: Plate) -> Iterator[_Samples]:
    frame, scale = plate.frame, plate.scale
    material = frame.passes["material"]
    usable = enlarged(plate.seen, scale)
    if frame.camera.is_3d:
        depth = enlarged(frame.passes["scenery_depth"], scale)
        world = ground_coordinates(unproject(frame.camera, depth))
        footprint = np.hypot(*np.gradient(world, axis=1)) + np.hypot(*np.gradient(world, axis=2))
        sharpness = (
            1e-9 / np.maximum(footprint, 1) ** 6
        )  # an overhead view, where there is one, is far better
        usable = usable & (depth > 0)
    else:
        world = (np.indices(usable.shape)[::-1] + 0.5) / scale + np.array(corner(frame))[:, None, None]
        sharpness = np.ones(usable.shape)
    for index in np.unique(material).tolist():
        inside = material == index
        depth_inside = ndimage.distance_transform_edt(inside) if not inside.all() else inside * _BORDER
        # A texel that was only seen on a border is better borrowed than kept with a line through it.
        mask = usable & enlarged(depth_inside > min(_BORDER, depth_inside.max()) / 2, scale)
        if mask.any():
            trust = enlarged(np.minimum(depth_inside / _BORDER, 1) ** 16, scale)[mask] * sharpness[mask]
            yield _Samples(frame.materials[index].name, world[:, mask], plate.picture[mask], trust)


def _find_period(plates: Sequence[Plate]) -> int:
    """The shift at which the finished ground matches itself, if there is one."""
    errors, counts = np.zeros(len(_PERIODS)), np.zeros(len(_PERIODS))
    for plate in plates[:: math.ceil(len(plates) / 8) or 1]:
        grey = plate.at_frame_size().mean(axis=-1, dtype=np.float32)
        labels = np.where(plate.seen, plate.frame.passes["material"].astype(np.int32), -1)
        for lines, marks in ((grey[::6], labels[::6]), (grey.T[::6], labels.T[::6])):
            for i, shift in enumerate(_PERIODS):
                both = (marks[:, shift:] == marks[:, :-shift]) & (marks[:, shift:] >= 0)
                errors[i] += np.minimum(np.abs(lines[:, shift:] - lines[:, :-shift])[both], 12).sum()
                counts[i] += both.sum()
    known = counts > 500
    if not known.any():
        return _DEFAULT_PERIOD
    means = errors[known] / counts[known]
    return int(_PERIODS[known][means.argmin()]) if means.min() < 0.7 * np.median(means) else _DEFAULT_PERIOD


def _fit_sky(plates: Sequence[Plate]) -> Array | None:
    sums = np.zeros((4, math.prod(_SKY_SHAPE)))
    for plate in (plate for plate in plates if plate.frame.camera.is_3d):
        empty = ndimage.binary_erosion(plate.frame.passes["scenery_depth"] == 0, border_value=1)
        mask = enlarged(plate.seen & empty, plate.scale)
        world = unproject(plate.frame.camera, np.full(mask.shape, 1e4, np.float32))
        rows, columns = sky_texel(_SKY_SHAPE, *sky_angles(plate.frame, world, mask))
        sums += _weighted_sums(
            rows * _SKY_SHAPE[1] + columns, plate.picture[mask], np.ones(len(rows)), sums.shape[1]
        )
    return _resolved(sums.T.reshape(*_SKY_SHAPE, 4)) if sums[3].any() else None
