"""Closed triangle meshes, each skinned over a stack of rings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from anygame_samples.finished.space import Point, unit
from anygame_sdk.frame import Array


class Polyhedron(NamedTuple):
    points: Array  # (n, 3)
    faces: Array  # (m, 3), anticlockwise from outside

    def face_normals(self) -> Array:
        """Each is as long as twice its face's area."""
        a, b, c = self.points[self.faces.T]
        return np.cross(b - a, c - a)

    def normals(self) -> Array:
        """Weighted by area, so that a narrow bevel leaves the wide face beside it flat."""
        total = np.zeros_like(self.points)
        np.add.at(total, self.faces, self.face_normals()[:, None])
        return unit(total)


def loft(rings: Array) -> Polyhedron:
    """Join (rings, sides, 3) points, and close both ends with a fan."""
    count, sides, _ = rings.shape
    here = np.arange(count * sides).reshape(count, sides)
    beside = np.roll(here, -1, axis=1)
    first, last = np.full(sides, here.size), np.full(sides, here.size + 1)
    corners = [
        (here[:-1], beside[:-1], beside[1:]),
        (here[:-1], beside[1:], here[1:]),
        (first, beside[0], here[0]),
        (last, here[-1], beside[-1]),
    ]
    faces = np.concatenate([np.stack(triple, -1).reshape(-1, 3) for triple in corners])
    shape = Polyhedron(np.vstack([rings.reshape(-1, 3), rings[0].mean(0), rings[-1].mean(0)]), faces)
    volume = (shape.points[faces[:, 0]] * shape.face_normals()).sum()
    return shape if volume > 0 else Polyhedron(shape.points, faces[:, ::-1])


def lathe(profile: Sequence[Point] | Array, sides: int) -> Polyhedron:
    """Turn (radius, height) pairs about y."""
    radius, height = np.asarray(profile, float).T[:, :, None]
    angle = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return loft(np.stack([radius * np.sin(angle), height + 0 * angle, radius * np.cos(angle)], -1))


def sphere(sides: int) -> Polyhedron:
    rows = max(sides * 5 // 8, 4)
    angle = (np.arange(rows) + 0.5) * np.pi / rows
    return lathe(np.stack([np.sin(angle), -np.cos(angle)], -1), sides)


def rounded_box(half: Point, bevel: float) -> Polyhedron:
    x, y, z = half
    rings = []
    for height, inset in ((-y, bevel), (bevel - y, 0), (y - bevel, 0), (y, bevel)):
        cut = bevel - 0.9 * inset
        a, b = x - inset, z - inset
        side = [(a - cut, b), (a, b - cut), (a, cut - b), (a - cut, -b)]
        rings.append([(u * sign, height, v * sign) for sign in (1, -1) for u, v in side])
    return loft(np.array(rings))


def pillow(outline: Sequence[Point] | Array, depth: float, puff: float) -> Polyhedron:
    """Extrude an xy outline, all of it in sight of its mean. `puff`, 0 to 1, rounds the faces."""
    edge = np.asarray(outline, float)
    middle = edge.mean(0)
    angles = np.radians([-75, -50, -22, 0, 22, 50, 75] if puff > 0.5 else [-85, -20, 20, 85])
    rings = [
        np.column_stack([middle + (edge - middle) * (1 - puff + puff * cos), np.full(len(edge), depth * sin)])
        for cos, sin in zip(np.cos(angles), np.sin(angles), strict=True)
    ]
    return loft(np.array(rings))


def sweep(path: Sequence[Point] | Array, radii: Sequence[float], sides: int) -> Polyhedron:
    """A smooth tube through the points, with round ends. The radii are spread evenly along it."""
    along = np.linspace(0, 1, max(3 * len(path) - 4, 3 * len(radii) - 4))
    curve = CubicSpline(np.linspace(0, 1, len(path)), np.asarray(path, float))
    widths = PchipInterpolator(np.linspace(0, 1, len(radii)), radii)(along)
    centres, tangents = curve(along), unit(curve(along, 1))
    stations = list(zip(centres, tangents, widths, strict=True))
    for cos, sin in ((0.8, 0.6), (0.35, 0.94)):
        stations.insert(0, (centres[0] - tangents[0] * widths[0] * sin, tangents[0], widths[0] * cos))
        stations.append((centres[-1] + tangents[-1] * widths[-1] * sin, tangents[-1], widths[-1] * cos))
    angle = np.arange(sides)[:, None] * 2 * np.pi / sides
    across = np.eye(3)[np.abs(tangents[0]).argmin()]
    rings = []
    for centre, tangent, width in stations:
        across = unit(across - tangent * (across @ tangent))
        rings.append(centre + width * (np.cos(angle) * across + np.sin(angle) * np.cross(tangent, across)))
    return loft(np.array(rings))


def torus(radius: float, thickness: float, sides: int) -> Polyhedron:
    angle = np.linspace(-np.pi, np.pi, 7)
    shape = lathe(np.stack([radius + thickness * np.cos(angle), thickness * np.sin(angle)], -1), sides)
    return Polyhedron(shape.points[:-2], shape.faces[: -2 * sides] % (6 * sides))  # no fans; weld the seam


def bevelled(profile: Sequence[Point], bevel: float) -> Array:
    """Cut each corner of a lathe profile, so that its edges shade crisply."""
    points = np.array([(0, profile[0][1]), *profile, (0, profile[-1][1])], float)
    cut = []
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        for other in (before, after):
            cut.append(corner + unit(other - corner) * min(bevel, float(np.linalg.norm(other - corner)) / 3))
    return np.array(cut)


def smoothed(profile: Sequence[Point], steps: int = 3) -> Array:
    """A curve through a profile's points."""
    knots = np.arange(len(profile))
    return PchipInterpolator(knots, profile)(np.linspace(0, knots[-1], knots[-1] * steps + 1))


def star(tips: int, outer: float, inner: float) -> Array:
    angle = np.arange(2 * tips) * np.pi / tips
    return np.stack([np.sin(angle), np.cos(angle)], -1) * np.tile([outer, inner], tips)[:, None]
