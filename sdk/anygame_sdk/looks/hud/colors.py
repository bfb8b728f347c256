"""Ramps of colour, and contrast as WCAG 2 measures it."""

from __future__ import annotations

from functools import lru_cache

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.finishes.colors import BLACK, WHITE, mixed

_PRIMARIES = (240, 52, 48), (72, 226, 56), (36, 100, 250)
_SECONDARIES = (44, 220, 236), (236, 64, 210), (255, 220, 48)  # without red, green and blue
_LINEAR = [v / 255 / 12.92 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in range(256)]


def luminance(color: Rgb) -> float:
    return 0.2126 * _LINEAR[color[0]] + 0.7152 * _LINEAR[color[1]] + 0.0722 * _LINEAR[color[2]]


def contrast(one: Rgb, other: Rgb) -> float:
    """From 1 to 21."""
    ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05)
    return max(ratio, 1 / ratio)


def is_light(color: Rgb) -> bool:
    """Whether black stands out from it more than white does."""
    return luminance(color) > 0.18


def lightness(color: Rgb) -> float:
    return sum(color) / 765


def greyness(color: Rgb) -> float:
    """1 for a grey or nearly, falling to 0 for a colour that anyone would name."""
    return min(max((64 - max(color) + min(color)) / 44, 0.0), 1.0)


def along(ramp: tuple[Rgb, ...], share: float) -> Rgb:
    """The colour `share` of the way through evenly spaced colours."""
    place = min(int(share * (len(ramp) - 1)), len(ramp) - 2)
    return mixed(ramp[place], ramp[place + 1], share * (len(ramp) - 1) - place)


@lru_cache(maxsize=1024)
def mellowed(color: Rgb) -> Rgb:
    """A screen's pure primaries become a painter's. Softer colours stay as they are."""
    low, middle, high = sorted(range(3), key=color.__getitem__)
    first, second = color[high] - color[middle], color[middle] - color[low]
    red, green, blue = (
        color[low] + (first * one + second * other) // 255
        for one, other in zip(_PRIMARIES[high], _SECONDARIES[low], strict=True)
    )
    purity = 1 - 2.5 * color[low] / max(color[high], 1)
    return mixed(color, (red, green, blue), max(purity, 0))


def vivid(color: Rgb) -> Rgb:
    """The same hue and saturation at full brightness."""
    return mixed(BLACK, color, 255 / max(color)) if any(color) else WHITE


@lru_cache(maxsize=1024)
def standing_out(color: Rgb, ground: Rgb, ratio: float) -> Rgb:
    """The nearest colour of the same hue that has this contrast with `ground`, or as much as there can be."""
    ramp = (color, BLACK) if is_light(ground) else (color, vivid(color), WHITE)
    steps = (along(ramp, step / 40) for step in range(41))
    return next((step for step in steps if contrast(step, ground) >= ratio), ramp[-1])
