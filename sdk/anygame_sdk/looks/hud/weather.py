"""Clouds, mist, stars, snow and bubbles, which a game draws as plain discs and which only its names tell."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, BakedBackdrop, Blit, Frame, Picture, Rgb, Shape
from anygame_sdk.looks.finishes.colors import WHITE, mixed
from anygame_sdk.looks.finishes.masks import noise
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, trimmed, unit
from anygame_sdk.looks.hud.colors import greyness
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.looks.hud.widgets import Placement
from anygame_sdk.names import split_words

#: By the last word of a name.
_SORTS = {
    word + plural: sort
    for sort, words in {
        "cloud": "cloud smoke puff steam",
        "mist": "nebula nebulae mist haze",
        "star": "star starfield sparkle twinkle",
        "snow": "snow snowflake flake",
        "bubble": "bubble",
    }.items()
    for word in words.split()
    for plural in ("", "s")
}
_LANDSCAPE = {
    word + plural
    for word in ("road", "lane", "tree", "grass", "ground", "hill", "mountain", "building", "sky")
    for plural in ("", "s")
}
_LARGEST = 400  # pixels a side
_LARGEST_SPECK = 48
_FAINT = 48  # alpha, below which a cloud is mist
#: A cloud's puffs, as shares of its box: how far across, how high its middle is, and its radius.
_PUFFS = (0.15, 0.26, 0.26), (0.85, 0.24, 0.24), (0.33, 0.44, 0.38), (0.7, 0.38, 0.33), (0.52, 0.54, 0.46)


def weather_in(frame: Frame, layer: Sequence[Shape | Blit | BakedBackdrop]) -> dict[int, list[Placement]]:
    """What strokes become, by their places in `layer`."""
    if not layer or not any(_sort_of(each.name) for each in frame.evidence):
        return {}
    found = {}
    for place, stroke in enumerate(layer):
        evidence = frame.drawing.evidence_of(stroke)
        sort = evidence and _sort_of(evidence.name)
        if sort and not isinstance(stroke, BakedBackdrop) and (placements := _placements(sort, stroke)):
            found[place] = placements
    return found


def landscape_in(frame: Frame, layer: Sequence[Shape | Blit | BakedBackdrop]) -> set[int]:
    """The places of the shapes that are named for scenery, as behind a menu."""
    found = set()
    for place, stroke in enumerate(layer):
        if isinstance(stroke, Shape) and (evidence := frame.drawing.evidence_of(stroke)):
            words = split_words(evidence.name)[-1:]
            if _LANDSCAPE.intersection(words) or ("background" in words and stroke.box[2] >= frame.size[0]):
                found.add(place)
    return found


@lru_cache(maxsize=1024)
def _sort_of(name: str) -> str | None:
    words = [word for word in split_words(name.partition(".")[0]) if word not in ("particle", "particles")]
    return _SORTS.get(words[-1]) if words else None


def _placements(sort: str, stroke: Shape | Blit) -> list[Placement]:
    """Nothing for an entity's own effect or a coloured cloud, whose exact area may be a rule."""
    x, y, width, height = stroke.box
    side, paint = max(width, height), _paint_of(stroke)
    if not paint or stroke.entity or stroke.blend != "normal" or side > _LARGEST:
        return []
    (red, green, blue), alpha = paint
    color = red | 7, green | 7, blue | 7  # so that those of a fade share pictures
    if sort == "mist" or (sort == "cloud" and alpha < _FAINT):
        side += -side % 8
        return [Placement(Mist(side, color, min(2 * alpha | 7, 255)), x - side // 8, y - side // 8)]
    if sort == "cloud" and side >= 14 and greyness(color) > 0.3:
        across = max(width, round(height * 1.3)) // 4 * 4
        size = across, max(min(height, across * 5 // 8) // 2 * 2, 8)
        corner = x + (width - size[0]) // 2, y + (height - size[1]) // 2
        return [Placement(Cloud(size, color, is_lit), *corner, alpha) for is_lit in (False, True)]
    if sort != "cloud" and 3 <= side <= min(_LARGEST_SPECK, 2 * width, 2 * height):
        return [Placement(Speck(sort, side, color), x, y, alpha)]
    return []


def _paint_of(stroke: Shape | Blit) -> tuple[Rgb, int] | None:
    """The colour and alpha of a round shape, or of a picture in one colour. Real art has none."""
    if isinstance(stroke, Shape):
        return (stroke.color, stroke.alpha) if stroke.form in ("circle", "ellipse") else None
    paint = _plain(stroke.picture) if type(stroke) is Blit and max(stroke.picture.size) <= _LARGEST else None
    return paint and (paint[0], paint[1] * stroke.alpha // 255)


@lru_cache(maxsize=512)
def _plain(picture: Picture) -> tuple[Rgb, int] | None:
    step = max(picture.size) // 32 + 1
    rgba = picture.pixels[::step, ::step]
    shown = rgba[rgba[..., 3] > rgba[..., 3].max() // 2]
    if not len(shown) or np.ptp(shown[:, :3], axis=0).max() > 12:
        return None
    red, green, blue, alpha = shown.max(axis=0).tolist()
    return (red, green, blue), alpha


def _centres(length: int, margin: int, block: int) -> Array:
    return (np.arange(-margin, length + margin, dtype=np.float32) // block + 0.5) * block


class Cloud(NamedTuple):
    """Its shaded body, or its lit top. All bodies are laid first, so that the puffs of one cloud fuse."""

    size: tuple[int, int]
    color: Rgb
    is_lit: bool

    def draw(self, skin: Skin) -> Pieces:
        (width, height), margin = self.size, skin.glow + 1
        x, y = _centres(width, margin, skin.block), height - _centres(height, margin, skin.block)[:, None]
        x = width - x if width % 8 else x
        squash = max(width / height / 1.75, 1)
        ends = np.maximum(np.abs(x - width / 2) - 0.35 * width, 0) / squash
        depth = 0.24 * height - np.hypot(ends, y - 0.24 * height)
        for across, up, radius in _PUFFS:
            away = np.hypot((x - across * width) / squash, y - up * height)
            depth = np.maximum(depth, min(radius * height, min(across, 1 - across) * width / squash) - away)
        canvas = Canvas(depth.shape)
        if self.is_lit:
            lift = max(round(height * 0.13), 2)
            depth = np.minimum(depth, np.roll(depth, -lift, axis=0))
        skin.cloud(canvas, depth * (8 if skin.block > 1 else 1), self.color, self.is_lit)
        return trimmed(canvas.pixels(), -margin, -margin)


class Mist(NamedTuple):
    """A ragged patch with no edge, a quarter wider than `side`."""

    side: int
    color: Rgb
    alpha: int

    def draw(self, skin: Skin) -> Pieces:
        steps = np.linspace(-1, 1, max(self.side * 5 // 8, 2), dtype=np.float32)
        density = unit(1 - steps**2 - steps[:, None] ** 2) ** 2
        density *= unit(0.7 + 0.22 * noise(density.shape, 30) + 0.08 * noise(density.shape, 9))
        canvas = Canvas(density.shape)
        canvas.lay(skin.tone(self.color), density * (self.alpha / 255))
        return trimmed(canvas.pixels().repeat(2, 0).repeat(2, 1), 0, 0)


class Speck(NamedTuple):
    """A star, a snowflake or a bubble."""

    sort: str
    side: int
    color: Rgb

    def draw(self, skin: Skin) -> Pieces:
        radius, margin = self.side / 2, self.side // 2 + 2
        x = _centres(self.side, margin, skin.block if self.side > 12 else 1) - radius
        y = x[:, None]
        away, canvas, pale = np.hypot(x, y), Canvas((len(x), len(x))), mixed(self.color, WHITE, 0.6)
        if self.sort == "bubble":
            canvas.lay(self.color, unit(radius + 0.5 - away) * unit(0.12 + 0.45 * (away / radius) ** 4))
            canvas.lay(pale, unit(1.1 - np.abs(away - radius + 0.5)) * 0.9)
            canvas.lay(WHITE, unit(radius * 0.22 + 0.5 - np.hypot(x + radius * 0.36, y + radius * 0.4)))
            return trimmed(canvas.pixels(), -margin, -margin)
        canvas.lay(self.color, unit(1 - away / (2 * radius)) ** 2 * 0.55)
        arms = 6 if self.sort == "snow" else 4
        turn = (np.arctan2(x, y) + np.pi / arms) % (2 * np.pi / arms) - np.pi / arms
        along, aside = away * np.cos(turn), np.abs(away * np.sin(turn))
        if self.sort == "snow":
            barbs = np.abs(along - aside - radius * 0.55) + unit(aside - radius * 0.3) * 9
            arm = unit(radius * 0.08 + 0.8 - np.minimum(aside, barbs)) * unit(radius * 1.25 + 0.5 - away)
        else:
            arm = unit(radius * 0.8 * unit(1 - along / (2 * radius)) ** 2.5 - aside + 0.7)
            arm *= unit((2 * radius - away) / radius)
        canvas.lay(self.color, arm)
        canvas.lay(pale, unit(radius * 0.35 + 0.5 - away))
        return trimmed(canvas.pixels(), -margin, -margin)
