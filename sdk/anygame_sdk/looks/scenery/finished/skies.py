"""The farthest part of a backdrop, which never moves: a gradient, and whatever shines in it."""

from __future__ import annotations

import math
from collections.abc import Callable
from random import Random

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes.colors import darker, lighter, luma, mixed
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.finishes.masks import noise
from anygame_sdk.looks.scenery.finished.figures import bitmap_of
from anygame_sdk.looks.scenery.finished.grid import step
from anygame_sdk.looks.scenery.finished.manners import SceneryManner, tint

NIGHT = 0.3  # the luma of the lightest sky that counts as one
_HORIZON = 0.8  # of the window's height
_DAWN = (255, 232, 214)
_STRIP = 24_000  # pixels painted at a time
_DITHER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.float32) + 0.5) / 16


class _Strip:
    """Some rows of the sky. Places are in window heights, from its top left."""

    def __init__(self, size: tuple[int, int], rows: range, colors: tuple[Rgb, Rgb], is_print: bool) -> None:
        self._size, self._rows, self.width, self.pixel = size, rows, size[0] / size[1], 1 / size[1]
        self.x = (np.arange(size[0], dtype=np.float32)[None] + 0.5) / size[1]
        self.y = (np.arange(rows.start, rows.stop, dtype=np.float32)[:, None] + 0.5) / size[1]
        self.top, self.bottom = colors
        self.is_night, self.is_print = luma(self.top) < NIGHT, is_print
        self.planes = np.empty((3, len(rows), size[0]), np.float32)
        self.planes[:] = np.array(self.top)[:, None, None]
        tint(self.planes, self.bottom, step(self.y, 0.45, 0.86))

    def clouds(self, size: float, seed: int) -> Array:
        across, down = math.ceil(self.width / size) + 1, math.ceil(1 / size) + 1
        lattice = Image.fromarray(np.random.default_rng(seed).random((down, across), np.float32) * 2 - 1)
        area = 0, self._rows.start * self.pixel / size, self.width / size, self._rows.stop * self.pixel / size
        return np.asarray(lattice.resize((self._size[0], len(self._rows)), Image.Resampling.BICUBIC, area))

    def distance(self, across: float, y: float) -> Array:
        """From a point that is a share of the way `across`."""
        return np.sqrt((self.x - across * self.width) ** 2 + (self.y - y) ** 2)

    def disc(self, distance: Array, radius: float) -> Array:
        return step(distance, radius, -self.pixel)


def _sun(strip: _Strip) -> None:
    if strip.is_night:
        return _moon(strip)
    distance = strip.distance(0.76, 0.2)
    tint(strip.planes, (255, 248, 214), 0.5 * np.exp(-5 * distance) + 0.22 * strip.disc(distance, 0.085))
    tint(
        strip.planes, (216, 72, 44) if strip.is_print else (255, 250, 224), 0.8 * strip.disc(distance, 0.062)
    )


def _moon(strip: _Strip) -> None:
    distance = strip.distance(0.76, 0.22)
    tint(strip.planes, (170, 190, 255), 0.3 * np.exp(-6 * distance))
    if strip.y[0, 0] < 0.31:
        seas = 0.14 * step(strip.clouds(0.03, 3), 0.15, 0.2)
        tint(strip.planes, (214, 222, 244), (0.86 - seas) * strip.disc(distance, 0.07))


def _shafts(strip: _Strip, strength: float = 0.13) -> None:
    angle = (strip.x - 0.25 * strip.width) / (strip.y + 0.9)
    beams = step(np.sin(17 * angle) + 0.7 * np.sin(29 * angle + 1), 0.5, 1.3)
    tint(strip.planes, lighter(strip.top, 0.9), strength * beams * step(strip.y, 0.45, -0.9))


def _water(strip: _Strip) -> None:
    _shafts(strip, 0.2)
    if strip.y[0, 0] < 0.14:
        swell = strip.y + 0.008 * np.sin(26 * strip.x) + 0.012 * strip.clouds(0.07, 2)
        light = sum(0.08 * step(swell, depth, -0.004) for depth in (0.025, 0.06, 0.11))
        tint(strip.planes, lighter(strip.top, 0.8), light)


def _glow(strip: _Strip) -> None:
    smoke = strip.clouds(0.22, 1) + 0.4 * strip.clouds(0.07, 2)
    tint(strip.planes, strip.top, 0.4 * step(smoke, 0.2, 1.2))


def _nebula(strip: _Strip) -> None:
    wisps = 0.45 * strip.clouds(0.11, 2) + 0.2 * strip.clouds(0.045, 3) + 0.09 * strip.clouds(0.016, 4)
    band = np.exp(-((strip.y - 0.85 + 0.62 * strip.x / strip.width + 0.14 * strip.clouds(0.3, 1)) ** 2) * 13)
    tint(strip.planes, (108, 52, 168), 0.42 * band * step(wisps, -0.1, 1.6))
    tint(strip.planes, (226, 96, 160), 0.2 * band**3 * step(wisps, 0.3, 0.9))
    tint(strip.planes, (24, 112, 164), 0.3 * step(strip.clouds(0.42, 7) + wisps, 0.55, 1.5))
    if strip.y[-1, 0] > 0.66:  # a planet, too large and dim to be a thing in the game
        distance = strip.distance(0.04, 1.14)
        tint(strip.planes, (84, 150, 250), 0.38 * np.exp(-34 * np.abs(distance - 0.36)))
        day = step(strip.distance(-0.04, 1.25), 0.42, 0.26) * (
            0.8 + 0.2 * np.sin(70 * strip.y - 24 * strip.x + 6 * wisps)
        )
        globe = (
            np.array((10, 14, 42), np.float32)[:, None, None]
            + np.array((44, 76, 122), np.float32)[:, None, None] * day
        )
        tint(strip.planes, globe, strip.disc(distance, 0.36))


def _vista(strip: _Strip) -> None:
    """Mountains round a still lake, under an aurora by night: all dim, since the game is played on it."""
    depth = np.maximum(strip.y - _HORIZON, 0)
    y = strip.y
    if depth.any():  # the lake mirrors what is above it
        swell = np.sin(180 * depth**0.7 + 2.5 * strip.clouds(0.16, 5))
        y = y - depth * (2.5 + 0.07 * swell)
    haze = mixed(strip.bottom, (128, 140, 236), 0.3) if strip.is_night else mixed(strip.bottom, _DAWN, 0.6)
    strip.planes[:] = np.array(strip.top)[:, None, None]
    tint(strip.planes, strip.bottom, step(y, 0.45, 0.8))
    tint(strip.planes, haze, np.exp(7 * (y - _HORIZON)))
    (_aurora if strip.is_night else _cirrus)(strip, y)
    land = darker(strip.top, 0.1) if strip.is_night else mixed(strip.top, (112, 124, 204), 0.6)
    for seed, (tallest, nearness) in enumerate(((0.27, 0.42), (0.17, 0.66), (0.075, 0.92))):
        if y.max() > _HORIZON - 1.25 * tallest:
            _range(strip, y, tallest, seed, mixed(haze, land, nearness), haze)
    if depth.any():
        water = land if strip.is_night else strip.top
        tint(strip.planes, water, step(strip.y, _HORIZON, strip.pixel) * (0.25 + 2.2 * depth))
        tint(strip.planes, haze, 0.5 * np.exp(-70 * depth) * (depth > 0))


def _aurora(strip: _Strip, y: Array) -> None:
    x = strip.x - strip.width / 2
    for level, slant, phase, color, strength in (
        (0.3, 0.13, 4.0, (130, 96, 255), 0.24),
        (0.45, -0.15, 0.6, (40, 220, 200), 0.23),
    ):
        above = level + slant * x + 0.05 * np.sin(5.2 * x + phase) + 0.016 * np.sin(13 * x + 2 * phase) - y
        along = x + 0.16 * above
        rays = 1 + 0.16 * np.sin(47 * along + 3 * np.sin(17 * along)) + 0.07 * np.sin(131 * along + phase)
        light = step(above, -0.005, 0.07) ** 2 * np.exp(-8 * np.abs(above) / rays) * rays
        tint(strip.planes, color, strength * light * (0.85 + 0.4 * np.sin(3.4 * x + 3 * phase)))


def _cirrus(strip: _Strip, y: Array) -> None:
    wisps = strip.clouds(0.26, 1) + 0.4 * strip.clouds(0.09, 2) + 0.16 * strip.clouds(0.03, 3)
    veil = np.exp(-((y - 0.42 + 0.16 * strip.x + 0.09 * wisps) ** 2) * 50) * step(wisps, 0, 2)
    tint(strip.planes, (255, 255, 255), 0.55 * veil)


def _range(strip: _Strip, y: Array, tallest: float, seed: int, color: Rgb, haze: Rgb) -> None:
    """A row of mountains, which is low in the middle. The slopes that face left are lit."""

    def ridges(x: Array, octaves: int) -> Array:
        turns = (x * (0.75 / tallest**0.8 * 2.3**i) + 0.37 * seed + 0.61 * i for i in range(octaves))
        return np.add.reduce([np.abs(2 * (t - np.floor(t)) - 1) * 0.4**i for i, t in enumerate(turns)])

    x = strip.x - np.float32(strip.width / 2)
    tall = tallest * (0.35 + 0.52 * ridges(x, 4)) * (0.3 + 0.7 * step(np.abs(x / strip.width), 0.24, 0.5))
    down = y - _HORIZON + tall
    inside = step(down, 0, strip.pixel)
    spur = x + 0.3 * down + 0.012 * np.sin(60 * y)
    lit = step(ridges(spur + 0.002, 2) - ridges(spur - 0.002, 2), 0, 0.012) * step(down, 0.08, -0.2)
    tint(strip.planes, color, inside)
    tint(strip.planes, lighter(haze, 0.12), inside * lit * (0.36 - 0.1 * seed))
    tint(strip.planes, haze, inside * (0.5 - 0.2 * seed) * step(y, _HORIZON - 0.25 * tallest, 0.5 * tallest))


LIGHTS: dict[str, Callable[[_Strip], None]] = {
    draw.__name__[1:]: draw for draw in (_sun, _moon, _shafts, _water, _glow, _nebula, _vista)
}


def paint_sky(
    manner: SceneryManner, lights: str, colors: tuple[Rgb, Rgb], size: tuple[int, int]
) -> Steps[Bitmap]:
    grain = manner.grain
    width, height = -(-size[0] // grain), -(-size[1] // grain)
    pixels, rows = np.empty((height * grain, width * grain, 4), np.uint8), max(_STRIP // width // 4, 1) * 4
    for top in range(0, height, rows):
        strip = _Strip((width, height), range(top, min(top + rows, height)), colors, bool(manner.paper))
        if lights:
            LIGHTS[lights](strip)
        yield
        treated = bitmap_of(surfaced(manner, strip.planes, 0, top), grain)
        pixels[top * grain : (top + rows) * grain] = treated.pixels
    if lights == "nebula" or (lights in ("sun", "moon", "vista") and luma(colors[0]) < NIGHT):
        _scatter_stars(pixels, grain, {"nebula": 1.0, "vista": 0.5}.get(lights, 0.6))
    return Bitmap(np.ascontiguousarray(pixels[: size[1], : size[0]]))


def surfaced(manner: SceneryManner, planes: Array, left: int, top: int) -> Array:
    """Smooth colour planes that lie at (left, top) of a picture, with the manner's own surface."""
    height, width = planes.shape[1:]

    def speckle(wavelength: int, seed: int, down: int = 0) -> Array:
        tile = noise((128, 128), wavelength, seed)
        return tile[(np.arange(height) + top + down) % 128][:, (np.arange(width) + left) % 128]

    if manner.steps:
        dither = _DITHER[(np.arange(height) + top) % 4][:, (np.arange(width) + left) % 4]
        return np.floor(planes * np.float32(1 / 11) + dither) * 11
    if manner.dents:
        return planes * (1 + 0.035 * (speckle(30, 1) - speckle(30, 1, -3)) + 0.006 * speckle(4, 2))
    return planes * (1 + 0.17 * manner.paper * speckle(2, 1)) + 0.5 * speckle(1, 2)


def _scatter_stars(pixels: Array, grain: int, reach: float) -> None:
    """Faint ones, so that none is taken for a shot."""
    luck, (height, width, _) = Random(5), pixels.shape
    for _ in range(width * height // 2400 if min(width, height) > 16 else 0):
        x, y = (luck.randrange(4, side - 6) // grain * grain for side in (width, height))
        strength = (0.16 + 0.6 * luck.random() ** 3) * min(max(4 * (reach + 0.1 - y / height), 0), 1)
        rays = [(0, 0, 1.0)] + [(dx, dy, 0.4) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))] * (
            strength > 0.45
        )
        for dx, dy, share in rays:
            star = pixels[y + dy * grain : y + (dy + 1) * grain, x + dx * grain : x + (dx + 1) * grain, :3]
            star += ((255 - star) * (strength * share)).astype(np.uint8)
