"""Pieces: scenery that is painted about its own corner, so that it can move for the cost of a blit."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import groupby

import numpy as np
from PIL import Image

from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.finishes import Part
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.scenery.finished.blocks import MARGIN, paint_block
from anygame_sdk.looks.scenery.finished.dressing import STAR_GLOW, star
from anygame_sdk.looks.scenery.finished.figures import STAR, Placed, SceneryFigure, draw_figures, extent
from anygame_sdk.looks.scenery.finished.grid import BLOCK
from anygame_sdk.looks.scenery.finished.sketches import sketch
from anygame_sdk.looks.scenery.finished.swatches import Swatches
from anygame_sdk.looks.scenery.finished.terrain import FigureTerrain, cells_in
from anygame_sdk.looks.scenery.finished.workshop import Workshop

_ROOM = 12  # pixels round a piece, for its shadow or glow
_SMALL = 110  # pixels; a prop or hazard up to this size is finished as a drawing is


class PiecePainter:
    """`upright` is for a side view, where props are in the distance and so have no dark outline."""

    def __init__(self, swatches: Swatches, workshop: Workshop, upright: bool) -> None:
        self._swatches, self._workshop = swatches, workshop
        self._drawn = ("hazard",) if upright else ("hazard", "prop")

    def blits(self, pieces: Iterable[list[Placed]], view: Box) -> list[Blit]:
        blits, find = [], self._workshop.find
        left, top, right, bottom = view
        for piece in pieces:
            figure, x, y = piece[0]
            if len(piece) == 1 and figure.coat.role == "marking":
                if figure.coat.surface == STAR:
                    blits.append((star(self._swatches.manner, figure), (x - STAR_GLOW, y - STAR_GLOW)))
                elif x < right and y < bottom and x + figure.width > left and y + figure.height > top:
                    if figure.width > right - left or figure.height > bottom - top:
                        figure, x, y = _shortened(figure, x, y, view)
                    if figure.form != "picture" and figure.width * figure.height > 3 * (right - left) * (
                        bottom - top
                    ):
                        blits.append((self._blended(figure, (x, y), view), (left, top)))
                        continue
                    blits.append((find(figure) or self._mark(figure), (x, y)))
                continue
            x, y, x1, y1 = extent(piece)
            if x - _ROOM < right and y - _ROOM < bottom and x1 + _ROOM > left and y1 + _ROOM > top:
                own = tuple([(figure, at_x - x + _ROOM, at_y - y + _ROOM) for figure, at_x, at_y in piece])
                blits.append(
                    (self._body(own, x1 - x + 2 * _ROOM, y1 - y + 2 * _ROOM), (x - _ROOM, y - _ROOM))
                )
        return blits

    def _mark(self, figure: SceneryFigure) -> Bitmap:
        bitmap = self._blended(figure, (0, 0), (0, 0, figure.width, figure.height))
        return self._workshop.keep(figure, bitmap.pixels.nbytes, bitmap)

    def _blended(self, figure: SceneryFigure, corner: tuple[int, int], area: Box) -> Bitmap:
        bitmap = sketch(self._swatches, [(figure, *corner)], area, smooth=True)
        if figure.coat.blend != "normal":
            pixels = bitmap.pixels.copy()
            if figure.coat.blend in ("multiply", "min"):
                pixels += ~pixels[..., 3:]
            pixels[..., 3] = 255
            bitmap = Bitmap(pixels, figure.coat.blend)
        return bitmap

    def _body(self, figures: tuple[Placed, ...], width: int, height: int) -> Bitmap:
        is_drawn = max(width, height) <= _SMALL + 2 * _ROOM and figures[0][0].coat.role in self._drawn
        is_drawn &= all(f.form != "picture" and f.coat.surface in ("plain", "stripes") for f, _, _ in figures)
        make, size = (
            partial(self._finish if is_drawn else self._paint, figures, width, height),
            4 * width * height,
        )
        if bitmap := self._workshop.get(figures, size, make, wait=True):
            return bitmap
        key = "sketch", figures
        return self._workshop.find(key) or self._workshop.keep(
            key, size, sketch(self._swatches, figures, (0, 0, width, height))
        )

    def _paint(self, figures: tuple[Placed, ...], width: int, height: int) -> Steps[Bitmap]:
        pixels, source = np.zeros((height, width, 4), np.uint8), FigureTerrain(list(figures))
        for column, row in cells_in((0, 0, width, height)):
            x, y = column * BLOCK, row * BLOCK
            near = source.within((x - MARGIN, y - MARGIN, x + BLOCK + MARGIN, y + BLOCK + MARGIN))
            block = yield from paint_block(self._swatches, near, column, row)
            if block.bitmap:
                pixels[y : y + BLOCK, x : x + BLOCK] = block.bitmap.pixels[: height - y, : width - x]
        return Bitmap(pixels)

    def _finish(self, figures: tuple[Placed, ...], width: int, height: int) -> Steps[Bitmap]:
        parts, finish = [], self._swatches.manner.finish
        for coat, group in groupby(figures, lambda item: item[0].coat):
            shapes, mask = list(group), Image.new("L", (4 * width, 4 * height))
            draw_figures(mask, shapes, (0, 0), 4, lambda _: 255)
            if box := (mask := mask.reduce(2)).getbbox():
                flat, first = coat.role == "marking", shapes[0][0]
                bevel = 0.4 * min(first.width, first.height) if first.form == "rect" else None
                parts.append(
                    Part(
                        np.asarray(mask.crop(box)), box[:2], coat.color, flat, False, coat.alpha / 255, bevel
                    )
                )
        line = finish.line((width - 2 * _ROOM, height - 2 * _ROOM))
        picture = yield from finish.lit(parts, (width, height), 2, line)
        return Bitmap(np.ascontiguousarray(finish.edged(picture, 2, line)))


def _shortened(figure: SceneryFigure, x: int, y: int, view: Box) -> Placed:
    """A rect that is longer than the view, as one of the view's length that shows the same in it."""
    if figure.form != "rect" or figure.line or figure.detail:
        return figure, x, y
    width, height = min(figure.width, view[2] - view[0]), min(figure.height, view[3] - view[1])
    x, y = max(x, min(view[0], x + figure.width - width)), max(y, min(view[1], y + figure.height - height))
    return figure._replace(width=width, height=height), x, y
