"""The settings of a LoRA's training."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class LoraRecipe:
    """The defaults are AnyGameRenderer's, except `anchor_share`, which it does not publish."""

    rank: int = 128
    rate: float = 2e-5
    warmup: int = 100
    weight_decay: float = 0.01
    batch: int = 16
    epochs: int = 3
    anchor_share: float = 0.5  # of the samples, which are given their first target frame as a picture
    gradient_checkpointing: bool = True
    offload: bool = False  # keep what the backward pass needs in RAM, even if the GPU seems to have room

    def steps(self, pairs: int) -> int:
        return math.ceil(self.epochs * pairs / self.batch)
