"""Paints a split screen: each pane's scenery as a game of its own, and nothing over a pane's edge."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from anygame_sdk.frame import Box, Camera, Entity, Frame, Shape
from anygame_sdk.frame.boxes import overlap
from anygame_sdk.frame.drawing import Drawing, WrappedPasses
from anygame_sdk.frame.rows import BakedBackdrop, Part
from anygame_sdk.frame.values import Pane
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.scenery.finished.painter import SettingPainter


class PanePainter:
    def __init__(self, painter: Callable[[], SettingPainter]) -> None:
        self._painters = defaultdict[int, SettingPainter](painter)
        self._gaps = Bitmap(np.zeros((0, 0, 4), np.uint8))

    @property
    def is_ready(self) -> bool:
        return all(painter.is_ready for painter in self._painters.values())

    def paint(self, frame: Frame, cast: Cast) -> tuple[Bitmap, list[Blit]]:
        """As `SettingPainter.paint`. What lies between the panes is black."""
        if self._gaps.pixels.shape[1::-1] != frame.size:
            self._gaps = Bitmap(np.full((*frame.size[::-1], 4), (0, 0, 0, 255), np.uint8))
        blits: list[Blit] = []
        for number, pane in enumerate(frame.camera.panes):
            base, nearer = self._painters[number].paint(_pane_frame(frame, pane), cast)
            left, top, _, _ = pane.box
            moved = ((bitmap, (x + left, y + top)) for bitmap, (x, y) in [(base, (0, 0)), *nearer])
            blits += [blit for each in moved if (blit := cropped(each, pane.box))]
        return self._gaps, blits


def pane_of(entity: Entity, frame: Frame) -> Box:
    """The part of the window that it may be painted in."""
    drawn = next((stroke.clip for stroke in frame.drawing.of(entity).strokes if stroke.clip), entity.box)
    return next((pane.box for pane in frame.camera.panes if _meets(drawn, pane.box)), (0, 0, *frame.size))


def cropped(blit: Blit, box: Box) -> Blit | None:
    bitmap, (x, y) = blit
    whole = x, y, bitmap.pixels.shape[1], len(bitmap.pixels)
    left, top, width, height = part = overlap(whole, box)
    if part == whole:
        return blit
    pixels = bitmap.pixels[top - y : top - y + height, left - x : left - x + width]
    return (Bitmap(pixels.copy(), bitmap.blend), (left, top)) if pixels.size else None


def _pane_frame(frame: Frame, pane: Pane) -> Frame:
    """A frame of the pane alone, with only what its scenery depends on."""
    x, y, width, height = pane.box
    parts = frame.drawing.layer("scenery")
    own = tuple(_moved(part, -x, -y) for part in parts if _meets(overlap(part.box, part.clip), pane.box))
    entities = tuple(
        replace(each, box=_shifted(each.box, -x, -y)) for each in frame.entities if _meets(each.box, pane.box)
    )
    stored = _Scenery(frame, own)
    return replace(frame, size=(width, height), stored=stored, entities=entities, camera=Camera(pane.offset))


class _Scenery(WrappedPasses):
    def __init__(self, frame: Frame, parts: tuple[Part, ...]) -> None:
        super().__init__(frame.stored)
        self._parts = parts

    def drawing(self, frame: Frame) -> Drawing:
        return _SceneryDrawing(frame, self._parts)


class _SceneryDrawing(Drawing):
    def __init__(self, frame: Frame, parts: tuple[Part, ...]) -> None:
        super().__init__(frame)
        self._scenery = parts

    def layer(self, name: str) -> tuple[Part, ...]:
        return self._scenery if name == "scenery" else ()


def _moved(part: Part, across: int, down: int) -> Part:
    """The pane's edge will do for its clip."""
    part = replace(part, box=_shifted(part.box, across, down), clip=None)
    if isinstance(part, Shape):
        part.points = tuple((x + across, y + down) for x, y in part.points)
    elif isinstance(part, BakedBackdrop):
        part.view = _shifted(part.view, across, down)
    return part


def _shifted(box: Box, across: int, down: int) -> Box:
    return box[0] + across, box[1] + down, box[2], box[3]


def _meets(one: Box, other: Box) -> bool:
    return min(overlap(one, other)[2:]) > 0
