"""Paints and pieces that several models share."""

from __future__ import annotations

import numpy as np

from anygame_samples.finished import shapes
from anygame_samples.finished.kit import ORIGIN, Kit, Paint
from anygame_samples.finished.space import Point
from anygame_samples.styles.ink.pigments import INDIGO, OCHRE, SHELL, SUMI, VERMILION

#: The patterns that body.frag draws for a paint's mark.
RIBS, TILES, SCALES, STRIPES = 1, 2, 3, 4


def flat(color: str, line: float = 0.0) -> Paint:
    """Pigment laid on top, without shade."""
    return Paint(color, line=line, glow=1)


INK = flat(SUMI)
BLACK = Paint("#35313a", "#262329", line=0.6)
WHITE = Paint(SHELL, glow=0.35)
RED = Paint(VERMILION, glow=0.25)
BLUE = Paint("#3d69b4", INDIGO)
GOLD = Paint("#f6c845", OCHRE, line=0.7, glow=0.4)
STRAW = Paint("#f3d47e", glow=0.3)
SKIN = Paint("#fbdfba", glow=0.7, line=0.7)
WOOD = Paint("#b57c46", "#96603a")
BARK = Paint("#574038", "#3a2c2a", line=0.7)
STONE = Paint("#a9a79e", "#7c7d7c", mark=RIBS)
STEEL = Paint("#f2f5f2", glow=0.6, line=0.6)


def disc(kit: Kit, paint: Paint, at: Point, radius: float) -> None:
    """A dot that faces +z."""
    with kit.at(at, (90, 0, 0)):
        kit.add(paint, shapes.lathe([(radius, -0.008), (radius, 0.008)], 16))


def eye(kit: Kit, size: float, white: str = SHELL) -> None:
    """A staring eye on the xy plane."""
    kit.ball(INK, ORIGIN, (1.22 * size, 1.22 * size, 0.3 * size))
    kit.ball(flat(white), (0, 0, 0.12 * size), (size, size, 0.4 * size))
    kit.ball(INK, (-0.1 * size, 0, 0.42 * size), (0.5 * size, 0.55 * size, 0.22 * size))


def glare(kit: Kit, size: float) -> None:
    """An eye and its brow in two dabs, with the nose towards -x."""
    kit.ball(INK, ORIGIN, (0.62 * size, size, 0.4 * size))
    kit.tube(INK, [(-size, 0.9 * size, 0), (1.3 * size, 1.7 * size, -0.2 * size)], 0.42 * size, 0.2 * size)


def whirl(kit: Kit, paint: Paint, radius: float) -> None:
    """Three commas chasing each other on the xy plane."""
    for start in (0, 120, 240):
        angles, reach = (
            np.radians(start + np.array([0, 50, 100, 150])),
            radius * np.array([0.45, 0.7, 0.85, 0.9]),
        )
        path = np.column_stack([reach * np.cos(angles), reach * np.sin(angles), np.zeros(4)])
        with kit.at(size=(1, 1, 0.25)):
            kit.tube(paint, path.tolist(), 0.33 * radius, 0.15 * radius, 0.02 * radius)


def straw_hat(kit: Kit, radius: float) -> None:
    with kit.at(size=radius):
        kit.lathe(STRAW, [(1, 0), (0.98, 0.04), (0.03, 0.56)], sides=24)
        for _ in kit.around(10):
            kit.tube(flat("#8a622c"), [(0, 0.47, 0.2), (0, 0.06, 0.95)], 0.012, 0.026)
        kit.ball(RED, (0, 0.55, 0), 0.09)


def katana(kit: Kit, length: float) -> None:
    """Held at the origin, pointing up and curving back."""
    kit.tube(BLACK, [(0, -0.09, 0), (0, 0.05, 0)], 0.022)
    kit.ball(GOLD, (0, 0.06, 0), (0.055, 0.018, 0.055))
    kit.tube(STEEL, [(0, 0.08, 0), (0, 0.55 * length, 0), (0, length, -0.12 * length)], 0.028, 0.03, 0.008)


def roof(kit: Kit, color: str, y: float, half: Point, rise: float, top: float = 0.3) -> None:
    """Tiles that sweep up at the corners. `half` is across and deep at the eaves; `top` is the share left."""
    side = np.linspace(-1, 1, 6, endpoint=False)
    x, z = (
        np.concatenate([side, side**0, -side, -(side**0)]),
        np.concatenate([side**0, -side, -(side**0), side]),
    )
    rings = []
    for share, drop in ((0.04, 0.03), (0, 0), (0.3, 0), (0.65, 0), (1, 0)):
        width = 1 + (top - 1) * share
        height = y - drop + rise * share**1.5 + 0.24 * half[1] * np.abs(x * z) ** 2.5 * (1 - share) ** 2
        rings.append(np.column_stack([x * width * half[0], height, z * width * half[1]]))
    kit.add(Paint(color, mark=TILES, glow=0.4), shapes.loft(np.array(rings)))
    for corner in range(0, 24, 6):
        hip = [ring[corner] for ring in rings[1:]]
        kit.tube(INK, [hip[0] * (1.08, 1, 1.08) + (0, 0.035, 0), *hip], 0.008, 0.018, 0.01)
