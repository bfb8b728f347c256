"""What a game drew in one frame."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from anygame_sdk.frame import table as forms
from anygame_sdk.frame.picture import Picture
from anygame_sdk.frame.strokes import BLENDS, LAYERS, Blit, Placed, Shape, Text
from anygame_sdk.frame.table import PACKED_ROW, StrokeTable
from anygame_sdk.frame.values import Array, Box, Entity, NamedPasses


class DrawnPasses(NamedPasses):
    """Stored passes that know the strokes behind them.

    A frame whose `stored` is replaced therefore loses its strokes, and never disagrees with its drawing.
    """

    def tables(self) -> Sequence[StrokeTable]:
        """The strokes of the layers that are known."""
        raise NotImplementedError

    def shown(self, memory: dict[str, Any]) -> DrawnPasses:
        """These passes and strokes without what has yet to reach the window, as a clip stores them.

        A clip calls this for each frame in turn, with a `memory` in which to keep what has shown so far.
        """
        return self


class WrappedPasses(DrawnPasses):
    """The same passes and strokes as `passes`, for a subclass to change some of."""

    def __init__(self, passes: Mapping[str, Array]) -> None:
        self._passes = self._names = passes

    def tables(self) -> Sequence[StrokeTable]:
        return self._passes.tables() if isinstance(self._passes, DrawnPasses) else ()

    def __getitem__(self, name: str) -> Array:
        return self._passes[name]


@dataclass(frozen=True, slots=True)
class BakedBackdrop(Placed):
    """Strokes that were drawn once on a canvas, which now lies at `box`. Iterate it for those in view."""

    table: StrokeTable = field(repr=False)  # frames share it, and its `hash` says when it has changed
    canvas: Box  # the canvas's own rect
    view: Box  # the part of the window that it is drawn in

    def __iter__(self) -> Iterator[Shape | Blit]:
        return (
            stroke for stroke in _read(self.table, self.view, self) if not isinstance(stroke, BakedBackdrop)
        )


@dataclass(frozen=True, slots=True)
class EntityDrawing:
    """One entity's strokes, each back to front."""

    strokes: tuple[Shape | Blit, ...]  # its body, and its limbs, weapons and markers
    effects: tuple[Shape | Blit, ...]  # its bars, rings, glows and labels, which are in the effects layer

    @property
    def body(self) -> tuple[Shape | Blit, ...]:
        """All of `strokes`, if the source could not tell which are the body."""
        return tuple(stroke for stroke in self.strokes if stroke.body) or self.strokes


class Drawing(Sequence[Shape | Blit]):
    """A frame's shapes, pictures and text, back to front."""

    def __init__(self, tables: Sequence[StrokeTable], size: tuple[int, int]) -> None:
        self._tables, self._window = tables, (0, 0, *size)

    @cached_property
    def parts(self) -> tuple[Shape | Blit | BakedBackdrop, ...]:
        """The same, but with baked backdrops left closed, for a painter that keeps its pictures of them."""
        return tuple(part for table in self._tables for part in _read(table, self._window))

    @cached_property
    def _strokes(self) -> tuple[Shape | Blit, ...]:
        return tuple(s for part in self.parts for s in (part if isinstance(part, BakedBackdrop) else (part,)))

    def layer(self, name: str) -> tuple[Shape | Blit | BakedBackdrop, ...]:
        """The `parts` of one layer. Live, a layer that has not changed is the last frame's very tuple."""
        return self._layers.get(name, ())

    def of(self, entity: Entity) -> EntityDrawing:
        """What was drawn for one of the frame's entities."""
        own = self._owned.get(entity.id, ())
        strokes = tuple(stroke for stroke in own if stroke.layer == "entities")
        return EntityDrawing(strokes, tuple(stroke for stroke in own if stroke.layer == "effects"))

    @cached_property
    def covers(self) -> Mapping[int, tuple[Shape | Blit | BakedBackdrop, ...]]:
        """By entity id, the scenery that was drawn over it, as a wall is in an isometric view."""
        found: dict[int, list[Shape | Blit | BakedBackdrop]] = {}
        behind: list[Shape | Blit | BakedBackdrop] = []
        for part in self.parts:
            if part.layer == "entities":
                behind.append(part)
            elif part.layer == "scenery" and behind and part.alpha >= 128:
                for id in {s.entity for s in behind if s.entity and all(_overlap(s.box, part.box)[2:])}:
                    found.setdefault(id, []).append(part)
        return {id: tuple(parts) for id, parts in found.items()}

    @cached_property
    def _layers(self) -> dict[str, tuple[Shape | Blit | BakedBackdrop, ...]]:
        return {name: tuple(part for part in self.parts if part.layer == name) for name in LAYERS}

    @cached_property
    def _owned(self) -> dict[int, list[Shape | Blit]]:
        owned: dict[int, list[Shape | Blit]] = {}
        for part in self.parts:
            if part.entity:
                owned.setdefault(part.entity, []).extend(part if isinstance(part, BakedBackdrop) else (part,))
        return owned

    def __len__(self) -> int:
        return len(self._strokes)

    def __getitem__(self, index: Any) -> Any:
        return self._strokes[index]

    def __iter__(self) -> Iterator[Shape | Blit]:
        return iter(self._strokes)


def stretched(box: Box, area: Box, onto: Box) -> Box:
    """Where `box` lands when `area` is stretched over `onto`."""
    (x, y, width, height), (onto_x, onto_y, across, down) = area, onto
    left, right = -((x - box[0]) * across // width), -((x - box[0] - box[2]) * across // width)
    top, bottom = -((y - box[1]) * down // height), -((y - box[1] - box[3]) * down // height)
    return onto_x + left, onto_y + top, max(1, right - left), max(1, bottom - top)


def _overlap(a: Box, b: Box | None) -> Box:
    if b is None:
        return a
    x, y = max(a[0], b[0]), max(a[1], b[1])
    return x, y, max(min(a[0] + a[2], b[0] + b[2]) - x, 0), max(min(a[1] + a[3], b[1] + b[3]) - y, 0)


def _read(
    table: StrokeTable, view: Box, on: BakedBackdrop | None = None
) -> Iterator[Shape | Blit | BakedBackdrop]:
    """A table's rows as values. Of those `on` a backdrop, only the ones in `view`."""
    rows, data = table.rows, table.rows.tobytes()
    ends, texts = np.cumsum(rows["count"]).tolist(), np.cumsum(rows["form"] == forms.TEXT).tolist()
    for index in range(len(rows)) if on is None else _in_view(rows["box"], on):
        form, flags, layer, blend, red, green, blue, alpha, entity, material, x, y, w, h, piece, count = (
            PACKED_ROW.unpack_from(data, index * PACKED_ROW.size)
        )
        numbers = table.numbers[ends[index] - count : ends[index]].tolist()
        box = own = (x, y, w, h)
        clip, name, color = None, LAYERS[layer], (red, green, blue)
        if flags & forms.CLIPPED:
            clip, numbers = _box(numbers), numbers[4:]
        if flags & forms.MOVED:
            own, numbers = _box(numbers), numbers[4:]
        if on is not None:
            box, name, entity = stretched(box, on.canvas, on.box), on.layer, on.entity
            clip = _overlap(view, clip and stretched(clip, on.canvas, on.box))
        known = material if material >= 0 and name == "scenery" else None
        placed = (name, entity or None, known, box, clip, alpha, BLENDS[blend])
        body = bool(flags & forms.BODY)
        if form < forms.PICTURE:
            geometry = _geometry(form, numbers, own, box)
            grain = box[2] / max(own[2], 1), box[3] / max(own[3], 1)
            smooth = bool(flags & forms.SMOOTH)
            yield Shape(*placed, forms.FORMS[form], color, *geometry, smooth, grain, body=body)
        elif isinstance(content := table.pieces[piece], Picture):
            pose = (content, numbers[0] if numbers else None, bool(flags & forms.FLIPPED))
            is_text = form == forms.TEXT
            yield (
                Text(*placed, *pose, table.words[texts[index] - 1], color, body=body)
                if is_text
                else Blit(*placed, *pose, body=body)
            )
        else:
            yield BakedBackdrop(*placed, content, own, _overlap(_overlap(view, box), clip))


def _in_view(boxes: Array, on: BakedBackdrop) -> list[int]:
    x, y, width, height = stretched(on.view, on.box, on.canvas)
    low, high = boxes[:, :2], boxes[:, :2] + boxes[:, 2:].astype(np.int64)
    return np.flatnonzero(((low < (x + width, y + height)) & (high >= (x, y))).all(axis=1)).tolist()


def _box(numbers: list[float]) -> Box:
    return int(numbers[0]), int(numbers[1]), max(int(numbers[2]), 1), max(int(numbers[3]), 1)


def _geometry(
    form: int, numbers: list[float], own: Box, box: Box
) -> tuple[tuple[tuple[float, float], ...], float, tuple[float, ...], tuple[float, ...]]:
    """A shape's points, width, radii and angles, once its `own` box has been stretched over `box`."""
    width, *rest = numbers or (0, own[0], own[1], own[0] + own[2], own[1] + own[3])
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
