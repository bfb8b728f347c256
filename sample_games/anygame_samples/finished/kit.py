"""The modelling kit. A model stands on y = 0 and faces +z, in units of about its own height."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from anygame_samples.finished import shapes
from anygame_samples.finished.motion import Motion, swing
from anygame_samples.finished.shapes import Polyhedron
from anygame_samples.finished.space import Point, X, apply, place, shift
from anygame_sdk.frame import Array

ORIGIN = (0.0, 0.0, 0.0)
SIDES = (-1, 1)


@dataclass(frozen=True)
class Paint:
    color: str
    low: str | None = None  # the colour that it fades to at the bottom of each part
    gloss: float = 0.0
    glow: float = 0.0  # 1 ignores the light
    line: float = 1.0  # the outline's relative width
    facets: bool = False
    mark: float = 0.0  # means whatever the style's shaders make of it


class Part(NamedTuple):
    shape: Polyhedron
    paint: Paint
    joint: int


class Joint(NamedTuple):
    parent: int
    pivot: Array
    motions: tuple[Motion, ...]
    aims: bool  # turns with the heading while the rest stands still


class Kit:
    """Collects painted parts. `turn` is degrees about x, y and z; sizes are radii or half extents."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.joints = [Joint(0, np.zeros(3), (), False)]
        self._joint = 0
        self._matrix = np.eye(4)

    @contextmanager
    def at(self, at: Point = ORIGIN, turn: Point = ORIGIN, size: float | Point = 1.0) -> Iterator[None]:
        """Model in a local space. A negative size mirrors."""
        outer = self._matrix
        self._matrix = outer @ place(at, turn, size)
        yield
        self._matrix = outer

    def mirrored(self) -> Iterator[int]:
        """Run a loop's body for the +x side and again mirrored, yielding the side's sign."""
        for side in SIDES:
            with self.at(size=(side, 1, 1)):
                yield side

    def around(self, count: int, start: float = 0.0) -> Iterator[int]:
        """Run a loop's body `count` times, turned evenly about y from `start` degrees."""
        for index in range(count):
            with self.at(turn=(0, start + 360 * index / count, 0)):
                yield index

    def on(self, radii: Point, yaw: float, pitch: float, roll: float = 0) -> AbstractContextManager[None]:
        """Model on the skin of an ellipsoid about the origin, with +z pointing out of it."""
        across, up = math.radians(yaw), math.radians(pitch)
        ray = np.array([math.sin(across) * math.cos(up), math.sin(up), math.cos(across) * math.cos(up)])
        x, y, z = ray / radii
        turn = (-math.degrees(math.atan2(y, math.hypot(x, z))), math.degrees(math.atan2(x, z)), roll)
        return self.at(ray * radii, turn)

    @contextmanager
    def joint(self, pivot: Point, *motions: Motion, aims: bool = False) -> Iterator[None]:
        """Parts added inside move together, about the pivot and along the model's own axes."""
        parent = self._joint
        self.joints.append(Joint(parent, apply(self._matrix, np.array(pivot)), motions, aims))
        self._joint = len(self.joints) - 1
        yield
        self._joint = parent

    def add(self, paint: Paint, shape: Polyhedron, matrix: Array | None = None) -> None:
        matrix = self._matrix if matrix is None else self._matrix @ matrix
        faces = shape.faces if np.linalg.det(matrix) > 0 else shape.faces[:, ::-1]
        self.parts.append(Part(Polyhedron(apply(matrix, shape.points), faces), paint, self._joint))

    def ball(self, paint: Paint, at: Point, size: float | Point, turn: Point = ORIGIN) -> None:
        sides = int(np.clip(7 + 50 * np.max(size) * np.linalg.norm(self._matrix[:3, 1]), 8, 22))
        self.add(paint, shapes.sphere(sides), place(at, turn, size))

    def box(self, paint: Paint, at: Point, size: Point, turn: Point = ORIGIN, bevel: float = 0.02) -> None:
        self.add(paint, shapes.rounded_box(size, min(bevel, 0.45 * min(size))), place(at, turn))

    def tube(self, paint: Paint, path: Sequence[Point], *radii: float) -> None:
        """A limb, horn or tail through the points. Give one radius, or several to taper it."""
        sides = int(np.clip(5 + 60 * max(radii), 6, 16))
        self.add(paint, shapes.sweep(path, radii * 2 if len(radii) == 1 else radii, sides))

    def lathe(self, paint: Paint, profile: Sequence[Point], at: Point = ORIGIN, sides: int = 18) -> None:
        """A crisp-edged solid from (radius, height) pairs."""
        self.add(paint, shapes.lathe(shapes.bevelled(profile, 0.012), sides), shift(at))

    def vase(self, paint: Paint, profile: Sequence[Point], at: Point = ORIGIN) -> None:
        """A smooth solid through (radius, height) pairs."""
        self.add(paint, shapes.lathe(shapes.smoothed(profile), 20), shift(at))

    def ring(self, paint: Paint, at: Point, radius: float, thickness: float, turn: Point = ORIGIN) -> None:
        self.add(paint, shapes.torus(radius, thickness, 16), place(at, turn))

    def plate(self, paint: Paint, outline: Sequence[Point] | Array, depth: float, puff: float = 0.2) -> None:
        """An outline in the xy plane, given thickness."""
        self.add(paint, shapes.pillow(outline, depth, puff))


def stepping(kit: Kit, pivot: Point, side: int, degrees: float) -> AbstractContextManager[None]:
    """The joint of a leg or arm. The two sides swing against each other."""
    return kit.joint(pivot, swing(X, side * degrees))
