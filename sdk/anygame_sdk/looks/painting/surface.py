"""Paints a draw list on a pygame surface."""

from __future__ import annotations

import pygame
from pygame import Surface

from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.sources.pygame import native

_FLAGS = {
    "normal": pygame.BLEND_PREMULTIPLIED,
    "add": pygame.BLEND_RGB_ADD,
    "subtract": pygame.BLEND_RGB_SUB,
    "multiply": pygame.BLEND_RGB_MULT,
    "min": pygame.BLEND_RGB_MIN,
    "max": pygame.BLEND_RGB_MAX,
}


def paint_surface(target: Surface, draw_list: DrawList) -> None:
    """Cover `target`, a surface of 24 or 32 bits, from its top left and within its clip area.

    Capture does not see this drawing. Any thread may do it, while no other uses `target`.
    """
    blits = (  # one at a time, for a crowd of them would set off the garbage collector
        (bitmap.surface or _surface(bitmap), corner, None, _FLAGS[bitmap.blend])
        for bitmap, corner in ((draw_list.scenery, (0, 0)), *draw_list.sprites)
    )
    native.blits(target, blits, False)


def _surface(bitmap: Bitmap) -> Surface:
    height, width, _ = bitmap.pixels.shape
    bitmap.surface = surface = native.frombuffer(bitmap.pixels, (width, height), "BGRA")  # no copy
    return surface
