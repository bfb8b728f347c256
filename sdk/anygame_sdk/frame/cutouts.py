"""The drawing of a layer that has only pixels, cut out of the passes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from anygame_sdk.frame.picture import Picture, without_hidden_colors
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import PACKED_ROW, PICTURE, ROW, StrokeTable
from anygame_sdk.frame.values import Array

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame

#: The stored passes that each layer is cut out of.
CUT_FROM = {
    "scenery": ("color", "material", "instance"),
    "entities": ("color", "instance"),
    "effects": ("effects",),
    "hud": ("hud",),
}

_Cutout = tuple[int, int, tuple[slice, slice], Array]  # entity, material, rows and columns, RGBA


def cut_out(frame: Frame, layer: str) -> StrokeTable:
    """A picture for each material's region, for each entity, or for all of the effects or the HUD.

    There are none if the frame lacks a pass that they need.
    """
    cut = {"scenery": _regions, "entities": _entities}.get(layer, _overlay)
    cutouts = cut(frame, layer) if all(name in frame.stored for name in CUT_FROM[layer]) else ()
    data, pictures = bytearray(), list[Picture]()
    for entity, material, (rows, columns), rgba in cutouts:
        box = (columns.start, rows.start, rgba.shape[1], rgba.shape[0])
        style = (PICTURE, 0, LAYERS.index(layer), 0, 0, 0, 0, 255)
        data += PACKED_ROW.pack(*style, entity, material, *box, len(pictures), 0)
        pictures.append(Picture.of(without_hidden_colors(rgba)))
    return StrokeTable((layer,), np.frombuffer(data, ROW), np.zeros(0), pictures)


def extent(mask: Array) -> tuple[slice, slice] | None:
    """The rows and columns that hold all of a mask, or None if it is empty."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not rows.size:
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].any(axis=0))
    return slice(top, bottom), slice(int(columns[0]), int(columns[-1]) + 1)


def _regions(frame: Frame, _: str) -> Iterator[_Cutout]:
    """Behind an entity, a region goes on in its material's usual colour."""
    color, material = frame.passes["color"], frame.passes["material"]
    behind = np.isin(frame.passes["instance"], [entity.id for entity in frame.entities])
    for index, area in _extents(material).items():
        rgba = _masked(color[area], material[area] == index)
        rgba[behind[area], :3] = frame.materials[index].color
        yield 0, index, area, rgba


def _entities(frame: Frame, _: str) -> Iterator[_Cutout]:
    color, instance = frame.passes["color"], frame.passes["instance"]
    areas = _extents(instance)
    for entity in frame.entities:
        if area := areas.get(entity.id):
            yield entity.id, -1, area, _masked(color[area], instance[area] == entity.id)


def _overlay(frame: Frame, layer: str) -> Iterator[_Cutout]:
    rgba = frame.stored[layer]
    if area := extent(rgba[..., 3]):
        yield 0, -1, area, rgba[area]


def _masked(rgb: Array, mask: Array) -> Array:
    return np.dstack([rgb, mask * np.uint8(255)])


def _extents(labels: Array) -> dict[int, tuple[slice, slice]]:
    """The rows and columns of each label, found from the runs of equal labels in each row."""
    starts = np.ones(labels.shape, bool)
    starts[:, 1:] = labels[:, 1:] != labels[:, :-1]
    first = np.flatnonzero(starts)
    ys, lefts = np.divmod(first, labels.shape[1])
    rights = lefts + np.diff(first, append=labels.size)
    order = np.argsort(labels[ys, lefts], kind="stable")
    values, at = np.unique(labels[ys, lefts][order], return_index=True)
    edges = [(np.minimum, ys), (np.maximum, ys + 1), (np.minimum, lefts), (np.maximum, rights)]
    bounds = zip(values.tolist(), *(pick.reduceat(v[order], at).tolist() for pick, v in edges), strict=True)
    return {label: np.s_[top:bottom, left:right] for label, top, bottom, left, right in bounds}
