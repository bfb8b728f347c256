"""Drawing a styled picture, its layers and a hint with SDL's blitters."""

from __future__ import annotations

import functools

import numpy as np
import pygame
from PIL import Image, ImageDraw, ImageFont

from anygame_sdk.frame import Array, Frame
from anygame_sdk.names import drawable
from anygame_sdk.sources.pygame.replayed import ReplayedPasses

_BAND = 32  # rows: a layer is blitted in bands, each cut to what is drawn there

Pieces = list[tuple[pygame.Surface, tuple[int, int]]]


class Painter:
    """Keeps the surfaces made from the latest pictures, as a game often flips faster than they change."""

    def __init__(self) -> None:
        self._picture: Array | None = None
        self._scene = pygame.Surface((0, 0), 0, 32)
        self._layers: dict[str, tuple[Array | None, Pieces]] = {}

    def paint(
        self, target: pygame.Surface, picture: Array, styled: Frame, newest: Frame, split: bool
    ) -> None:
        """Draw `picture` with the effects of the frame that it styles, under the newest frame's HUD."""
        if picture is not self._picture:
            if self._scene.get_size() != styled.size:
                self._scene = pygame.Surface(styled.size, 0, 32)
            self._scene.blit(as_surface(picture), (0, 0))
            self._lay("effects", styled, self._scene)
            self._picture = picture
        width, height = styled.size
        left = width // 2 if split else 0
        target.set_clip((left, 0, width - left, height))
        target.blit(self._scene, (0, 0))
        self._lay("hud", newest, target)
        target.set_clip(None)
        if split:
            target.fill((255, 255, 255), (left - 1, 0, 2, height))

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
    return pygame.image.frombuffer(data, (width, height), "RGB" if channels == 3 else "RGBA")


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
            pieces.append((pygame.image.frombuffer(swapped.data, size, "BGRA"), (left, top)))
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
