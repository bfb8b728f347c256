"""Makes a seamless tile from ground that does not repeat."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_server.fitting.quilting import mirrored, plain, quilt
from anygame_server.fitting.smoothing import as_bytes, blurred, local_mean, mean_by_label, near_border

PATCH = 48
_LIGHTING = 20  # pixels: slower changes than this are lighting, which would show at every repeat
#: Few pixels make a large tile no more varied than a small one: repeats, and the most pixels for them.
_FEW = ((4, 2_500), (2, 26_000))
_PATTERN = 12.0  # levels
_LANDMARK = 4.5  # spreads by which a blotch must stand out to be left to the mural


def synthesise(scraps: Sequence[tuple[Array, Array]], side: int) -> Array:
    """A tile in the manner of some pictures, each with a mask of its usable pixels."""
    scraps = [_cropped(*scrap) for scrap in scraps]
    tone = np.median(np.concatenate([picture[known][::3] for picture, known in scraps]), axis=0)
    height = max(len(known) for _, known in scraps)
    reach = _lighting_reach(*scraps[0])
    evened = [np.dstack(_evened(*scrap, tone, reach)) for scrap in scraps]
    sheet = np.hstack([np.pad(one, [(0, height - len(one)), (0, 1), (0, 0)]) for one in evened])
    picture, known = sheet[..., :3], sheet[..., 3] > 0
    repeats = next(
        (n for n, most in _FEW if known.sum() < most and side % n == 0 and side >= 2 * PATCH * n), 1
    )
    small, patch = side // repeats, PATCH if reach == _LIGHTING else 2 * PATCH
    blank = plain(np.zeros((small, small, 3), np.uint8), np.zeros((small, small), bool))
    tile = quilt(blank, ~blank.known, plain(*_widened(picture, known, patch)), patch).astype(np.float32)
    spectrum = ndimage.fourier_gaussian(np.fft.fft2(tile, axes=(0, 1)), (1.5 * reach, 1.5 * reach, 0))
    drift = np.fft.ifft2(spectrum, axes=(0, 1)).real - picture[known].mean(axis=0)
    return np.tile(as_bytes(tile - drift.clip(-_PATTERN, _PATTERN)), (repeats, repeats, 1))


def complete(tile: Array, known: Array) -> Array:
    """A tile with the texels that nobody saw made up from the rest."""
    if known.all():
        return tile
    patch = PATCH * max(len(tile) // 192, 1)
    return quilt(plain(tile, known), ~known, plain(*_widened(tile, known, PATCH)), patch)


def without_landmarks(picture: Array, known: Array, labels: Array) -> Array:
    """The known pixels, less the one-off blotches that should not be copied about."""
    classes = 2 * labels.astype(np.int32) + near_border(labels, 4)
    blotches = blurred(picture - mean_by_label(picture, known, classes, 3 * _LIGHTING), known, 4)
    strength = np.linalg.norm(blotches, axis=-1)
    limits = np.zeros(classes.max() + 1)
    for one in np.unique(classes[known]):
        limits[one] = _LANDMARK * np.median(strength[known & (classes == one)]) + 6
    ordinary = known & ~ndimage.maximum_filter(known & (strength > limits[classes]), 9)
    return ordinary if 2 * ordinary.sum() > known.sum() else known


def _cropped(picture: Array, known: Array) -> tuple[Array, Array]:
    box = ndimage.find_objects(known.astype(np.uint8))[0]
    return picture[box], known[box]


def _lighting_reach(picture: Array, known: Array) -> int:
    """The distance beyond which change is lighting. Strong contrast, as in a chequer, is pattern."""
    for reach in (_LIGHTING, 2 * _LIGHTING, 4 * _LIGHTING):
        swings = local_mean(picture, known, reach // 2) - local_mean(picture, known, 2 * reach)
        if np.abs(swings[known]).mean() < _PATTERN:
            break
    return reach


def _evened(picture: Array, known: Array, tone: Array, reach: int) -> tuple[Array, Array]:
    """The picture under even light, and its mask without one-off landmarks."""
    known = without_landmarks(picture, known, np.zeros(known.shape, np.uint8))
    light = local_mean(picture, known, reach)
    gain = (tone.mean() + 20) / (light.mean(axis=-1, keepdims=True) + 20)
    return as_bytes(tone + (picture - light) * gain), known.astype(np.uint8)


def _widened(picture: Array, known: Array, patch: int) -> tuple[Array, Array]:
    """A scrap too thin for whole patches, such as a road's, reflected outward until some fit."""
    for _ in range(5):
        if ndimage.minimum_filter(known, 2 * patch // 3, mode="constant").sum() > 0.1 * known.sum():
            break
        room = [(patch // 4, patch // 4)] * 2
        picture, known = mirrored(np.pad(picture, [*room, (0, 0)]), np.pad(known, room))
    return picture, known
