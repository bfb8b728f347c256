"""An imported frame's stored passes, each made on first use."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array, Entity
from anygame_sdk.frame.values import NamedPasses
from anygame_sdk.video.blockout.blobs import extents
from anygame_sdk.video.blockout.masks import grown

_MIN_MARK, _MAX_DETAIL = 5, 400  # pixels


class LazyPasses(NamedPasses):
    def __init__(self, makers: Mapping[str, Callable[[], Array]]) -> None:
        self._makers = makers
        self._names = makers
        self._arrays: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            self._arrays[name] = self._makers[name]()
        return self._arrays[name]


def enlarged(plane: Array, scale: int, size: tuple[int, int]) -> Array:
    """From the size that frames are analysed at to the video's own."""
    if scale == 1:
        return plane
    return np.ascontiguousarray(plane.repeat(scale, 1).repeat(scale, 0)[: size[1], : size[0]])


def instance(labels: Array, entities: Sequence[Entity], entity_labels: Array) -> Array:
    """Each pixel of a kind's colour goes to the nearest entity of that kind whose box is about it."""
    ids, nearest = np.zeros(labels.shape, np.uint32), np.full(labels.shape, np.inf, np.float32)
    for entity, label in zip(entities, entity_labels, strict=True):
        x, y, width, height = entity.box
        rows = np.arange(max(y - 2, 0), min(y + height + 2, labels.shape[0]))
        columns = np.arange(max(x - 2, 0), min(x + width + 2, labels.shape[1]))
        if len(rows) and len(columns):
            box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            away = (rows[:, None] + 0.5 - y - height / 2) ** 2 + (columns + 0.5 - x - width / 2) ** 2
            mine = (labels[box] == label) & (away < nearest[box])
            ids[box][mine], nearest[box][mine] = entity.id, away[mine]
    return ids


def drawn_over(stray: Array, entities: Sequence[Entity]) -> Array:
    """The stray pixels that are neither noise nor details of an entity, such as a barrel or a trunk."""
    on_entity = np.zeros_like(stray)
    for entity in entities:
        left, top, w, h = entity.box
        on_entity[max(top - 1, 0) : max(top + h + 1, 0), max(left - 1, 0) : max(left + w + 1, 0)] = True
    marks, count = ndimage.label(stray, np.ones((3, 3)))
    y, x = np.nonzero(stray)
    mark = marks[y, x] - 1
    areas, low, high = extents(mark, x, y, count)
    width, height = (high - low).T
    inside, near = (np.bincount(mark, mask[y, x], count) for mask in (on_entity, grown(on_entity, 3)))
    apart = (inside < 0.25 * areas) & (near < 0.5 * areas)
    is_bar = (width > 2.5 * height + 6) & (height > 2) & (inside < 0.6 * areas)
    kept = (areas >= _MIN_MARK) & (apart | is_bar | (areas > _MAX_DETAIL))
    return np.append(False, kept).take(marks)


def hud(color: Array, mask: Array) -> Array:
    layer = np.zeros((*mask.shape, 4), np.uint8)
    layer[mask, :3], layer[mask, 3] = color[mask], 255
    return layer
