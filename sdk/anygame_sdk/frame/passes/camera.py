"""Between window pixels and the world, for a 3D camera."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame.values import Array, Camera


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


def rays(camera: Camera, size: tuple[int, int]) -> tuple[Array, Array]:
    """Two 3x3 matrices: the pixel p = (column, row, 1) shows `origins @ p + depth * directions @ p`."""
    view, lens = matrices(camera)
    width, height = size
    ndc = np.array([[2 / width, 0, 1 / width - 1], [0, -2 / height, 1 - 1 / height]])
    one, focal = np.array([0, 0, 1.0]), lens.diagonal()[:2, None]
    origins = np.vstack([(ndc * lens[3, 3] - np.outer(lens[:2, 3], one)) / focal, 0 * one, one])
    directions = np.vstack([(np.outer(lens[:2, 2], one) - ndc * lens[3, 2]) / focal, -one, 0 * one])
    to_world = _inverse(view)[:3]
    return to_world @ origins, to_world @ directions


def over_pixels(terms: Array, columns: Array, rows: Array) -> Array:
    """`terms @ (column, row, 1)` for terms (n, 3), as float32 planes (n, rows, columns)."""
    by_row, by_column = (
        np.empty((len(terms), len(rows), 2), np.float32),
        np.ones((2, len(columns)), np.float32),
    )
    by_row[..., 0], by_row[..., 1], by_column[0] = terms[:, :1], terms[:, 1:2] * rows + terms[:, 2:], columns
    return by_row @ by_column  # several times quicker than a sum that broadcasts


def unproject(camera: Camera, depth: Array) -> Array:
    """The world point at each pixel's centre, as planes (3, height, width)."""
    height, width = depth.shape
    origins, directions = (
        over_pixels(terms, np.arange(width), np.arange(height)) for terms in rays(camera, (width, height))
    )
    return origins + depth * directions


def eye_position(camera: Camera) -> Array:
    return _inverse(matrices(camera)[0])[:3, 3]


def _inverse(view: Array) -> Array:
    """A camera that looks at its own position has none, and is taken to stand at the origin."""
    try:
        return np.linalg.inv(view)
    except np.linalg.LinAlgError:
        return np.eye(4)
