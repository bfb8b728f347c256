"""Turns a subject's texels into the pixels of one sprite, as `sampling` lays down."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.arrays import Box, product
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.look import Subject
from anygame_sdk.looks.painting.animation import TURNS, Pose

OPAQUE = 32  # the steps of opacity
_GRID = 2  # cells are trimmed to a multiple of this, so that poses share their filters
_BLOCK = 20  # pixels filtered at a time
_FINER, _RIM = 3, 2  # a crisp cell's texels to one of the art's, and the empty ones of the art's around it
_ZERO, _ONE = np.float32(0), np.float32(1)
_LUMA = np.array([0.114, 0.587, 0.299], np.float32)  # of blue, green and red

#: Along one axis: the cell's span in pixels, and how far its centre lies past a pixel's edge.
_Axis = tuple[float, float]
#: A passing colour whose alpha is its strength, and an opacity out of OPAQUE.
Wash = tuple[tuple[int, int, int, int], int]
#: A sprite's picture, and its left and top from the corner of the pixel that holds its centre.
Stamp = tuple[Bitmap, int, int]
#: Along one axis: where the texels in use start from the centre, their number, and the cell's side.
_Extent = tuple[float, int, float]


class Treatment(NamedTuple):
    """A subject, and what is done to its texels in any pose."""

    subject: Subject
    dye: Rgb | None
    aloft: bool  # without its shadow
    shrink: int  # this many texels across are merged into one
    crisp: bool  # with more texels and sharper edges, for a body far larger than the art
    livery: bool = False  # only its colourful parts take the dye


class _Cell(NamedTuple):
    """The part of a pose's picture that is not empty."""

    columns: Array  # uint8 premultiplied BGRA, (x, y * 4)
    across: _Extent
    down: _Extent


class Stamper:
    def __init__(self) -> None:
        self._cells = BoundedCache(_cell, lambda cell: cell.columns.nbytes, 40 << 20)
        self._filters = BoundedCache(_filter, lambda found: found[0].nbytes, 8 << 20)

    def stamp(
        self, treatment: Treatment, pose: Pose, x: _Axis, y: _Axis, wash: Wash | None, wanted: Box | None
    ) -> Stamp:
        """The sprite, or only the part that is `wanted`, which is measured as a stamp's corner is."""
        cell = self._cells[treatment, pose]
        (across, left), (down, top) = self._filters[x, cell.across], self._filters[y, cell.down]
        if wanted:
            across, left = _within(across, left, wanted[0], wanted[2])
            down, top = _within(down, top, wanted[1], wanted[3])
        # Each texel moves as one 16-byte number, which makes the transposition a plain copy.
        narrowed = _filtered(across, cell.columns.astype(np.float32)).view(np.complex128).T.copy()
        pixels = _filtered(down, narrowed.view(np.float32))
        if wash:
            apply_wash(pixels.reshape(-1, 4), *wash)
        pixels += 0.5
        return Bitmap(pixels.astype(np.uint8).reshape(len(down), -1, 4)), left, top


def _filter(key: tuple[_Axis, _Extent]) -> tuple[Array, int]:
    """Weights (pixels, texels) for the pixels that the texels touch, and the first of those."""
    (span, past), (start, texels, side) = key
    texel = span / side
    low = past + start * texel
    blur = max(texel - 1, 0) / 2
    first, last = math.floor(low - blur), math.ceil(low + texels * texel + blur)
    # `sampling.coverage`, in place: 3D sprites need new filters in every frame.
    width = max(1 / texel, 1)
    centres = np.arange(max(last - first, 1), dtype=np.float32)
    centres *= 1 / texel
    centres += (first + 0.5 - low) / texel - 0.5
    weights = centres[:, None] - np.arange(texels, dtype=np.float32)
    np.subtract((width + 1) / 2, np.abs(weights, out=weights), out=weights)
    weights.clip(_ZERO, _ONE, out=weights)
    weights *= 1 / width
    return weights, first


def _filtered(weights: Array, lines: Array) -> Array:
    """`weights @ lines`. Only a diagonal band of the weights is not zero, so it goes a block at a time."""
    blocks = len(weights) // _BLOCK
    if blocks < 2:
        return product(weights, lines)
    tops = [len(weights) * i // blocks for i in range(blocks + 1)]
    peaks = [0, *(int(weights[top].argmax()) for top in tops[1:-1]), len(lines)]
    out = np.empty((len(weights), lines.shape[1]), np.float32)
    for i in range(blocks):
        rows, used = slice(tops[i], tops[i + 1]), slice(max(peaks[i] - 1, 0), peaks[i + 1] + 2)
        product(weights[rows, used], lines[used], out[rows])
    return out


def _within(weights: Array, first: int, low: int, high: int) -> tuple[Array, int]:
    start = min(max(low - first, 0), len(weights) - 1)
    return weights[start : max(high - first, start + 1)], first + start


def _cell(key: tuple[Treatment, Pose]) -> _Cell:
    (subject, dye, aloft, shrink, crisp, livery), pose = key
    straight, turn = subject.sheet[pose.facing, pose.phase], pose.turn
    image = Image.frombytes("RGBA", straight.shape[:2], straight.tobytes(), "raw", "BGRA")  # blue first now
    image = (ImageOps.mirror(image) if pose.mirrored else image).convert("RGBa")
    half, grid = image.width / 2, _GRID * shrink
    left, top, right, bottom = image.getbbox() or (0, 0, 1, 1)
    box = left - left % grid, top - top % grid, right + -right % grid, bottom + -bottom % grid
    image, x, y = image.crop(box).reduce(shrink), (box[0] - half) / shrink, (box[1] - half) / shrink
    finer = _FINER if crisp else 1
    if crisp:
        image, x, y = _crisp(image), (x - _RIM) * finer, (y - _RIM) * finer
    if turn:
        image, x, y = _turned(image, x, y, math.tau * turn / TURNS)
    texels = np.asarray(image)
    if turn or crisp:
        texels = np.minimum(texels, texels[..., 3:])  # a cubic overshoots
    if dye or aloft:
        texels = _recolored(texels, dye, aloft, livery)
    columns, side = texels.view(np.uint32)[..., 0].T.copy().view(np.uint8), 2 * half * finer / shrink
    return _Cell(columns, (x, image.width, side), (y, image.height, side))


def _crisp(image: Image.Image) -> Image.Image:
    """Enlarged and sharpened, but never past the colours nearby, so that edges get no halo."""
    image = Image.frombytes("CMYK", image.size, image.tobytes())  # four plain channels: no alpha is undone
    image = ImageOps.expand(image, _RIM, (0, 0, 0, 0))
    size = image.width * _FINER, image.height * _FINER
    low, high = (
        image.filter(rank(3)).resize(size, Image.Resampling.BILINEAR)
        for rank in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
    )
    smooth = image.resize(size, Image.Resampling.BICUBIC).filter(ImageFilter.GaussianBlur(0.4 * _FINER))
    sharp = smooth.filter(ImageFilter.UnsharpMask(0.7 * _FINER, 230, 0))
    return Image.frombytes("RGBa", size, ImageChops.darker(ImageChops.lighter(sharp, low), high).tobytes())


def _turned(image: Image.Image, x: float, y: float, angle: float) -> tuple[Image.Image, float, float]:
    """A picture whose corner is at (x, y), turned clockwise about the origin, and its new corner."""
    image = ImageOps.expand(image, 2)  # or its edge would be hard
    turn, corner = cmath.rect(1, angle), complex(x - 2, y - 2)
    ends = [(corner + complex(u, v)) * turn for u in (0, image.width) for v in (0, image.height)]
    left, top = math.floor(min(end.real for end in ends)), math.floor(min(end.imag for end in ends))
    size = math.ceil(max(end.real for end in ends)) - left, math.ceil(max(end.imag for end in ends)) - top
    start = complex(left, top) / turn - corner
    back = turn.real, turn.imag, start.real, -turn.imag, turn.real, start.imag
    return image.transform(size, Image.Transform.AFFINE, back, Image.Resampling.BICUBIC), left, top


def _recolored(texels: Array, dye: Rgb | None, aloft: bool, livery: bool) -> Array:
    values = texels.reshape(-1, 4).astype(np.float32)
    solid = _solid(values) if aloft else 1
    if dye:  # black to the dye to white, so that shading and highlights stay
        color, hue = values[:, :3], np.array(dye[::-1], np.float32) / 255
        luma = _luma(values)[:, None]
        dark = np.minimum(luma, 0.55 * values[:, 3:])
        most = color.max(axis=1, keepdims=True)
        share = (
            ((1 - color.min(axis=1, keepdims=True) / (most + 1) - 0.25) * 4).clip(0.1, 0.95)
            if livery
            else 0.8
        )
        color += share * (dark / 0.55 * hue + (luma - dark) / 0.45 * (1 - hue) - color)
        np.minimum(color, values[:, 3:], out=color)
    return (values * solid + 0.5).astype(np.uint8).reshape(texels.shape)


def apply_wash(values: Array, tint: tuple[int, int, int, int], opacity: int) -> None:
    if tint[3]:
        tinted = values[:, 3:] * (np.array([*tint[2::-1], 255], np.float32) / 255)
        values += (tinted - values) * (tint[3] / 255 * _solid(values))
        np.minimum(values, values[:, 3:], out=values)
    values *= opacity / OPAQUE


def _solid(values: Array) -> Array:
    """For premultiplied (n, 4), near 1 everywhere but in a shadow, which is dark and half clear."""
    alpha = values[:, 3]
    bright = np.minimum(2 * _luma(values) / np.maximum(alpha, 1), 1)
    return np.maximum(np.clip((alpha / 255 - 0.5) / 0.3, 0, 1), bright**4)[:, None]


def _luma(values: Array) -> Array:
    """A product with a vector would start the threads of BLAS."""
    return values[:, 0] * _LUMA[0] + values[:, 1] * _LUMA[1] + values[:, 2] * _LUMA[2]
