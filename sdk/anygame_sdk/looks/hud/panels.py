"""Panels, buttons, plates and bars."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.art.values import ArtFile
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes.colors import mixed
from anygame_sdk.looks.hud import user_art
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, unit
from anygame_sdk.looks.hud.colors import greyness, is_light, lightness
from anygame_sdk.looks.hud.skins.skin import Skin, Slab, Sort

OPAQUE = 235  # the least alpha at which a panel decides what lies behind its text
_CORNER = 48  # pixels at a scale of 1, beyond which a slab only repeats
_BROAD = 360  # pixels at a scale of 1, beyond which a panel keeps only a cast of its colour
_PERIOD = 128  # pixels, after which noise repeats


class Panel(NamedTuple):
    sort: Sort
    size: tuple[int, int]
    color: Rgb
    alpha: int = 255
    radius: float = 0  # of the game's own corners
    trim: Rgb | None = None  # the game's own border
    trim_width: float = 0
    has_marks: bool = False  # things lie on it that stay as the game drew them

    def fill(self, skin: Skin) -> Rgb:
        """One that has marks, or that the game shows through, stays as dark or light as it was."""
        if file := self._own(skin):
            return user_art.panel_fill(file, self.color, self.sort == "button")
        fill, light = skin.fill(self.color, self.sort), is_light(self.color)
        if self.sort == "panel" and max(self.size) > _BROAD * skin.scale and not self.has_marks:
            grey = skin.fill((round(255 * lightness(self.color)),) * 3, self.sort)
            fill = mixed(fill, grey, 0.55 * (1 - greyness(self.color)))
        if (self.has_marks or self.alpha < OPAQUE) and is_light(fill) != light:
            return mixed(self.color, skin.light if light else skin.greys[0], 0.5)
        return fill

    def draw(self, skin: Skin) -> Pieces:
        """A large one is painted small, and its middle repeated."""
        if file := self._own(skin):
            own = user_art.panel(file, self.size, self.fill(skin), self.alpha, skin.scale)
            is_selected = self.sort == "button" and self.trim_width > 2 and max(self.trim or (0,)) > 200
            return (
                own + self._replace(sort="frame", color=self.trim).draw(skin)
                if is_selected and self.trim
                else own
            )
        scale, least = skin.scale, min(self.size)
        is_bar = self.sort in ("track", "level")
        margin = math.ceil(min(8 * scale, least + 1) if is_bar else 8 * scale)
        corner = round(_CORNER * scale)
        width, height = (
            min(side, 2 * corner + _PERIOD + (side - 2 * corner) % _PERIOD) for side in self.size
        )
        x = np.arange(-margin, width + margin, dtype=np.float32)[None] + 0.5
        y = np.arange(-margin, height + margin, dtype=np.float32)[:, None] + 0.5
        x, slope = np.minimum(x, width - x), min(height / 2, corner)
        rise = unit(1 - y / slope) - unit(1 - (height - y) / slope)
        radius = min(
            max(skin.roundness * scale, min(self.radius, corner / 2)), least * (0.4 if is_bar else 0.32)
        )
        if self.sort == "frame":
            radius = min(radius, max(self.radius, 6 * scale))  # what it holds may be square
        if is_bar:
            rim = 2 * scale if least > 7 else 1.0
        else:
            rim = min(
                max(self.trim_width, (4 if self.sort == "panel" else 2.5) * scale), least / 10, 8 * scale
            )
        depth = skin.outline(x, np.minimum(y, height - y), radius)
        canvas = Canvas(depth.shape)
        paint = self.sort, self.color, self.fill(skin), self.alpha / 255, self.trim, rim
        skin.slab(canvas, Slab(*paint, (width, height), depth, x, y, rise))
        words = canvas.pixels().view(np.uint32)[..., 0]
        for axis, (small, full) in enumerate(zip((height, width), self.size[::-1], strict=True)):
            if small < full:
                words = words.take(_repeated(small + 2 * margin, full - small, corner + margin), axis)
        pixels = words[..., None].view(np.uint8)
        if self.sort == "frame" and least > 4 * corner:
            return _sides(pixels, margin + corner // 2, margin)
        return ((Bitmap(pixels), (-margin, -margin)),)

    def _own(self, skin: Skin) -> ArtFile | None:
        """The user's picture for it. What has marks on it must stay as dark or light as it was."""
        return None if self.has_marks else user_art.panel_file(skin, self.sort)


def _repeated(length: int, extra: int, start: int) -> Array:
    return np.concatenate([np.arange(start), start + np.arange(extra) % _PERIOD, np.arange(start, length)])


def _sides(pixels: Array, depth: int, margin: int) -> Pieces:
    """Four strips, since an empty middle takes as long to blit as a full one."""
    height, width, _ = pixels.shape
    boxes = [(0, top, width, top + depth) for top in (0, height - depth)]
    boxes += [(left, depth, left + depth, height - depth) for left in (0, width - depth)]
    return tuple(
        (Bitmap(pixels[top:bottom, left:right].copy()), (left - margin, top - margin))
        for left, top, right, bottom in boxes
    )
