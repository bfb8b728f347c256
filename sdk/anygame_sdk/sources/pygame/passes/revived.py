"""A clip's rows as capture's strokes again, and the passes of a frame whose strokes have changed layers."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Rect

from anygame_sdk.frame import Array, Frame, Material, Picture, Rgb
from anygame_sdk.frame import table as forms
from anygame_sdk.frame.drawing import DrawnPasses, WrappedPasses
from anygame_sdk.frame.picture import words_of
from anygame_sdk.frame.rows import Row, TableReader, boxes_of
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.names import NameTable
from anygame_sdk.recent import Recent
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.observe.groups import BACKDROP
from anygame_sdk.sources.pygame.passes import replay
from anygame_sdk.sources.pygame.passes.covering import window_of
from anygame_sdk.sources.pygame.passes.materials import Layout, Materials
from anygame_sdk.sources.pygame.passes.replayed import ReplayedPasses
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.shapes import DRAW, Args
from anygame_sdk.sources.pygame.sorting import Sorted
from anygame_sdk.sources.pygame.strokes import (
    EFFECTS,
    ENTITY,
    HUD,
    SCENERY,
    BakedScenery,
    Content,
    Stroke,
    stretch,
)
from anygame_sdk.sources.pygame.track.tracks import FigureTrack

_BLENDS = (
    0, pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_SUB, pygame.BLEND_RGB_MULT, pygame.BLEND_RGB_MIN,
    pygame.BLEND_RGB_MAX, pygame.BLEND_PREMULTIPLIED,
)  # fmt: skip
_REMEMBERED_PIXELS = 1 << 23
_FAR = 1 << 15  # pixels. pygame's time grows with a shape's size, and a clip may hold any numbers

_lock = threading.RLock()
_pictures: Recent[Any, FrozenSurface] = Recent(_REMEMBERED_PIXELS)
_grounds: WeakKeyDictionary[StrokeTable, list[Stroke]] = WeakKeyDictionary()


def revived(table: StrokeTable, count: int = 0) -> list[Stroke]:
    """A stroke for each row, with its `layer`, and its material as its `paints`."""
    rows = TableReader(table, (0, 0, 0, 0)).rows(np.arange(len(table.rows)))
    with _lock:
        return [_stroke(row, layer, material, count) for row, layer, _, material in rows]


def figure_of(id: int, body: Stroke, parts: list[Stroke]) -> Figure:
    """The figure of an entity that has its id already."""
    return replace(Figure.of(body, parts), track=FigureTrack(id=id))


def _stroke(row: Row, layer: str, material: int, count: int) -> Stroke:
    form, flags, blend, color, alpha, box, numbers, piece, words = row
    clip, own, numbers = boxes_of(flags, box, numbers)
    rect, drawn = _tamed(box), _tamed(own)
    stroke = Stroke(rect, BACKDROP, count, color=color, alpha=alpha, clip=clip and _tamed(clip), layer=layer)
    stroke.paints = [(None, material)] if material >= 0 else None
    if form == forms.BACKDROP:
        if piece not in _grounds:
            _grounds[piece] = revived(piece)
        stroke.ground = BakedScenery(drawn.size, _grounds[piece])
    elif form >= forms.PICTURE:
        stroke.picture, stroke.blend = _frozen(piece), _BLENDS[blend]
        stroke.content = Content(stroke.picture, len(words), wording=words, flip=flags & forms.FLIPPED > 0)
        if numbers:
            angle = stroke.content.angle = -math.degrees(numbers[0])
            stroke.content.upright = _frozen(piece, -angle) if layer != ENTITY else None
    else:
        name, stroke.args = _call(form, [min(max(n, -_FAR), _FAR) for n in numbers] or [0], drawn)
        stroke.shape, stroke.drawn = DRAW[name], None if own is box else drawn
        stroke.filled = not (stroke.shape.hollow or stroke.shape.width(stroke.args))
        if blend and form == forms.RECT and not numbers:  # a picture of one colour
            stroke.picture = FrozenSurface(
                native.from_words(np.array([[0xFF, *color]], np.uint8).view(">u4"))
            )
            stroke.shape, stroke.blend, stroke.content = None, _BLENDS[blend], Content(stroke.picture)
    return stroke


def _tamed(box: Sequence[int]) -> Rect:
    return Rect(box) if max(map(abs, box)) <= _FAR else Rect([min(max(n, -_FAR), _FAR) for n in box])


def _call(form: int, numbers: list[float], own: Rect) -> tuple[str, Args]:
    """The function of `pygame.draw` that draws a row, and its arguments."""
    width, rest = max(int(numbers[0]), 0), numbers[1:]
    if form == forms.CIRCLE and rest[2] == rest[3]:
        return "circle", ((rest[0], rest[1]), rest[2], width)
    if form in (forms.POLYGON, forms.LINE):
        points = list(zip(rest[::2], rest[1::2], strict=False))
        if len(points) < 3:
            return "line", (points[0], points[-1], max(width, 1))
        return ("polygon", (points, width)) if form == forms.POLYGON else ("lines", (False, points, width))
    rect = (
        Rect(rest[0], rest[1], rest[2] - rest[0], rest[3] - rest[1]) if rest and form != forms.CIRCLE else own
    )
    if form == forms.RECT:
        return "rect", (rect, width, *((0, *map(int, rest[4:])) if any(rest[4:]) else ()))
    return ("arc", (rect, *rest[4:], width)) if form == forms.ARC else ("ellipse", (rect, width))


def _frozen(picture: Picture, angle: float = 0.0) -> FrozenSurface:
    if (frozen := _pictures.get((picture, angle))) is None:
        surface = native.from_words(words_of(picture.pixels[..., [2, 1, 0, 3]]))
        frozen = FrozenSurface(pygame.transform.rotate(surface, angle) if angle else surface)
        _pictures.put((picture, angle), frozen, frozen.area + 256)
    return frozen


class ListedMaterials(Materials):
    """Goes on from a clip's materials. Unless it is `growing`, another colour joins the nearest of them."""

    def __init__(self, materials: tuple[Material, ...], renames: NameTable[str], growing: bool) -> None:
        super().__init__(renames)
        self.all, self._growing, self._found = materials, growing, list(range(len(materials)))
        self._indices.update((material.name, index) for index, material in enumerate(materials))

    def _paints(self, stroke: Stroke, color: Rgb, baked: bool) -> Sequence[tuple[Stroke | None, Any]]:
        return stroke.paints or super()._paints(stroke, color, baked or not self._growing)

    def _named(self, name: str, color: Rgb) -> int:
        if self._growing or name in self._indices:
            return super()._named(name, color)
        return min(self._found, key=lambda index: math.dist(self.all[index].color, color))


@lru_cache(maxsize=2)
def _listed(materials: tuple[Material, ...]) -> ListedMaterials:
    return ListedMaterials(materials, NameTable({}), growing=False)


class RevivedPasses(WrappedPasses):
    """The passes of a recorded `frame`, once its `table` has these other `rows`."""

    def __init__(
        self, frame: Frame, table: StrokeTable, rows: Array, materials: tuple[Material, ...]
    ) -> None:
        super().__init__(frame.stored)
        self._frame, self._materials = replace(frame), materials
        self._table, self._before = replace(table, rows=rows), table.rows
        overlays = [name for name in (EFFECTS, HUD) if LAYERS.index(name) in rows["layer"]]
        self._names = dict.fromkeys([*(n for n in frame.stored if n not in (EFFECTS, HUD)), *overlays])

    def tables(self) -> Sequence[StrokeTable]:
        return [self._table]

    def __getitem__(self, name: str) -> Array:
        if name == "material":
            return self._material
        if name not in self._names:
            raise KeyError(name)
        return self._replayed[name] if name in ("color", "instance", EFFECTS, HUD) else self._passes[name]

    @cached_property
    def _strokes(self) -> list[tuple[Stroke, int]]:
        """Each with its entity's id, and with backdrops opened."""
        window = Rect((0, 0), self._frame.size)
        pairs = zip(revived(self._table), self._table.rows["entity"].tolist(), strict=True)
        return [(each, id) for stroke, id in pairs for each in _opened(stroke, window)]

    def _of(self, layer: str) -> list[Stroke]:
        return [stroke for stroke, _ in self._strokes if stroke.layer == layer]

    @cached_property
    def _replayed(self) -> DrawnPasses:
        size, figures = (
            self._frame.size,
            [figure_of(id, s, [s]) for s, id in self._strokes if s.layer == ENTITY],
        )
        shot = native.flatten(native.frombuffer(self._frame.passes["final"].tobytes(), size, "RGB"))
        scenery, effects, hud = map(self._of, (SCENERY, EFFECTS, HUD))
        sorting = Sorted([stroke for stroke, _ in self._strokes], figures, scenery, effects, hud)
        return ReplayedPasses(shot, sorting, Layout([], size, {}), False, _fail, {}, {})

    @cached_property
    def _material(self) -> Array:
        """The recorded pass, but for where strokes have joined or left the scenery."""
        changed = (self._before["layer"] == 0) != (self._table.rows["layer"] == 0)
        material, size = self._passes["material"], self._frame.size
        if changed.any():
            window = Rect((0, 0), size)
            areas = [_tamed(box).inflate(4, 4).clip(window) for box in self._before["box"][changed].tolist()]
            with _lock:
                layout = _listed(self._materials).layout(replay.near(self._of(SCENERY), areas), size)
            material = material.copy()
            for area in areas:
                material[window_of(area)] = layout.material_pass[window_of(area)]
        return material

    def __getstate__(self) -> dict[str, Any]:
        """A copy for another process has no surfaces."""
        return {k: v for k, v in vars(self).items() if k not in ("_strokes", "_replayed", "last_layers")}


def _opened(stroke: Stroke, window: Rect) -> Iterator[Stroke]:
    if stroke.ground is None:
        yield stroke
    elif shown := stroke.shown.clip(window):
        canvas = Rect((0, 0), stroke.ground.size)
        view = stretch(shown, stroke.rect, canvas).inflate(2, 2)
        for member in stroke.ground.strokes:
            if view.colliderect(member.rect):
                placed = member.placed(canvas, stroke.rect, shown, 0)
                yield replace(placed, layer=stroke.layer, paints=member.paints)


def _fail(error: Exception) -> NoReturn:
    raise error
