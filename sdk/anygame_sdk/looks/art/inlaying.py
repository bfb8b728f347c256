"""The paint for a line of the game's on the user's ground, which it was not coloured for."""

from __future__ import annotations

from functools import lru_cache

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.finishes.colors import BLACK, WHITE, from_hsv, hsv, mixed
from anygame_sdk.looks.perception import lab_of

FAINT, BOLD = 11.0, 36.0  # differences of lightness from the ground: a grid's, and a court's lines


@lru_cache(maxsize=1024)
def inlaid(color: Rgb, ground: Rgb, apart: float) -> tuple[Rgb, int]:
    """A colour and an alpha that are `apart` in lightness from `ground`. A grey takes the hue of that."""
    level, (hue, saturation, value) = lab_of(ground)[0], hsv(color)
    is_dark = level < 58
    if saturation < 0.3 or value < 0.4:
        hue, saturation, _ = hsv(ground)
        ink = from_hsv(hue, saturation * 0.25, 0.98) if is_dark else from_hsv(hue, saturation + 0.25, 0.2)
        alphas = (a for a in range(8, 240, 4) if abs(lab_of(mixed(ground, ink, a / 255))[0] - level) >= apart)
        return ink, next(alphas, 240)
    start = from_hsv(hue, min(saturation, 0.8), max(value, 0.9) if is_dark else value)
    steps = [mixed(start, WHITE if is_dark else BLACK, step / 20) for step in range(10)]
    ink = next((each for each in steps if abs(lab_of(each)[0] - level) >= 0.7 * min(apart, BOLD)), steps[-1])
    return ink, round(240 * min(apart / BOLD, 1))
