"""Fits the user's pictures to other sizes."""

from __future__ import annotations

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array
from anygame_sdk.looks.art.values import ArtFile


def resized(file: ArtFile, size: tuple[int, int]) -> Image.Image:
    """Its first cel in straight RGBA. Pixel art that is enlarged keeps its hard edges."""
    is_hard = file.style == "pixels" and size[0] >= file.size[0]
    return file.image().resize(size, Image.Resampling.NEAREST if is_hard else Image.Resampling.HAMMING)


def bgra(image: Image.Image) -> Array:
    """Straight RGBA as premultiplied BGRA."""
    data = image.convert("RGBa").tobytes("raw", "BGRa")
    return np.frombuffer(data, np.uint8).reshape(image.height, image.width, 4)


def sliced(image: Image.Image, size: tuple[int, int], corner: tuple[int, int]) -> Image.Image:
    """With its corners kept, its sides stretched along themselves and its middle both ways."""
    result = Image.new(image.mode, size)
    spans = []
    for was, now, kept in zip(image.size, size, corner, strict=True):
        kept = min(kept, now // 2, (was - 1) // 2)
        spans.append(
            [(0, kept, 0, kept), (kept, was - kept, kept, now - kept), (was - kept, was, now - kept, now)]
        )
    for left, right, x, end_x in spans[0]:
        for top, bottom, y, end_y in spans[1]:
            if end_x > x and end_y > y:
                part = image.crop((left, top, right, bottom))
                result.paste(part.resize((end_x - x, end_y - y), Image.Resampling.BILINEAR), (x, y))
    return result


def zoom_for(zoom: float, is_pixel_art: bool) -> float:
    """Pixel art is enlarged a whole number of times, unless that would be a fifth off."""
    whole = max(round(zoom), 1)
    return whole if is_pixel_art and 0.8 <= whole / zoom <= 1.2 else zoom
