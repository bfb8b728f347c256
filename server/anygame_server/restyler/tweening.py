"""Pictures for the frames between two that a model painted.

No motion is estimated: the game recorded where every entity and the camera were in each frame.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array, Entity, Frame
from anygame_sdk.frame.passes.camera import project, unproject
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_server.restyler.canvas import resized

# Shares of the frame's height:
_REACH = 0.015  # how far an entity's art is taken to reach past its proxy
_AURA = 0.08  # how far its shadow or glow may
_PATCH = 0.025  # the side of the square over which two pictures are compared

_CLEARLY, _NOISE = 2.0, 2.0  # a motion is better if it leaves this many times less difference, plus this
_HIDDEN_WEIGHT = 1e-3  # of a picture that shows something else at that place
_SKY_DEPTH = 1e5


class _Layout:
    def __init__(self, frame: Frame) -> None:
        instance = frame.passes["instance"]
        # For each pixel, the flat index of the nearest entity pixel.
        self.nearest = np.arange(instance.size).reshape(instance.shape)
        distance = np.ones(instance.shape)
        if instance.any():
            pixels, (rows, columns) = ndimage.distance_transform_edt(instance == 0, return_indices=True)
            self.nearest, distance = self.nearest[rows, columns], pixels / len(instance)
        self.owners = instance.take(self.nearest) * (distance <= _REACH)
        self.auras = distance <= _AURA


@dataclass(frozen=True)
class Painted:
    frame: Frame
    picture: Array  # at the frame's size

    @cached_property
    def layout(self) -> _Layout:
        return _Layout(self.frame)


class _Moved:
    """A painted picture, read at each pixel's shift."""

    def __init__(self, painted: Painted, shifts: Array) -> None:
        height, width, _ = shifts.shape
        xs = shifts[..., 0] + np.arange(width, dtype=np.int32)
        ys = shifts[..., 1] + np.arange(height, dtype=np.int32)[:, None]
        places = ys.clip(0, height - 1) * width + xs.clip(0, width - 1)
        self.inside = (xs >= 0) & (xs < width) & (ys >= 0) & (ys < height)
        self.picture = painted.picture.reshape(-1, 3).take(places, axis=0)
        self.owners, self.auras = painted.layout.owners.take(places), painted.layout.auras.take(places)


def tween(frame: Frame, before: Painted, after: Painted, share: float) -> Array:
    """The picture of a frame that is `share` of the way from one painted frame to the next."""
    if not before.frame.size == frame.size == after.frame.size:
        return resized((before if share < 0.5 else after).picture, frame.size)
    layout, ends = _Layout(frame), (before, after)
    own = [np.rint(_shifts(frame, end.frame)).astype(np.int32) for end in ends]
    led = [shifts.reshape(-1, 2).take(layout.nearest, axis=0) for shifts in own]
    follows = (layout.owners > 0) | _in_shadow(list(map(_Moved, ends, own)), list(map(_Moved, ends, led)))
    first, second = (_Moved(ends[i], np.where(follows[..., None], led[i], own[i])) for i in range(2))
    first_weight, second_weight = (
        np.where(end.inside & (end.owners == layout.owners), weight, _HIDDEN_WEIGHT * weight)
        for end, weight in ((first, 1 - share), (second, share))
    )
    return mixed(first.picture, second.picture, (second_weight / (first_weight + second_weight))[..., None])


def mixed(first: Array, second: Array, share: Array | float) -> Array:
    return np.rint(first + (second.astype(np.float32) - first) * np.float32(share)).astype(np.uint8)


def _in_shadow(with_scenery: Sequence[_Moved], with_entity: Sequence[_Moved]) -> Array:
    """A shadow lies on the scenery and yet goes with its entity, which only the pictures can tell."""
    near = np.logical_or(*(end.auras & end.inside for end in with_scenery))
    return near & (_CLEARLY * _difference(*with_entity) + _NOISE < _difference(*with_scenery))


def _difference(first: _Moved, second: _Moved) -> Array:
    difference = np.abs(first.picture.astype(np.float32) - second.picture) @ np.full(3, 1 / 3, np.float32)
    return ndimage.uniform_filter(difference, 2 * round(_PATCH * len(difference) / 2) + 1)


def _shifts(frame: Frame, other: Frame) -> Array:
    """[H, W, 2]: from each pixel of `frame` to where `other` has the same point."""
    width, height = frame.size
    others = {entity.id: entity for entity in other.entities}
    covered = Coverage.of(frame)
    if not (frame.camera.is_3d and other.camera.is_3d and "depth" in frame.stored):
        scroll = np.subtract(frame.camera.offset, other.camera.offset).clip(-width - height, width + height)
        shifts = np.full((height, width, 2), scroll, np.float32)
        return covered.paint(shifts, lambda e: _centre(others.get(e.id, e)) - _centre(e))
    depth = frame.passes["depth"]
    points = np.moveaxis(unproject(frame.camera, np.where(depth > 0, depth, np.float32(_SKY_DEPTH))), 0, -1)
    points += covered.paint(
        np.zeros_like(points), lambda e: np.subtract(others.get(e.id, e).position, e.position)
    )
    pixels, _ = project(other.camera, frame.size, points)
    centres = np.dstack(np.meshgrid(np.arange(width), np.arange(height))) + 0.5
    return (pixels - centres).clip(-width - height, width + height)


def _centre(entity: Entity) -> Array:
    x, y, width, height = entity.box
    return np.array([x + width / 2, y + height / 2])
