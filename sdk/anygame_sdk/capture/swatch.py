"""The usual colour of something, from the pixels that show it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array, Rgb

_TWO_TONES = 128  # levels apart


@dataclass
class Swatch:
    """A colour, measured again whenever twice as much of it comes into view."""

    color: Rgb = (128, 128, 128)
    pixels: int = 0

    def wants(self, pixels: int) -> bool:
        return pixels > 2 * self.pixels

    def measure(self, samples: Array) -> None:
        darker, middle, lighter = np.quantile(samples[:: 1 + len(samples) // 500], (0.3, 0.5, 0.7), axis=0)
        # The median of a chequer would be either tone by chance, and so differ between recordings.
        red, green, blue = (lighter if (lighter - darker).max() > _TWO_TONES else middle).astype(int).tolist()
        self.color, self.pixels = (red, green, blue), len(samples)
