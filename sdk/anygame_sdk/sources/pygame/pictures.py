"""Frozen copies of the game's surfaces, and what is measured from them."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.sources.pygame import native

ADDING = {pygame.BLEND_RGB_ADD, pygame.BLEND_RGBA_ADD, pygame.BLEND_RGB_MAX, pygame.BLEND_RGBA_MAX}
SUBTRACTING = {pygame.BLEND_RGB_SUB, pygame.BLEND_RGBA_SUB}
MULTIPLYING = {pygame.BLEND_RGB_MULT, pygame.BLEND_RGBA_MULT, pygame.BLEND_RGB_MIN, pygame.BLEND_RGBA_MIN}
LIGHTING = ADDING | SUBTRACTING | MULTIPLYING

_SAMPLES = 64  # a side: larger pictures are measured on a grid
_MAX_STENCILS = 8
_MAX_REMEMBERED, _MAX_REMEMBERED_PIXELS = 8192, 1 << 15


class Measures(NamedTuple):
    color: Rgb  # the mean of its solid pixels
    peak: int  # its highest alpha
    typical: int  # the mean alpha of the pixels that show
    area: int  # how many pixels are solid: the same for a sprite and its hit flash
    trim: Rect  # the solid pixels' bounds


_measured: dict[int, Measures] = {}  # by digest


class FrozenSurface:
    """Pixels that never change, so any thread may read them. Takes ownership of `surface`."""

    def __init__(self, surface: Surface) -> None:
        if surface.get_alpha() not in (None, 255):
            surface.set_alpha(255)  # a stroke carries the alpha that it was drawn with
        self.surface = surface
        self.size = surface.get_size()
        self.area = self.size[0] * self.size[1]
        self.original: Any = None  # the format and bytes that it was copied from, if it may be made again
        self.remade = False
        self._stencils: dict[int, Surface] = {}
        self.bitmaps: dict[bool, Any] = {}  # its pixels as drawings have them; see `tables.bitmap_of`

    @cached_property
    def pixels(self) -> Array:
        """Straight 0xAARRGGBB words."""
        copy = native.transparent(self.size)
        native.blit(copy, self.surface, (0, 0))
        return native.words(copy)

    @classmethod
    def of(cls, surface: Surface, like: FrozenSurface | None) -> FrozenSurface:
        """A copy, or `like` if that is one: games make the same label, glow or veil anew in each frame."""
        if like is None or like.size != surface.get_size() or not _is_comparable(surface):
            return cls(native.frozen(surface))
        if not like.is_copy_of(surface):
            like = cls(native.frozen(surface))
            like.original = _original(surface)
        return like

    def is_copy_of(self, surface: Surface) -> bool:
        """False too if it has not been made again before, since its bytes are then not kept."""
        same = self.original is not None and _is_comparable(surface) and self.original == _original(surface)
        self.remade |= same
        return same

    @cached_property
    def digest(self) -> int:
        """Equal for equal pixels, within this process."""
        return hash((self.size, self.pixels.tobytes()))

    @cached_property
    def opaque(self) -> bool:
        """It reads a copy, since reading a surface locks it, and another thread may be blitting it."""
        blends = self.surface.get_masks()[3] and self.surface.get_flags() & pygame.SRCALPHA
        if self.surface.get_colorkey() is None and not blends:
            return True
        return self.surface.get_at((0, 0)).a == 255 and bool(self.pixels.min() >= 0xFF000000)

    @cached_property
    def measures(self) -> Measures:
        """Games make the same glow or label afresh in every frame, so equal pixels are measured once."""
        if self.area > _MAX_REMEMBERED_PIXELS:
            return self._measure()
        measures = _measured.get(key := self.digest)
        if measures is None:
            if len(_measured) >= _MAX_REMEMBERED:
                _measured.clear()
            measures = _measured[key] = self._measure()
        return measures

    def _measure(self) -> Measures:
        step = max(self.size) // _SAMPLES if max(self.size) > 2 * _SAMPLES else 1
        small = self
        if step > 1:
            # Scaling locks a surface and lets other threads run, which may be blitting it.
            small = FrozenSurface(
                native.scale(native.copy(self.surface), [-(-side // step) for side in self.size])
            )
        sample = native.channels(small.pixels)
        alpha = sample[..., 3]
        peak = int(alpha.max())
        if not peak:
            return Measures((0, 0, 0), 0, 0, 0, Rect((0, 0), self.size))
        solid = alpha > peak // 2
        rows, columns = np.flatnonzero(solid.any(1)) * step, np.flatnonzero(solid.any(0)) * step
        trim = Rect(
            int(columns[0]),
            int(rows[0]),
            int(columns[-1] - columns[0]) + step,
            int(rows[-1] - rows[0]) + step,
        )
        chosen = sample[solid]
        blue, green, red, _ = np.rint(np.ones(len(chosen), np.float32) @ chosen / len(chosen)).tolist()
        typical = int(alpha.sum()) // int(np.count_nonzero(alpha))
        return Measures(
            (int(red), int(green), int(blue)),
            peak,
            typical,
            len(chosen) * step * step,
            trim.clip((0, 0), self.size),
        )

    @cached_property
    def is_tile(self) -> bool:
        """Whether it fills its rectangle, or nearly."""
        measures = self.measures
        return measures.peak == 255 and measures.area >= 0.85 * self.area

    @cached_property
    def premultiplied(self) -> Surface:
        copy = native.transparent(self.size)
        native.blit(copy, self.surface, (0, 0))
        return native.premul_alpha(copy)

    def layer(self, alpha: int, blend: int) -> Surface:
        """Premultiplied pixels that, laid over a picture, do about what this blit did."""
        if blend in LIGHTING:
            return self._light(blend)
        if blend == pygame.BLEND_PREMULTIPLIED:
            return native.from_words(self.pixels)
        if alpha == 255:
            return self.premultiplied
        faded = native.transparent(self.size)
        native.fill(faded, (alpha,) * 4)
        native.blit(faded, self.premultiplied, (0, 0), None, pygame.BLEND_RGBA_MULT)
        return faded

    def eraser(self, alpha: int) -> Surface:
        """What to multiply a premultiplied layer by, to hide it behind this picture."""
        return native.from_words((255 - (self.pixels >> 24) * alpha // 255) * np.uint32(0x01010101))

    def stencil(self, value: int) -> Surface:
        """Its solid pixels as the 24-bit `value`; the rest are left alone by a blit."""
        stencil = self._stencils.get(value)
        if stencil is None:
            if len(self._stencils) >= _MAX_STENCILS:
                self._stencils = {}
            stencil = self._stencils[value] = keyed(np.where(self._solid, np.uint32(value), np.uint32(HOLE)))
        return stencil

    @cached_property
    def _solid(self) -> Array:
        return (self.pixels >> 24) > self.measures.peak // 2

    def _light(self, blend: int) -> Surface:
        rgb = native.channels(self.pixels)[..., :3]
        brightest = np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]).astype(np.uint32)
        if blend in ADDING:
            return native.from_words(self.pixels & 0xFFFFFF | brightest << 24)
        return native.from_words((brightest if blend in SUBTRACTING else 255 - brightest) << 24)


def _original(surface: Surface) -> tuple[Any, ...]:
    return (
        surface.get_size(),
        surface.get_masks(),
        surface.get_flags(),
        surface.get_colorkey(),
        native.get_buffer(surface).raw,
    )


def _is_comparable(surface: Surface) -> bool:
    packed = surface.get_flags() & pygame.RLEACCEL  # reading it would unpack it
    return surface.get_parent() is None and surface.get_bytesize() == 4 and not packed


HOLE = 0xFFFFFF


def keyed(values: Array) -> Surface:
    """A surface of 24-bit values that blits exactly, except where the value is HOLE."""
    surface = native.opaque((values.shape[1], values.shape[0]))
    native.words(surface)[:] = values
    if values.max() == HOLE:
        native.set_colorkey(surface, (255, 255, 255))
    return surface
