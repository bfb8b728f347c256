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
            ys, xs = np.indices(values.shape[:2]) // 8
            return over(_rgb(np.where((xs + ys) % 2, 0.28, 0.2)), values)
        case "instance":
            return _scattered(values) * (values > 0)[..., None]
        case "material":
            return _scattered(values.astype(np.uint32) + 1)
        case "depth" | "scenery_depth" if frame.camera.is_3d:
            return _rgb(np.where(values > 0, 10 / (10 + values), 0))
        case "depth" | "scenery_depth":
            return _rgb(1 - 0.8 * np.exp((values - GROUND_DEPTH) / 30))
        case "depth_valid":
            return _rgb(values.astype(np.float32))
        case "roughness" | "metallic":
            return np.repeat(values, 3, axis=-1)
        case "motion":
            return _rgb(0.5 + 0.5 * np.tanh(np.dstack([values, np.zeros(values.shape[:2])]) / 150))
        case "local":
            return _rgb(values * 0.5 + 0.5)
        case "world":
            return _rgb((values / (16 if frame.camera.is_3d else 256) + 0.002) % 1)
    return values


def _rgb(values: Array) -> Array:
    """Grey or RGB values from 0 to 1 as uint8 RGB."""
    picture = np.rint(values.clip(0, 1) * 255).astype(np.uint8)
    return picture if picture.ndim == 3 else np.dstack([picture] * 3)


def _scattered(ids: Array) -> Array:
    """A bright colour for each id, unlike those of its neighbours."""
    hashed = ids.astype(np.uint32) * np.uint32(2654435761)
    return np.dstack([(hashed >> shift) % 192 + 64 for shift in (8, 16, 24)]).astype(np.uint8)
