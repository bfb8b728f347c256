"""Names for a video's colours that noise does not change."""

from __future__ import annotations

import colorsys
from collections import Counter
from collections.abc import Sequence

from anygame_sdk.frame import Rgb

#: Where each word's hues end, in degrees. The usual blockout hues lie well inside.
_HUES = {
    "red": 15,
    "orange": 42,
    "yellow": 68,
    "lime": 100,
    "green": 160,
    "cyan": 205,
    "blue": 252,
    "purple": 288,
    "magenta": 324,
    "pink": 346,
}


def hsv(color: Sequence[float]) -> tuple[float, float, float]:
    """Hue in degrees; saturation and value from 0 to 1."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(float(channel) / 255 for channel in color))
    return hue * 360, saturation, value


def is_grey(color: Sequence[float]) -> bool:
    return max(color) - min(color) < 14 + 0.12 * max(color)


def names_of(colors: Sequence[Rgb]) -> list[str]:
    """Such as `red` and `dark-red`. Colours with one name are numbered, from the lightest: `red`, `red-2`."""
    names, uses = [""] * len(colors), Counter[str]()
    for index in sorted(range(len(colors)), key=lambda index: -sum(colors[index])):
        word = _word(colors[index])
        uses[word] += 1
        names[index] = word if uses[word] == 1 else f"{word}-{uses[word]}"
    return names


def _word(color: Rgb) -> str:
    hue, saturation, value = hsv(color)
    if is_grey(color):
        words = {"black": 0.15, "dark-grey": 0.47, "grey": 0.8, "light-grey": 0.94}
        return next((word for word, limit in words.items() if value < limit), "white")
    word = next((word for word, limit in _HUES.items() if hue < limit), "red")
    if value < 0.76:
        return "brown" if word == "orange" else f"dark-{word}"
    return f"pale-{word}" if saturation < 0.42 else word
