"""Drawing boxes, wireframes, cylinders and ellipsoids by casting rays, which needs no OpenGL."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from anygame_sdk.frame import Array, Camera
from anygame_sdk.frame.passes.camera import over_pixels, project, rays

SHAPES = ("box", "wireframe box", "cylinder", "ellipsoid")

_TURN = np.linspace(0, 2 * math.pi, 24, endpoint=False)
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_RIMS = np.array([(math.cos(angle), y, math.sin(angle)) for angle in _TURN for y in (-1, 1)])
_GLOBE = np.array(
    [(math.cos(a) * math.cos(b), math.sin(b), math.sin(a) * math.cos(b)) for a in _TURN[:12] for b in _TURN]
)
WIRE = 1 / 200  # of the picture's height
_NEAR = 0.05  # metres


@dataclass(frozen=True)
class Solid:
    centre: Array  # (3,)
    sides: Array  # length, height, width
    heading: float
    rotation: Array | None = None  # 3x3, in place of the heading

    @property
    def axes(self) -> Array:
        """Its own x, y and z in the world, as rows."""
        if self.rotation is not None:
            return self.rotation.T
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return np.array([(cos, 0, sin), (0, 1, 0), (-sin, 0, cos)])


def outline(solid: Solid, shape: str) -> Array:
    """World points (n, 3) whose picture has the same bounds as the solid's."""
    points = {"cylinder": _RIMS, "ellipsoid": _GLOBE}.get(shape, _CORNERS)
    return solid.centre + points * solid.sides / 2 @ solid.axes


def bounds(
    solid: Solid, shape: str, camera: Camera, size: tuple[int, int]
) -> tuple[int, int, int, int] | None:
    """Its x, y, width and height in pixels, cut to the picture, or None if it is out of view."""
    pixels, depths = project(camera, size, outline(solid, shape))
    low, high = np.floor(pixels.min(axis=0).clip(0, size)), np.ceil(pixels.max(axis=0).clip(0, size))
    if depths.max() < _NEAR or (high <= low).any():
        return None
    x, y, width, height = (int(value) for value in (*low, *(high - low)))
    return x, y, width, height


def distances(
    solid: Solid, shape: str, camera: Camera, size: tuple[int, int], box: tuple[int, int, int, int]
) -> Array:
    """The solid's depth at each pixel of `box`, and infinity where there is none of it."""
    origins, directions = rays(camera, size)
    to_unit = solid.axes / (solid.sides / 2)[:, None]  # it becomes the cube, cylinder or ball of radius 1
    columns, rows = box[0] + np.arange(box[2]), box[1] + np.arange(box[3])
    start = over_pixels(to_unit @ (origins - np.outer(solid.centre, (0, 0, 1))), columns, rows)
    way = over_pixels(to_unit @ directions, columns, rows)
    with np.errstate(divide="ignore", invalid="ignore"):
        ends = np.stack([(-1 - start) / way, (1 - start) / way])  # (2, axes, rows, columns)
        enter, leave = ends.min(axis=0).max(axis=0), ends.max(axis=0).min(axis=0)
        if shape in ("cylinder", "ellipsoid"):
            round_axes = [0, 2] if shape == "cylinder" else [0, 1, 2]
            first, last = _through_ball(start[round_axes], way[round_axes])
            enter, leave = np.maximum(enter, first), np.minimum(leave, last)
        hit = (enter < leave) & (enter > _NEAR)
        if shape != "wireframe box":
            return np.where(hit, enter, np.inf)
        near, spread = max(WIRE * size[1], 1.5) * np.linalg.norm([origins[:, 0], directions[:, 0]], axis=1)
        front, back = (_on_edge(start + way * at, solid.sides, near + spread * at) for at in (enter, leave))
        return np.where(hit & front, enter, np.where(hit & back, leave, np.inf))


def _through_ball(start: Array, way: Array) -> tuple[Array, Array]:
    """Where each ray enters and leaves the unit ball; not a number if it misses."""
    squared = (way**2).sum(axis=0)
    nearest = -(start * way).sum(axis=0) / squared
    half = np.sqrt((1 - ((start + nearest * way) ** 2).sum(axis=0)) / squared)
    return nearest - half, nearest + half


def _on_edge(points: Array, sides: Array, thickness: Array) -> Array:
    return ((1 - np.abs(points)) * sides[:, None, None] / 2 < thickness).sum(axis=0) >= 2
