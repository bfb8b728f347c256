"""The usual colour of something, from the pixels that show it, and a name for a colour."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from anygame_sdk.frame import Array, Rgb

CELL = 24  # colours within one cell of a grid this coarse are one material
_HUES = ((15, "red"), (42, "orange"), (68, "yellow"), (165, "green"), (195, "cyan"), (255, "blue"))
_TWO_TONES = 128  # levels apart


def color_name(color: Rgb) -> str:
    """Such as `green-54843c`: a word and the centre of the colour's cell, whatever was seen first."""
    red, green, blue = (min(255, channel // CELL * CELL + CELL // 2) for channel in color)
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    word = next(
        (name for limit, name in (*_HUES, (300, "purple"), (340, "pink")) if hue * 360 < limit), "red"
    )
    if value < 0.16:
        word = "black"
    elif saturation < 0.18:
        word = "white" if value > 0.85 else "grey"
    elif word in ("orange", "yellow") and value < 0.7:
        word = "brown"
    elif word in ("orange", "yellow") and saturation < 0.5:
        word = "tan"
    return f"{word}-{red:02x}{green:02x}{blue:02x}"


@lru_cache(maxsize=256)
def color_word(color: Rgb) -> str:
    """The word of its name. A pale red is `pink`."""
    word = color_name(color).partition("-")[0]
    return "pink" if word == "red" and min(color) > 150 else word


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


def gap(a: Rgb, b: Rgb) -> int:
    """The most that two colours differ in one channel."""
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2]))
