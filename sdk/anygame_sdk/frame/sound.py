"""A game's sound, as the stretches that a clip stores between its frames."""

from __future__ import annotations

from typing import NamedTuple

from anygame_sdk.frame.values import Array

MAX_SOUND_SECONDS = 3600  # of game time; a clip is silent after that
RATES = range(1000, 384_001)  # samples a second


class Stretch(NamedTuple):
    """Sound without a break. Between two stretches there is silence."""

    time: float  # game seconds at the first sample
    rate: int
    samples: Array  # int16 (count, channels), mono or stereo
