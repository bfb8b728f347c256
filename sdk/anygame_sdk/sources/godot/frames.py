"""Turns what the addon sends into frames."""

from __future__ import annotations

import numpy as np
from PIL import Image

from anygame_sdk.config import Config
from anygame_sdk.corrections import Corrections
from anygame_sdk.errors import CaptureError
from anygame_sdk.frame import Array, Camera, Frame
from anygame_sdk.rules import CAPTURE_TABLES, Rules, heading
from anygame_sdk.sources.godot.entities import Entities
from anygame_sdk.sources.godot.labels import Labels
from anygame_sdk.sources.godot.shots import RAMP_WIDTH, Shot, codes, ramp_misses

_DEPTH_SHIFT = 7  # a depth's code is the exponent and the first 16 bits of its float


class FrameMaker:
    def __init__(self, config: Config) -> None:
        self.corrections = Corrections(Config(), config)
        self._rules = Rules(config)  # those that the addon follows
        self.labels = Labels()
        self.unmeasured: set[str] = set()  # kinds and materials in view whose colours are not known
        self._entities = Entities()
        self.kinds = self._entities.kinds
        self._last: tuple[Camera, float] = (Camera(), 0.0)
        self._kept: dict[str, tuple[Array, Array | None]] = {}  # the last plane of a pass, and what it became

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
        kinds = self.kinds
        unknown = {e.kind for e in entities if e.visible and not kinds[e.kind].swatch.pixels}
        self.unmeasured = self.labels.unmeasured | unknown
        camera = Camera(header.offset, header.view, header.projection).after(
            self._last[0], time - self._last[1]
        )
        self._last = camera, time
        frame = Frame(index, time, header.size, passes, entities, camera, tuple(kinds), self.labels.materials)
        frame.title = header.title
        return self.corrections.apply(frame)

    def advise(self) -> str:
        """A line for each entry of agr.toml that has done nothing."""
        layers, rules = self._rules.layers, self.corrections.rules
        mixed = [name for name, layer in layers.entries.items() if layer == "mixed"]
        layers.used.update(mixed)
        parts = [f"{heading('[layers]', name)}is under mixed, which is for pygame games." for name in mixed]
        others = [title for title in rules.tables if title not in CAPTURE_TABLES]
        return "\n".join(filter(None, [*parts, self._rules.advice(CAPTURE_TABLES), rules.advice(others)]))

    def _layer(self, name: str, plane: Array) -> Array | None:
        """With straight alpha, or None if it is empty. One that has not changed is the same array."""
        if name not in self._kept or not np.array_equal(self._kept[name][0], plane):
            self._kept[name] = plane, _straightened(plane) if plane.shape[2] == 4 and plane.any() else None
        return self._kept[name][1]


def _straightened(premultiplied: Array) -> Array:
    """What adds light is brighter than its alpha allows, so that is raised."""
    words = np.ascontiguousarray(premultiplied).view("<u4").ravel()
    places = np.flatnonzero(words != 0)
    pixels = words[places].view(np.uint8).reshape(-1, 4).astype(np.uint16)
    alpha = np.maximum(np.maximum(pixels[:, 0], pixels[:, 1]), np.maximum(pixels[:, 2], pixels[:, 3]))[
        :, None
    ]
    layer = np.zeros(premultiplied.shape, np.uint8)
    layer.reshape(-1, 4)[places] = np.hstack([(pixels[:, :3] * 255 + alpha // 2) // alpha, alpha])
    layer.flags.writeable = False
    return layer
