"""The game's own pictures: as they are, or with an outline round what may be text."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Picture, Rgb
from anygame_sdk.frame.picture import words_of
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import masks
from anygame_sdk.looks.finishes.colors import BLACK, WHITE
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, trimmed
from anygame_sdk.looks.hud.skins import Skin


class Pasted(NamedTuple):
    picture: Picture
    size: tuple[int, int]
    blend: str = "normal"

    def draw(self, skin: Skin) -> Pieces:
        image = Image.fromarray(self.picture.pixels).resize(self.size, Image.Resampling.NEAREST)
        if self.blend != "premultiplied":
            image = image.convert("RGBa")
        words = np.frombuffer(image.tobytes(), "<u4").reshape(self.size[::-1])
        words = words & 0xFF00FF00 | (words & 0xFF) << 16 | words >> 16 & 0xFF
        pixels = words[..., None].view(np.uint8)
        if self.blend == "premultiplied":
            np.minimum(pixels, pixels[..., 3:], out=pixels)
        return ((blended(pixels, self.blend), (0, 0)),)


class Outlined(NamedTuple):
    """A picture whose pixels are kept. An outline beneath it sets off its thin strokes."""

    picture: Picture
    size: tuple[int, int]

    def draw(self, skin: Skin) -> Pieces:
        pasted = Pasted(self.picture, self.size).draw(skin)
        if pasted[0][0].pixels[..., 3].max() < 150:  # a glow or a shadow
            return pasted
        pixels = masks.padded(pasted[0][0].pixels, 3)
        alpha = pixels[..., 3]
        ink = (alpha > alpha.max() * 0.7) * np.uint8(255)
        thin = ink & ~masks.grown(masks.grown(ink, 4, np.minimum), 6)
        shades = words_of(pixels) >> 5 & 0x70707
        shades = (shades | shades >> 5 | shades >> 10) & 0x1FF
        counts = np.bincount(shades[thin > 0], minlength=512)
        thin *= (counts > max(counts.sum() / 8, 8))[shades]  # words have few colours, and art has many
        if not thin.any():
            return pasted
        linear = (pixels[..., :3] / np.maximum(pixels[..., 3:], np.float32(1))) ** 2.2
        light = (linear[..., 0] * 0.0722 + linear[..., 1] * 0.7152 + linear[..., 2] * 0.2126 > 0.18) * ink
        canvas = Canvas(ink.shape)
        for edge, strokes in ((WHITE, thin & ~masks.grown(light, 4)), (BLACK, thin & light)):
            canvas.lay(edge, masks.grown(strokes, 2) > 0)
        return trimmed(canvas.pixels(), -3, -3) + pasted


def blended(pixels: Array, blend: str) -> Bitmap:
    """A bitmap of premultiplied `pixels`, which are changed to suit a blend of light."""
    if blend in ("normal", "premultiplied"):
        return Bitmap(pixels)
    if blend in ("multiply", "min"):  # white leaves things as they are
        pixels += ~pixels[..., 3:]
    pixels[..., 3] = 255
    return Bitmap(pixels, blend)


@lru_cache(maxsize=2048)
def disc_of(picture: Picture) -> tuple[Rgb, int] | None:
    """The colour and alpha of a picture that is a plain disc, as games draw one to make it translucent."""
    width, height = picture.size
    if width != height or picture.tiles is not None:
        return None
    words = np.ascontiguousarray(picture.pixels).view("<u4")[..., 0]
    centre = int(words[height // 2, width // 2])
    same = np.count_nonzero(words == centre)
    if words[0, 0] or same != np.count_nonzero(words) or not 0.62 < same / words.size < 0.84:
        return None
    return (centre & 255, centre >> 8 & 255, centre >> 16 & 255), centre >> 24


@lru_cache(maxsize=8)
def wash_of(picture: Picture) -> Rgb | None:
    """The mean colour of an opaque picture that is only a smooth gradient."""
    rgba = picture.pixels
    sample = rgba[::3, ::3].astype(np.int16)
    if rgba[..., 3].min() < 255 or max(np.abs(np.diff(sample, axis=a)).max(initial=0) for a in (0, 1)) > 8:
        return None
    red, green, blue, _ = sample.mean(axis=(0, 1)).astype(int).tolist()
    return red, green, blue
