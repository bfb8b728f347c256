"""The sticks of clay in the box, and the shapes that hands make of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from anygame_samples.finished import shapes
from anygame_samples.finished.kit import ORIGIN, Kit, Paint
from anygame_samples.finished.space import Point, place

WHITE = Paint("#fffcf4", glow=0.22)
CREAM = Paint("#ffeec8", glow=0.1)
BLACK = Paint("#3a2c3c")
RED = Paint("#ee4238")
ORANGE = Paint("#ff8a26")
YELLOW = Paint("#ffd02e")
LIME = Paint("#94dc44")
GREEN = Paint("#3aa648")
TEAL = Paint("#2cc2b4")
ICE = Paint("#a4e8fa", glow=0.15)
BLUE = Paint("#3880e4")
VIOLET = Paint("#9262d8")
PINK = Paint("#ff9cb8")
GINGER = Paint("#b8662e")
COCOA = Paint("#663a2a")
_EYEBALL = Paint("#ffffff", gloss=0.8, glow=0.55)
_PUPIL = Paint("#1c1420", gloss=0.5, glow=0.4)


def googly(kit: Kit, at: Point, size: float, yaw: float = 0.0, pitch: float = 14.0) -> None:
    """A bead of an eye, looking along +z unless it is turned."""
    with kit.at(at, size=size):
        kit.add(_EYEBALL, shapes.sphere(14))
        with kit.on((1, 1, 1), yaw, pitch):
            kit.ball(_PUPIL, (0, 0, -0.1), (0.52, 0.52, 0.24))


def eyes(kit: Kit, at: Point, size: float, yaw: float = 12.0) -> None:
    """One at `at` and one mirrored. They never quite match."""
    for side in kit.mirrored():
        googly(kit, at, size * (1 + 0.07 * side), yaw, 14 + 6 * side)


def slab(kit: Kit, paint: Paint, at: Point, size: Point, turn: Point = ORIGIN, soft: float = 0.4) -> None:
    """A box patted into shape. At a `soft` of 1 it is a ball."""
    points, faces = shapes.sphere(24)
    kit.add(paint, shapes.Polyhedron(np.sign(points) * np.abs(points) ** soft, faces), place(at, turn, size))


def hoop(kit: Kit, paint: Paint, at: Point, radii: Point, thickness: float) -> None:
    """A level coil, with these radii in x and z."""
    angle = np.linspace(0, 2 * np.pi, 13)
    path = np.column_stack([radii[0] * np.sin(angle), 0 * angle, radii[1] * np.cos(angle)]) + at
    kit.tube(paint, path.tolist(), thickness)


def rope(kit: Kit, paints: Sequence[Paint], y: float, radius: float, thickness: float) -> None:
    """A level ring of coils that are twisted together."""
    angle = np.linspace(0, 2 * np.pi, 26)
    for strand, paint in enumerate(paints):
        twist = 5 * angle + 2 * np.pi * strand / len(paints)
        out, up = radius + 0.7 * thickness * np.cos(twist), y + 0.7 * thickness * np.sin(twist)
        kit.tube(paint, np.column_stack([out * np.sin(angle), up, out * np.cos(angle)]).tolist(), thickness)


def fluted(kit: Kit, paint: Paint, profile: Sequence[Point], flutes: int, depth: float) -> None:
    """A turned shape with ribs down it, as from a mould."""
    radius, height = shapes.smoothed(profile).T[:, :, None]
    angle = np.linspace(0, 2 * np.pi, 6 * flutes, endpoint=False)
    out = radius * (1 - depth + depth * np.abs(np.sin(flutes * angle / 2)))
    kit.add(paint, shapes.loft(np.stack([out * np.sin(angle), height + 0 * angle, out * np.cos(angle)], -1)))


def spots(
    kit: Kit, paint: Paint, radii: Point, places: Iterable[Point], size: float, puff: float = 0.4
) -> None:
    """Pellets pressed onto an ellipsoid about the origin, each at a yaw and a pitch."""
    for yaw, pitch in places:
        with kit.on(radii, yaw, pitch):
            kit.ball(paint, ORIGIN, (size, size, size * puff))


def spread(count: int, lowest: float = -90.0) -> list[Point]:
    """Yaws and pitches, evenly over a ball from the pitch `lowest` up."""
    heights = np.linspace(np.sin(np.radians(lowest)), 1, 2 * count + 1)[1::2]
    return [(137.5 * index, float(np.degrees(np.arcsin(height)))) for index, height in enumerate(heights)]


def leaf(kit: Kit, paint: Paint, at: Point, length: float, pitch: float, width: float = 0.26) -> None:
    """It leans from upright towards +z by `pitch` degrees."""
    with kit.at(at, (pitch, 0, 0), (1, 1, 0.5)):
        path = [ORIGIN, (0, 0.55 * length, 0), (0, length, 0.2 * length)]
        kit.tube(paint, path, *(length * width * share for share in (0.3, 0.95, 0.85, 0.2)))
