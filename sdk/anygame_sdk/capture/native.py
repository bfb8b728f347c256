"""pygame's own functions, taken before any hook goes in. Capture draws only with these."""

from __future__ import annotations

from typing import Any

import numpy as np
import pygame
from pygame import Surface

from anygame_sdk.frame import Array

blit = Surface.blit
fill = Surface.fill
copy = Surface.copy
convert_alpha: Any = Surface.convert_alpha
premul_alpha = Surface.premul_alpha
subsurface = Surface.subsurface
set_colorkey = Surface.set_colorkey
get_buffer: Any = Surface.get_buffer
scale = pygame.transform.scale
get_surface = pygame.display.get_surface
frombuffer: Any = pygame.image.frombuffer

_BGRA = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)


def transparent(size: tuple[int, int]) -> Surface:
    """A clear surface whose pixels are 0xAARRGGBB."""
    return Surface(size, pygame.SRCALPHA, 32, _BGRA)


def opaque(size: tuple[int, int]) -> Surface:
    """A black surface whose pixels are 0x??RRGGBB."""
    return Surface(size, 0, 32, (*_BGRA[:3], 0))


def words(surface: Surface) -> Array:
    """The pixels of a surface from `transparent` or `opaque`, in place, as height x width uint32.

    The surface cannot be blitted while the array lives.
    """
    return np.frombuffer(get_buffer(surface), np.uint32).reshape(surface.get_height(), surface.get_width())


def channels(pixels: Array) -> Array:
    """Height x width words as height x width x (blue, green, red, alpha) bytes."""
    return pixels.view(np.uint8).reshape(*pixels.shape, 4)


def from_words(pixels: Array) -> Surface:
    """A surface with alpha, from height x width 0xAARRGGBB words."""
    surface = transparent((pixels.shape[1], pixels.shape[0]))
    words(surface)[:] = pixels
    return surface


def flatten(window: Surface, into: Surface | None = None) -> Surface:
    """An opaque copy of a window's pixels, whatever its format."""
    shot = into or opaque(window.get_size())
    has_alpha = window.get_masks()[3] or window.get_colorkey() or window.get_alpha() not in (None, 255)
    if has_alpha:
        fill(shot, 0)
    source = copy(window) if window.get_locked() else window
    blit(shot, source, (0, 0), None, pygame.BLEND_RGB_ADD if has_alpha else 0)
    return shot
