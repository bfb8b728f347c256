"""Applying another `agr.toml` to frames that are already recorded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame, Material
from anygame_sdk.frame.drawing import DrawnPasses, WrappedPasses
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.names import NameTable, with_class
from anygame_sdk.rules import Rules


class Corrections:
    """The renames and heights of `wanted`, for a clip whose frames already have those of `recorded`."""

    def __init__(self, recorded: Config, wanted: Config) -> None:
        self.rules = Rules(wanted)
        self._kinds = _Renames(recorded.kinds, self.rules.kinds)
        self._materials = _Renames(recorded.materials, self.rules.materials)

    def apply(self, frame: Frame) -> Frame:
        """Correct a freshly decoded frame in place."""
        kinds = {kind: self._renamed(kind) for kind in (*frame.kinds, *{e.kind for e in frame.entities})}
        heights = {
            old: self.rules.heights.get(*with_class(new), *with_class(old))
            for old, new in kinds.items()
            if not frame.camera.is_3d
        }
        frame.kinds = tuple(dict.fromkeys(kinds[kind] for kind in frame.kinds))
        for entity in frame.entities:
            if (height := heights.get(entity.kind)) is not None:
                entity.height = height
            entity.kind = kinds[entity.kind]
        if self.rules.materials:
            self._rename_materials(frame)
        self.rules.see(frame.kinds, tuple(material.name for material in frame.materials))
        return frame

    def _renamed(self, kind: str) -> str:
        """As when recording, a class's new name also covers the kinds that were split from it."""
        own, of_class = map(self._kinds.get, with_class(kind))
        return own or of_class or kind

    def _rename_materials(self, frame: Frame) -> None:
        names = [self._materials.get(material.name) or material.name for material in frame.materials]
        merged: dict[str, Material] = {}
        for name, material in zip(names, frame.materials, strict=True):
            merged.setdefault(name, replace(material, name=name))
        frame.materials = tuple(merged.values())
        if len(merged) < len(names):
            indices = {name: index for index, name in enumerate(merged)}
            frame.stored = MergedMaterials(frame.stored, np.array([indices[n] for n in names], np.uint16))


class _Renames:
    """From a name in the clip to its new name. Names that were merged when recording stay together."""

    def __init__(self, recorded: Mapping[str, str], wanted: NameTable[str]) -> None:
        self._recorded, self._wanted = NameTable(recorded), wanted
        self._origins: dict[str, list[str]] = defaultdict(list)
        for found, name in recorded.items():
            self._origins[name].append(found)

    def get(self, name: str) -> str | None:
        entry = self._wanted.find(name)
        choices = {self._wanted.get(found) or name for found in self._origins.get(name, ())}
        if entry is not None and not (choices and self._recorded.find(entry)):
            return self._wanted.entries[entry]
        return choices.pop() if len(choices) == 1 else None


class MergedMaterials(WrappedPasses):
    def __init__(self, stored: Mapping[str, Array], new_indices: Array) -> None:
        super().__init__(stored)
        self._new_indices = new_indices

    @cached_property
    def _material(self) -> Array:
        return self._new_indices[self._passes["material"]]

    def __getitem__(self, name: str) -> Array:
        return self._material if name == "material" else self._passes[name]

    def tables(self) -> Sequence[StrokeTable]:
        return [table.with_materials(self._new_indices) for table in super().tables()]

    def shown(self, memory: dict[str, Any]) -> DrawnPasses:
        inner = self._passes
        return (
            MergedMaterials(inner.shown(memory), self._new_indices)
            if isinstance(inner, DrawnPasses)
            else self
        )
