"""Making a game's random numbers follow from one seed."""

from __future__ import annotations

import random
import sys
from types import FrameType
from typing import Any

import numpy as np

from anygame_sdk.game_code import is_game_code
from anygame_sdk.patches import Patches


def seed_game(seed: int, package: str, patches: Patches) -> None:
    """Seed the shared generators, and any that the game later makes or reseeds without giving a seed."""
    source = random.Random(f"anygame {seed}")
    real_seed, real_entropy = random.Random.seed, vars(np.random.bit_generator)["randbits"]

    def seed_generator(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, source.getrandbits(64) if a is None and _called_by_game(package) else a, version)

    def entropy(bits: int) -> int:
        return source.getrandbits(bits) if _called_by_game(package) else real_entropy(bits)

    patches.set(random.Random, "seed", seed_generator)
    patches.set(random, "seed", vars(random)["_inst"].seed)
    patches.set(np.random.bit_generator, "randbits", entropy)  # all that NumPy seeds itself from
    random.seed(seed)
    np.random.seed(seed)


def _called_by_game(package: str) -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame is not None and frame.f_globals is vars(random):
        frame = frame.f_back
    return frame is not None and is_game_code(frame.f_globals, package)
