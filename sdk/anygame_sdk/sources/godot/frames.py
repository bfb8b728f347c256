"""Turns what the addon sends into frames."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from anygame_sdk.config import Config
from anygame_sdk.corrections import Corrections, MergedMaterials
from anygame_sdk.errors import CaptureError
from anygame_sdk.frame import Array, Camera, Frame, Material
from anygame_sdk.rules import CAPTURE_TABLES, Rules, heading
from anygame_sdk.sources.godot.bridge import BridgeError
from anygame_sdk.sources.godot.entities import Entities
from anygame_sdk.sources.godot.labels import Labels
from anygame_sdk.sources.godot.layers import straightened
from anygame_sdk.sources.godot.shots import RAMP_WIDTH, Shot, codes, ramp_misses
from anygame_sdk.sources.pygame import import_pygame

if TYPE_CHECKING:
    from anygame_sdk.sources.godot.rewriting import Line
    from anygame_sdk.sources.godot.strokes.capture import StrokeCapture

_DEPTH_SHIFT = 7  # a depth's code is the exponent and the first 16 bits of its float


class FrameMaker:
    def __init__(self, config: Config) -> None:
        self.corrections = Corrections(Config(), config)
        self._rules = Rules(Config(config.layers, split=config.split))  # those that the addon follows
        self.labels = Labels()
        self.unmeasured: set[str] = set()  # kinds and materials in view whose colours are not known
        self._entities = Entities()
        self.kinds: dict[str, None] = {}  # all so far
        self.takes_strokes = find_spec("pygame") is not None  # the classifier is built on it
        self.wants_pygame = False  # a 2D scene has gone without
        self.telling = (
            ""  # matches the variables that the addon should read; empty if it should send no strokes
        )
        self.needs_color = False  # strokes alone would leave out some of what the game draws
        self._strokes: StrokeCapture | None = None
        self._materials: dict[str, Material] = {}
        self._last: tuple[Camera, float] = (Camera(), 0.0)
        self._kept: dict[str, tuple[Array, Array | None]] = {}  # the last plane of a pass, and what it became

    def follow(self, lines: Sequence[Line], report: Callable[[str], object]) -> None:
        """Take 2D scenes as strokes, if pygame is there. `lines` are those of the game that report theirs."""
        if self.takes_strokes:
            import_pygame()
            from anygame_sdk.sources.godot.strokes.capture import StrokeCapture
            from anygame_sdk.sources.godot.strokes.origins import telling_pattern

            self._strokes, self.telling = (
                StrokeCapture(lines, self._rules, report),
                telling_pattern(self._rules),
            )

    def make(self, shot: Shot, index: int, time: float) -> Frame:
        header, planes = shot.header, shot.planes
        if "ramp" in planes and (misses := ramp_misses(planes["ramp"])):
            raise CaptureError(
                f"This renderer changes {misses} of the {RAMP_WIDTH} values that ids are drawn in, so they "
                "would be wrong. Try --renderer compatibility or --renderer forward+."
            )
        self._rules.frames += 1
        for table, name, worked, properties in header.asked:
            self._rules.tables[f"[{table}]"].find(name)
            if worked is not None:
                self._rules.see_split(name, worked, properties)
        if header.canvas is None:
            self.wants_pygame |= not (self.takes_strokes or shot.is_3d)
            frame = self._of_passes(shot, index, time)
        elif self._strokes is not None:
            self._strokes.draws_unseen = self.needs_color
            frame, self.unmeasured = self._strokes.frame(shot, index, time), set()
        else:
            raise BridgeError("it has strokes that were not asked for")
        frame.camera = frame.camera.after(self._last[0], time - self._last[1])
        self._last, frame.title = (frame.camera, time), header.title
        return self.corrections.apply(self._with_all_names(frame))

    def _with_all_names(self, frame: Frame) -> Frame:
        """A game may go from strokes to passes and back, and each kind and material keeps its index."""
        self.kinds |= dict.fromkeys(frame.kinds)
        self._materials |= {material.name: material for material in frame.materials}
        places = {name: place for place, name in enumerate(self._materials)}
        indices = [places[material.name] for material in frame.materials]
        stored = frame.stored
        if indices != list(range(len(indices))):
            stored = MergedMaterials(stored, np.array(indices, np.uint16))
        return replace(
            frame, stored=stored, kinds=tuple(self.kinds), materials=tuple(self._materials.values())
        )

    def _of_passes(self, shot: Shot, index: int, time: float) -> Frame:
        header, planes = shot.header, shot.planes
        entities = self._entities.find(shot, time)
        passes = {"material": self.labels.material(shot)}
        if "instance" in planes:
            passes["instance"] = self.labels.instance(shot, [entity.id for entity in entities])
        for name in planes.keys() & {"color", "normal"}:
            passes[name] = np.array(Image.fromarray(planes[name]).convert("RGB"))
        for name in planes.keys() & {"depth", "scenery_depth"}:
            passes[name] = np.minimum(codes(planes[name]) << _DEPTH_SHIFT, 0x7F000000).view(np.float32)
        for name in planes.keys() & {"effects", "hud"}:
            if (layer := self._layer(name, planes[name])) is not None:
                passes[name] = layer
        self._entities.survey(entities, shot, passes)
        if passes.keys() >= {"color", "instance"}:
            self.labels.measure(passes["color"], passes["material"], passes["instance"])
        kinds = self._entities.kinds
        unknown = {e.kind for e in entities if e.visible and not kinds[e.kind].swatch.pixels}
        self.unmeasured = self.labels.unmeasured | unknown
        camera = Camera(header.offset, header.view, header.projection)
        return Frame(index, time, header.size, passes, entities, camera, tuple(kinds), self.labels.materials)

    def advise(self) -> str:
        """A line for each entry of agr.toml that has done nothing."""
        layers, rules = self._rules.layers, self.corrections.rules
        mixed = [name for name, layer in layers.entries.items() if layer == "mixed" and not self._strokes]
        layers.used.update(mixed)
        parts = [f"{heading('[layers]', name)}is under mixed, which is for pygame games." for name in mixed]
        others = [title for title in rules.tables if title not in CAPTURE_TABLES]
        return "\n".join(filter(None, [*parts, self._rules.advice(CAPTURE_TABLES), rules.advice(others)]))

    def _layer(self, name: str, plane: Array) -> Array | None:
        """With straight alpha, or None if it is empty. One that has not changed is the same array."""
        if name not in self._kept or not np.array_equal(self._kept[name][0], plane):
            self._kept[name] = plane, straightened(plane) if plane.shape[2] == 4 and plane.any() else None
        return self._kept[name][1]
