"""Particles, lines and areas, and shapes as the game drew them."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame import Array, Box, Rgb, Shape
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import contours_of
from anygame_sdk.looks.finishes.colors import BLACK, WHITE, lighter, mixed
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, faded, unit
from anygame_sdk.looks.hud.colors import greyness
from anygame_sdk.looks.hud.pictures import blended
from anygame_sdk.looks.hud.skins import Skin

_STRIP = 32  # rows of a plain rectangle that share one picture
_TILE = 16  # pixels a side: a line is painted only in the tiles that it passes through
_STEPS = 8  # to a pixel, in a line's table of colours by distance
_LONGEST = 1024  # tiles to a segment
_HALO = 7  # pixels that a beam glows beyond its edge
_BEAM = 40  # pixels: a shorter line is a spark or a marker
_SLANTED = 12  # pixels both across and down: it is no rule, cord or part of a grid
_LIT = 200  # the brightest channel of a colour that shines
_SWING = 3.3  # radians: a longer arc is a gauge


def moved(shape: Shape, x: int, y: int, alpha: int = 255) -> Shape:
    """As seen from `x` and `y`, without what ties it to a frame: equal shapes anywhere share a picture."""
    box = shape.box[0] - x, shape.box[1] - y, *shape.box[2:]
    points = tuple((round(px - x, 1), round(py - y, 1)) for px, py in shape.points)
    geometry = points, shape.width, shape.radii, shape.angles
    return Shape(
        "hud", None, None, box, None, alpha, shape.blend, shape.form, shape.color, *geometry, False, (1, 1)
    )


class Flat(NamedTuple):
    """A shape as the game drew it, as far as `view` shows it."""

    shape: Shape
    view: Box

    def draw(self, skin: Skin) -> Pieces:
        shape, (left, top, width, height) = self.shape, self.view
        paint = (*shape.color[::-1], 255)
        if shape.form == "rect" and not shape.width and not any(shape.radii):
            return filled(shape.color, self.view, shape.blend)
        image = Image.new("RGBA", (width, height))
        draw, line = ImageDraw.Draw(image), round(shape.width)
        x, y, across, down = shape.box
        corners = x - left, y - top, x - left + across - 1, y - top + down - 1
        if shape.form == "rect":
            draw.rounded_rectangle(corners, shape.radii[0], None if line else paint, paint, line)
        elif shape.form in ("circle", "ellipse"):
            draw.ellipse(corners, None if line else paint, paint, line)
        else:
            contour = contours_of([shape])[0]
            points = (contour.paths[0] - complex(left, top)).view(np.float64).clip(-1 << 20, 1 << 20).tolist()
            if contour.width:
                draw.line(points, paint, round(contour.width))
            else:
                draw.polygon(points, paint)
        return ((blended(np.array(image), shape.blend), (left, top)),)


def filled(color: Rgb, box: Box, blend: str = "normal") -> Pieces:
    """A large one is strips of one picture, so that a fade makes little."""
    left, top, width, height = box
    word = int.from_bytes(bytes((*color[::-1], 255)), "little")
    pixels = np.full((min(height, _STRIP), width, 1), word, "<u4").view(np.uint8)
    strips = {rows: blended(pixels[:rows], blend) for rows in {len(pixels), height % _STRIP}}
    return tuple((strips[min(height - y, _STRIP)], (left, top + y)) for y in range(0, height, _STRIP))


class Spark(NamedTuple):
    size: tuple[int, int]
    is_round: bool
    color: Rgb

    def draw(self, skin: Skin) -> Pieces:
        base, gain, margin = _spark(skin, self.size, self.is_round, max(self.color) >= _LIT)
        pixels = (base + gain * np.array((*self.color[::-1], 0), np.float32)).astype(np.uint8)
        return ((Bitmap(pixels), (-margin, -margin)),)


@lru_cache(maxsize=256)
def _spark(skin: Skin, size: tuple[int, int], is_round: bool, is_lit: bool) -> tuple[Array, Array, int]:
    """A black particle, what each level of colour adds to it, and the margin round both."""
    radius = min(size) / 2
    margin = min(skin.glow, math.ceil(radius) + 1)
    step = skin.block if radius > 3 else 1
    x, y = (np.abs((np.arange(-margin, side + margin) // step + 0.5) * step - side / 2) for side in size)
    corner = radius if is_round else radius * 0.6
    across, down = x[None] - size[0] / 2 + corner, y[:, None] - size[1] / 2 + corner
    depth = corner - np.hypot(across.clip(0), down.clip(0)) - np.maximum(across, down).clip(None, 0)
    ends = []
    for color in (BLACK, WHITE):
        canvas = Canvas(depth.shape)
        (skin.ember if is_lit else skin.spark)(canvas, depth.astype(np.float32), max(radius, 1), color)
        ends.append(canvas.pixels().astype(np.float32))
    return ends[0] + 0.01, (ends[1] - ends[0]) / 255, margin


class Line(NamedTuple):
    """As far as `view` shows it. A bright beam glows and a swing tapers, but a hairline is only a guide."""

    shape: Shape
    view: Box
    is_effect: bool

    def draw(self, skin: Skin) -> Pieces:
        contour, shape = contours_of([self.shape])[0], self.shape
        path, half = contour.paths[0], max(contour.width, 1) / 2
        is_lit = self.is_effect and max(shape.color) >= _LIT and shape.width > 1
        if is_lit and shape.form == "arc" and 0.01 < (shape.angles[1] - shape.angles[0]) % math.tau < _SWING:
            half = max(half * 1.5, min(max(shape.box[2:]) / 12, 8))
            return _traced(skin, path, half, shape.color, self.view, glows=True, taper=half - 0.5)
        if is_lit and shape.form == "line" and greyness(shape.color) < 0.5 and max(shape.box[2:]) > _BEAM:
            return _traced(skin, path, max(half, 2), shape.color, self.view, glows=True)
        if (
            self.is_effect
            and shape.form == "line"
            and max(shape.color) < 60
            and min(shape.box[2:]) > _SLANTED
        ):
            return _traced(skin, path, 1.5, skin.accent, self.view, glows=True)  # a shot, in the only ink
        return _traced(skin, path, half, shape.color, self.view)


class Ring(NamedTuple):
    """A range or a shockwave: a bright edge that fades inward. A black one would be a scratch, so is pale."""

    side: int
    color: Rgb
    width: float

    def draw(self, skin: Skin) -> Pieces:
        color = skin.light if max(self.color) < 60 else self.color
        radius, distance = (self.side - self.width) / 2, _radii(self.side, skin)
        canvas, fade = Canvas(distance.shape), unit(1 - (radius - distance) / min(radius * 0.45, 40))
        canvas.lay(color, (distance < radius) * _banded(fade**2, skin) * 0.3)
        skin.line(canvas, np.abs(distance - radius), max(self.width / 2, 0.8), color)
        return _turned(canvas, self.side, skin)


class Fireball(NamedTuple):
    """A blast in a fire's colour: billows within its circle, hotter toward a star at the middle."""

    side: int
    color: Rgb

    def draw(self, skin: Skin) -> Pieces:
        step = max(skin.block, 1 + self.side // 160)
        x = (np.arange(-2, self.side // step + 2, dtype=np.float32) + 0.5) * step - self.side / 2
        away, turn = np.hypot(x, x[:, None]), np.arctan2(x[:, None], x)
        canvas, color, radius = Canvas(away.shape), skin.tone(self.color), self.side / 2
        sharpness = 8 if skin.block > 1 else 1 / step
        billows = radius * (0.86 + 0.14 * np.abs(np.sin(turn * 4.5))) - away
        canvas.lay(mixed(color, skin.dark, 0.6), unit((billows + skin.scale) * sharpness + 0.5))
        for paint, depth in (
            (mixed(color, (226, 52, 30), 0.4), billows - skin.scale),
            (mixed(color, (255, 170, 40), 0.5), radius * (0.64 + 0.14 * np.abs(np.cos(turn * 3.5))) - away),
            ((255, 226, 96), radius * (0.62 - 0.26 * np.abs(np.sin(turn * 4 + 0.5)) ** 0.7) - away),
            (skin.light, radius * (0.34 - 0.14 * np.abs(np.cos(turn * 4 + 0.5))) - away),
        ):
            canvas.lay(paint, unit(depth * sharpness + 0.5))
        return ((Bitmap(canvas.pixels().repeat(step, 0).repeat(step, 1)), (-2 * step,) * 2),)


class Area(NamedTuple):
    """A blast, a swing or an aura: its own fill inside a bright edge."""

    shape: Shape
    view: Box
    alpha: int

    def draw(self, skin: Skin) -> Pieces:
        path, color = contours_of([self.shape])[0].paths[0], lighter(self.shape.color, 0.3)
        edge = _traced(skin, path, 0.9 * skin.scale, color, self.view)
        return faded(Flat(self.shape, self.view).draw(skin), self.alpha) + faded(
            edge, min(self.alpha * 2, 255)
        )


class Disc(NamedTuple):
    """A blast or an aura: hot in the middle if opaque, and densest at its edge if translucent."""

    side: int
    color: Rgb
    alpha: int

    def draw(self, skin: Skin) -> Pieces:
        radius, opacity, distance = self.side / 2, self.alpha / 255, _radii(self.side, skin)
        inside, share = unit(radius + 0.5 - distance), _banded(distance / radius, skin)
        canvas, rim = Canvas(distance.shape), Canvas(distance.shape)
        canvas.lay(
            skin.tone(self.color), inside * unit(opacity * (1 + (1 - opacity) * (share**3 * 0.9 - 0.3)))
        )
        canvas.lay(lighter(self.color, 0.8), unit(1 - share**2) * (0.7 * opacity**3))
        skin.line(rim, np.abs(distance - radius + 1), 0.7 * skin.scale, lighter(self.color, 0.3))
        rim.planes *= min(2 * opacity, 1)
        canvas.planes += rim.planes - canvas.planes * (rim.planes[3] / 255)
        return _turned(canvas, self.side, skin)


def _radii(side: int, skin: Skin) -> Array:
    """Each step from the middle of a circle to the end of its glow."""
    return np.arange((math.ceil(side / 2) + skin.glow + 2) * _STEPS, dtype=np.float32) / _STEPS


def _banded(share: Array, skin: Skin) -> Array:
    return share if skin.block == 1 else np.round(share * 4) / 4


def _turned(canvas: Canvas, side: int, skin: Skin) -> Pieces:
    """The circle that has this paint at each of its `_radii`."""
    reach = canvas.planes.shape[1] // _STEPS
    squares = ((np.arange(reach, dtype=np.float32) // skin.block + 0.5) * (skin.block * _STEPS)) ** 2
    steps = np.sqrt(squares + squares[:, None]).astype(np.intp)
    quarter = canvas.pixels().view("<u4")[:, 0].take(steps, mode="clip")
    half = np.hstack([quarter[:, ::-1], quarter])
    return ((Bitmap(np.vstack([half[::-1], half])[..., None].view(np.uint8)), (side // 2 - reach,) * 2),)


@lru_cache(maxsize=512)
def _profile(skin: Skin, half: float, color: Rgb, glows: bool) -> Array:
    """A line's BGRA word at each step from its middle. The last is clear."""
    beyond = _HALO if glows else max(skin.glow, 2 * skin.block)
    distance = np.arange(math.ceil(half + beyond) * _STEPS, dtype=np.float32) / _STEPS
    canvas = Canvas(distance.shape)
    if glows:
        canvas.lay(color, _banded(unit(1 - (distance - half) / beyond) ** 2, skin) * 0.6)
    skin.line(canvas, distance, half, color)
    if glows:
        canvas.lay(WHITE, unit(1.6 - distance / (half * 0.4)) * 0.65)
    return np.append(canvas.pixels().view("<u4")[:, 0], np.uint32(0))


def _traced(
    skin: Skin, path: Array, half: float, color: Rgb, view: Box, *, glows: bool = False, taper: float = 0
) -> Pieces:
    """`taper` is how much less `half` is at its ends."""
    profile = _profile(skin, min(half, 128), color, glows)
    reach = len(profile) / _STEPS
    starts, spans = _segments(path)
    # Pair each segment with the tiles that its paint may reach.
    near = np.arange(-math.ceil(reach / _TILE + 0.5), math.ceil(reach / _TILE + 0.5) + 1)
    centres = starts + spans / 2
    cells = []
    for centre, span, low, size in (
        (centres.real, spans.real, view[0], view[2]),
        (centres.imag, spans.imag, view[1], view[3]),
    ):
        index = (centre // _TILE).astype(np.intp)[:, None] + near
        touches = (
            np.abs((index + 0.5) * _TILE - centre[:, None]) < (np.abs(span) / 2)[:, None] + reach + _TILE / 2
        )
        cells.append(
            (index, touches & ((index + 1) * _TILE > low - reach) & (index * _TILE < low + size + reach))
        )
    segment, row, column = np.nonzero(cells[1][1][:, :, None] & cells[0][1][:, None])
    if not len(segment):
        return ()
    rows, columns = cells[1][0][segment, row], cells[0][0][segment, column]
    order = np.lexsort((columns, rows))
    segment, rows, columns = segment[order], rows[order], columns[order]
    start = (starts[segment] - (columns + 1j * rows) * _TILE).astype(np.complex64)[:, None, None]
    span = spans[segment].astype(np.complex64)[:, None, None]
    grid = ((np.arange(_TILE) // skin.block + 0.5) * skin.block).astype(np.float32)
    x, y = grid - start.real, grid[:, None] - start.imag
    inverse = 1 / np.maximum(np.abs(span) ** 2, 1e-6)
    share = (x * (span.real * inverse) + y * (span.imag * inverse)).clip(0, 1)
    squares = ((x - share * span.real) ** 2 + (y - share * span.imag) ** 2).reshape(len(segment), -1)
    if taper:
        thinning = taper * np.linspace(-1, 1, len(starts), dtype=np.float32) ** 2
        squares = (np.sqrt(squares) + thinning[segment, None]) ** 2
    firsts = np.flatnonzero(np.diff(rows * (1 << 24) + columns, prepend=-(1 << 60)))
    steps = np.sqrt(np.minimum.reduceat(squares, firsts)) * _STEPS
    tiles = profile.take(steps.astype(np.intp), mode="clip").reshape(-1, _TILE, _TILE)
    rows, columns = rows[firsts], columns[firsts]
    breaks = (np.flatnonzero((np.diff(columns) != 1) | (np.diff(rows) != 0)) + 1).tolist()
    return tuple(
        (
            Bitmap(np.ascontiguousarray(tiles[a:b].swapaxes(0, 1)).view(np.uint8).reshape(_TILE, -1, 4)),
            (int(columns[a]) * _TILE, int(rows[a]) * _TILE),
        )
        for a, b in pairwise([0, *breaks, len(tiles)])
    )


def _segments(path: Array) -> tuple[Array, Array]:
    """Where each piece of a path starts and how far it goes. None is longer than a tile."""
    path = path.view(np.float64).clip(-_LONGEST * _TILE / 3, _LONGEST * _TILE / 3).view(np.complex128)
    spans = np.diff(path) if len(path) > 1 else np.zeros(1, complex)
    counts = (np.abs(spans) // _TILE).astype(np.intp) + 1
    spans = (spans / counts).repeat(counts)
    return path[0] + spans.cumsum() - spans, spans
