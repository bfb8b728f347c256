"""Paints a draw list on a pygame surface."""

from __future__ import annotations

from pygame import BLEND_PREMULTIPLIED, Surface

from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.sources.pygame import native


def paint_surface(target: Surface, draw_list: DrawList) -> None:
    """Cover `target`, a surface of 24 or 32 bits, from its top left and within its clip area.

    Capture does not see this drawing. Any thread may do it, while no other uses `target`.
    """
    blits = [
        (bitmap.surface or _surface(bitmap), corner, None, BLEND_PREMULTIPLIED)
        for bitmap, corner in ((draw_list.scenery, (0, 0)), *draw_list.sprites)
    ]
    native.blits(target, blits, False)


def _surface(bitmap: Bitmap) -> Surface:
    height, width, _ = bitmap.pixels.shape
    bitmap.surface = surface = native.frombuffer(bitmap.pixels, (width, height), "BGRA")  # no copy
    return surface
