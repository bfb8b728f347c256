"""What is in a frame, what each thing was taken for and why, and which of them is at a pixel."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame import Frame
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.frame.evidence import Origin
from anygame_sdk.frame.outlines import outline_of
from anygame_sdk.frame.rows import BakedBackdrop, Part, TableReader
from anygame_sdk.frame.strokes import Shape, Text
from anygame_sdk.frame.values import Box
from anygame_sdk.sources.classify import spellings
from anygame_sdk.sources.pygame.reclassify import Reclassifier

_REACH = 4  # pixels by which a click may miss
_FAINT = 100  # an alpha below which a click goes through to an entity
_MAX_BOXES = 200  # of one thing


@dataclass
class Thing:
    """A kind's entities, a material, or a group of strokes, as one frame has it."""

    name: str
    layer: str  # scenery, entities, effects or hud
    kind: str = ""  # of entities
    material: str = ""  # of scenery
    group: str = ""  # the name to give `Editor.set_layer`. Empty if the clip has no evidence of it
    confidence: float | None = None  # in its layer, from 0 to 1
    reasons: tuple[str, ...] = ()  # for its layer, the strongest first
    functions: tuple[str, ...] = ()  # the game's that drew it, innermost first
    names: set[str] = field(default_factory=set)  # all by which [layers] reaches it
    words: list[str] = field(default_factory=list)  # of its text
    boxes: list[Box] = field(default_factory=list)  # x, y, width and height. None for a baked material


class Things:
    """Those of `frame`. `verdicts` are its clip's."""

    def __init__(self, frame: Frame, verdicts: Reclassifier) -> None:
        self._frame, self._verdicts = frame, verdicts
        self._all: dict[tuple[str, str, str], Thing] = {}
        self._strokes = list(_strokes(frame))
        origins = {part.entity: origin for part, origin in self._strokes[::-1] if part.layer == "entities"}
        self._entities = {
            entity.id: self._note("entities", origins.get(entity.id), entity.box, kind=entity.kind)
            for entity in frame.entities
        }
        self._owners = [self._owner(part, origin) for part, origin in self._strokes]

    @cached_property
    def all(self) -> list[Thing]:
        baked = next((origin for part, origin in self._strokes if isinstance(part, BakedBackdrop)), None)
        for index in np.unique(self._frame.passes["material"][::4, ::4]).tolist():
            self._material(index, baked)
        return list(self._all.values())

    def at(self, x: int, y: int) -> Thing | None:
        """Art overhangs what the game drew, so an entity's whole box wins over scenery and faint things."""
        frame = self._frame
        if not (0 <= x < frame.size[0] and 0 <= y < frame.size[1]):
            return None
        near = [self._entities[each.id] for each in frame.entities if _holds(each.box, x, y)]
        for layer in ("hud", "effects"):
            if not frame.has_strokes(layer) and frame.passes[layer][y, x, 3] >= _FAINT:
                return self._note(layer, None, None)
        if not frame.has_strokes("entities"):
            near += filter(None, [self._entities.get(int(frame.passes["instance"][y, x]))])
        for (part, origin), thing in zip(self._strokes[::-1], self._owners[::-1], strict=True):
            if (opacity := _opacity(part, x, y)) and (opacity >= _FAINT or not near):
                if part.layer == "scenery" and near:
                    break
                return thing or self._material(int(frame.passes["material"][y, x]), origin)
        return near[-1] if near else self._material(int(frame.passes["material"][y, x]), None)

    def _owner(self, part: Part, origin: Origin | None) -> Thing | None:
        if part.entity in self._entities:
            return self._entities[part.entity]
        if isinstance(part, BakedBackdrop) and part.layer == "scenery":
            return None
        material = "" if part.material is None else self._frame.materials[part.material].name
        thing = self._note(part.layer, origin, part.box, material=material)
        thing.words += [part.words] if isinstance(part, Text) else []
        return thing

    def _material(self, index: int, origin: Origin | None) -> Thing:
        name = self._frame.materials[min(index, len(self._frame.materials) - 1)].name
        known = next((thing for thing in self._all.values() if thing.material == name), None)
        return known or self._note("scenery", origin, None, material=name)

    def _note(
        self, layer: str, origin: Origin | None, box: Box | None, kind: str = "", material: str = ""
    ) -> Thing:
        group = "" if origin is None or "baked" in origin.traits else _group(origin)
        key = layer, kind or group, material
        if (thing := self._all.get(key)) is None:
            thing = self._all[key] = Thing(kind or group or material or layer, layer, kind, material, group)
            if origin:
                verdict, thing.functions = self._verdicts.verdict(origin), origin.functions
                thing.names = {*origin.names, *(n for each in origin.functions for n in spellings(each))}
                if verdict.layer == layer:  # all of a menu is HUD, whatever its signs
                    thing.confidence, thing.reasons = verdict.confidence, verdict.reasons
        if box and len(thing.boxes) < _MAX_BOXES:
            thing.boxes.append(box)
        return thing


def _strokes(frame: Frame) -> Iterator[tuple[Part, Origin | None]]:
    """Back to front."""
    for table in frame.stored.tables() if isinstance(frame.stored, DrawnPasses) else ():
        parts = TableReader(table, (0, 0, *frame.size)).values(np.arange(len(table.rows)))
        for row, part in enumerate(parts):
            yield part, None if table.marks is None else table.origins[table.marks[row, 0]]


def _group(origin: Origin) -> str:
    """Its narrowest name under [layers]. `draw` would reach the `draw` of every class."""
    name = next(iter(origin.names or origin.evidence.names or origin.functions), "")
    return next((function for function in origin.functions if function.endswith(f".{name}")), name)


def _holds(box: Box, x: int, y: int, reach: int = _REACH) -> bool:
    return -reach <= x - box[0] < box[2] + reach and -reach <= y - box[1] < box[3] + reach


def _opacity(part: Part, x: int, y: int) -> int:
    """How much a stroke shows at a pixel, from 0 to 255. Lines and specks count as a little wider."""
    if not _holds(part.box, x, y) or (part.clip and not _holds(part.clip, x, y, 0)):
        return 0
    if isinstance(part, Shape):
        canvas = Image.new("L", (1, 1))
        draw, is_ring = ImageDraw.Draw(canvas), part.width and part.form not in ("line", "arc")
        for polygon in outline_of([part]):
            points = [(across - x, down - y) for across, down in (*polygon, polygon[0])]
            if is_ring or min(part.box[2:]) < 3 * _REACH or part.form in ("line", "arc"):
                draw.line(points, part.alpha, round(2 * (_REACH + part.width * bool(is_ring))))
            if not is_ring:
                draw.polygon(points, part.alpha)
        return int(np.asarray(canvas)[0, 0])
    if not _holds(part.box, x, y, 0):
        return 0
    if isinstance(part, BakedBackdrop | Text):
        return part.alpha
    (left, top, width, height), pixels = part.box, part.picture.pixels
    texel = pixels[(y - top) * pixels.shape[0] // height, (x - left) * pixels.shape[1] // width]
    return int(texel[3]) * part.alpha // 255
