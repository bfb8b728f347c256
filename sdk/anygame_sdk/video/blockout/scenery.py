"""The material pass: one map of the world for each stretch of video, so that ground stays as it is."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.disk_arrays import DiskArrays
from anygame_sdk.video.blockout.labels import NOTHING
from anygame_sdk.video.blockout.masks import filled, grown, shifted, shrunk

_STRETCH = 240  # frames that share a map, unless the camera moves a window's length first
_LOOK_EVERY = 12  # frames, or pixels of scrolling
_SPECK = 90  # pixels; a smaller patch is noise, or a detail of something that stands there
_CHANGED = 0.02  # of the picture; with more unlike the map, the view is not of a flat, still world


class _Map(NamedTuple):
    first: int  # frame
    x: int  # the world position of its top left
    y: int
    shape: tuple[int, ...]


class Scenery:
    def __init__(self, materials: int, spool: DiskArrays) -> None:
        self._materials = materials
        self._spool = spool
        self._maps: list[_Map] = []
        self._loaded: tuple[int, Array] = (-1, np.zeros(0))

    def survey(self, labels: DiskArrays, shape: tuple[int, int], offsets: Array, first: int) -> int:
        """Map the stretch that starts at frame `first`, and return where the next one starts."""
        path = offsets[first : first + _STRETCH]
        spans = np.maximum.accumulate(path) - np.minimum.accumulate(path)
        path = path[(spans <= shape[::-1]).all(axis=1)]
        (x, y), (width, height) = path.min(axis=0).tolist(), np.ptp(path, axis=0) + shape[::-1]
        votes = np.zeros((self._materials, height, width), np.uint8)
        for index in _looks(path):
            seen, (left, top) = self._ground(labels[first + index].reshape(shape)), path[index] - (x, y)
            for material, count in enumerate(votes[:, top : top + shape[0], left : left + shape[1]]):
                count += seen == material
        self._add(_Map(first, x, y, (height, width)), _elected(votes))
        return first + len(path)

    def mapped(self, index: int, offset: tuple[int, int], shape: tuple[int, int]) -> Array:
        """The part of its stretch's map that frame `index` looks at."""
        return self._part(bisect_right(self._maps, index, key=lambda one: one.first) - 1, *offset, shape)

    def view(self, mapped: Array, labels: Array) -> Array:
        """A frame's materials: the map's, but for what the frame plainly shows to be otherwise."""
        is_ground = labels < self._materials
        changed = shrunk(is_ground & (labels != mapped), 2)
        count = np.count_nonzero(changed)
        if count > _CHANGED * labels.size:
            return _completed(self._ground(labels))
        if count > _SPECK:
            return np.where(grown(changed, 4) & is_ground, labels, mapped)
        return mapped

    def _ground(self, labels: Array) -> Array:
        """The materials, without the fringe that compression leaves around entities."""
        return np.where(grown(labels >= self._materials, 2), np.uint8(NOTHING), labels)

    def _add(self, new: _Map, elected: Array) -> None:
        """Where the last map differs only by a wavering edge it is kept, so that no change shows."""
        world = _completed(elected)
        if self._maps:
            old = self._part(len(self._maps) - 1, new.x, new.y, new.shape)
            changed = grown(shrunk((old != world) & (elected != NOTHING), 1), 3)
            world = np.where(changed | (old == NOTHING), world, old)
        self._maps.append(new)
        self._spool.append(world)

    def _part(self, number: int, x: int, y: int, shape: tuple[int, ...]) -> Array:
        one = self._maps[number]
        if self._loaded[0] != number:
            self._loaded = number, self._spool[number].reshape(one.shape)
        return shifted(self._loaded[1], x - one.x, y - one.y, shape, NOTHING)


def _looks(path: Array) -> list[int]:
    """The frames of a stretch that vote."""
    looks = [0]
    for index in range(1, len(path)):
        moved = np.abs(path[index] - path[looks[-1]]).max()
        if max(index - looks[-1], moved) >= _LOOK_EVERY or index == len(path) - 1:
            looks.append(index)
    return looks


def _elected(votes: Array) -> Array:
    """Each pixel's commonest material, with smooth edges and no specks."""
    world, most = np.full(votes.shape[1:], NOTHING, np.uint8), np.zeros(votes.shape[1:], np.float32)
    for material, count in enumerate(votes):
        if count.any():
            near = ndimage.uniform_filter(count, 3, np.float32)
            world[near > most + 0.01] = material
            np.maximum(most, near, out=most)
    for material in np.unique(world[world != NOTHING]):
        patches = ndimage.label(world == material)[0]
        world[(np.bincount(patches.ravel()) < _SPECK)[patches] & (patches > 0)] = NOTHING
    return world


def _completed(ground: Array) -> Array:
    """Materials continued under whatever hides them."""
    holes = ground == NOTHING
    return np.zeros_like(ground) if holes.all() else filled(ground, holes)
