"""Colour arithmetic in Oklab, where equal distances look about equally different."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage
from scipy.spatial.distance import cdist

from anygame_sdk.frame import Array

#: A texel with more alpha than this is part of a subject's body; the rest is shadow, glow and edge.
SOLID = 200
#: A change of colours, from Oklab (n, 3) to Oklab (n, 3).
Grade = Callable[[Array], Array]

_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ],
    np.float32,
)
_TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ],
    np.float32,
)
_KNOTS = 17
#: Colours this far apart are told apart at a glance.
_FROM_GROUND, _FROM_RIVALS = 0.24, 0.13


def to_lab(rgb: Array) -> Array:
    """sRGB from 0 to 255, (..., 3), as lightness from 0 to 1 and two axes of hue."""
    value = np.asarray(rgb, np.float32) / 255
    linear = np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)
    return np.cbrt(linear @ _TO_CONES.T) @ _TO_LAB.T


def to_rgb(lab: Array) -> Array:
    linear = ((lab @ np.linalg.inv(_TO_LAB).T) ** 3 @ np.linalg.inv(_TO_CONES).T).clip(0, 1)
    value = np.where(linear < 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return (value * 255).round().astype(np.uint8)


def chroma(lab: Array) -> Array:
    return np.hypot(lab[..., 1], lab[..., 2])


def some(rows: Array, count: int) -> Array:
    """At most `count` rows, the same ones every time."""
    return rows[np.random.default_rng(0).choice(len(rows), min(count, len(rows)), replace=False)]


def nearest_colors(lab: Array, palette: Array, blur: float = 0.03) -> Array:
    """For each of `lab` (n, 3), a blend of the colours of `palette` nearest to it, in hue above all."""
    scale = np.array([0.4, 1, 1]) / blur
    apart = cdist(lab * scale, palette * scale, "sqeuclidean").astype(np.float32)
    weights = np.exp((apart.min(1, keepdims=True) - apart).clip(-40, None))
    return weights @ palette.astype(np.float32) / weights.sum(1, keepdims=True)


def clash(colors: Array, floors: Sequence[Array], rivals: Sequence[Array]) -> float:
    """How far `colors` are lost on `floors`, the commonest first, or mistaken for one of `rivals`."""
    lost = [(1 - np.linalg.norm(colors - floor, axis=1) / _FROM_GROUND).clip(0, 1).mean() for floor in floors]
    alike = sum(max(1 - math.dist(colors.mean(0), rival) / _FROM_RIVALS, 0) ** 2 for rival in rivals)
    return float(2 * np.average(lost, weights=0.4 ** np.arange(len(lost))) if lost else 0) + 0.5 * alike


def body_colors(sheet: Array, count: int = 256) -> Array:
    """Oklab samples of a subject's body, or of its most solid part if it is all glow."""
    texels = sheet[:: max(len(sheet) // 4, 1), 0].reshape(-1, 4)
    alpha = texels[:, 3]
    return to_lab(some(texels[alpha >= min(SOLID, int(alpha.max()) * 3 // 4), :3], count))


def tile_colors(tile: Array, count: int = 256) -> Array:
    return to_lab(some(tile.reshape(-1, 3), count))


def regraded(picture: Array, grade: Grade) -> Array:
    """Any stack of RGB or RGBA pictures, through a lookup table of `grade`. Alpha stays."""
    knots = np.indices((_KNOTS,) * 3)[::-1].reshape(3, -1).T * (255 / (_KNOTS - 1))
    table = ImageFilter.Color3DLUT(_KNOTS, (to_rgb(grade(to_lab(knots))) / 255).astype(np.float32))
    flat = Image.fromarray(picture.reshape(-1, *picture.shape[-2:]))
    return np.array(flat.filter(table)).reshape(picture.shape)


def outlined(sheet: Array, ink: Array, width: float, strength: float = 1.0) -> Array:
    """A sheet with a line of Oklab `ink`, `width` texels wide, astride the edge of each pose's body."""
    body = ((sheet[..., 3] - np.float32(150)) / 90).clip(0, 1)
    blurred = ndimage.gaussian_filter(body, (0, 0, width / 2, width / 2), mode="constant", truncate=2.5)
    edge = (blurred > 0.04) & (blurred < 0.8)
    line = (
        strength * np.minimum((blurred[edge] - 0.04) / 0.14, (0.8 - blurred[edge]) / 0.2).clip(0, 1)[:, None]
    )
    sheet, texels = sheet.copy(), sheet[edge]
    under = texels[:, 3:] / 255 * (1 - line)
    color = (to_rgb(ink) * line + texels[:, :3] * under) / (line + under + 1e-9)
    sheet[edge] = np.hstack([color, (line + under) * 255]).round()
    return sheet
