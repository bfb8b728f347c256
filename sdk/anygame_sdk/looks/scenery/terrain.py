"""Reads a 3D frame's ground and sky."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.camera import eye_position, over_pixels, rays
from anygame_sdk.looks.arrays import ONE_THREAD, product
from anygame_sdk.looks.look import PIXELS_PER_METRE, SKY_BOTTOM, SKY_TOP, Look
from anygame_sdk.looks.scenery.network import CHANNELS

_MIP_SIDES = (512, 256, 128, 64, 32, 16, 8, 4)
_BAND = 100_000  # pixels read at a time: few enough for the cache, and enough to let go of the lock for long
_MIP_BIAS = 0.2
_RUN = 4  # pixels of a row that share a mip level
_FAR = np.float32(1e6)  # the depth given to the sky
_FAR_TEXEL = 1 << 15
_RISE = 0.004  # world units from a pixel to the next; less is level
_RELIEF = 0.008  # of its distance; a band with less, such as a road laid just over grass, is level
_STEEP = 0.5  # a normal that rises less than this is a wall's
_KNOTS = 17
_SKY_HALF = np.uint64(0xFFFFFFFF << 32)
_TEXTURE, _HEIGHT, _ALL = np.s_[:2], np.s_[2:], np.s_[:]  # of `_Lens.planes`
_SUN = np.array([-0.45, 0.8, -0.4], np.float32)


class Terrain:
    def __init__(self, look: Look) -> None:
        self._look = look

    @cached_property
    def _panorama(self) -> Array | None:
        """The first half of each texel, since the second is the same all over the sky."""
        if self._look.sky is None:
            return None
        sky = Image.fromarray(self._look.sky)  # twice the rows, or a skyline would crawl as the camera bobs
        sky = sky.resize((sky.width, 2 * sky.height), Image.Resampling.BILINEAR)
        sky.putalpha(255)
        return np.asarray(sky).view(np.uint32)[..., 0]

    def read(self, frame: Frame, atlas: Array, starts: Array, is_sky: Array, out: Array) -> None:
        """Fill `out` with texels. A material is sky, or has its mips at its start in `atlas`."""
        depth, materials = frame.passes["scenery_depth"], frame.passes["material"]
        sky = depth <= 0
        for material in np.flatnonzero(is_sky).tolist():
            sky |= materials == material
        some, only = np.asarray(sky.any(axis=1)), np.asarray(sky.all(axis=1))
        origins, directions = rays(frame.camera, frame.size)
        if not only.all():
            rows = _span(~only)
            lens = _Lens(origins, directions, _MIP_SIDES[0] / self._look.period)
            land = _Land(lens, depth, rows, upright=self._look.origin == "modelled")
            starts = starts.astype(np.int32)
            for band in _bands(rows, frame.size[0]):
                out[band] = land.texels(band, atlas, starts.take(materials[band], mode="clip"))
        if some.any():
            for band, colors in self._sky(frame, directions, _span(some)):
                np.bitwise_or(colors, _SKY_HALF, out=out[band], where=bool(only[band].all()) or sky[band])

    def _sky(self, frame: Frame, directions: Array, rows: slice) -> Iterator[tuple[slice, Array]]:
        if self._panorama is None:  # a look fitted in 2D has no sky, so the game's own colour stays
            colors = sky_texels(np.array([material.color for material in frame.materials], np.uint8))
            yield rows, colors.take(frame.passes["material"][rows])
            return
        height, width = self._panorama.shape
        knots, between = _interpolation(frame.size[0])
        bearing, elevation = _angles(*over_pixels(directions, knots, np.arange(rows.start, rows.stop)))
        laps = bearing * (1 / math.tau)
        laps[:, 1:] -= np.rint(laps[:, 1:] - laps[:, :1])  # the short way
        laps -= np.floor(laps.min(axis=1, keepdims=True))
        down = (SKY_TOP - elevation) * (height / (SKY_TOP - SKY_BOTTOM))
        places, wraps = np.stack([down, laps * width]), laps.max() > 0.999
        outside = down.min() < 0 or down.max() > height - 1
        for band in _bands(rows, frame.size[0]):
            at_knots = places[:, band.start - rows.start : band.stop - rows.start]
            row, column = (product(plane, between).astype("i4") for plane in at_knots)
            if outside:
                row.clip(np.int32(0), np.int32(height - 1), out=row)
            if wraps:
                column -= (column >= width) * np.int32(width)
            row *= width
            row += column
            yield band, self._panorama.take(row, mode="clip")


class _Lens:
    """Where pixels lie, given their depth: across and down the texture, then in height."""

    def __init__(self, origins: Array, directions: Array, scale: float) -> None:
        self.density = PIXELS_PER_METRE * scale  # texels to a metre
        self._world, self.parallel = (origins, directions), origins[:, :2].any()
        self._origins, self._directions = (
            np.vstack([ground_coordinates(terms, scale), terms[1]]) for terms in self._world
        )
        # Whole tiles are of no account. Starting far from zero lets truncation stand for rounding down.
        self._origins[:2, 2] = self._origins[:2, 2] % _MIP_SIDES[0] + _FAR_TEXEL

    def planes(self, which: slice, top: int, depth: Array, columns: Array) -> Array:
        if 2 * depth.size > ONE_THREAD and len(depth) > 1:  # `over_pixels` multiplies twice for a pixel
            half = len(depth) // 2
            parts = (top, depth[:half]), (top + half, depth[half:])
            return np.concatenate([self.planes(which, *part, columns) for part in parts], axis=1)
        origins, pixels = self._origins[which], (columns, np.arange(top, top + len(depth)))
        planes = over_pixels(self._directions[which], *pixels)
        planes *= depth
        planes += over_pixels(origins, *pixels) if self.parallel else origins[:, 2:, None].astype(np.float32)
        return planes

    def world(self, rows: Array, columns: Array, depth: Array) -> Array:
        """World points (3, n) of single pixels."""
        pixels = np.stack([columns, rows, np.ones_like(rows)])
        return self._world[0] @ pixels + depth * (self._world[1] @ pixels)


class _Land:
    """A frame's ground. Its mip levels and flatness are judged once, on the first pixel of each run."""

    def __init__(self, lens: _Lens, depth: Array, rows: slice, *, upright: bool) -> None:
        """`upright` stands tiles up on walls. Fitted tiles were learned sheared, so they must stay so."""
        self._upright = upright
        self._lens, self._top, self._columns = lens, rows.start, np.arange(depth.shape[1] + 1)
        self._depth = _extended(depth, rows)
        first, second = self._depth[:, :-1:_RUN].copy(), self._depth[:-1, 1::_RUN]
        here = lens.planes(_ALL, self._top, first, self._columns[:-1:_RUN])
        beside = lens.planes(_TEXTURE, self._top, second, self._columns[1::_RUN])
        self._levels = _mip_levels(here[:2], beside)
        self._nearest, heights = first.min(axis=1) * (not lens.parallel), here[2]
        heights[first >= _FAR] = np.nan  # the sky does not count
        self._lowest, self._highest = np.fmin.reduce(heights, axis=1), np.fmax.reduce(heights, axis=1)

    def texels(self, rows: slice, atlas: Array, start: Array) -> Array:
        top, bottom, width = rows.start - self._top, rows.stop - self._top, start.shape[1]
        depth = self._depth[top:bottom, :-1]
        level = _spread(self._levels[top:bottom])[:, :width]
        places = self._lens.planes(_TEXTURE, rows.start, depth, self._columns[:-1])
        texels = _looked_up(atlas, start, level, places)
        values = texels.view(np.uint8).reshape(-1, CHANNELS)
        haze = depth + 40
        values[:, -1] = np.subtract(255, np.divide(191 * 40, haze, out=haze), out=haze).ravel()
        seen = np.s_[top : bottom + 1]
        relief = np.fmax.reduce(self._highest[seen]) - np.fmin.reduce(self._lowest[seen])
        if relief >= max(_RISE, _RELIEF * self._nearest[seen].min()):
            pixels, points, normals = self._slopes(rows.start, self._depth[seen])
            if self._upright:
                steep = np.abs(normals[1]) < _STEEP
                walls, (x, y, z), (nx, _, nz) = pixels[steep], points[:, steep], np.abs(normals[:, steep])
                places = np.stack([np.where(nx > nz, z, x), -y]) * self._lens.density % _MIP_SIDES[0]
                found = _looked_up(atlas, start.ravel()[walls], level.ravel()[walls], places)
                values[walls, :3] = found.view(np.uint8).reshape(-1, CHANNELS)[:, :3]
            light = 0.6 + 0.4 / _SUN[1] * np.maximum(np.einsum("i,ij", _SUN, normals), 0)  # 1 where level
            for channel in values.T[:3]:
                channel[pixels] = np.minimum(channel[pixels] * light, 255)
        return texels

    def _slopes(self, top: int, depth: Array) -> tuple[Array, Array, Array]:
        """The pixels of walls and hills, with their world points and normals, each (3, n)."""
        height, solid = self._lens.planes(_HEIGHT, top, depth, self._columns)[0], depth < _FAR
        here = height[:-1, :-1]
        sloped = np.abs(height[1:, :-1] - here) + np.abs(height[:-1, 1:] - here) > _RISE
        sloped &= solid[:-1, :-1] & solid[1:, :-1] & solid[:-1, 1:]
        pixels = np.flatnonzero(sloped)
        rows, columns = np.divmod(pixels, sloped.shape[1])
        here, below, beside = (
            self._lens.world(rows + top + y, columns + x, depth[rows + y, columns + x])
            for y, x in ((0, 0), (1, 0), (0, 1))
        )
        down, across = below - here, beside - here
        normals = down[[1, 2, 0]] * across[[2, 0, 1]] - down[[2, 0, 1]] * across[[1, 2, 0]]
        return pixels, here, normals / (np.sqrt(np.square(normals).sum(axis=0)) + 1e-12)


def _looked_up(atlas: Array, start: Array, level: Array, places: Array) -> Array:
    """The texels at places (2, ...) across and down the finest level."""
    column, row = whole = places.astype("i4")
    whole &= _MIP_SIDES[0] - 1
    row |= _MIP_SIDES[0]  # once shifted, this bit is where the level starts
    whole >>= level
    row <<= _MIP_SIDES[0].bit_length() - 1 - level
    row += column
    row += start
    return atlas.take(row, mode="clip")


def _span(wanted: Array) -> slice:
    """From the first wanted row to the last."""
    return slice(int(wanted.argmax()), len(wanted) - int(wanted[::-1].argmax()))


def _bands(rows: slice, width: int) -> Iterator[slice]:
    step = max(_BAND // width, 1)
    return (slice(top, min(top + step, rows.stop)) for top in range(rows.start, rows.stop, step))


def _spread(levels: Array) -> Array:
    """Each run's level for its four pixels. One product sets four bytes, sooner than `repeat` does."""
    return (levels * np.int32(0x01010101)).view(np.uint8).astype(np.int32)


@lru_cache(maxsize=2)
def _interpolation(width: int) -> tuple[Array, Array]:
    """The columns at which the sky's angles are worked out, and the matrix that fills in the rest."""
    knots = np.linspace(0, width, _KNOTS)
    return knots, np.maximum(1 - np.abs(np.arange(width) - knots[:, None]) / knots[1], 0).astype(np.float32)


def ground_coordinates(world: Array, scale: float = 1.0) -> Array:
    """World points (3, ...) as 2D world pixels (2, ...). Height shears both, to texture walls too."""
    return (world[::2] + world[1]) * np.float32(PIXELS_PER_METRE * scale)


def sky_angles(frame: Frame, world: Array, mask: Array) -> tuple[Array, Array]:
    """The bearing and elevation of each masked pixel."""
    eye = eye_position(frame.camera)
    return _angles(*(plane[mask] - np.float32(at) for plane, at in zip(world, eye, strict=True)))


def _angles(x: Array, y: Array, z: Array) -> tuple[Array, Array]:
    return np.arctan2(z, x), np.arctan2(y, np.sqrt(x * x + z * z))


def sky_texel(shape: tuple[int, ...], bearing: Array, elevation: Array) -> tuple[Array, Array]:
    rows = ((SKY_TOP - elevation) * (shape[0] / (SKY_TOP - SKY_BOTTOM))).clip(0, shape[0] - 1)
    laps = bearing * (1 / math.tau)
    columns = ((laps - np.floor(laps)) * shape[1]).clip(0, shape[1] - 1)
    return rows.astype(np.int32), columns.astype(np.int32)


def mips(tile: Image.Image) -> Array:
    """Every level's colours, (texels, 3), each starting at its own count of texels.

    Each is softened, since a pixel reads a single texel.
    """
    colors = np.zeros((2 * _MIP_SIDES[0] ** 2, 3), np.uint8)
    for side in _MIP_SIDES:
        level = np.asarray(tile.resize((side, side), Image.Resampling.BOX), np.uint16)
        for axis in (0, 1):
            level = 2 * level + np.roll(level, 1, axis) + np.roll(level, -1, axis)
        colors[side * side : 2 * side * side] = (level + 8).reshape(-1, 3) >> 4
    return colors


def sky_texels(colors: Array) -> Array:
    """RGB (..., 3) as packed texels (...) with the sky's features."""
    values = np.full((*colors.shape[:-1], CHANNELS), 255, np.uint8)
    values[..., :3] = colors
    return values.view(np.uint64)[..., 0]


def _extended(depth: Array, rows: slice) -> Array:
    """`rows` and one more row and column, in the plane of each surface. The sky is far away."""
    top = max(rows.start - 1, 0)
    wider = np.empty((rows.stop + 1 - top, depth.shape[1] + 1), np.float32)
    known = depth[top : rows.stop + 1]
    wider[: len(known), :-1], wider[: len(known), -1] = known, known[:, -1]
    for lines in (wider, wider.T) if len(known) < len(wider) else (wider.T,):
        last, before = lines[-2], lines[max(len(lines) - 3, 0)]
        lines[-1] = last
        np.divide(last * before, 2 * before - last, out=lines[-1], where=1.5 * before > last)
    wider[wider <= 0] = _FAR
    return wider[rows.start - top :]


def _mip_levels(here: Array, beside: Array) -> Array:
    """For each run of pixels, from the area that its first covers, so that far ground does not crawl."""
    beside -= here[:, :-1]
    down = here[:, 1:] - here[:, :-1]
    beside *= beside
    down *= down
    area = (beside[0] + beside[1] + 1e-6) * (down[0] + down[1] + 1e-6)
    return (np.log2(area) / 4 + _MIP_BIAS).clip(0, len(_MIP_SIDES) - 1).astype(np.int32)
