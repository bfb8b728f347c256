"""The chase camera. Matrices are row-major."""

from __future__ import annotations

import math

import numpy as np

from anygame_samples.arcade import WINDOW
from anygame_samples.arcade.curves import direction
from anygame_samples.kart.game import Race
from anygame_sdk.frame import Array

BEHIND, ABOVE = 6.4, 2.4  # metres: about 15 degrees above the kart's middle
PITCH = math.radians(9)
NEAR, FAR = 0.6, 1200.0
_FOCAL = 1 / math.tan(math.radians(46) / 2)

PROJECTION = np.array(
    [
        [_FOCAL * WINDOW[1] / WINDOW[0], 0, 0, 0],
        [0, _FOCAL, 0, 0],
        [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
        [0, 0, -1, 0],
    ]
)


def chase_view(race: Race) -> Array:
    ahead = direction(race.camera_heading)
    x, z = race.player.pos - ahead * BEHIND
    right = np.array([-ahead.y, 0, ahead.x])
    back = -np.array([ahead.x * math.cos(PITCH), -math.sin(PITCH), ahead.y * math.cos(PITCH)])
    view = np.eye(4)
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ (x, ABOVE, z)
    return view
