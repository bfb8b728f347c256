"""The pictures that a game blits: flat ones are finished as shapes are, and real sprites are kept."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Blit, Box, Rgb, Shape
from anygame_sdk.frame.picture import Picture, words_of
from anygame_sdk.looks.finishes import Contour, Finish, Part, rasterised
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.finishes.masks import as_image, blurred, grown, padded, thickness
from anygame_sdk.looks.finishes.tiles import block
from anygame_sdk.looks.library.pictures import scale_for
from anygame_sdk.looks.painting.masters import Master
from anygame_sdk.looks.painting.things import FOE, FRIEND, SMALLEST_FACE, face

_MAX_COLORS = 7
_MAX_CROSSINGS = 3.2  # changes of colour along an average line through it. Real art has more
_MAX_FLAT_AREA = 400 * 400
_SWEEPS = 8
_PLACES = (1 << 16, 1 << 8, 1)
_ROOM = 4  # window pixels around a picture
_CONTRAST = ((np.arange(256) - 128) * 3 + 128).clip(0, 255).astype(np.uint8)


def as_drawn(blit: Blit) -> Image.Image:
    """Premultiplied BGRA at the size of its box. Enlarged pixels stay square."""
    rgba, size = blit.picture.pixels, (max(blit.box[2], 1), max(blit.box[3], 1))
    image = Image.frombytes("RGBA", blit.picture.size, rgba.tobytes(), "raw", "BGRA")
    image = image.convert("RGBa")
    return image.resize(size, Image.Resampling.NEAREST if size[0] >= image.width else Image.Resampling.BOX)


def unboxed(picture: Picture, ground: Rgb) -> Picture:
    """An opaque picture without the margin that the game hid by giving it the `ground`'s colour."""
    pixels = picture.pixels
    if pixels[..., 0].size > _MAX_FLAT_AREA or pixels[..., 3].min() < 255:
        return picture
    bare = (np.abs(pixels[..., :3].astype(np.int16) - ground) < 14).all(axis=2)
    if bare[[0, 0, -1, -1], [0, -1, 0, -1]].sum() < 3:
        return picture
    outside = bare.copy()
    outside[1:-1, 1:-1] = False
    for turns in range(_SWEEPS):  # each carries the outside along runs of bare pixels, and so round a corner
        reached, free = np.rot90(outside, turns), np.rot90(bare, turns)
        rows = np.arange(1, len(free) + 1, dtype=np.int32)[:, None]
        reached |= np.maximum.accumulate(rows * reached) > np.maximum.accumulate(rows * ~free)
    fringe = grown(outside * np.uint8(255), 1) > 127  # where the figure was blended into its backing
    outside |= fringe & (np.abs(pixels[..., :3].astype(np.int16) - ground) < 45).all(axis=2)
    return picture if outside.mean() > 0.92 else Picture.of(pixels * ~outside[..., None])


def as_shape(stroke: Shape | Blit) -> Shape | Blit:
    """A surface that the game filled, or drew one disc on, is that shape."""
    if type(stroke) is not Blit or stroke.blend != "normal" or not (plain := _plain_form(stroke.picture)):
        return stroke
    form, color, (left, top, right, bottom) = plain
    x, y, width, height = stroke.box
    across, down = width / stroke.picture.size[0], height / stroke.picture.size[1]
    low, high = (
        (round(x + left * across), round(y + top * down)),
        (round(x + right * across), round(y + bottom * down)),
    )
    box = *low, high[0] - low[0], high[1] - low[1]
    placed = stroke.layer, stroke.entity, None, box, stroke.clip, stroke.alpha, stroke.blend
    radii = (0,) * 4 * (form == "rect")
    return Shape(*placed, form, color, (low, high), 0, radii, (), False, (1, 1), body=stroke.body)


@lru_cache(maxsize=512)
def _plain_form(picture: Picture) -> tuple[str, Rgb, Box] | None:
    """Its form, its colour, and its left, top, right and bottom in the picture."""
    words = words_of(picture.pixels)
    color = int(words[len(words) // 2, words.shape[1] // 2])
    if color >> 24 < 255 or words.size > 4 * _MAX_FLAT_AREA:
        return None
    solid = words == color
    if np.count_nonzero(solid) < np.count_nonzero(picture.pixels[..., 3]):
        return None
    left, top, right, bottom = bounds = as_image(solid.view(np.uint8)).getbbox() or (0, 0, 1, 1)
    solid, (height, width) = solid[top:bottom, left:right], (bottom - top, right - left)
    rows, columns = np.ogrid[:height, :width]
    disc = np.hypot((2 * rows + 1) / height - 1, (2 * columns + 1) / width - 1) < 1
    is_disc = np.count_nonzero(solid != disc) < 0.4 * (width + height) + 0.02 * solid.size
    form = "rect" if solid.all() else "ellipse" if is_disc else ""
    red, green, blue = picture.pixels[len(words) // 2, words.shape[1] // 2, :3].tolist()
    return (form, (red, green, blue), bounds) if form else None


@lru_cache(maxsize=256)
def main_color(picture: Picture) -> Rgb | None:
    """The colour of most of a picture, if there is one and it is no grey."""
    pixels = picture.pixels[::2, ::2]
    colors, counts = np.unique(pixels[pixels[..., 3] == 255, :3].astype(int) @ _PLACES, return_counts=True)
    color = _rgb(int(colors[counts.argmax()])) if counts.max(initial=0) > 0.35 * counts.sum() else None
    return color if color and max(color) - min(color) > 50 else None


def picture_master(blit: Blit, finish: Finish, role: str) -> Steps[Master]:
    """Its anchor is the middle of its box, rounded down. A blank body gets the face of its `role`."""
    image = as_drawn(blit)
    corner, size = -complex(image.width // 2, image.height // 2), image.size
    pixels = np.asarray(image)
    yield
    colors = _flat_colors(pixels) if size[0] * size[1] <= _MAX_FLAT_AREA else None
    if colors is None:
        return Master(image, corner, 1, 1.0)
    line, whole = finish.line(size), (size[0] + 2 * _ROOM, size[1] + 2 * _ROOM)
    scale = scale_for(whole)
    parts = _parts(pixels, colors, scale, line)
    if role in (FRIEND, FOE) and len(colors) == 1:
        parts = chain(parts, rasterised(_face(pixels, blit.rotation or 0.0, role), -_ROOM * (1 + 1j), scale))
    picture = yield from finish.lit(parts, whole, scale, line)
    return Master(picture, corner - _ROOM * (1 + 1j), scale, line)


def _face(pixels: Array, angle: float, role: str) -> list[Contour]:
    """Nothing, unless the body is a stout one in the middle of its picture."""
    solid, middle = pixels[..., 3] > 127, complex(*pixels.shape[1::-1]) / 2
    size = math.sqrt(np.count_nonzero(solid))
    if size < SMALLEST_FACE or thickness(pixels[..., 3]) < 0.4 * size or not solid[len(solid) // 2].any():
        return []
    turn = cmath.rect(1, angle)
    return [each.moved(lambda points: middle + turn * points) for each in face(0j, size, role == FOE)]


def _flat_colors(pixels: Array) -> list[int] | None:
    """Its colours as words, the commonest first, if it is a few plain shapes."""
    words, solid = words_of(pixels), pixels[..., 3] == 255
    if (area := np.count_nonzero(solid)) < max(0.85 * np.count_nonzero(pixels[..., 3]), 9):
        return None
    across = (words[:, 1:] != words[:, :-1]) & solid[:, 1:] & solid[:, :-1]
    down = (words[1:] != words[:-1]) & solid[1:] & solid[:-1]
    if np.count_nonzero(across) + np.count_nonzero(down) > _MAX_CROSSINGS * sum(words.shape):
        return None
    colors, counts = np.unique(words[solid], return_counts=True)
    order = np.argsort(-counts, kind="stable")[:_MAX_COLORS]
    if counts[order].sum() < 0.99 * area:
        return None
    pitch = min(np.gcd.reduce(np.diff(np.flatnonzero(edges))) for edges in (across.any(0), down.any(1)))
    is_pixel_art = len(order) > 2 and 1 < pitch <= min(words.shape) / 8
    return None if is_pixel_art else colors[order].tolist()


def _parts(pixels: Array, colors: list[int], scale: int, line: float) -> Iterator[Part]:
    height, width, _ = pixels.shape
    if pixels[..., 3].min() == 255:
        tile = block(
            (_ROOM, _ROOM, width, height),
            _rgb(colors[0]),
            line * (min(width, height) > 11),
            bare=len(colors) == 1,
        )
        yield from rasterised(tile, 0j, scale)
    else:
        yield Part(_smoothed(pixels[..., 3], scale), (0, 0), _rgb(colors[0]))
    for color in colors[1:]:
        mask = _smoothed((words_of(pixels) == color) * np.uint8(255), scale)
        part = Part(mask, (0, 0), _rgb(color))
        yield replace(part, flat=thickness(mask) < 3.2 * scale)


def _smoothed(mask: Array, scale: int) -> Array:
    """Enlarged, without the steps along its curves."""
    image = as_image(padded(mask, _ROOM))
    image = image.resize((image.width * scale, image.height * scale), Image.Resampling.BILINEAR)
    return (
        np.asarray(image)
        if thickness(mask) < 1.8
        else _CONTRAST.take(np.asarray(blurred(image, 0.55 * scale)))
    )


def _rgb(word: int) -> Rgb:
    return word >> 16 & 255, word >> 8 & 255, word & 255
