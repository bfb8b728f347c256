"""Makes a sprite from a master: turned, squashed and edged, with its shadow.

Lighting a drawing takes milliseconds and this takes a tenth of that, so one master serves many stamps.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import Contour, Finish, rasterised
from anygame_sdk.looks.finishes.colors import BLACK, mixed
from anygame_sdk.looks.finishes.contours import bounds
from anygame_sdk.looks.finishes.finish import Steps, laid_under
from anygame_sdk.looks.finishes.masks import as_image, blurred, faded, grown
from anygame_sdk.looks.library.pictures import scale_for
from anygame_sdk.looks.painting.stamps import Stamp, Wash, apply_wash

_AURA = 4  # pixels, its blur
_MAX_SIDE = 2048  # window pixels each way from an anchor. Whatever lies further out is cut off


class Master(NamedTuple):
    picture: Image.Image  # premultiplied BGRA
    corner: complex  # its top left from the figure's anchor, in whole window pixels
    scale: int  # its pixels to one of the window's
    line: float  # the width of the line that it still needs; 0 for none


class Transform(NamedTuple):
    """Where a step right, a step down and the anchor itself go."""

    right: complex = 1
    down: complex = 1j
    shift: complex = 0

    def __call__(self, point: complex) -> complex:
        return point.real * self.right + point.imag * self.down + self.shift

    def then(self, other: Transform) -> Transform:
        return Transform(other(self.right) - other.shift, other(self.down) - other.shift, other(self.shift))


MIRROR = Transform(-1)


def rotation(angle: float) -> Transform:
    return Transform(cmath.rect(1, angle), cmath.rect(1, angle) * 1j)


class Trim(NamedTuple):
    """What is added around a figure."""

    outline: Rgb | None = None
    drop: int = 0  # how far below it its silhouette's shadow falls, in pixels
    pool: tuple[int, int] | None = None  # the width of a round shadow, and its depth below the anchor
    edged: bool = True
    aura: Rgb | None = None  # a soft light round it, which parts it from dark ground
    base: Rgb | None = None  # the colour of a ring round its pool
    shines: bool = False  # its aura is brighter, as the player's is


NO_TRIM = Trim()


def lit_master(finish: Finish, contours: list[Contour], line: float) -> Steps[Master]:
    """`contours` are in window pixels from the anchor."""
    low, high = bounds(contours)
    room = 2 * math.ceil(line * (2.5 if any(contour.glow for contour in contours) else 0.5))
    left, top = (max(2 * math.floor(side / 2) - room, -_MAX_SIDE) for side in (low.real, low.imag))
    right, bottom = (min(2 * math.ceil(side / 2) + room, _MAX_SIDE) for side in (high.real, high.imag))
    size, corner = (max(right - left, 1), max(bottom - top, 1)), complex(left, top)
    scale = scale_for(size)
    picture = yield from finish.lit(rasterised(contours, corner, scale), size, scale, line)
    return Master(picture, corner, scale, line)


def cut_out(master: Master, window: Contour | None) -> Master:
    """Only what lies within `window`, if there is one."""
    if window is None:
        return master
    (part,) = rasterised([window], master.corner, master.scale, finest=1)
    mask, picture = Image.new("L", master.picture.size), Image.new("RGBa", master.picture.size)
    mask.paste(as_image(part.mask), part.corner)
    picture.paste(master.picture, mask=mask)
    return master._replace(picture=picture)


def stamped(
    master: Master, finish: Finish, transform: Transform, trim: Trim, washes: Iterable[Wash]
) -> Stamp:
    picture, corner, scale, line = master
    size = complex(picture.width, picture.height) / scale
    ends = [transform(corner + end) for end in (0, size.real, 1j * size.imag, size)]
    margin = (finish.reach(line) if line else 0) + 2 * bool(trim.outline) + 2 * trim.drop
    margin += 2 * _AURA * bool(trim.aura)
    if trim.pool:
        width, depth = trim.pool
        ends += [complex(side * 0.7 * width, depth + side * 0.3 * width) for side in (-1, 1)]
    across, down = [end.real for end in ends], [end.imag for end in ends]
    left, top = (2 * math.floor((min(axis) - margin) / 2) for axis in (across, down))
    right, bottom = (math.ceil(max(axis)) + margin for axis in (across, down))
    moved = _moved(master, transform, complex(left, top), (right - left, bottom - top), finish.grain > 1)
    pixels = finish.edged(
        finish.turned(moved, transform.right, transform.down), scale, line, bare=not (line and trim.edged)
    )
    if trim.outline:
        pixels = laid_under(pixels, grown((pixels[..., 3] > 150) * np.uint8(235), 1.5), trim.outline)
    if trim.aura:
        pixels = laid_under(pixels, _aura(pixels, finish.grain, trim.shines), trim.aura)
    if trim.pool and trim.base:
        pixels = laid_under(
            pixels, _placed(_base(trim.pool[0], finish.grain), pixels, trim, left, top), trim.base
        )
    if trim.drop or trim.pool:
        pixels = laid_under(pixels, _shadow(pixels, finish, trim, left, top), mixed(finish.shade, BLACK, 0.6))
    for wash in washes:
        values = pixels.reshape(-1, 4).astype(np.float32)
        apply_wash(values, *wash)
        pixels = (values + 0.5).astype(np.uint8).reshape(pixels.shape)
    return trimmed(pixels, left, top)


def trimmed(pixels: Array, left: int, top: int) -> Stamp:
    """Without the border in which next to nothing shows."""
    x, y, right, bottom = as_image((pixels[..., 3] > 5).view(np.uint8)).getbbox() or (0, 0, 1, 1)
    return Bitmap(pixels[y:bottom, x:right].copy()), left + x, top + y


def _moved(
    master: Master, transform: Transform, corner: complex, size: tuple[int, int], blocky: bool
) -> Image.Image:
    picture, scale, (right, down, shift) = master.picture, master.scale, transform
    whole = size[0] * scale, size[1] * scale
    area = right.real * down.imag - right.imag * down.real
    back = Transform(complex(down.imag, -right.imag) / area, complex(-down.real, right.real) / area)
    start = (back(corner - shift) - master.corner) * scale
    terms = back.right.real, back.down.real, start.real, back.right.imag, back.down.imag, start.imag
    is_turned = scale > 1 and min(abs(right.real), abs(right.imag)) > 0.09  # its samples are averaged anyway
    exact = blocky or is_turned or all(abs(term - round(term)) < 1e-6 for term in terms)
    smooth = Image.Resampling.BILINEAR
    return picture.transform(
        whole, Image.Transform.AFFINE, terms, Image.Resampling.NEAREST if exact else smooth
    )


def _shadow(pixels: Array, finish: Finish, trim: Trim, left: int, top: int) -> Array:
    if trim.pool:
        return faded(_placed(_pool(trim.pool[0], finish.grain), pixels, trim, left, top), finish.shadow)
    mask = Image.new("L", pixels.shape[1::-1])
    mask.paste(as_image((pixels[..., 3] > 150) * np.uint8(255)), (trim.drop // 2, trim.drop))
    return faded(np.asarray(mask if finish.grain > 1 else blurred(mask, 0.45 * trim.drop)), finish.shadow)


def _aura(pixels: Array, grain: int, shines: bool) -> Array:
    solid = (pixels[..., 3] > 150) * np.uint8(255)
    if grain > 1:
        return faded(grown(solid, grain), 0.8 if shines else 0.4)
    wide = grown(solid, 1.5)
    soft = np.asarray(blurred(as_image(wide), _AURA))
    return (
        np.maximum(soft, faded(np.asarray(blurred(as_image(wide), 0.9)), 0.9))
        if shines
        else faded(soft, 0.62)
    )


def _placed(oval: Image.Image, pixels: Array, trim: Trim, left: int, top: int) -> Array:
    """A mask as large as `pixels`, with `oval` on the floor beneath the figure."""
    assert trim.pool
    mask = Image.new("L", pixels.shape[1::-1])
    mask.paste(oval, (-left - oval.width // 4 * 2, trim.pool[1] // 2 * 2 - top - oval.height // 4 * 2))
    return np.asarray(mask)


@lru_cache(maxsize=256)
def _pool(width: int, grain: int) -> Image.Image:
    """A round shadow on the floor."""
    far = _oval(width, grain)
    return _coarsened((far < 0.82) if grain > 1 else ((1 - far) * 2.6).clip(0, 1), grain)


@lru_cache(maxsize=256)
def _base(width: int, grain: int) -> Image.Image:
    far = _oval(width, grain)
    rim = (far > 0.72) if grain > 1 else ((far - 0.7) * 8).clip(0, 1)
    return _coarsened((0.25 + 0.65 * rim) * ((1 - far) * (99 if grain > 1 else 10)).clip(0, 1), grain)


def _oval(width: int, grain: int) -> Array:
    """How far each cell is from the middle of a circle on the floor, seen at a slant. Its edge is at 1."""
    across, down = math.ceil(0.62 * width / grain), math.ceil(0.24 * width / grain)
    rows, columns = np.ogrid[-down:down, -across:across]
    return np.hypot((rows + 0.5) / down, (columns + 0.5) / across)


def _coarsened(cover: Array, grain: int) -> Image.Image:
    return Image.fromarray((cover * 255).astype(np.uint8).repeat(grain, 0).repeat(grain, 1))
