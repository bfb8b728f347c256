"""Applying another `agr.toml` to frames that are already recorded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame, Material


class Corrections:
    """The renames and heights of `wanted`, for a clip whose frames already have those of `recorded`."""

    def __init__(self, recorded: Config, wanted: Config) -> None:
        self._kinds = _renames(recorded.kinds, wanted.kinds)
        self._materials = _renames(recorded.materials, wanted.materials)
        self._heights = wanted.heights

    def apply(self, frame: Frame) -> Frame:
        """Correct a freshly decoded frame in place."""
        heights = {} if frame.camera.is_3d else self._heights
        frame.kinds = tuple(dict.fromkeys(map(self._renamed, frame.kinds)))
        for entity in frame.entities:
            kind = self._renamed(entity.kind)
            entity.height = heights.get(kind, heights.get(entity.kind, entity.height))
            entity.kind = kind
        if self._materials:
            self._rename_materials(frame)
        return frame

    def _renamed(self, kind: str) -> str:
        """As when recording, a class's new name also covers the kinds that were split from it."""
        return self._kinds.get(kind) or self._kinds.get(kind.partition(".")[0], kind)

    def _rename_materials(self, frame: Frame) -> None:
        names = [self._materials.get(material.name, material.name) for material in frame.materials]
        merged: dict[str, Material] = {}
        for name, material in zip(names, frame.materials, strict=True):
            merged.setdefault(name, replace(material, name=name))
        frame.materials = tuple(merged.values())
        if len(merged) < len(names):
            indices = {name: index for index, name in enumerate(merged)}
            frame.stored = _MergedMaterials(frame.stored, np.array([indices[n] for n in names], np.uint16))


def _renames(recorded: Mapping[str, str], wanted: Mapping[str, str]) -> dict[str, str]:
    """From a name in the clip to its new name. Names that were merged when recording stay together."""
    choices = defaultdict(set)
    for found, name in recorded.items():
        choices[name].add(wanted.get(found, name))
    renames = {name: new.pop() for name, new in choices.items() if len(new) == 1}
    return renames | {name: new for name, new in wanted.items() if name not in recorded}


class _MergedMaterials(Mapping[str, Array]):
    def __init__(self, stored: Mapping[str, Array], new_indices: Array) -> None:
        self._stored = stored
        self._new_indices = new_indices

    @cached_property
    def _material(self) -> Array:
        return self._new_indices[self._stored["material"]]

    def __getitem__(self, name: str) -> Array:
        return self._material if name == "material" else self._stored[name]

    def __contains__(self, name: object) -> bool:
        return name in self._stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)
