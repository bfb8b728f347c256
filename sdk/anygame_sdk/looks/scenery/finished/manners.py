"""How each finish treats scenery, which must be quieter than the things that stand on it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes import FINISHES, Finish
from anygame_sdk.looks.finishes.colors import darker, from_hsv, hsv, lighter, luma, mixed

SHADES = 65  # in a ramp
_PAPER, _INDIGO, _NIGHT = (232, 220, 190), (44, 52, 72), (16, 8, 42)
#: In neon, how much of its own brightness each role keeps.
_LIT = {
    "ground": 0.2,
    "floor": 0.42,
    "wall": 0.42,
    "ledge": 0.3,
    "liquid": 0.62,
    "prop": 0.55,
    "backdrop": 0.3,
}


@dataclass(frozen=True, eq=False)
class SceneryManner:
    finish: Finish
    tone: float = 1.0  # the strength of a pattern's light and dark
    relief: float = 0.3  # and of its height
    seams: float = 0.55  # the opacity of its joints
    line: float = 0.8  # and of the line round a solid
    bevel: float = 3.0  # pixels
    steps: int = 0  # the shades on each side of a colour, if they are few
    dents: float = 0.0  # the depth of thumb marks
    paper: float = 0.0  # the strength of paper's grain
    glows: bool = False  # surfaces are dark, and their joints and edges are lit
    wash: tuple[Rgb, float] = (_PAPER, 0.0)  # what the game's own pictures are tinted with, and how much

    @property
    def grain(self) -> int:
        return self.finish.grain

    @lru_cache(maxsize=2048)  # noqa: B019  (manners last as long as the process)
    def color(self, color: Rgb, role: str) -> Rgb:
        """What a material of `color` looks like on the whole."""
        if self.glows and role == "path":
            return mixed(_NIGHT, self.edge(color, role), 0.1 + 0.3 * luma(color))
        if self.glows and role in _LIT:
            keep = 0.92 if role == "liquid" and color[0] > 1.5 * color[2] else _LIT[role]  # lava shines
            return mixed(
                _NIGHT,
                mixed(
                    self.finish.tone(color), (110, 70, 255), 0.5 * (keep < 0.25) + 0.2 * (0.25 <= keep < 0.5)
                ),
                keep,
            )
        toned = self.finish.tone(color)
        if self.paper and role in ("ground", "floor", "path", "backdrop", "wall", "ledge"):
            wash = mixed(_INDIGO, _PAPER, min(max(2.4 * luma(color) - 0.45, 0), 1))
            return mixed(toned, wash, 0.5 if role in ("ground", "floor", "backdrop") else 0.25)
        return (
            mixed(toned, mixed(lighter(toned, 0.1), _PAPER, 0.6), 0.3 * luma(color)) if self.dents else toned
        )

    def edge(self, color: Rgb, role: str = "") -> Rgb:
        """The colour of lines in and around a material of `color`."""
        if self.glows:
            hue, saturation, _ = hsv(color)
            if saturation < 0.25 or (role == "ledge" and hue < 0.16 and saturation < 0.75):
                hue = 0.53 if role in ("wall", "ledge") else 0.74
            elif hue < 0.16 and saturation < 0.7 and role in ("ground", "floor", "path", "wall", "ledge"):
                hue = 0.9  # there is no brown light
            return from_hsv(hue, 0.72, 1.0)
        toned = self.color(color, role)
        return mixed(darker(toned, 0.62), self.finish.outline, 0.85 if self.paper else 0.3)

    def stepped(self, tone: Array) -> Array:
        return np.rint(tone * self.steps) / self.steps if self.steps else tone


@lru_cache(maxsize=512)
def ramp_of(color: Rgb) -> Array:
    """Planes (3, SHADES), from a colour's darkest shade to its lightest."""
    light = 0.14 + 0.34 * hsv(color)[2]
    knots = darker(color, 0.58), darker(color, 0.27), color, lighter(color, light / 2), lighter(color, light)
    at = np.linspace(0, 4, SHADES)
    return np.array([np.interp(at, range(5), channel) for channel in zip(*knots, strict=True)], np.float32)


def shaded(color: Rgb, tone: Array) -> Array:
    """Planes (3, ...) of `color` at each tone, from -1 to 1."""
    return ramp_of(color).take((tone * (SHADES // 2) + SHADES / 2).astype(np.intp), axis=1, mode="clip")


def tint(planes: Array, color: Rgb | Array, amount: Array | float) -> None:
    """Lay `amount` of a colour, or of other planes, on `planes`."""
    paint = np.array(color, np.float32)[:, None, None] if isinstance(color, tuple) else color
    change = paint - planes
    change *= amount
    planes += change


MANNERS = {
    manner.finish.name: manner
    for manner in (
        SceneryManner(FINISHES["storybook"]),
        SceneryManner(FINISHES["clay"], 0.6, 0.42, 0.4, 0.3, 6.0, dents=1.0, wash=((255, 232, 214), 0.1)),
        SceneryManner(FINISHES["neon"], 0.9, 0.2, 0.5, 1.0, glows=True, wash=(_NIGHT, 0.42)),
        SceneryManner(FINISHES["ink"], 0.8, 0.1, 0.8, 0.95, 2.0, paper=0.07, wash=(_PAPER, 0.2)),
        SceneryManner(FINISHES["pixel"], 1.5, 0.42, 0.7, 0.9, 2.0, steps=5),
    )
}
