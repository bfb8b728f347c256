"""Layers of paint, and the masks that shape them. A mask is float32 coverage, from 0 to 1."""

from __future__ import annotations

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.finishes import masks

#: Pictures, and where each lies from the top left of the box that they fill.
Pieces = tuple[Blit, ...]

_LEVEL = np.float32(1 / 255)


class Canvas:
    """Premultiplied paint, as planes of blue, green, red and alpha."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.planes = np.zeros((4, *shape), np.float32)

    def lay(self, color: Rgb, mask: Array) -> None:
        paint = np.array((*color[::-1], 255), np.float32).reshape(4, *[1] * (self.planes.ndim - 1))
        self.planes += (paint - self.planes) * mask

    def light(self, amount: Array, bright: Rgb, shade: Rgb) -> None:
        """Lay `bright` where `amount` is above zero, and `shade` where it is below."""
        self.lay(bright, unit(amount))
        self.lay(shade, unit(-amount))

    def pixels(self) -> Array:
        """Contiguous uint8, with the four channels last."""
        return np.moveaxis(self.planes + 0.5, 0, -1).astype(np.uint8, order="C")


def unit(values: Array) -> Array:
    """Clipped to between 0 and 1."""
    return np.minimum(np.maximum(values, 0), 1)


def grown(mask: Array, radius: float) -> Array:
    return masks.grown(_bytes(mask), radius) * _LEVEL


def lowered(mask: Array, rows: int, columns: int = 0) -> Array:
    """Moved down and to the right."""
    moved = np.zeros_like(mask)
    moved[rows:, columns:] = mask[: max(len(mask) - rows, 0), : max(mask.shape[1] - columns, 0)]
    return moved


def blurred(mask: Array, radius: float) -> Array:
    return np.asarray(masks.blurred(masks.as_image(_bytes(mask)), radius)) * _LEVEL


def resized(mask: Array, size: tuple[int, int], resample: Image.Resampling) -> Array:
    return np.asarray(masks.as_image(_bytes(mask)).resize(size, resample)) * _LEVEL


def _bytes(mask: Array) -> Array:
    return (mask * 255 + 0.5).astype(np.uint8)


def facing(height: Array) -> Array:
    """How steeply each pixel of a relief faces the light, which comes from the upper left."""
    slope = np.zeros_like(height)
    slope[1:-1] = (height[2:] - height[:-2]) * 0.44
    slope[:, 1:-1] += (height[:, 2:] - height[:, :-2]) * 0.24
    return slope


def streaks(shape: tuple[int, ...]) -> Array:
    """Noise that runs from left to right, as wood grain and bristle marks do."""
    return masks.noise((shape[0], 1), 3) * 0.8 + masks.noise(shape, 34) * 0.6


def faded(pieces: Pieces, alpha: int) -> Pieces:
    def fade(pixels: Array) -> Bitmap:
        return Bitmap((pixels * np.uint16(alpha + 1) >> 8).astype(np.uint8))

    return pieces if alpha == 255 else tuple((fade(bitmap.pixels), corner) for bitmap, corner in pieces)


def size_of(pieces: Pieces) -> int:
    """In bytes, counting Python's own."""
    return sum(bitmap.pixels.size + 400 for bitmap in dict(pieces)) + 400


def trimmed(pixels: Array, x: int, y: int) -> Pieces:
    """The part that shows of a picture whose top left is at `x` and `y`."""
    if (area := extent(pixels[..., 3] > 1)) is None:
        return ()
    return ((Bitmap(pixels[area].copy()), (x + area[1].start, y + area[0].start)),)
