"""Finds the snakes among cells, in whatever order the game drew them, and which end of each is its head."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from anygame_sdk.frame import Box, Rgb, Shape
from anygame_sdk.looks.painting.accessories import Stroke, centre, is_inside
from anygame_sdk.looks.painting.own_pictures import as_shape

_WRAP = 8  # a straight jump of this many cells is through the window's edge
_MOST_RUNS = 48  # that are searched for ends that meet
_ALIKE = 60  # levels between the colours of one snake's cells
_CLOSEST = 0.5  # of a side. Cells that overlap more than this add nothing to a body


class Cell(NamedTuple):
    at: complex  # its centre
    side: int
    color: Rgb
    is_marked: bool  # it has eyes, or some other small detail
    heading: float | None = None  # if it has moved


def is_cell(stroke: Stroke, slack: float = 0.0) -> bool:
    """A square or a disc, and more than a speck. Its sides may differ by `slack`, as a share."""
    is_plain = isinstance(stroke, Shape) and stroke.form in ("rect", "circle", "ellipse")
    short, long = sorted(stroke.box[2:])
    return is_plain and long - short <= 2 + slack * short and short >= 5


def cells_of(strokes: Sequence[Stroke]) -> list[list[Stroke]] | None:
    """A body of like cells, each with its own details, or None for any other."""
    cells: list[list[Stroke]] = []
    if len(strokes) < 2 or not all(isinstance(stroke, Shape) for stroke in strokes):
        return None
    for stroke in strokes:
        for cell in (*cells[-1:], *cells[:1]):
            if is_inside(stroke.box, cell[0].box):
                cell.append(stroke)
                break
        else:
            like = cells[-1][0] if cells else stroke
            if not (is_cell(stroke) and 0.7 < stroke.box[2] / like.box[2] < 1.4):
                return None
            cells.append([stroke])
    return cells


def links_of(strokes: Sequence[Stroke]) -> list[Cell]:
    """The cells among the strokes of what is known to be a snake. A tongue, a glow or a shadow is none."""
    solids = [s for s in map(as_shape, strokes) if isinstance(s, Shape) and s.alpha > 200]
    bodies = [s for s in solids if is_cell(s, 0.3)]
    side = max((min(s.box[2:]) for s in bodies), default=0)
    if any(min(s.box[2:]) > 0.6 * side and not is_cell(s, 0.3) for s in solids):
        return []
    cells: list[Cell] = []
    for shape in bodies:
        if 2 * min(shape.box[2:]) <= side:
            continue
        cell = Cell(centre(shape.box), min(shape.box[2:]), shape.color, False)
        if not cells or abs(cell.at - cells[-1].at) > 0.25 * side or cell.side > cells[-1].side:
            cells.append(cell)
        elif not shape.width and cell.side > 0.7 * cells[-1].side and max(cells[-1].color) < max(cell.color):
            cells[-1] = cell._replace(side=max(cell.side, cells[-1].side))  # it lies on its shadow or border
    marks = [centre(s.box) for s in solids if 2 * max(s.box[2:]) < side]
    for end in (0, -1) if cells else ():
        cells[end] = cells[end]._replace(is_marked=any(abs(at - cells[end].at) < 0.6 * side for at in marks))
    return cells


def are_joined(one: Cell, other: Cell) -> bool:
    step, side = other.at - one.at, max(one.side, other.side)
    return abs(step) < side * (1.36 if step.real and step.imag else 1.7)


def is_chain(cells: Sequence[Sequence[Stroke]]) -> bool:
    """A snake, which the window's edge may break once. Four like squares are a puzzle's piece."""
    bodies = [body for body, *_ in cells if isinstance(body, Shape)]
    if len(bodies) == 4 and {(body.form, body.color) for body in bodies} == {("rect", bodies[0].color)}:
        return False
    return sum(not _touch(a.box, b.box) for a, b in pairwise(bodies)) <= (len(bodies) > 4)


def chains(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Each body from its tail to its head. Of cells in one place, the last drawn shows."""
    runs: list[list[Cell]] = []
    for cell in {cell.at: cell for cell in cells}.values():
        if runs and (are_joined(runs[-1][-1], cell) or _wraps(runs[-1][-1], cell)):
            runs[-1].append(cell)
        else:
            runs.append([cell])
    return [_thinned(run[:: _way(run)]) for run in (_linked(runs) if len(runs) <= _MOST_RUNS else runs)]


def _touch(one: Box, other: Box) -> bool:
    return abs(centre(one) - centre(other)) < 1.36 * max(one[2], other[2])


def _wraps(one: Cell, other: Cell) -> bool:
    jump = other.at - one.at
    return min(abs(jump.real), abs(jump.imag)) < one.side / 2 and abs(jump) > _WRAP * one.side


def _linked(runs: list[list[Cell]]) -> list[list[Cell]]:
    """Runs whose ends meet are one, as when a head is drawn last or a board is drawn row by row."""
    bodies: list[list[Cell]] = []
    for run in runs:
        for body in list(bodies):
            ways = ((a, b) for a in (body, body[::-1]) for b in (run, run[::-1]) if _meet(a, b))
            if pair := next(ways, None):
                bodies.remove(body)
                run = pair[0] + pair[1]
        bodies.append(run)
    return bodies


def _meet(one: list[Cell], other: list[Cell]) -> bool:
    is_kin = min(len(one), len(other)) == 1 or math.dist(one[-1].color, other[0].color) < _ALIKE
    return is_kin and are_joined(one[-1], other[0])


def _way(cells: Sequence[Cell]) -> int:
    """1 if the last cell is the head, and -1 if the first is, as it is in most games."""
    first, last = cells[0], cells[-1]
    if first.is_marked != last.is_marked:
        return 1 if last.is_marked else -1
    if len(cells) > 2 and (first.color == cells[1].color) != (last.color == cells[-2].color):
        return 1 if first.color == cells[1].color else -1
    along = sum(
        math.cos(cell.heading - cmath.phase(ahead.at - cell.at))
        for cell, ahead in pairwise(cells)
        if cell.heading is not None
    )
    if abs(along) > 0.1 * len(cells):
        return 1 if along > 0 else -1
    is_starting = first.color == last.color and first.at.imag == last.at.imag  # a snake sets out rightward
    return 1 if is_starting and last.at.real > first.at.real else -1


def _thinned(cells: list[Cell]) -> list[Cell]:
    kept = cells[-1:]
    for cell in cells[-2::-1]:
        if abs(cell.at - kept[-1].at) >= _CLOSEST * cell.side:
            kept.append(cell)
    return kept[::-1]
