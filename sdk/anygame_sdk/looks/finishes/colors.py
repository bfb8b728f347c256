"""Arithmetic on single colours."""

from __future__ import annotations

import colorsys

from anygame_sdk.frame import Rgb

WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def mixed(color: Rgb, other: Rgb, share: float) -> Rgb:
    """`color` with `share` of `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
    return red, green, blue


def multiplied(color: Rgb, other: Rgb) -> Rgb:
    red, green, blue = (a * b // 255 for a, b in zip(color, other, strict=True))
    return red, green, blue


def luma(color: Rgb) -> float:
    """From 0 for black to 1 for white."""
    return (0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2]) / 255


def hsv(color: Rgb) -> tuple[float, float, float]:
    """Hue, saturation and value, each from 0 to 1."""
    return colorsys.rgb_to_hsv(color[0] / 255, color[1] / 255, color[2] / 255)


def from_hsv(hue: float, saturation: float, value: float) -> Rgb:
    levels = colorsys.hsv_to_rgb(hue % 1, min(max(saturation, 0), 1), min(max(value, 0), 1))
    red, green, blue = (round(255 * level) for level in levels)
    return red, green, blue


def darker(color: Rgb, share: float) -> Rgb:
    """As a painter shades: richer, and turned a little toward blue."""
    hue, saturation, value = hsv(color)
    if saturation < 0.12:
        return mixed(color, multiplied(color, (20, 20, 80)), share)
    return from_hsv(_toward(hue, 0.67, 0.075 * share), saturation + 0.4 * share, value * (1 - 0.85 * share))


def lighter(color: Rgb, share: float) -> Rgb:
    """As a painter lights: paler, and turned a little toward yellow."""
    hue, saturation, value = hsv(color)
    goal = 0.5 if 0.5 < hue < 0.72 else 0.15  # by the short way, blue would turn violet
    return from_hsv(_toward(hue, goal, 0.05 * share), saturation * (1 - 0.8 * share), value + 0.6 * share)


def lifted(color: Rgb) -> Rgb:
    """A deep hue made lighter, or shading and lines would be lost in it."""
    is_deep = luma(color) < 0.32 and hsv(color)[1] > 0.4
    return lighter(color, min(2.2 * (0.32 - luma(color)), 0.34)) if is_deep else color


def vivid(color: Rgb) -> Rgb:
    """A hue at nearly its full light, since lines and shade will darken it. Darker ones stay darker."""
    hue, saturation, value = hsv(color)
    return lifted(
        from_hsv(hue, saturation, 0.42 + 0.58 * value) if saturation > 0.4 and value > 0.2 else color
    )


def _toward(hue: float, goal: float, step: float) -> float:
    return hue + min(max((goal - hue + 0.5) % 1 - 0.5, -step), step)
