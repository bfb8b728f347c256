"""Text and titles, in the look's letters or else the game's own glyphs."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Picture, Rgb, Text
from anygame_sdk.looks.finishes.colors import mixed
from anygame_sdk.looks.finishes.masks import padded
from anygame_sdk.looks.glyphs import is_missing_glyph
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, grown, resized, trimmed, unit
from anygame_sdk.looks.hud.colors import (
    contrast,
    greyness,
    is_light,
    lightness,
    luminance,
    standing_out,
    vivid,
)
from anygame_sdk.looks.hud.icons import Heart
from anygame_sdk.looks.hud.panels import Panel
from anygame_sdk.looks.hud.pictures import Outlined
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.looks.hud.user_art import written

#: What text is given. It is more than 4.5 because shading and the edges of thin strokes take some away.
_CONTRAST, _AMPLE = 6.0, 8.5
_NAME = re.compile(r"[^\W\d][^\d:]*[: ] *(?=[-+$x]?\d[^ ]*( ?/ ?\d+| \D+)?$)")  # before a readout's one value
#: Emoji, but for hands that point. At the end of a line and in one colour, it is a missing glyph's box.
_ORNAMENT = "[\u23f0\u23f1\u2694\u26a0\u26a1\u2728\u2b50\U0001f300-\U0001f445\U0001f44a-\U0001faff]"
_EMOJI = re.compile(f"(?<!\\S){_ORNAMENT} +(?=.*[A-Za-z]{{3}})|(?<=[A-Za-z!]) {_ORNAMENT}$")
_PLAINER = str.maketrans("\u2b05\u27a1\u2b06\u2b07", "\u2190\u2192\u2191\u2193", "\ufe0f")  # arrows
_HEARTS = re.compile("[\u2665\u2764\U0001f496]")
_TALLEST = 120  # pixels: the trimmings of larger letters grow no further


class Ground(NamedTuple):
    """An opaque panel that has all of some text on it."""

    before: Rgb
    after: Rgb


class Lettering(NamedTuple):
    picture: Picture
    size: tuple[int, int]
    color: Rgb
    words: str  # empty if the glyphs are to stay
    ground: Ground | None = None
    ink: Rgb | None = None  # to write in, in place of `color`
    stays_dark: bool = False  # it lies on something pale, and has only a fine pale edge
    has_value: bool = False  # its number is picked out in the accent
    is_title: bool = False
    zoom: float = 1.0  # a title grows about its middle

    @classmethod
    def of(cls, text: Text) -> Lettering:
        is_upright = not text.rotation and not text.flip
        words = _EMOJI.sub("", text.words.translate(_PLAINER)).strip() if is_upright else ""
        return cls(text.picture, text.box[2:], text.color, words, stays_dark=_is_tag(words, text.color))

    def draw(self, skin: Skin) -> Pieces:
        if hearts := self._hearts(skin):
            return hearts
        if is_missing_glyph(self.words, self.picture):
            return ()
        rgba = self.picture.pixels
        glyphs, behind = rgba[..., 3] * np.float32(1 / 255), Pieces()
        differences = np.abs(rgba[..., :3] - np.array(self.color, np.int16)).sum(axis=2, dtype=np.float32)
        if glyphs.min() > 0.5:  # it was rendered on a colour
            red, green, blue = rgba.reshape(-1, 4)[differences.argmax(), :3].tolist()
            glyphs = 1 - differences / max(differences.max(), 1)
            behind = Panel("plate", self.size, (red, green, blue)).draw(skin)
        elif (differences * (glyphs > 0.5)).max() > 150:  # it has colours of its own, as emoji do
            return Outlined(self.picture, self.size).draw(skin)
        if self.picture.size != self.size:
            shrinks = self.size[0] < self.picture.size[0]
            glyphs = resized(glyphs, self.size, Image.Resampling.BOX if shrinks else Image.Resampling.NEAREST)
        if not glyphs.any():
            return behind
        return behind + (self._title(glyphs, skin) if self.is_title else self._text(glyphs, skin))

    def _hearts(self, skin: Skin) -> Pieces:
        """A row of lives that is written as text, for which most fonts have only boxes."""
        rest, count = _HEARTS.subn("", self.words)
        if rest.strip() or not count:
            return ()
        width, height = self.size
        pitch = max(width / count, 0.55 * height)
        side = round(min(0.94 * pitch, 0.8 * height))
        heart, left = Heart((side, side), self.color).draw(skin), (width - (count - 1) * pitch - side) / 2
        return tuple(
            (bitmap, (round(left + index * pitch) + x, (height - side) // 2 + y))
            for index in range(count)
            for bitmap, (x, y) in heart
        )

    def _text(self, glyphs: Array, skin: Skin) -> Pieces:
        height = min(*self.size[1:], max(self.size[0] * 2, 8), _TALLEST)
        margin = height // 3 + 2
        own = written(glyphs, self.words, skin)
        # An outline makes a font's strokes look thinner.
        glyphs = padded(glyphs * (1.5 - 0.5 * glyphs) if own is None else own.mask, margin)
        canvas = Canvas(glyphs.shape)
        color = skin.hue(self.ink or self.color)
        face, edge = inks(skin, color, self.ground)
        if self.stays_dark:
            face, edge = standing_out(color, skin.light, _CONTRAST + 3 * greyness(color)), skin.light
        skin.text(canvas, glyphs, face, edge, height)
        if own and self.has_value and (name := _NAME.match(self.words)):
            glyphs[:, : margin + own.starts[len(name[0].replace(" ", ""))] - 1] = 0
            canvas.lay(skin.accent, unit(glyphs * 1.3))
        return trimmed(canvas.pixels(), -margin, -margin)

    def _title(self, glyphs: Array, skin: Skin) -> Pieces:
        (width, height), zoom = self.size, self.zoom
        if zoom != 1:
            glyphs = resized(glyphs, (round(width * zoom), round(height * zoom)), Image.Resampling.BICUBIC)
            glyphs = unit((glyphs - 0.45) * zoom + 0.5)
        own = written(glyphs, self.words, skin)
        glyphs = glyphs if own is None else own.mask
        left, top = (width - glyphs.shape[1]) // 2, (height - len(glyphs)) // 2
        rows = np.flatnonzero(glyphs.any(axis=1))
        glyphs, top = glyphs[rows[0] : rows[-1] + 1], top + int(rows[0])
        tall = min(max(len(glyphs), 16), _TALLEST)
        margin = round(tall * 0.75)
        glyphs = grown(padded(glyphs, margin), round(tall / 80, 1)) if own is None else padded(glyphs, margin)
        is_plain = greyness(self.color) > 0.5
        canvas = Canvas(glyphs.shape)
        skin.title(
            canvas,
            glyphs,
            skin.accent if is_plain else standing_out(skin.tone(skin.hue(self.color)), skin.dark, 4.8),
            tall,
        )
        return trimmed(canvas.pixels(), left - margin, top - margin)


def _is_tag(words: str, color: Rgb) -> bool:
    """Whether it is a dark number or letter, as on a pale tile or card, which a dark outline would clog."""
    return luminance(color) < 0.22 and (len(words) == 1 or (words.isdigit() and len(words) <= 4))


def inks(skin: Skin, color: Rgb, ground: Ground | None = None) -> tuple[Rgb, Rgb | None]:
    """The colours of text and of its outline, which only dark text on a light panel goes without."""
    grey = greyness(color)
    if ground and grey > 0.5 and is_light(ground.before) != is_light(ground.after):
        inverse = 255 - color[0], 255 - color[1], 255 - color[2]
        enough = min(contrast(inverse, ground.after), 2.6 if is_light(color) else _CONTRAST)
        color = inverse if contrast(color, ground.after) < enough else color
    face = mixed(color, mixed(skin.dark, skin.light, lightness(color)), grey * 0.8)
    if ground and luminance(ground.after) > max(0.36, luminance(face)) and contrast(face, ground.after) > 2.2:
        return standing_out(face, ground.after, _CONTRAST), None
    if ground and luminance(ground.after) < min(0.18, max(luminance(face), 0.1 * (grey <= 0.3))):
        face = standing_out(face, ground.after, 3.8 + 1.2 * grey)
    if grey > 0.3 and luminance(face) < 0.06:  # a pale outline would choke it
        face = mixed(skin.dark, skin.light, 0.92)
    elif max(face[:2]) < 0.45 * face[2]:
        face = face[0], round(0.55 * face[2]), face[2]  # with white alone, blue would turn lilac
    enough = min(max(contrast(vivid(face), skin.dark), _CONTRAST), _AMPLE)  # red would have to turn pink
    return standing_out(face, skin.dark, enough), skin.dark
