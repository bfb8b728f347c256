"""A table's rows as strokes, made only for the rows that are asked for."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from anygame_sdk.frame import table as forms
from anygame_sdk.frame.boxes import overlap, stretched
from anygame_sdk.frame.strokes import BLENDS, LAYERS, Blit, Placed, Shape, Text
from anygame_sdk.frame.table import PACKED_ROW, ROW, StrokeTable
from anygame_sdk.frame.values import Array, Box, Rgb

_PIECE_AT = ROW.itemsize - 8  # a row ends with its piece and its count


@dataclass(slots=True, unsafe_hash=True)
class BakedBackdrop(Placed):
    """Strokes that were drawn once on a canvas, which now lies at `box`. Iterate it for those in view."""

    table: StrokeTable = field(repr=False)  # frames share it, and its `hash` says when it has changed
    canvas: Box  # the canvas's own rect
    view: Box  # the part of the window that it is drawn in

    def __iter__(self) -> Iterator[Shape | Blit]:
        strokes = TableReader(self.table, self.view, self).values(_in_view(self.table.rows["box"], self))
        return (stroke for stroke in strokes if not isinstance(stroke, BakedBackdrop))


Part = Shape | Blit | BakedBackdrop
#: Form, flags, blend, colour, alpha, box, numbers, picture or table, and words. clip.proto explains them.
Row = tuple[int, int, int, Rgb, int, Box, Sequence[float], Any, str]


class TableReader:
    """One table, seen through `view`. A backdrop's table is read as it lies `on` that backdrop."""

    def __init__(self, table: StrokeTable, view: Box, on: BakedBackdrop | None = None) -> None:
        self.table, self._view, self._on = table, view, on
        self._ends = np.cumsum(table.rows["count"], dtype=np.int64)
        self._texts = np.cumsum(table.rows["form"] == forms.TEXT) - 1
        self._bytes = np.ascontiguousarray(table.rows).view(np.uint8).reshape(-1, ROW.itemsize)

    def in_layer(self, name: str) -> Array:
        """The indices of a layer's rows."""
        return np.flatnonzero(self.table.rows["layer"] == LAYERS.index(name))

    def of_entity(self, id: int) -> Array:
        """The indices of an entity's rows."""
        ids, order = self._by_entity
        return order[ids.searchsorted(id) : ids.searchsorted(id, "right")]

    @cached_property
    def _by_entity(self) -> tuple[Array, Array]:
        ids = self.table.rows["entity"].astype(np.int64)
        order = np.argsort(ids, kind="stable")
        return ids[order], order

    def content(self, indices: Array) -> Hashable:
        """Equal for two tables' rows if they give equal strokes, wherever in its table each has them."""
        table, rows = self.table, self._bytes[indices]
        form, counts = rows[:, 0], table.rows["count"][indices].astype(np.int64)
        numbers = np.repeat(self._ends[indices] - counts.cumsum(), counts) + np.arange(counts.sum())
        pieces = table.rows["piece"][indices[form >= forms.PICTURE]].tolist()
        return (
            self._view,
            rows[:, :_PIECE_AT].tobytes() + counts.tobytes() + table.numbers[numbers].tobytes(),
            tuple([table.pieces[piece].hash for piece in pieces]),
            tuple([table.words[text] for text in self._texts[indices[form == forms.TEXT]].tolist()]),
        )

    def contents(self, indices: Array) -> Iterator[Hashable]:
        """The same, row by row."""
        table, size = self.table, ROW.itemsize
        data, numbers = self._bytes[indices].tobytes(), table.numbers.tobytes()
        columns = table.rows["piece"], table.rows["count"], self._ends, self._texts
        for at, piece, count, end, text in zip(
            range(0, len(data), size), *(column[indices].tolist() for column in columns), strict=True
        ):
            yield (
                self._view,
                data[at : at + _PIECE_AT] + numbers[8 * (end - count) : 8 * end],
                data[at] >= forms.PICTURE and table.pieces[piece].hash,
                data[at] == forms.TEXT and table.words[text],
            )

    def values(self, indices: Array) -> Iterator[Part]:
        return (part_of(*row, self._view, self._on) for row in self.rows(indices))

    def rows(self, indices: Array) -> Iterator[tuple[Row, str, int, int]]:
        """Each with its layer, entity and material."""
        table = self.table
        rows = PACKED_ROW.iter_unpack(self._bytes[indices].tobytes())
        ends, texts = self._ends[indices].tolist(), self._texts[indices].tolist()
        for (form, flags, layer, blend, *rest, piece, count), end, text in zip(
            rows, ends, texts, strict=True
        ):
            red, green, blue, alpha, entity, material, x, y, width, height = rest
            row = (
                form, flags, blend, (red, green, blue), alpha, (x, y, width, height),
                table.numbers[end - count : end].tolist() if count else (),
                table.pieces[piece] if form >= forms.PICTURE else None,
                table.words[text] if form == forms.TEXT else "",
            )  # fmt: skip
            yield row, LAYERS[layer], entity, material


def part_of(
    row: Row, layer: str, entity: int, material: int, view: Box, on: BakedBackdrop | None = None
) -> Part:
    """`entity` is 0 and `material` is -1 for none. A backdrop's row is read as it lies `on` that backdrop."""
    form, flags, blend, color, alpha, box, numbers, piece, words = row
    clip, own, numbers = boxes_of(flags, box, numbers)
    if on is not None:
        box, layer, entity = stretched(box, on.canvas, on.box), on.layer, on.entity or 0
        clip = overlap(view, clip and stretched(clip, on.canvas, on.box))
    known = material if material >= 0 and layer == "scenery" else None
    placed, body = (layer, entity or None, known, box, clip, alpha, BLENDS[blend]), flags & forms.BODY > 0
    if form < forms.PICTURE:
        grain = (1.0, 1.0) if box is own else (box[2] / max(own[2], 1), box[3] / max(own[3], 1))
        geometry, smooth = _geometry(form, numbers, own, box), flags & forms.SMOOTH > 0
        return Shape(*placed, forms.FORMS[form], color, *geometry, smooth, grain, body=body)
    if form == forms.BACKDROP:
        return BakedBackdrop(*placed, piece, own, overlap(overlap(view, box), clip))
    pose = (piece, numbers[0] if numbers else None, flags & forms.FLIPPED > 0)
    return (
        Text(*placed, *pose, words, color, body=body)
        if form == forms.TEXT
        else Blit(*placed, *pose, body=body)
    )


def boxes_of(flags: int, box: Box, numbers: Sequence[float]) -> tuple[Box | None, Box, Sequence[float]]:
    """A row's clip, its box on its own canvas, and the rest of its numbers."""
    clip = None
    if flags & forms.CLIPPED:
        clip, numbers = _box(numbers), numbers[4:]
    if flags & forms.MOVED:
        box, numbers = _box(numbers), numbers[4:]
    return clip, box, numbers


def _in_view(boxes: Array, on: BakedBackdrop) -> Array:
    x, y, width, height = stretched(on.view, on.box, on.canvas)
    low, high = boxes[:, :2], boxes[:, :2] + boxes[:, 2:].astype(np.int64)
    return np.flatnonzero(((low < (x + width, y + height)) & (high >= (x, y))).all(axis=1))


def _box(numbers: Sequence[float]) -> Box:
    return int(numbers[0]), int(numbers[1]), max(int(numbers[2]), 1), max(int(numbers[3]), 1)


def _geometry(
    form: int, numbers: Sequence[float], own: Box, box: Box
) -> tuple[tuple[tuple[float, float], ...], float, tuple[float, ...], tuple[float, ...]]:
    """A shape's points, width, radii and angles, once its `own` box has been stretched over `box`."""
    if not numbers:
        return ((box[0], box[1]), (box[0] + box[2], box[1] + box[3])), 0, (0, 0, 0, 0), ()
    if form == forms.CIRCLE and box is own:
        return ((numbers[1], numbers[2]),), numbers[0], (numbers[3], numbers[4]), ()
    width, *rest = numbers
    split = 2 if form == forms.CIRCLE else 4 if form < forms.CIRCLE else len(rest)
    points, extra = list(zip(rest[:split:2], rest[1:split:2], strict=False)), rest[split:]
    if own != box:
        across, down = box[2] / max(own[2], 1), box[3] / max(own[3], 1)
        points = [(box[0] + (x - own[0]) * across, box[1] + (y - own[1]) * down) for x, y in points]
        width *= across
        if form != forms.ARC:
            extra = [extra[0] * across, extra[1] * down] if split == 2 else [r * across for r in extra]
    if form == forms.ARC:
        return tuple(points), width, (), tuple(extra)
    return tuple(points), width, tuple(extra or (0, 0, 0, 0) * (form == forms.RECT)), ()
