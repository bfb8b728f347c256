"""Keeps terrain as blocks of the world, and repaints only those that have changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.scenery.finished.blocks import MARGIN, PaintedBlock, Spot, paint_block
from anygame_sdk.looks.scenery.finished.figures import HOLE, Coat, Placed, SceneryFigure
from anygame_sdk.looks.scenery.finished.grid import BLOCK
from anygame_sdk.looks.scenery.finished.sketches import sketch
from anygame_sdk.looks.scenery.finished.sorting import boxes_of, overlaps
from anygame_sdk.looks.scenery.finished.swatches import Swatches
from anygame_sdk.looks.scenery.finished.workshop import Workshop

Cell = tuple[int, int]  # a block's column and row

_CLEAR = PaintedBlock(None)
_EVERYWHERE = np.array([[-1], [-1], [1], [1]]) << 40
_PATIENCE = 5  # frames for which a block may be shown as it was, while it is painted again
_MOST = 0.4  # of the blocks in view
_MAX_CHANGES = 1000
_BORDER = BLOCK + MARGIN  # the most that a block reads outside the window
_RESTLESS = 3  # after most blocks have changed in this many frames running, none is painted until they rest


class FigureTerrain:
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
                item = SceneryFigure(figure.coat, "rect", x1 - x0, y1 - y0), x0, y0
            found.append(item)
        return tuple(found)

    def sketched(self, box: Box) -> Sequence[Placed]:
        return self.figures

    def changes(self, last: FigureTerrain | PassTerrain) -> Array:
        """The boxes (4, n) in which it may differ from `last`."""
        others = list(self.known ^ last.known) if isinstance(last, FigureTerrain) else []
        return boxes_of(others) if others else _EVERYWHERE


class PassTerrain:
    """The same from a material pass, whose top left is at `corner` of the world.

    Past the window's edge it goes on as it was at the edge, or where it has scrolled off, as `last` had it.
    """

    def __init__(self, labels: Array, coats: tuple[Coat, ...], corner: tuple[int, int], last: object) -> None:
        self._labels, self._coats = np.pad(labels.astype(np.uint8), _BORDER, "edge"), coats
        self._corner = corner[0] - _BORDER, corner[1] - _BORDER
        if isinstance(last, PassTerrain) and last._labels.shape == self._labels.shape:
            right, down = self._corner[0] - last._corner[0], self._corner[1] - last._corner[1]
            if 0 < max(abs(right), abs(down)) < _BORDER:
                (height, width), seen = labels.shape, np.s_[_BORDER:-_BORDER, _BORDER:-_BORDER]
                rows = slice(0 if down > 0 else _BORDER, None if down < 0 else _BORDER + height)
                columns = slice(0 if right > 0 else _BORDER, None if right < 0 else _BORDER + width)
                self._labels[rows, columns] = np.roll(last._labels, (-down, -right), (0, 1))[rows, columns]
                self._labels[seen] = labels

    def within(self, box: Box) -> tuple[Placed, ...]:
        (left, top, right, bottom), (x, y) = box, self._corner
        part = self._labels[top - y : bottom - y, left - x : right - x]
        lowest, highest = int(part.min()), int(part.max())
        if lowest == highest:
            coat = self._coats[min(lowest, len(self._coats) - 1)]
            if coat.role != "marking":
                return (
                    ()
                    if coat == HOLE
                    else ((SceneryFigure(coat, "rect", right - left, bottom - top), left, top),)
                )
        detail = part.tobytes(), self._coats[: highest + 1]
        return ((SceneryFigure(HOLE, "labels", right - left, bottom - top, 0, detail), left, top),)

    sketched = within

    def changes(self, last: FigureTerrain | PassTerrain) -> Array:
        return _EVERYWHERE


@dataclass(slots=True)
class _Held:
    figures: tuple[Placed, ...] | None = None  # None if they must be looked up again
    last: tuple[Placed, ...] | None = None  # as they were last looked up
    block: PaintedBlock | None = None
    painted: tuple[Placed, ...] | None = None  # the figures that `block` shows
    rough: tuple[object, Bitmap] | None = None  # figures, and their stand-in
    late: int = 0  # frames for which it has been out of date


class TerrainBlocks:
    """If it `is_whole`, what lies outside the view is known too, and is painted before it scrolls in."""

    def __init__(self, swatches: Swatches, workshop: Workshop, is_whole: bool) -> None:
        self._swatches, self._workshop, self._is_whole = swatches, workshop, is_whole
        self._view: Box | None = None
        self._ahead: dict[Cell, _Held] = {}
        self.source: FigureTerrain | PassTerrain = FigureTerrain([])
        self._held: dict[Cell, _Held] = {}
        self._changes = boxes_of([])  # those that the held blocks have yet to be checked for
        self._is_new, self._restless = False, 0
        self._sketch: tuple[object, Box, Blit] | None = None

    def update(self, source: FigureTerrain | PassTerrain) -> None:
        if self._restless >= _RESTLESS or not self._held:
            self._changes = _EVERYWHERE
        else:
            self._changes = np.concatenate([self._changes, source.changes(self.source)], axis=1)
        self.source, self._is_new = source, True

    def blits(self, view: Box) -> tuple[list[Blit], list[Spot]]:
        """Its pictures within `view`, and where its liquids stir, in the world's pixels."""
        is_new, self._is_new = self._is_new, False
        if isinstance(self.source, FigureTerrain) and not self.source.figures:
            self._held = {}
            return [], []
        if not is_new:
            self._restless = 0
        if self._restless >= _RESTLESS and self._restless % 120:  # now and then, it is looked at again
            self._restless += 1
            self._workshop.is_behind = True
            return [self._sketched(view)], []
        held = self._held = {cell: self._held.get(cell) or _Held() for cell in cells_in(view)}
        self._check(view)
        changed = 0
        for cell, each in held.items():
            if each.figures is None:
                each.figures = self.source.within(_reach(cell))
                changed += each.last not in (None, each.figures)
                each.last = each.figures
        due = [(cell, each) for cell, each in held.items() if each.figures is not each.painted]
        for cell, each in sorted(due, key=lambda item: -item[1].late):
            self._paint(cell, each)
        late = [cell for cell, each in due if each.late]
        is_most = len(late) > _MOST * len(held)
        self._restless = self._restless + 1 if is_most and is_new and changed > _MOST * len(held) else 0
        if is_most:
            return [self._sketched(view)], []
        if self._is_whole and self._workshop.live and self._view not in (None, view):
            self._paint_ahead(view)
        self._view = view
        blits, spots = list[Blit](), list[Spot]()
        for (column, row), each in held.items():
            x, y = column * BLOCK, row * BLOCK
            if each.block is None or each.late > _PATIENCE:
                if not each.rough or each.rough[0] is not each.figures:
                    area = x, y, x + BLOCK, y + BLOCK
                    each.rough = each.figures, sketch(self._swatches, each.figures or (), area)
                blits.append((each.rough[1], (x, y)))
            elif each.block.bitmap:
                blits.append((each.block.bitmap, (x, y)))
                spots += each.block.spots
        return blits, spots

    def _paint_ahead(self, view: Box) -> None:
        around = cells_in((view[0] - BLOCK, view[1] - BLOCK, view[2] + BLOCK, view[3] + BLOCK))
        self._ahead = {cell: self._ahead.get(cell) or _Held() for cell in around if cell not in self._held}
        for cell, held in self._ahead.items():
            if held.block is None and self._workshop.has_time:
                held.figures = self.source.within(_reach(cell))
                self._paint(cell, held)  # the workshop keeps it

    def _check(self, view: Box) -> None:
        """Live, a change waits until it is in view, since many games stop drawing what has scrolled off."""
        if self._changes.size:
            hit = overlaps(np.array([_reach(cell) for cell in self._held]).T, self._changes)
            is_due = overlaps(np.array(view)[:, None], self._changes)[0] | (not self._workshop.live)
            for held, is_hit in zip(self._held.values(), np.asarray(hit[:, is_due].any(axis=1)), strict=True):
                if is_hit:
                    held.figures = None
            self._changes = self._changes[:, hit.any(axis=0) & ~is_due]
            if self._changes.shape[1] > _MAX_CHANGES:
                self._changes = _EVERYWHERE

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
