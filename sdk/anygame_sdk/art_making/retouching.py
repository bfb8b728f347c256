"""Makes an image model's picture fit to play: a sprite is cut out, and a tile joins up with itself."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from anygame_sdk.art_making.providers import DeclinedError
from anygame_sdk.frame import Array
from anygame_sdk.frame.cutouts import extent

_PLAIN = 40.0  # a colour this near the background's is background
_VIVID = 120  # between a background's strongest and weakest channels, if it is a key colour
_FRINGE = 2  # pixels of a sprite's edge that may be mixed with the background
_SPECK = 0.002  # of a sprite's area
_FAINT = 8  # an alpha
_OVERLAP = 0.2  # of a tile's side
_JUMP = 1.5  # times the usual step between columns, from which a join shows


def cut_out(rgba: Array) -> Array:
    """The sprite alone, cropped. A picture with no alpha of its own must have a plain background."""
    if np.median(_border(rgba[..., 3])) > _FAINT:
        rgba = _keyed(rgba[..., :3].astype(np.float32))
    if not (area := extent(rgba[..., 3] > _FAINT)):
        raise DeclinedError("The picture is blank.")
    return rgba[area]


def seamless(rgb: Array) -> Array:
    """The picture, cut so that it repeats both ways. One that already does stays as it is."""
    for _ in range(2):
        rgb = (rgb if _wraps(rgb) else _joined(rgb, round(rgb.shape[1] * _OVERLAP))).swapaxes(0, 1)
    return rgb


def repeated_across(rgb: Array) -> Array:
    """The whole picture, and then a stretch that leads from its right side back to its left."""
    if _wraps(rgb):
        return rgb
    width = round(rgb.shape[1] * _OVERLAP)
    joined = _joined(np.pad(rgb, [(0, 0), (width, width), (0, 0)], "symmetric"), width)
    return np.roll(joined, -width, axis=1)


def _border(plane: Array) -> Array:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def _keyed(rgb: Array) -> Array:
    key = np.median(_border(rgb), axis=0)
    is_plain = (apart := np.linalg.norm(rgb - key, axis=2)) < _PLAIN
    if _border(is_plain).mean() < 0.6:
        raise DeclinedError("The picture has no plain background to remove.")
    solid = ~is_plain if np.ptp(key) > _VIVID else ndimage.binary_fill_holes(~is_plain)  # white eyes on white
    labels, _ = ndimage.label(solid, np.ones((3, 3)))
    solid &= np.bincount(labels.ravel())[labels] >= _SPECK * solid.sum()
    core = ndimage.binary_erosion(solid, iterations=_FRINGE)
    if not core.any():
        raise DeclinedError("The picture is blank.")
    gap, (rows, columns) = ndimage.distance_transform_edt(~core, return_indices=True)
    unmixed = key + (rgb - key) * (ndimage.maximum_filter(apart, 3) / np.maximum(apart, 1))[..., None]
    inner = np.where((gap <= 2 * _FRINGE)[..., None], rgb[rows, columns], unmixed.clip(0, 255))  # thin parts
    share = ((rgb - key) * (inner - key)).sum(axis=2) / np.maximum(((inner - key) ** 2).sum(axis=2), 1)
    alpha = share.clip(0, 1) * solid
    return np.dstack([inner * (alpha > 0)[..., None], alpha * 255]).round().astype(np.uint8)


def _wraps(rgb: Array) -> bool:
    """A sliver counts, since it has no room for a join."""
    steps = np.abs(rgb.astype(np.float32) - np.roll(rgb, 1, axis=1)).mean(axis=(0, 2))
    return len(steps) * _OVERLAP < 8 or bool(steps[0] <= _JUMP * steps[1:].mean())


def _joined(rgb: Array, width: int) -> Array:
    """Lays the last columns over the first, and cuts between them where they agree best."""
    first, last = rgb[:, :width].astype(np.float32), rgb[:, -width:].astype(np.float32)
    cut = _cheapest_cut(np.abs(first - last).sum(axis=2))
    share = ((np.arange(width) - cut[:, None]) / (width / 4) + 0.5).clip(0, 1)[..., None]
    return np.hstack([(last + (first - last) * share).round().astype(np.uint8), rgb[:, width:-width]])


def _cheapest_cut(cost: Array) -> Array:
    """A column for each row. It keeps off the sides, and ends where it began, so rows still wrap."""
    height, width = cost.shape
    total, column = np.full(cost.shape, np.inf), width // 2
    inside = np.s_[width // 8 + 1 : width - width // 8 - 1]
    total[0, column] = 0
    for row in range(1, height):
        total[row, inside] = (cost[row] + ndimage.minimum_filter1d(total[row - 1], 3))[inside]
    cut = [column]
    for row in range(height - 2, -1, -1):
        left = max(cut[-1] - 1, 0)
        cut.append(left + int(total[row, left : cut[-1] + 2].argmin()))
    return np.array(cut[::-1])
