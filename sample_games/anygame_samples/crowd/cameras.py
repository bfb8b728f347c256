"""The four cameras. A point on the ground is a complex number: world x + z * 1j, in metres."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from anygame_samples.styles.stages import looking
from anygame_sdk import Camera
from anygame_sdk.frame.passes.camera import project, rays

#: Heights on screen are given for a window of this many rows, and scale with the window.
ROWS = 768
HERO_METRES = 1.7


@dataclass(frozen=True)
class Rig:
    share: float  # of all seeds
    pitch: float  # degrees down
    fov: float  # degrees, top to bottom; 0 is a parallel projection
    heights: tuple[int, int]  # the protagonist's least and greatest, in pixels
    foot: float  # where it stands, as a share of the window from the top
    floor: tuple[float, float]  # between where the others stand, likewise


RIGS = {
    "follow": Rig(0.35, 18, 50, (130, 380), 0.8, (0.26, 0.9)),
    "top-down": Rig(0.30, 70, 45, (20, 110), 0.52, (0.14, 0.94)),
    "isometric": Rig(0.20, 35.264, 0, (32, 150), 0.56, (0.22, 0.95)),
    "side": Rig(0.15, 8, 25, (70, 560), 0.84, (0.56, 0.94)),
}


class Shot:
    """A rig that looks along `bearing` at a protagonist who is `height` pixels high."""

    def __init__(self, rig: Rig, height: float, aspect: float, focus: complex, bearing: float) -> None:
        self.rig = rig
        half = HERO_METRES * ROWS / height / 2  # metres from the window's middle to its top
        self.width = 2 * half * aspect  # metres across the window, at the protagonist
        pitch, fov = math.radians(rig.pitch), math.radians(rig.fov or 30)
        depth = half / math.tan(fov / 2) if rig.fov else 2 * half + 5
        right, up, back = np.reshape(looking((0, 0, 0), bearing, pitch, fov).view or (), (4, 4))[:3, :3]
        x, y, z = (focus.real, 0, focus.imag) + back * depth + up * half * (2 * rig.foot - 1)
        self.right = complex(right[0], right[2])
        self.camera: Camera = looking((x, y, z), bearing, pitch, fov, aspect)
        if not rig.fov:
            lens = np.diag([1 / (half * aspect), 1 / half, -1 / (2 * depth), 1])
            lens[2, 3] = -1
            self.camera = replace(self.camera, projection=tuple(lens.ravel().tolist()))
        self._origins, self._directions = rays(self.camera, (ROWS, ROWS))

    def ground(self, spot: complex) -> complex:
        """What lies at a spot of the window, which spans 0 to 1 across and 0 to 1j down."""
        pixel = (spot.real * ROWS, spot.imag * ROWS, 1)
        origin, direction = self._origins @ pixel, self._directions @ pixel
        x, _, z = origin - direction * origin[1] / direction[1]
        return complex(x, z)

    def spot(self, point: complex) -> complex:
        """The inverse of `ground`."""
        (across, down), _ = project(self.camera, (1, 1), np.array([point.real, 0, point.imag]))
        return complex(across, down)
