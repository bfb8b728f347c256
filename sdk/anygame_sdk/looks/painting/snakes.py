"""A chain of cells as one body: short tubes from cell to cell, which recur however it bends."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Box, Rgb
from anygame_sdk.looks.finishes import Contour
from anygame_sdk.looks.finishes.colors import WHITE, lighter
from anygame_sdk.looks.finishes.contours import ellipse
from anygame_sdk.looks.painting.accessories import centre

_GIRTH = 0.86  # of a cell's side, leaving room for the line
_TAPER = 0.62, 0.8, 0.92  # from the tip of the tail
_PUPIL = (36, 30, 56)
_WRAP = 8  # a straight jump of this many cells is through the window's edge


class Cell(NamedTuple):
    box: Box
    color: Rgb
    is_marked: bool  # it has eyes, or some other detail that its neighbours lack
    heading: float | None = None  # if it has moved


class Piece(NamedTuple):
    key: Hashable
    contours: Callable[[], list[Contour]]  # about its place
    place: complex
    side: float  # of its cell


def are_joined(one: Box, other: Box) -> bool:
    return abs(centre(one) - centre(other)) < 1.36 * max(one[2], other[2])


def snakes(cells: Sequence[Cell]) -> Iterator[list[Cell]]:
    """Cells in draw order, parted where one body ends and the next begins."""
    start = 0
    for index, (one, other) in enumerate(pairwise(cells), 1):
        jump, side = centre(other.box) - centre(one.box), one.box[2]
        wraps = min(abs(jump.real), abs(jump.imag)) < side / 2 and abs(jump) > _WRAP * side
        if not (wraps or are_joined(one.box, other.box)):
            yield list(cells[start:index])
            start = index
    yield list(cells[start:])


def pieces(cells: Sequence[Cell]) -> Iterator[Piece]:
    """From tail to head. If nothing tells which end is the head, it has neither."""
    way = _way(cells)
    cells = cells[::-1] if way < 0 else cells
    tapers = _TAPER[max(len(_TAPER) + 2 - len(cells), 0) :] if way else ()
    for index, (cell, ahead) in enumerate(zip(cells, (*cells[1:], cells[-1]), strict=True)):
        side = min(cell.box[2:])
        step = (centre(ahead.box) - centre(cell.box)) * are_joined(cell.box, ahead.box)
        shape = (
            complex(round(step.real), round(step.imag)),
            _GIRTH * side * (*tapers, 1)[min(index, len(tapers))],
            cell.color,
        )
        yield Piece(("tube", shape), partial(_tube, *shape), centre(cell.box), side)
    if way:
        head, behind = (
            cells[-1],
            (c for c in cells[::-1] if c.box != cells[-1].box and are_joined(c.box, cells[-1].box)),
        )
        neck = next(behind, None)
        angle = cmath.phase(centre(head.box) - centre(neck.box)) if neck else head.heading or 0.0
        face = round(angle * 16 / math.tau) * math.tau / 16, min(head.box[2:]), head.color
        yield Piece(("head", face), partial(_head, *face), centre(head.box), face[1])


def _way(cells: Sequence[Cell]) -> int:
    """1 if the last cell is the head, -1 if the first is, and 0 if that is not known."""
    first, last = cells[0], cells[-1]
    if len(cells) == 1:
        return 1
    if first.is_marked != last.is_marked:
        return 1 if last.is_marked else -1
    if len(cells) > 2 and (first.color == cells[1].color) != (last.color == cells[-2].color):
        return 1 if first.color == cells[1].color else -1
    along = sum(
        math.cos(cell.heading - cmath.phase(centre(ahead.box) - centre(cell.box)))
        for cell, ahead in pairwise(cells)
        if cell.heading is not None and cell.box != ahead.box
    )
    return 0 if abs(along) < 0.3 * (len(cells) - 1) else 1 if along > 0 else -1


def _tube(step: complex, girth: float, color: Rgb) -> list[Contour]:
    spot = ellipse(0.08 * step, 0.16 * girth, 0.16 * girth)
    return [
        Contour((np.array([0j, step]),), color, girth),
        Contour((spot,), lighter(color, 0.5), flat=True, opacity=0.75),
    ]


def _head(angle: float, side: float, color: Rgb) -> list[Contour]:
    def oval(x: float, y: float, long: float, wide: float) -> tuple[Array, ...]:
        return (ellipse(complex(x, y) * side, long * side, wide * side) * cmath.rect(1, angle),)

    contours = [Contour(oval(0, 0, 0.56, 0.52), color)]
    for y in (-0.27, 0.27):
        contours += [
            Contour(oval(0.08, y, 0.21, 0.21), WHITE),
            Contour(oval(0.15, y, 0.11, 0.11), _PUPIL, flat=True),
        ]
    return contours
