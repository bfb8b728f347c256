"""Plates: the finished scenery with no entities in it, gathered over frames that share a view."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Progress
from anygame_server.looks.fitting.reels import Reel
from anygame_server.looks.look import REACH
from anygame_server.looks.placement import place

_PLATES_PER_REEL = 40
_FRAMES_PER_PLATE = 60


@dataclass(frozen=True)
class Plate:
    scene: int
    frame: Frame
    picture: Array  # uint8 RGB at the targets' scale
    seen: Array  # bool at the frame's size: where some frame showed bare scenery

    @property
    def scale(self) -> int:
        return self.picture.shape[0] // self.seen.shape[0]

    def at_frame_size(self) -> Array:
        return np.asarray(Image.fromarray(self.picture).reduce(self.scale))


def build_plates(reels: Sequence[Reel], progress: Progress) -> list[Plate]:
    work = []
    for reel in reels:
        pairs = zip(reel.scenes, reel.shots, strict=True)
        runs = [
            (scene, [shot.index for _, shot in run]) for scene, run in groupby(pairs, lambda pair: pair[0])
        ]
        work += [
            (reel, scene, _spread(run, _FRAMES_PER_PLATE)) for scene, run in _spread(runs, _PLATES_PER_REEL)
        ]
    plates = []
    for done, (reel, scene, indices) in enumerate(work):
        progress("", done / len(work))
        plates.append(_average(reel, scene, indices))
    return plates


def enlarged(plane: Array, scale: int) -> Array:
    return plane.repeat(scale, axis=0).repeat(scale, axis=1)


def _spread(items: list, most: int) -> list:
    return items[:: math.ceil(len(items) / most)]


def _average(reel: Reel, scene: int, indices: list[int]) -> Plate:
    total = count = np.zeros((), np.uint16)
    for index in indices:
        frame, target, bare = reel.read(index)
        for spot in place(frame):
            reach = spot.body * REACH / 2 * np.array([spot.aspect**0.5, spot.aspect**-0.5]).clip(1, None)
            left, top = np.maximum((spot.x, spot.y) - reach, 0).astype(int)
            right, bottom = np.maximum((spot.x, spot.y) + reach + 1, 0).astype(int)
            bare[top:bottom, left:right] = False
        total = total + (target * enlarged(bare, reel.scale)[..., None]).astype(np.uint16)
        count = count + bare.astype(np.uint16)
    picture = np.rint(total / enlarged(np.maximum(count, 1), reel.scale)[..., None]).astype(np.uint8)
    return Plate(scene, frame, picture, count > 0)
