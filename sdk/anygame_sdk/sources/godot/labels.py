"""The labels in the addon's id passes, as materials and entity ids. labels.gd numbers them."""

from __future__ import annotations

import math

import numpy as np

from anygame_sdk.frame import Array, Material, Rgb
from anygame_sdk.sources.godot.shots import MAX_NAMES, Shot, codes
from anygame_sdk.sources.swatch import CELL, Swatch, color_name

NAMED, ENTITIES = 2048, 4096

_CELLS = 255 // CELL + 1
_MAX_COLORS = 40  # after this many materials, a new colour joins the nearest
_SPARSE = np.s_[::2, ::2]  # enough pixels to measure a material's colour


class Labels:
    def __init__(self) -> None:
        self.strays = 0  # pixels so far whose label meant nothing
        self._swatches: dict[str, Swatch] = {}  # by material, in the order that they appeared
        self._shown: dict[str, int] = {}  # the pixels of each in the last frame

    @property
    def materials(self) -> tuple[Material, ...]:
        return tuple(Material(name, swatch.color) for name, swatch in self._swatches.items())

    @property
    def unmeasured(self) -> set[str]:
        """The materials in view whose colours are not known."""
        return {name for name in self._shown if not self._swatches[name].pixels}

    def material(self, shot: Shot) -> Array:
        labels = np.minimum(codes(shot.planes["material"]), ENTITIES).astype(np.uint16)
        counts = np.bincount(labels.ravel(), minlength=ENTITIES + 1)
        names = {}
        self._shown = {}
        for label in sorted(np.flatnonzero(counts).tolist(), key=lambda label: -counts[label]):
            if (name := self._name(label, shot)) is None:
                self.strays += int(counts[label])
            names[label] = name = name or self._name(0, shot) or self._colored(1)
            self._shown[name] = self._shown.get(name, 0) + int(counts[label])
        places = {name: place for place, name in enumerate(self._swatches)}
        table = np.zeros(ENTITIES + 1, np.uint16)
        table[list(names)] = [places[name] for name in names.values()]
        return table.take(labels)

    def instance(self, shot: Shot, listed: list[int]) -> Array:
        labels = codes(shot.planes["instance"])
        places = np.flatnonzero(labels > ENTITIES)
        ids = labels.ravel()[places] - np.uint32(ENTITIES)
        known = np.isin(ids, listed)
        self.strays += len(ids) - int(known.sum())
        instance = np.zeros(labels.shape, np.uint32)
        instance.ravel()[places[known]] = ids[known]
        return instance

    def measure(self, color: Array, material: Array, instance: Array) -> None:
        for place, (name, swatch) in enumerate(self._swatches.items()):
            if swatch.wants(self._shown.get(name, 0)):
                samples = color[_SPARSE][(material[_SPARSE] == place) & (instance[_SPARSE] == 0)]
                if len(samples):
                    swatch.measure(samples)
                    swatch.pixels = self._shown[name]

    def _name(self, label: int, shot: Shot) -> str | None:
        if label == 0 and shot.is_3d:
            return self._named("sky")
        label = label or shot.header.backdrop
        if 0 < label <= _CELLS**3:
            return self._colored(label)
        if 0 <= label - NAMED < len(shot.header.materials):
            return self._named(shot.header.materials[label - NAMED])
        return None

    def _named(self, name: str) -> str:
        name = name if name in self._swatches or len(self._swatches) < MAX_NAMES else "other"
        self._swatches.setdefault(name, Swatch())
        return name

    def _colored(self, label: int) -> str:
        red, green, blue = (
            min(255, int(cell) * CELL + CELL // 2) for cell in np.unravel_index(label - 1, [_CELLS] * 3)
        )
        color: Rgb = (red, green, blue)
        name = color_name(color)
        if name not in self._swatches and len(self._swatches) >= _MAX_COLORS:
            return min(self._swatches, key=lambda other: math.dist(self._swatches[other].color, color))
        self._swatches.setdefault(name, Swatch(color, pixels=1 << 32))  # its name says its colour
        return name
