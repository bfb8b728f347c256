"""A captured frame's drawing, for a look in the same process: only what is asked for and has changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from anygame_sdk.frame import Entity, EntityDrawing, Frame, Text
from anygame_sdk.frame import table as forms
from anygame_sdk.frame.drawing import Drawing, ReadLayer, opened
from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.frame.order import Order, order_of
from anygame_sdk.frame.rows import Part, part_of
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import PACKED_ROW, ROW, StrokeTable
from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.passes.materials import Layout
from anygame_sdk.sources.pygame.passes.outlines import BLOCKS
from anygame_sdk.sources.pygame.passes.tables import StrokeLabels, row_of, whole_backdrop, whole_picture
from anygame_sdk.sources.pygame.sorting import Sorted
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke


class LiveDrawing(Drawing):
    def __init__(self, frame: Frame, sorting: Sorted, layout: Layout) -> None:
        super().__init__(frame)
        self._sorting, self._layout, self._view = sorting, layout, (0, 0, *frame.size)
        self._blits: dict[Any, Any] = {}

    def layer(self, name: str) -> tuple[Part, ...]:
        sorting = self._sorting
        if name not in self._layers and name in (SCENERY, EFFECTS, HUD):
            strokes, last = getattr(sorting, name), self._last.get(name)
            if last is None or last.content != strokes:
                parts = self._parts(strokes, name, sorting.companions if name == EFFECTS else {})
                last = self._last[name] = ReadLayer(
                    strokes, last.parts if last and last.parts == parts else parts
                )
            self._layers[name] = last.parts
        return super().layer(name)

    def of(self, entity: Entity) -> EntityDrawing:
        if (figure := self._figures.get(entity.id)) is not None and entity.id not in self._entities:
            bodies = figure.parts if figure.mosaic else [figure.body]
            strokes = [self._part(s, ENTITY, entity.id, forms.BODY * (s in bodies)) for s in figure.parts]
            effects = [self._part(s, EFFECTS, entity.id) for s in self._effects.get(entity.id, ())]
            self._entities[entity.id] = EntityDrawing(
                opened(filter(None, strokes)), opened(filter(None, effects))
            )
        return super().of(entity)

    def evidence_of(self, thing: Entity | Part) -> Evidence | None:
        """That of an effect or a part of the HUD is found without making the frame's table."""
        if not isinstance(thing, Entity) and id(thing) in self._overlaid:
            return self._overlaid[id(thing)]
        return super().evidence_of(thing)

    @cached_property
    def _overlaid(self) -> dict[int, Evidence | None]:
        """By the identity of each part of the effects and the HUD."""
        found: dict[int, Evidence | None] = dict.fromkeys(map(id, self.layer(EFFECTS) + self.layer(HUD)))
        for evidence, strokes in self._sorting.groups.values():
            found.update((id(each.value), evidence) for each in strokes if id(each.value) in found)
        return found

    def order(self, name: str) -> Order:
        """From rows that have only what `order_of` reads."""
        sorting, own = self._sorting, getattr(self._sorting, name)
        first = sorting.strokes.index(own[0]) if own else len(sorting.strokes)
        if not set(sorting.strokes[first:]).difference(sorting.effects, sorting.hud):
            return Order()
        self.layer(name)
        layers, ids, data = sorting.layers, sorting.ids | sorting.companions, bytearray()
        for place, stroke in enumerate(sorting.strokes):
            layer = layers[stroke]
            if layer == ENTITY or (layer == SCENERY and place > first) or (layer == name and stroke.value):
                is_block = stroke.shape in BLOCKS and stroke.filled and stroke.clip is None
                form = forms.RECT if is_block else forms.PICTURE
                form = forms.TEXT if isinstance(stroke.value, Text) else form
                style = form, forms.BODY * (stroke in sorting.bodies), LAYERS.index(layer), bool(stroke.blend)
                data += PACKED_ROW.pack(
                    *style, 0, 0, 0, stroke.alpha, ids.get(stroke, 0), -1, *stroke.rect, 0, 0
                )
        return order_of(StrokeTable(LAYERS, np.frombuffer(data, ROW), np.zeros(0)), name)

    @cached_property
    def covers(self) -> Mapping[int, tuple[Part, ...]]:
        figures, found = self._sorting.figures, defaultdict(list)
        boxes = [figure.box for figure in figures] if self._sorting.front else []
        for before, wall in self._sorting.front:
            for index in wall.rect.collidelistall(boxes):
                if index < before:
                    found[figures[index].track.id].append(wall)
        return {id: self._parts(walls, SCENERY, {}) for id, walls in found.items()}

    @cached_property
    def _figures(self) -> dict[int, Figure]:
        return {figure.track.id: figure for figure in self._sorting.figures}

    @cached_property
    def _effects(self) -> dict[int, list[Stroke]]:
        found, companions = defaultdict(list), self._sorting.companions
        for stroke in self._sorting.effects:
            found[companions.get(stroke, 0)].append(stroke)
        return found

    def _parts(self, strokes: Iterable[Stroke], layer: str, ids: Mapping[Stroke, int]) -> tuple[Part, ...]:
        """A stroke keeps its part for as long as the game repeats it."""
        parts = []
        for stroke in strokes:
            part = stroke.value
            if part is None or part.layer != layer:
                part = stroke.value = self._part(stroke, layer, ids.get(stroke, 0))
            if part is not None:
                parts.append(part)
        return tuple(parts)

    def _part(self, stroke: Stroke, layer: str, entity: int, flags: int = 0) -> Part | None:
        if (row := row_of(stroke, whole_picture, self._blits)) is None:
            return None
        if flags or stroke.ground:
            labels = StrokeLabels(grounds=self._layout.grounds)
            piece = whole_backdrop(stroke.ground, labels)[0] if stroke.ground else row[7]
            row = (row[0], row[1] | flags, *row[2:7], piece, row[8])
        paints = stroke.paints if layer == SCENERY else None
        material = paints[0][1] if paints and type(paints[0][1]) is int else -1
        return part_of(row, layer, entity, material, self._view)
