"""Reads a bitmap, with its frames."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from anygame_sdk.errors import first_line
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.index import Purpose
from anygame_sdk.looks.art.naming import GRID
from anygame_sdk.looks.art.values import ArtFile, Cel, Layer, Style
from anygame_sdk.looks.format.art import limits
from anygame_sdk.looks.format.art.backgrounds import without_background
from anygame_sdk.looks.format.art.limits import ArtError

SECONDS = 0.1  # of a frame that states none
_FORMATS = ("PNG", "WEBP", "JPEG", "GIF", "BMP")
_CUT_OUT = ("sprite", "icon", "decoration")
_PIXEL_SIDE, _PIXEL_COLORS = 128, 64  # pixel art is no larger, and has no more
_CELL = 12  # in `NxM`, from this on they are a cell's pixels

#: Straight RGBA, and its seconds.
Timed = tuple[Array, float]


def read_bitmap(data: bytes, stem: str, purpose: Purpose) -> ArtFile:
    """`stem` is its file's name, which may say how a sheet is divided."""
    frames = decoded(data, first=purpose != "sprite")
    if purpose in _CUT_OUT:
        frames = [(without_background(pixels), seconds) for pixels, seconds in frames]
    if purpose == "sprite" and len(frames) == 1:
        frames = [(cell, SECONDS) for cell in _cells(frames[0][0], stem)]
    return bitmap_file(frames, purpose)


def decoded(data: bytes, *, first: bool = False) -> list[Timed]:
    """Its frames, or only the `first`."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            frames: list[Timed] = []
            is_still = first or image.format == "MPO"
            for frame in [image] if is_still else ImageSequence.Iterator(image):
                if math.prod(image.size) * (len(frames) + 1) > limits.MAX_PIXELS:
                    raise Image.DecompressionBombError
                if len(frames) == limits.MAX_CELS:
                    raise ArtError(f"has over the limit of {limits.MAX_CELS} frames. Keep fewer.")
                pixels = _rgba(ImageOps.exif_transpose(frame))
                if frames and pixels.shape != frames[0][0].shape:
                    raise ValueError("its frames differ in size")
                frames.append((pixels, (frame.info.get("duration") or 1000 * SECONDS) / 1000))
            return frames[1:] if image.info.get("default_image") and frames[1:] else frames
    except Image.DecompressionBombError:
        raise ArtError(
            f"is over the limit of {limits.MAX_PIXELS >> 20} million pixels. Save it smaller."
        ) from None
    except Image.UnidentifiedImageError:
        raise ArtError("is not a PNG, WebP, JPEG, GIF or BMP picture. Save it again.") from None
    except ArtError:
        raise
    except Exception as error:  # Pillow's plug-ins raise a dozen sorts for damage
        raise ArtError(f"is damaged or half written ({first_line(error)}). Save it again.") from None


def bitmap_file(frames: Sequence[Timed], purpose: Purpose) -> ArtFile:
    """Frames of one size, reduced if they are larger than any game shows them."""
    if not any(pixels[..., 3].any() for pixels, _ in frames):
        raise ArtError("shows nothing: all of it is transparent.")
    height, width, _ = frames[0][0].shape
    style, unit = _style(frames[0][0]), 1.0
    most = limits.SPRITE_SIDE if purpose in _CUT_OUT else limits.SCENERY_SIDE
    if max(width, height) > most:
        unit = most / max(width, height)
        width, height = max(round(width * unit), 1), max(round(height * unit), 1)
        frames = [
            (np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.LANCZOS)), seconds)
            for pixels, seconds in frames
        ]
    cels = tuple(Cel((cropped(pixels),), min(max(seconds, 0.01), 60)) for pixels, seconds in frames)
    return ArtFile((width, height), cels, style, unit)


def cropped(pixels: Array) -> Layer:
    """Without its transparent border."""
    left, top, right, bottom = Image.fromarray(pixels[..., 3]).getbbox() or (0, 0, 1, 1)
    return Layer(pixels[top:bottom, left:right].copy(), (left, top))


def _rgba(image: Image.Image) -> Array:
    if image.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image.convert("RGBA"))


def _style(pixels: Array) -> Style:
    """Pixel art is small, has few colours, and is not smoothed at its edges."""
    if min(pixels.shape[:2]) > _PIXEL_SIDE:
        return "smooth"
    shown = pixels[pixels[..., 3] > 0]
    colors, levels = np.unique(shown.view(np.uint32)), np.unique(shown[:, 3])
    return "pixels" if len(colors) <= _PIXEL_COLORS and len(levels) <= 3 else "smooth"


def _cells(pixels: Array, stem: str) -> list[Array]:
    """A sheet's frames, row by row. Empty ones at its end are left out."""
    height, width, _ = pixels.shape
    if stated := GRID.search(stem):
        columns, rows = int(stated[1] or stated[2]), int(stated[3] or 1)
        if not stated[1] and min(columns, rows) >= _CELL:
            if width % columns or height % rows:  # it is only a label, such as the size of the figure
                return [pixels]
            columns, rows = width // columns, height // rows
        if not (columns and rows) or width % columns or height % rows:
            raise ArtError(
                f"is {width}x{height} pixels, which does not divide as '{stated[0]}' says. Rename it."
            )
    else:
        columns, rows = _strip(pixels[..., 3].max(axis=0) > 0, height), 1
    if columns * rows > limits.MAX_CELS:
        raise ArtError(f"has over the limit of {limits.MAX_CELS} frames. Keep fewer.")
    cells = [cell for row in np.split(pixels, rows) for cell in np.split(row, columns, axis=1)]
    while len(cells) > 1 and not cells[-1][..., 3].any():
        cells.pop()
    return cells


def _strip(shows: Array, height: int) -> int:
    """How many figures stand evenly in a row, with a gap between each two. Two must be in square cells."""
    width = len(shows)
    for count in range(min(2 * width // height, 64), 1, -1):
        if width % count == 0 and (count > 2 or width == 2 * height):
            cells = shows.reshape(count, -1)
            if (cells.mean(axis=1) > 0.12).all() and not (cells[:-1, -1] & cells[1:, 0]).any():
                return count
    return 1
