"""pygame's own functions, taken before any hook goes in. Capture draws only with these."""

from __future__ import annotations

from typing import Any

import numpy as np
import pygame
from pygame import Surface

from anygame_sdk.frame import Array

blit = Surface.blit
blits: Any = Surface.blits
fill = Surface.fill
copy = Surface.copy
convert_alpha: Any = Surface.convert_alpha
premul_alpha = Surface.premul_alpha
subsurface = Surface.subsurface
set_colorkey = Surface.set_colorkey
get_buffer: Any = Surface.get_buffer
_get_view: Any = Surface.get_view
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


def has_alpha(surface: Surface) -> bool:
    """Whether it is a surface with an alpha for each pixel, rather than a plain one.

    On macOS the window has an alpha channel that is never shown, and plain surfaces take their format from
    it. `copy`, `set_colorkey` and `set_alpha` then turn SRCALPHA on as well, so only the pixels can tell.
    """
    if not surface.get_masks()[3] or not surface.get_flags() & pygame.SRCALPHA:
        return False
    window = pygame.display.get_surface()
    if window is not None and not window.get_masks()[3]:
        return True
    return surface is not window and not _all_opaque(surface)


def frozen(surface: Surface) -> Surface:
    """A copy that blits as `surface` does. pygame's own would begin to use an alpha channel that is idle."""
    if not surface.get_masks()[3] or surface.get_flags() & pygame.SRCALPHA:
        return copy(surface)
    plain = flatten(surface)
    set_colorkey(plain, surface.get_colorkey())
    return plain


def flatten(window: Surface, into: Surface | None = None) -> Surface:
    """An opaque copy of a window's pixels, whatever its format."""
    shot = into or opaque(window.get_size())
    source = copy(window) if window.get_locked() else window
    if source.get_flags() & (pygame.SRCALPHA | pygame.SRCCOLORKEY):
        source = subsurface(source, source.get_rect())  # the same pixels, with settings of its own
        set_colorkey(source, None)
        source.set_alpha(None)
    blit(shot, source, (0, 0))
    return shot


def _all_opaque(surface: Surface) -> bool:
    if 0 in surface.get_size() or surface.get_bytesize() != 4 or surface.get_at((0, 0)).a < 255:
        return False
    return bool(np.asarray(_get_view(surface, "a")).min() == 255)
