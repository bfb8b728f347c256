"""Telling when the previous picture shows something else, and would only leave a ghost."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array, Camera, Frame
from anygame_sdk.frame.passes.camera import eye_position, matrices

_SAMPLES = 32  # along each side
_CHANGE = 24  # of 255, in any channel of the G-buffer
_CHANGED_SHARE = 0.6
_TURN = math.radians(30)
_TRAVEL = 0.5  # of the window in 2D, and of the usual distance to what is seen in 3D


@dataclass(frozen=True)
class FrameSummary:
    """What is compared between two frames. It holds none of their passes."""

    time: float
    size: tuple[int, int]
    camera: Camera
    thumbnail: Array
    distance: float

    @classmethod
    def of(cls, frame: Frame, gbuffer: Tensor) -> FrameSummary:
        across, down = (max(side // _SAMPLES, 1) for side in frame.size)
        depths = frame.passes["depth"][::down, ::across] if frame.camera.is_3d else np.zeros(0)
        distance = float(np.median(depths[depths > 0])) if (depths > 0).any() else math.inf
        thumbnail = functional.avg_pool2d(gbuffer.float(), (down, across)).cpu().numpy()  # texture evens out
        return cls(frame.time, frame.size, frame.camera, thumbnail, distance)

    def follows(self, last: FrameSummary) -> bool:
        """False after a cut, or after so many dropped frames that it comes to the same."""
        if self.size != last.size or self.camera.is_3d != last.camera.is_3d or self.time < last.time:
            return False
        changed = np.abs(self.thumbnail - last.thumbnail).max(axis=0) > _CHANGE
        return changed.mean() < _CHANGED_SHARE and not self._jumped(last)

    def _jumped(self, last: FrameSummary) -> bool:
        if not self.camera.is_3d:
            return bool(
                (np.abs(np.subtract(self.camera.offset, last.camera.offset)) / self.size).max() > _TRAVEL
            )
        now, then = (matrices(shot.camera)[0][2, :3] for shot in (self, last))
        turned = now @ then < math.cos(_TURN) * np.linalg.norm(now) * np.linalg.norm(then)
        travel = np.linalg.norm(eye_position(self.camera) - eye_position(last.camera))
        return bool(turned or travel > _TRAVEL * self.distance)
