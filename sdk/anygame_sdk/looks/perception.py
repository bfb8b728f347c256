"""How different colours look: CIELAB under D65, in which a difference of about 2 is just visible."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from anygame_sdk.frame import Array, Rgb

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92).astype(np.float32)
_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]], np.float32)
_XYZ /= _XYZ.sum(axis=1, keepdims=True)  # as shares of white


def lab(rgb: Array) -> Array:
    """uint8 sRGB, along the last axis, as lightness from 0 to 100, green to red, and blue to yellow."""
    xyz = np.einsum("...c,xc->...x", _LINEAR[rgb], _XYZ)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


@lru_cache(maxsize=1024)
def lab_of(color: Rgb) -> tuple[float, ...]:
    return tuple(lab(np.array(color, np.uint8)).tolist())


def difference(one: Rgb, other: Rgb) -> float:
    return math.dist(lab_of(one), lab_of(other))
