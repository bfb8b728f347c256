"""Keeps terrain as blocks of the world, and repaints only those that have changed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.draw_list import Blit
from anygame_sdk.looks.scenery.finished.blocks import MARGIN, Block, Spot, paint_block
from anygame_sdk.looks.scenery.finished.figures import HOLE, Coat, Figure, Placed
from anygame_sdk.looks.scenery.finished.grid import BLOCK
from anygame_sdk.looks.scenery.finished.sketches import sketch
from anygame_sdk.looks.scenery.finished.sorting import boxes_of, overlaps
from anygame_sdk.looks.scenery.finished.swatches import Swatches
from anygame_sdk.looks.scenery.finished.workshop import Workshop

Cell = tuple[int, int]  # a block's column and row

_CLEAR = Block(None)
_PATIENCE = 5  # frames for which a block may be shown as it was, while it is painted again
_MOST = 0.4  # of the blocks in view
_RESTLESS = 3  # after most blocks have changed in this many frames running, none is painted until they rest


class Figures:
    """A frame's terrain, in the world's pixels."""

    def __init__(self, figures: list[Placed]) -> None:
        self.figures, self.known = figures, set(figures)
        self._boxes: Array | None = None

    def within(self, box: Box) -> tuple[Placed, ...]:
        """Those that reach into `box`. Rects are cut to it, so that what they do elsewhere is no change."""
        if self._boxes is None:
            self._boxes = boxes_of(self.figures)
        found: list[Placed] = []
        left, top, right, bottom = box
        for index in np.flatnonzero(overlaps(np.array(box)[:, None], self._boxes)).tolist():
            figure, x, y = item = self.figures[index]
            if figure.form == "rect" and not figure.line and not figure.detail:
                x0, y0 = max(x, left), max(y, top)
                x1, y1 = min(x + figure.width, right), min(y + figure.height, bottom)
                item = Figure(figure.coat, "rect", x1 - x0, y1 - y0), x0, y0
            found.append(item)
        return tuple(found)

    def sketched(self, box: Box) -> Sequence[Placed]:
        return self.figures

    def changed(self, last: Figures | Labels, cells: list[Cell]) -> Iterable[Cell]:
        """Those of `cells` that may differ from what they were in `last`."""
        if not isinstance(last, Figures):
            return cells
        others = list(self.known ^ last.known)
        if not others or not cells:
            return () if self.figures == last.figures else cells
        hit = overlaps(np.array([_reach(cell) for cell in cells]).T, boxes_of(others)).any(axis=1)
        return [cell for cell, is_hit in zip(cells, np.asarray(hit), strict=True) if is_hit]


class Labels:
    """The same from a material pass, whose top left is at `corner` of the world."""

    def __init__(self, labels: Array, coats: tuple[Coat, ...], corner: tuple[int, int]) -> None:
        self._labels, self._coats, self._corner = labels, coats, corner

    def within(self, box: Box) -> tuple[Placed, ...]:
        (left, top, right, bottom), (x, y) = box, self._corner
        height, width = self._labels.shape
        if left >= x and top >= y and right <= x + width and bottom <= y + height:
            part = self._labels[top - y : bottom - y, left - x : right - x]
        else:  # it goes on as it was at the window's edge
            rows = self._labels.take(np.arange(top - y, bottom - y), axis=0, mode="clip")
            part = rows.take(np.arange(left - x, right - x), axis=1, mode="clip")
        lowest, highest = int(part.min()), int(part.max())
        if lowest == highest:
            coat = self._coats[min(lowest, len(self._coats) - 1)]
            if coat.role != "marking":
                return (
                    () if coat == HOLE else ((Figure(coat, "rect", right - left, bottom - top), left, top),)
                )
        detail = part.astype(np.uint8).tobytes(), self._coats[: highest + 1]
        return ((Figure(HOLE, "labels", right - left, bottom - top, 0, detail), left, top),)

    sketched = within

    def changed(self, last: Figures | Labels, cells: list[Cell]) -> Iterable[Cell]:
        return cells


@dataclass(slots=True)
class _Held:
    figures: tuple[Placed, ...] | None = None  # None if they must be looked up again
    block: Block | None = None
    painted: tuple[Placed, ...] | None = None  # the figures that `block` shows
    late: int = 0  # frames for which it has been out of date


class Terrain:
    def __init__(self, swatches: Swatches, workshop: Workshop) -> None:
        self._swatches, self._workshop = swatches, workshop
        self.source: Figures | Labels = Figures([])
        self._held: dict[Cell, _Held] = {}
        self._is_new, self._restless = False, 0
        self._sketch: tuple[object, Box, Blit] | None = None

    def update(self, source: Figures | Labels) -> None:
        cells = list(self._held)
        for cell in cells if self._restless >= _RESTLESS else source.changed(self.source, cells):
            self._held[cell].figures = None
        self.source, self._is_new = source, True

    def blits(self, view: Box) -> tuple[list[Blit], list[Spot]]:
        """Its pictures within `view`, and where its liquids stir, in the world's pixels."""
        is_new, self._is_new = self._is_new, False
        if isinstance(self.source, Figures) and not self.source.figures:
            return [], []
        if not is_new:
            self._restless = 0
        if self._restless >= _RESTLESS and self._restless % 30:  # now and then, it is looked at again
            self._restless += 1
            self._workshop.is_behind = True
            return [self._sketched(view)], []
        held = self._held = {cell: self._held.get(cell) or _Held() for cell in cells_in(view)}
        changed = 0
        for cell, each in held.items():
            if each.figures is None:
                each.figures = self.source.within(_reach(cell))
                changed += each.figures != each.painted
        due = [(cell, each) for cell, each in held.items() if each.figures is not each.painted]
        for cell, each in sorted(due, key=lambda item: -item[1].late):
            self._paint(cell, each)
        late = [cell for cell, each in due if each.late]
        is_most = len(late) > _MOST * len(held)
        self._restless = self._restless + 1 if is_most and is_new and changed > _MOST * len(held) else 0
        if is_most:
            return [self._sketched(view)], []
        missing = {cell for cell in late if held[cell].block is None or held[cell].late > _PATIENCE}
        blits, spots = [self._sketched(_around(missing))] if missing else [], list[Spot]()
        for (column, row), each in held.items():
            if each.block and each.block.bitmap and (column, row) not in missing:
                blits.append((each.block.bitmap, (column * BLOCK, row * BLOCK)))
                spots += each.block.spots
        return blits, spots

    def _paint(self, cell: Cell, held: _Held) -> None:
        figures, block = held.figures or (), held.block
        if figures != held.painted:
            make = partial(paint_block, self._swatches, figures, *cell)
            block = self._workshop.get((cell, figures), 4 * BLOCK**2, make) if figures else _CLEAR
        if block:
            held.block, held.painted, held.late = block, held.figures, 0
        else:
            held.late += 1

    def _sketched(self, box: Box) -> Blit:
        if not self._sketch or self._sketch[0] is not self.source or self._sketch[1] != box:
            self._sketch = self.source, box, (sketch(self._swatches, self.source.sketched(box), box), box[:2])
        return self._sketch[2]


def cells_in(view: Box, side: int = BLOCK) -> list[Cell]:
    left, top, right, bottom = view
    columns = range(left // side, (right - 1) // side + 1)
    return [(column, row) for row in range(top // side, (bottom - 1) // side + 1) for column in columns]


def _reach(cell: Cell) -> Box:
    x, y = cell[0] * BLOCK, cell[1] * BLOCK
    return x - MARGIN, y - MARGIN, x + BLOCK + MARGIN, y + BLOCK + MARGIN


def _around(cells: Iterable[Cell]) -> Box:
    columns, rows = zip(*cells, strict=True)
    return min(columns) * BLOCK, min(rows) * BLOCK, (max(columns) + 1) * BLOCK, (max(rows) + 1) * BLOCK
