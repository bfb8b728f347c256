"""How a whole figure squashes, leans and bobs in each action, as data."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple


class Stance(NamedTuple):
    """What is done to a figure that faces right, about its feet or its centre."""

    squash: float = 0.0  # how much wider and lower it is; below 0, taller
    lean: float = 0.0  # radians forward
    lift: float = 0.0  # as a share of its size
    lunge: float = 0.0  # forward, likewise
    zoom: float = 1.0
    flash: float = 0.0  # how white it is; below 0, how dark


#: For each action, a figure's stances in turn. It is at rest in an action that is left out.
Gait = Mapping[str, tuple[Stance, ...]]

_WAVE = (0, 1, 1, 0, -1, -1)
_HOP = (0, 1, 0.7) * 2
_REACTS: Gait = {
    "attack": (
        Stance(0.06, 0.05),
        Stance(0.04, 0.16, lunge=0.07),
        Stance(lean=0.12, lunge=0.05),
        Stance(lean=0.04),
    ),
    "hurt": (Stance(0.1, -0.2, lunge=-0.04, flash=0.7), Stance(0.04, -0.14, flash=0.35), Stance(lean=-0.07)),
    "die": (
        Stance(zoom=0.96, flash=0.4),
        Stance(0.15, flash=-0.3),
        Stance(0.3, flash=-0.4),
        Stance(0.4, flash=-0.45),
    ),
}
_RECOILS: Gait = {
    **_REACTS,
    "attack": (Stance(0.05, lunge=-0.05), Stance(0.02, lunge=-0.03), Stance(lunge=-0.01), Stance()),
    "hurt": (Stance(0.06, flash=0.7), Stance(-0.03, flash=0.35), Stance()),
}
_BOB = tuple(Stance(lift=0.03 * wave) for wave in _WAVE)
_BREATH = tuple(Stance(0.018 * wave) for wave in _WAVE)
_SPIN = tuple(Stance(lean=math.tau * beat / 12) for beat in range(12))

GAITS: Mapping[str, Gait] = {
    "walks": {
        **_REACTS,
        "idle": _BREATH,
        "move": tuple(Stance(0.03 - 0.06 * hop, 0.06, 0.035 * hop) for hop in _HOP),
        "jump": (Stance(-0.12, 0.05), Stance(-0.05, 0.08)),
    },
    "hops": {**_REACTS, "move": tuple(Stance(lift=0.05 * hop) for hop in _HOP)},  # pixel art is not squashed
    "strides": {**_REACTS, "jump": (Stance(-0.12), Stance(-0.05))},  # its walk is modelled
    "wobbles": {
        **_REACTS,
        "idle": tuple(Stance(0.04 * wave) for wave in _WAVE),
        "move": tuple(Stance(0.09 * wave, 0.04, 0.03 * (wave < 0)) for wave in _WAVE),
        "jump": (Stance(-0.18), Stance(-0.08)),
    },
    "floats": {**_REACTS, "idle": _BOB, "move": _BOB, "jump": (Stance(lean=-0.2), Stance(lean=-0.1))},
    "hovers": {**_RECOILS, "idle": _BOB, "move": _BOB},
    "stands": _RECOILS,
    "spins": {**_RECOILS, "idle": _SPIN, "move": _SPIN, "jump": _SPIN},
    "rolls": {**_RECOILS, "move": _SPIN, "jump": _SPIN},
    "beckons": {**_RECOILS, "idle": _BOB, "move": _BOB},
    # A game's own shapes keep their pose, and already show their own flashes and deaths.
    "twitches": {"jump": (Stance(-0.07), Stance()), "hurt": (Stance(0.07), Stance(-0.03), Stance())},
    "keeps still": {},
}
#: A figure that stands upright falls on its back.
FALL = tuple(Stance(lean=-math.pi / 2 * share, flash=-0.36 * share) for share in (0.35, 0.7, 0.93, 1.0))
#: Its zoom as it appears. It is plain to see from its first frame.
ENTRANCE = (0.8, 1.1, 1.04)
