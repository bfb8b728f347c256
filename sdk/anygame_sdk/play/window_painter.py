"""Painting a styled picture, its layers and a hint with SDL's blitters."""

from __future__ import annotations

import functools

import numpy as np
import pygame
from PIL import Image, ImageDraw, ImageFont

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.painting.surface import paint_surface
from anygame_sdk.names import drawable
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.passes.replayed import ReplayedPasses
from anygame_sdk.styler import Styled

_BAND = 32  # rows: a layer is blitted in bands, each cut to what is drawn there

Pieces = list[tuple[pygame.Surface, tuple[int, int]]]


class WindowPainter:
    """Keeps the surfaces made from a server's picture and from layers, which often outlast a flip."""

    def __init__(self) -> None:
        self._canvas = self._scene = native.opaque((0, 0))
        self._picture: Array | None = None  # the one in `_scene`
        self._layers: dict[str, tuple[Array | None, Pieces]] = {}

    def canvas(self, size: tuple[int, int]) -> pygame.Surface:
        """A surface to paint on, with whatever was last painted there."""
        if self._canvas.get_size() != size:
            self._canvas = native.opaque(size)
        return self._canvas

    def paint(self, target: pygame.Surface, styled: Styled, newest: Frame, split: bool) -> None:
        """A picture that lacks them gets the effects of its own frame, under the HUD of the `newest`."""
        width, height = size = styled.frame.size
        area = pygame.Rect(width // 2, 0, width - width // 2, height) if split else pygame.Rect((0, 0), size)
        canvas = target if target.get_bitsize() >= 24 else self.canvas(size)
        canvas.set_clip(area)
        if isinstance(styled.picture, DrawList):
            paint_surface(canvas, styled.picture)
        else:
            if styled.picture is not self._picture:
                self._picture, self._scene = styled.picture, native.flatten(as_surface(styled.picture))
            native.blit(canvas, self._scene, (0, 0))
        if not styled.has_hud:
            self._lay("effects", styled.frame, canvas)
            self._lay("hud", newest, canvas)
        canvas.set_clip(None)
        if canvas is not target:
            native.blit(target, canvas, area, area)
        if split:
            native.fill(target, (255, 255, 255), (area.left - 1, 0, 2, height))

    def _lay(self, name: str, frame: Frame, target: pygame.Surface) -> None:
        if isinstance(frame.stored, ReplayedPasses):  # it draws the layer again, without making its array
            frame.stored.paint(name, target)
            return
        layer = frame.stored.get(name)
        if name not in self._layers or self._layers[name][0] is not layer:
            self._layers[name] = layer, _pieces(layer)
        target.blits(self._layers[name][1], False)


def paint_hint(target: pygame.Surface, text: str) -> None:
    """Draw a line of text at the bottom centre."""
    label = as_surface(_label(text, max(13, target.get_height() // 30)))
    target.blit(label, label.get_rect(midbottom=(target.get_width() // 2, target.get_height() * 7 // 8)))


def as_surface(pixels: Array) -> pygame.Surface:
    """A surface that shares the memory of an RGB or RGBA array."""
    height, width, channels = pixels.shape
    data = np.ascontiguousarray(pixels).data
    return native.frombuffer(data, (width, height), "RGB" if channels == 3 else "RGBA")


def as_array(surface: pygame.Surface) -> Array:
    """A copy of an opaque surface, as RGB."""
    picture = np.empty((surface.get_height(), surface.get_width(), 3), np.uint8)
    native.blit(as_surface(picture), surface, (0, 0))
    return picture


def _pieces(layer: Array | None) -> Pieces:
    """The parts of an RGBA layer that are not empty, in the byte order that SDL blends fastest."""
    if layer is None:
        return []
    pieces = []
    words = np.ascontiguousarray(layer).view("<u4")[..., 0]  # alpha is the top byte
    for top in range(0, len(words), _BAND):
        columns = np.flatnonzero(words[top : top + _BAND].max(axis=0) >> 24)
        if len(columns):
            left, right = int(columns[0]), int(columns[-1]) + 1
            part = words[top : top + _BAND, left:right]
            swapped = (part & 0xFF00FF00) | ((part & 0xFF) << 16) | ((part >> 16) & 0xFF)
            size = (right - left, len(part))
            pieces.append((native.frombuffer(swapped.data, size, "BGRA"), (left, top)))
    return pieces


@functools.lru_cache(maxsize=8)
def _label(text: str, size: int) -> Array:
    """Drawn with Pillow, because starting pygame.font is the game's business."""
    text, font = drawable(text), ImageFont.load_default(size)
    width, height = int(font.getlength(text)) + 2 * size, 2 * size
    image = Image.new("RGBA", (width, height))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((0, 0, width - 1, height - 1), size // 2, fill=(20, 22, 30, 215))
    draw.text((width / 2, height / 2), text, fill="white", font=font, anchor="mm")
    return np.array(image)
