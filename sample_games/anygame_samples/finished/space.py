"""4x4 transforms for column vectors. Angles are degrees, which are easier to model with."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from anygame_sdk.frame import Array

Point = Sequence[float]
X, Y, Z = 0, 1, 2


def shift(offset: Point | Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def stretch(factor: float | Point | Array) -> Array:
    return np.diag([*np.broadcast_to(factor, 3), 1.0])


def spin(axis: int, degrees: float) -> Array:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(4)
    matrix[a, a], matrix[a, b], matrix[b, a], matrix[b, b] = cos, -sin, sin, cos
    return matrix


def place(at: Point, turn: Point = (0, 0, 0), size: float | Point = 1.0) -> Array:
    """Scale, then roll about z, pitch about x and yaw about y, then move."""
    return shift(at) @ spin(Y, turn[Y]) @ spin(X, turn[X]) @ spin(Z, turn[Z]) @ stretch(size)


def apply(matrix: Array, points: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
