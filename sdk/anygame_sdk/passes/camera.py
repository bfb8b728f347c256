"""Between window pixels and the world, for a 3D camera."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array, Camera


def matrices(camera: Camera) -> tuple[Array, Array]:
    """The view and the projection, each 4x4."""
    return np.array(camera.view).reshape(4, 4), np.array(camera.projection).reshape(4, 4)


def project(camera: Camera, size: tuple[int, int], points: Array) -> tuple[Array, Array]:
    """World points (..., 3) as window pixels (..., 2) and depths (...)."""
    view, projection = matrices(camera)
    eye = points @ view[:, :3].T + view[:, 3]
    clip = eye @ projection.T
    ndc = clip[..., :2] / np.maximum(clip[..., 3:], 1e-6)
    return (ndc * (0.5, -0.5) + 0.5) * size, -eye[..., 2]


def unproject(camera: Camera, depth: Array) -> Array:
    """The world point at each pixel's centre, as planes (3, height, width)."""
    view, projection = matrices(camera)
    height, width = depth.shape
    ndc_x = (np.arange(width, dtype=np.float32) + 0.5) * (2 / width) - 1
    ndc_y = 1 - (np.arange(height, dtype=np.float32)[:, None] + 0.5) * (2 / height)
    p = projection.astype(np.float32)
    z = -depth
    w = p[3, 2] * z + p[3, 3]
    x = (ndc_x * w - p[0, 2] * z - p[0, 3]) / p[0, 0]
    y = (ndc_y * w - p[1, 2] * z - p[1, 3]) / p[1, 1]
    to_world = np.linalg.inv(view).astype(np.float32)
    return np.stack([row[0] * x + row[1] * y + row[2] * z + row[3] for row in to_world[:3]])


def eye_position(camera: Camera) -> Array:
    return np.linalg.inv(matrices(camera)[0])[:3, 3]
