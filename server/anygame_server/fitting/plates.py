"""Plates: the finished scenery with no entities in it, gathered over frames that share a view."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image
from scipy import ndimage

from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Progress
from anygame_server.fitting.bare import FAR, clearance, looks_bare
from anygame_server.fitting.selections import FrameSelection
from anygame_server.fitting.smoothing import as_bytes, local_mean

_PLATES_PER_CLIP = 24
_FRAMES_PER_PLATE = 48
_FEW = 6  # with more plates than this, others show the ground that lies close to an entity
_ALIKE = 4.0  # levels by which two pictures of the same art typically differ, at most


@dataclass(frozen=True)
class Plate:
    scene: int
    frame: Frame
    picture: Array  # uint8 RGB at the targets' scale
    seen: Array  # bool at the frame's size: where some frame showed scenery out of every entity's reach
    bare: Array  # that, and what looks like bare scenery within their reach
    painted: Array  # that, and whatever else was neither left out nor under the HUD
    frames: int  # how many frames share its view

    @property
    def scale(self) -> int:
        return self.picture.shape[0] // self.seen.shape[0]

    @cached_property
    def at_frame_size(self) -> Array:
        return _reduced(self.picture, self.scale)


def build_plates(selections: Sequence[FrameSelection], progress: Progress) -> list[Plate]:
    work = []
    for selection in selections:
        views = defaultdict(list)
        for scene, shot in zip(selection.scenes, selection.shots, strict=True):
            views[scene].append(shot.index)
        longest = max(views, key=lambda scene: len(views[scene]))
        chosen = {longest, *_spread(list(views), _PLATES_PER_CLIP)}
        most = max(min(_FRAMES_PER_PLATE, 3 * _FRAMES_PER_PLATE // len(chosen)), 1)
        work += [(selection, scene, _spread(views[scene], most)) for scene in views if scene in chosen]
    plates = []
    for done, (selection, scene, indices) in enumerate(work):
        progress("", done / len(work))
        frame, picture, room = _merge(selection, indices)
        bare = seen = room >= 1
        if len(work) <= _FEW:
            bare = looks_bare(_reduced(picture, selection.scale), frame.passes["material"], room)
        plates.append(Plate(scene, frame, picture, seen, bare, room > 0, selection.scenes.count(scene)))
    return plates


def enlarged(plane: Array, scale: int) -> Array:
    return plane.repeat(scale, axis=0).repeat(scale, axis=1)


def alike(one: Array, other: Array, both: Array) -> bool:
    """Whether two pictures show the same art where both are known, as frames of a video do."""
    gaps = np.abs(one[::3, ::3].astype(np.float32) - other[::3, ::3])[both[::3, ::3]]
    return not gaps.size or float(np.minimum(gaps, 4 * _ALIKE).mean()) < _ALIKE


def _reduced(picture: Array, scale: int) -> Array:
    return np.asarray(Image.fromarray(picture).reduce(scale))


def _spread(items: list, most: int) -> list:
    return items[:: math.ceil(len(items) / most)]


def _merge(selection: FrameSelection, indices: list[int]) -> tuple[Frame, Array, Array]:
    """The mean of a view's targets, each pixel led by those where it is farthest from any entity.

    Also each pixel's best clearance, which is zero where it was never painted.
    """
    total = weights = best = np.zeros((), np.float32)
    for index in indices:
        frame, target, clear = selection.read(index)
        if painted := selection.painted.get(index):
            clear &= ~painted.figures
        room = np.maximum(clearance(frame), 0.05) * ndimage.minimum_filter(clear, 3)
        weight = ((room - 1).clip(0) / (FAR - 1)) ** 2 + np.float32(1e-3) * (room >= 1)
        weight += np.float32(1e-8) * room.clip(0, 1) ** 16 + np.float32(1e-32)
        if index == indices[0]:
            first, first_seen = target, room >= 1
        elif selection.painted and not alike(
            first, target, both := enlarged(first_seen & (room >= 1), selection.scale)
        ):
            # Two paintings of one view would ghost. The later only fills the first's gaps, in its tone.
            target = target + local_mean(first.astype(np.float32) - target, both, 16 * selection.scale)
            weight *= np.float32(0.1) * (1 - ((best - 1).clip(0) / (FAR - 1))) ** 2 + np.float32(1e-4)
        total = total + target * enlarged(weight, selection.scale)[..., None]
        weights, best = weights + weight, np.maximum(best, room)
    return frame, as_bytes(total / enlarged(weights, selection.scale)[..., None]), best
