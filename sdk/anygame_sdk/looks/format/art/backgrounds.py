"""Removes the plain background of a picture that has no transparency."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array

_ALIKE = 28  # levels in a channel, which allows for JPEG's noise
_PLAIN = 0.85  # of the border
_BLOCK = 0.96  # what fills more of its box is a block, and its border is its own


def without_background(pixels: Array) -> Array:
    """What has the colour of the border, and is joined to it, becomes transparent."""
    if pixels[..., 3].min() < 255 or min(pixels.shape[:2]) < 4:
        return pixels
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])[:, :3]
    color = np.median(border, axis=0).astype(np.int16)
    if (np.abs(border - color).max(axis=1) <= _ALIKE).mean() < _PLAIN:
        return pixels
    from scipy import ndimage  # slow to import, and most sprites come with their transparency

    apart = np.abs(pixels[..., :3] - color).max(axis=2)
    is_exact = (border == color).all(axis=1).mean() >= _PLAIN
    is_key = color.max() > 240 and color.min() < 15 and tuple(color > 127) in ((1, 0, 1), (0, 1, 0))
    alike = apart <= (6 if is_exact else _ALIKE)
    labels, _ = ndimage.label(np.pad(alike, 1, constant_values=True))
    outside = alike if is_key else (labels == labels[0, 0])[1:-1, 1:-1]
    rows, columns = np.flatnonzero(~outside.all(axis=1)), np.flatnonzero(~outside.all(axis=0))
    if not rows.size:
        return pixels
    inner = ~outside[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if inner.mean() < 0.04 or (inner.mean() > _BLOCK and not (is_key or color.min() > 240)):
        return pixels
    result = pixels.copy()
    result[outside, 3] = 0
    if len(np.unique(apart)) > 64:  # its edge is smoothed, and so is mixed with the background
        edge = ndimage.binary_dilation(outside, iterations=2) & ~outside
        cover = (apart[edge] / np.maximum(ndimage.maximum_filter(apart, 5)[edge], 1)).clip(0.02, 1)[:, None]
        result[edge, :3] = (color + (pixels[edge, :3] - color) / cover).clip(0, 255)
        result[edge, 3] = 255 * cover[:, 0]
    return result
