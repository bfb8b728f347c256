"""The things that a plain disc or box is carved as, where its name or its place says what it is."""

from __future__ import annotations

import cmath
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.cast import COUNTER, HOLE, NET
from anygame_sdk.looks.finishes import Contour
from anygame_sdk.looks.finishes.colors import WHITE, darker, lighter, luma, mixed
from anygame_sdk.looks.finishes.contours import ellipse, rectangle

PADDLE, BUMPER, ROOF, WALL = "paddle", "bumper", "roof", "wall"
FRIEND, FOE = "friend", "foe"  # the roles of a plain body that is given a face
SMALLEST_FACE = 14  # pixels
INK = (50, 54, 100)  # what black is painted in, since black would show no form
_DEPTHS, STEEL = (22, 20, 52), (214, 220, 234)
_COURSE = 17  # pixels, the height of a wall's stones
_MAX_STONES = 400
_HALO = (13, 11, 9, 7, 5, 3)  # the widths of the veils that make a glow fade out
CAPS = (70, 190, 255)  # of a paddle that has no colour of its own
LAMP = cmath.rect(1, -2.15)  # the way to the light


def halo(core: Contour, color: Rgb | None = None) -> list[Contour]:
    veil = replace(core, color=color or core.color, glow=False, flat=True)
    return [replace(veil, width=wide, opacity=0.3 / wide) for wide in _HALO]


def face(middle: complex, size: float, is_foe: bool) -> list[Contour]:
    """A smile or a scowl, for a body of `size`."""

    def ovals(x: float, y: float, across: float, down: float, by: complex = 0j) -> tuple[Array, ...]:
        spots = (middle + size * (complex(side * x, y) + by) for side in (-1, 1))
        return tuple(ellipse(spot, across * size, down * size) for spot in spots)

    pen = max(0.06 * size, 1.3)
    brows = tuple(middle + size * np.array([side * 0.34 - 0.27j, side * 0.06 - 0.15j]) for side in (-1, 1))
    lips = ellipse(0j, 0.15 * size, 0.09 * size, 0.3, math.pi - 0.3)
    mouth = middle + (0.3j * size - lips if is_foe else 0.17j * size + lips)
    return [
        Contour(ovals(0.19, -0.07, 0.165, 0.185), _DEPTHS, flat=True, opacity=0.8),
        Contour(ovals(0.19, -0.07, 0.135, 0.155), WHITE, flat=True),
        Contour(ovals(0.17, -0.05, 0.075, 0.095), _DEPTHS, flat=True),
        Contour(ovals(0.17, -0.05, 0.03, 0.03, -0.025 - 0.035j), WHITE, flat=True),
        Contour((mouth, *brows * is_foe), _DEPTHS, pen, flat=True),
    ]


def flame(outline: Contour, root: complex) -> list[Contour]:
    """A jet that fills an `outline`, and is hottest at its `root`."""
    layers = (1.0, (255, 110, 36)), (0.74, (255, 196, 60)), (0.44, (255, 250, 214))
    jets = [Contour((root + share * (outline.paths[0] - root),), color, flat=True) for share, color in layers]
    return [*halo(jets[0]), *jets]


def _hole(middle: complex, radius: float, color: Rgb) -> list[Contour]:
    """It is sunk: its lip is lit away from the lamp, and its floor is in shade toward it."""
    floor = mixed(color, _DEPTHS, 0.75 if luma(color) < 0.3 else 0.15)

    def disc(toward: float, share: float, paint: Rgb, opacity: float = 1.0) -> Contour:
        path = ellipse(middle + toward * radius * LAMP, share * radius, share * radius)
        return Contour((path,), paint, flat=True, opacity=opacity)

    rims = [disc(-0.04, 1.02, WHITE, 0.4), disc(0.04, 1.02, _DEPTHS, 0.45), disc(0, 1, darker(floor, 0.55))]
    return rims + [disc(-0.04 * step, 1 - 0.045 * step, floor, 0.45) for step in (1, 2, 3, 4)]


def _counter(middle: complex, radius: float, color: Rgb) -> list[Contour]:
    """A board game's piece: a raised rim round a dished face with a boss."""
    color = lighter(color, 0.12) if luma(color) < 0.12 else color

    def ring(share: float, lower: float = 0.0) -> tuple[Array]:
        return (ellipse(middle - lower * radius * LAMP, share * radius, share * radius),)

    return [
        Contour(ring(0.96), color, bevel=0.16 * radius),
        Contour(ring(0.72, 0.03), lighter(color, 0.4), flat=True),
        Contour(ring(0.72), darker(color, 0.3), flat=True),
        Contour(ring(0.66, 0.05), darker(color, 0.08), flat=True),
        Contour(ring(0.4), color, bevel=0.12 * radius),
    ]


def _bumper(middle: complex, radius: float, color: Rgb) -> list[Contour]:
    """A steel skirt, and a lit cap with a star."""
    corners = np.exp(1j * (np.arange(11) * math.pi / 5 - math.pi / 2)) * np.resize((0.5, 0.22), 11)
    skirt = Contour((ellipse(middle, radius, radius),), mixed(STEEL, color, 0.2), bevel=0.2 * radius)
    cap = Contour((ellipse(middle, 0.76 * radius, 0.76 * radius),), color, bevel=0.3 * radius)
    paint = WHITE if luma(color) < 0.7 else darker(color, 0.45)
    return [
        *halo(skirt, color),
        skirt,
        cap,
        Contour((middle + radius * corners,), paint, flat=True),
    ]


def _masonry(low: complex, high: complex, color: Rgb) -> list[Contour]:
    """Matte stones in courses, which fill a box."""
    size = high - low
    course = max(_COURSE, math.sqrt(size.real * size.imag / _MAX_STONES / 1.7))
    rows, columns = max(round(size.imag / course), 1), max(round(size.real / course / 1.7), 1)
    across, down = size.real / columns, size.imag / rows
    stones = [Contour((rectangle(low, high, (2,) * 4),), darker(color, 0.5), flat=True)]
    for row in range(rows):
        joints = np.unique(((np.arange(columns + 2) - row % 2 / 2) * across).clip(0, size.real))
        for column, (left, right) in enumerate(pairwise(joints.tolist())):
            start, stop = low + complex(left + 0.7, row * down + 0.7), low + complex(right, (row + 1) * down)
            paint = (color, lighter(color, 0.09), darker(color, 0.08))[
                (row * row + 2 * column + row // 2) % 3
            ]
            stones += [
                Contour((rectangle(start, stop - 0.7 - 0.7j, (2,) * 4),), lighter(paint, 0.25), flat=True),
                Contour((rectangle(start + 0.8 + 1.6j, stop - 0.7 - 0.7j, (2,) * 4),), paint, flat=True),
            ]
    return stones


def _roof(low: complex, high: complex, color: Rgb) -> list[Contour]:
    """A building from above: a parapet round a flat roof, with a skylight and a vent."""
    size = high - low
    rim = min(size.real, size.imag, 60) / 10 * (1 + 1j)

    def box(start: complex, stop: complex) -> tuple[Array]:
        start, stop = (low + complex(each.real * size.real, each.imag * size.imag) for each in (start, stop))
        return (rectangle(start, stop, (1.5,) * 4),)

    return [
        Contour((rectangle(low, high, (2,) * 4),), lighter(color, 0.15), bevel=3.0),
        Contour((rectangle(low + rim, high - rim, (1,) * 4),), darker(color, 0.45), flat=True),
        Contour((rectangle(low + 1.4 * rim, high - rim, (1,) * 4),), darker(color, 0.16), flat=True),
        *(Contour(box(x + 0.56j, x + 0.14 + 0.78j), CAPS, bevel=2.0) for x in (0.2, 0.38)),
        Contour(box(0.6 + 0.22j, 0.8 + 0.42j), STEEL, bevel=2.0),
        Contour(box(0.64 + 0.26j, 0.76 + 0.38j), darker(STEEL, 0.5), flat=True),
    ]


def _net(low: complex, high: complex, color: Rgb) -> list[Contour]:
    """A goal from above: a frame of posts round a mesh."""
    frame = rectangle(low + 1.5 + 1.5j, high - 1.5 - 1.5j, (1,) * 4)
    cords = [
        np.array([x + 1j * low.imag, x + 1j * high.imag]) for x in np.arange(low.real, high.real, 5)[1:99]
    ]
    cords += [
        np.array([low.real + 1j * y, high.real + 1j * y]) for y in np.arange(low.imag, high.imag, 5)[1:99]
    ]
    return [
        Contour((frame,), darker(color, 0.6), flat=True),
        *(Contour((cord,), lighter(color, 0.4), 1.0, flat=True) for cord in cords),
        Contour((frame,), color, 3.0),
    ]


def _socket(low: complex, high: complex, color: Rgb) -> list[Contour]:
    """An empty place for a tile, which is sunk."""
    radii, deep = (0.1 * (high - low).real,) * 4, 0.05 * (high - low)
    return [
        Contour((rectangle(low, high + 1.5j, radii),), WHITE, flat=True, opacity=0.4),
        Contour((rectangle(low, high, radii),), darker(color, 0.5), flat=True),
        Contour((rectangle(low + deep, high, radii),), darker(color, 0.28), flat=True),
    ]


DISCS = {HOLE: _hole, COUNTER: _counter, BUMPER: _bumper, PADDLE: _counter}
SLABS = {HOLE: _socket, WALL: _masonry, ROOF: _roof, NET: _net}
