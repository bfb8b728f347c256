"""Paints a draw list as an array, with the very pixels that pygame would give."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.draw_list import Bitmap, DrawList

_WORD = np.dtype(np.uint16)
_BYTE_BITS = np.array(8, _WORD)
#: pygame's blends of light, from what is beneath and what is laid on it.
_LIGHT: dict[str, Callable[[Array, Array], Array]] = {
    "add": lambda under, above: under + np.minimum(above, ~under),
    "subtract": lambda under, above: under - np.minimum(above, under),
    "multiply": lambda under, above: (under.astype(_WORD) * above + 255) >> _BYTE_BITS,
    "min": np.minimum,
    "max": np.maximum,
}


class ArrayPainter:
    """Needs no pygame. Keep one for a run of frames: it remembers how to blend each sprite."""

    def __init__(self) -> None:
        self._terms = BoundedCache(_terms, lambda terms: 5 * terms[0].size, 96 << 20)
        self._last: dict[Bitmap, object] = {}  # the sprites of the frame before

    def paint(self, draw_list: DrawList) -> Array:
        """The picture as read-only uint8 RGB, (height, width, 3)."""
        canvas, terms = draw_list.scenery.pixels.copy(), self._terms
        lines = canvas.reshape(len(canvas), -1)
        height, width = lines.shape
        last, self._last = self._last, dict(draw_list.sprites)
        for bitmap, (x, y) in draw_list.sprites:
            if bitmap.blend != "normal":
                _light(canvas, bitmap, x, y)
                continue
            # In 3D most sprites show only once, and keeping those would cost more than it saves.
            gain, bias, rows, columns = terms[bitmap] if bitmap in terms or bitmap in last else _terms(bitmap)
            x *= 4
            right, bottom = x + columns, y + rows
            if x < 0 or y < 0 or right > width or bottom > height:
                if right <= 0 or bottom <= 0 or x >= width or y >= height:
                    continue
                shown = np.s_[max(-y, 0) : height - y, max(-x, 0) : width - x]
                gain, bias, x, y = gain[shown], bias[shown], max(x, 0), max(y, 0)
            under = lines[y:bottom, x:right]
            levels = under.astype(_WORD)
            levels *= gain
            levels += bias
            levels >>= _BYTE_BITS
            under[...] = levels
        return Bitmap(canvas).rgb()


def _light(canvas: Array, bitmap: Bitmap, x: int, y: int) -> None:
    above = bitmap.pixels[max(-y, 0) : max(len(canvas) - y, 0), max(-x, 0) : max(canvas.shape[1] - x, 0)]
    under = canvas[max(y, 0) :, max(x, 0) :][: len(above), : above.shape[1]]
    if above.size:
        under[...] = _LIGHT[bitmap.blend](under, above)


def _terms(bitmap: Bitmap) -> tuple[Array, Array, int, int]:
    """A gain and a bias for each byte of the bitmap, and their rows and columns.

    Every blitter of pygame and pygame-ce lays a colour s with alpha a over d as s + d - ((d + 1) * a >> 8).
    That equals (d * (256 - a) + 256 * s + 255 - a) >> 8, which fits 16 bits.
    """
    lines = bitmap.pixels.reshape(len(bitmap.pixels), -1)
    clear = ~lines.view(np.uint32)
    clear >>= 24
    clear *= 0x01010101
    gain, bias = clear.view(np.uint8).astype(_WORD), lines.astype(_WORD)
    bias <<= _BYTE_BITS
    bias += gain
    gain += 1
    return gain, bias, len(lines), lines.shape[1]
