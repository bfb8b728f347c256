"""Any pass as a picture for people to look at. Scales are fixed, so that videos do not flicker."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from anygame_sdk.frame.passes.colors import over
from anygame_sdk.frame.passes.geometry import GROUND_DEPTH
from anygame_sdk.frame.values import Array

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame


def view(frame: Frame, name: str) -> Array:
    """The named pass as uint8 RGB."""
    values = frame.passes[name]
    match name:
        case "effects" | "hud":
            squares = (np.arange(2)[:, None] + np.arange(values.shape[1]) // 8) % 2
            return over(_rgb(np.where(squares, 0.28, 0.2))[np.arange(len(values)) // 8 % 2], values)
        case "instance":
            ids, lengths = _runs(values)
            return _spread(_scattered(ids) * (ids > 0)[..., None], lengths, values)
        case "material":
            numbers, lengths = _runs(values)
            return _spread(_scattered(numbers.astype(np.uint32) + 1), lengths, values)
        case "depth" | "scenery_depth" if frame.camera.is_3d:
            return _rgb(np.where(values > 0, 10 / (10 + values), 0))
        case "depth" | "scenery_depth":
            depths, lengths = _runs(values)
            greys = _rgb(1 - 0.8 * np.exp((depths - GROUND_DEPTH) / 30))[0, :, 0]
            return greys.repeat(3 * lengths).reshape(*values.shape, 3)
        case "depth_valid":
            return np.dstack([values * np.uint8(255)] * 3)
        case "roughness" | "metallic":
            return np.repeat(values, 3, axis=-1)
        case "motion":
            speeds, lengths = _runs(values)
            colors = _rgb(0.5 + 0.5 * np.tanh(np.dstack([speeds, np.zeros(speeds.shape[:2])]) / 150))
            return _spread(colors, lengths, values)
        case "local":
            return _rgb(values * 0.5 + 0.5)
        case "world":
            laps = values / (16 if frame.camera.is_3d else 256) + 0.002
            return _rgb(laps - np.floor(laps))
    return values


def _runs(values: Array) -> tuple[Array, Array]:
    """Each run of equal pixels as one pixel of a picture one row high, and the runs' lengths."""
    pixels = values.reshape(-1, *values.shape[2:])
    is_start = np.zeros(len(pixels), bool)
    is_start[0] = True
    for channel in pixels.reshape(len(pixels), -1).T:
        is_start[1:] |= channel[1:] != channel[:-1]
    starts = np.flatnonzero(is_start)
    return pixels.take(starts, axis=0)[None], np.diff(starts, append=len(pixels))


def _spread(colors: Array, lengths: Array, values: Array) -> Array:
    """The picture in which each of the runs of `values` has its colour."""
    return colors[0].repeat(lengths, axis=0).reshape(*values.shape[:2], 3)


def _rgb(values: Array) -> Array:
    """Grey or RGB values from 0 to 1 as uint8 RGB."""
    levels = values.clip(0, 1)
    levels *= 255
    picture = np.rint(levels, out=levels).astype(np.uint8)
    return picture if picture.ndim == 3 else np.dstack([picture] * 3)


def _scattered(ids: Array) -> Array:
    """A bright colour for each id, unlike those of its neighbours."""
    hashed = ids.astype(np.uint32) * np.uint32(2654435761)
    return np.dstack([(hashed >> shift) % 192 + 64 for shift in (8, 16, 24)]).astype(np.uint8)
