"""Reads each material's texture in world coordinates, as the features that the network takes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.look import SKY, SKY_BOTTOM, SKY_TOP, Look
from anygame_sdk.looks.scenery.network import CHANNELS, MARGIN, STRIDE
from anygame_sdk.looks.scenery.terrain import Terrain, mips, sky_texels

_DAPPLE_SIDE = 576
_MAX_SHADED = 48  # each ground takes up to 4 MB, so further ones share their material's plain texture
PARALLAX = 4  # a 2D sky scrolls this many times slower than the ground
_MAX_BACKDROP, _MAX_BACKDROP_ASPECT = 720, 16
_SUNLIGHT = np.array([0.11, 0.07, 0.0], np.float32)  # lit patches are warmer as well as brighter


@dataclass(frozen=True)
class NetworkInput:
    """The network's input for a frame, padded so that the window's edge looks like more of the same."""

    values: Array  # uint8 (height, width, CHANNELS): colour, material features, distance
    window: tuple[slice, slice]  # where the frame lies in it


class SceneryReader:
    """Each texel is packed into one uint64, so that a frame needs a single gather."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._side = look.period * max(_DAPPLE_SIDE // look.period, 1)  # of a 2D texture, in whole tiles
        self._texels: dict[tuple[MaterialArt, bool], Array] = {}
        self._atlas: Array = np.zeros(0, np.uint64)
        self._backdrops = BoundedCache(
            partial(_backdrop, look), lambda texels: getattr(texels, "nbytes", 0), 64 << 20
        )
        self._terrain = Terrain(look)

    def read(self, frame: Frame, grounds: Sequence[MaterialArt], box: Box | None = None) -> NetworkInput:
        """`grounds[i]` plays `frame.materials[i]`. In 2D, a `box` of the window may be read alone."""
        shaded = tuple(dict.fromkeys(grounds))[:_MAX_SHADED]
        grounds = [ground if ground in shaded else MaterialArt(ground.art) for ground in grounds]
        distinct = tuple(dict.fromkeys(grounds))
        keys = [(ground, frame.camera.is_3d) for ground in distinct]
        if keys != list(self._texels):
            self._atlas = np.stack([self._pack(*key) for key in keys])
            self._texels = dict(zip(keys, self._atlas, strict=True))
        starts = np.array([distinct.index(g) * self._atlas.shape[1] for g in grounds], np.intp)
        sky_shades = np.array([ground.shade * (ground.art == SKY) for ground in grounds], np.float32)
        if frame.camera.is_3d:
            return self._read_3d(frame, starts, sky_shades)
        return self._read_2d(frame, starts, sky_shades, box or (0, 0, *frame.size))

    def _pack(self, ground: MaterialArt, mipped: bool) -> Array:
        if (ground, mipped) in self._texels:
            return self._texels[ground, mipped]
        texture = self._look.materials.get(ground.art) or next(iter(self._look.materials.values()))
        tile = Image.fromarray(texture.tile)
        if mipped:
            colors = mips(tile)
        else:
            period, repeats = self._look.period, self._side // self._look.period
            one = np.asarray(tile.resize((period, period), Image.Resampling.BOX))
            colors = np.tile(one, (repeats, repeats, 1)).reshape(-1, 3)
            colors = colors * _dapple(self._side) if ground.dappled else colors
        texels = np.empty((len(colors), CHANNELS), np.uint8)
        texels.view(np.uint64)[:] = np.array([0, 0, 0, *texture.features, 0], np.uint8).view(np.uint64)
        for channel, levels in zip(texels.T, colors.T, strict=False):
            channel[:] = np.minimum(levels * np.float32(ground.shade), 255)
        return texels.view(np.uint64)[:, 0]

    def _read_2d(self, frame: Frame, starts: Array, sky_shades: Array, box: Box) -> NetworkInput:
        # The network's stride is laid on the world's grid, not the window's, so that a pan cannot shimmer.
        left, top = corner(frame)
        (xs, across), (ys, down) = _padded(box[0], box[2], left), _padded(box[1], box[3], top)
        rows = ys.clip(0, frame.size[1] - 1)
        material = frame.passes["material"][rows[0] : rows[-1] + 1].take(xs, 1, mode="clip")[rows - rows[0]]
        side = self._side
        index = starts.take(material)
        index += ((ys + top % side) % side * side)[:, None]
        index += (xs + left % side) % side
        texels = self._atlas.take(index, mode="clip")
        for shade in set(sky_shades[sky_shades > 0].tolist()):
            if (panorama := self._backdrops[frame.size[1], shade]) is None:
                break
            height, width = panorama.shape
            index = (rows * height // frame.size[1] * width)[:, None] + (xs + left // PARALLAX) % width
            np.copyto(texels, panorama.take(index), where=(sky_shades == shade).take(material))
        return NetworkInput(_bytes(texels), (down, across))

    def _read_3d(self, frame: Frame, starts: Array, sky_shades: Array) -> NetworkInput:
        (xs, across), (ys, down) = _padded(0, frame.size[0], 0), _padded(0, frame.size[1], 0)
        texels = np.empty((len(ys), len(xs)), np.uint64)
        self._terrain.read(frame, self._atlas, starts, sky_shades > 0, texels[down, across])
        texels[down, : across.start] = texels[down, across.start, None]
        texels[down, across.stop :] = texels[down, across.stop - 1, None]
        texels[: down.start], texels[down.stop :] = texels[down.start], texels[down.stop - 1]
        return NetworkInput(_bytes(texels), (down, across))


def _backdrop(look: Look, key: tuple[int, float]) -> Array | None:
    """The look's backdrop, or else its sky above the horizon, shaded and scaled to a window's height."""
    height, shade = min(key[0], _MAX_BACKDROP), key[1]
    if look.backdrop is not None:
        picture = Image.fromarray(look.backdrop)
        width = math.ceil(height * min(picture.width / picture.height, _MAX_BACKDROP_ASPECT))
    elif (sky := look.sky) is not None:
        picture = Image.fromarray(sky[: round(len(sky) * SKY_TOP / (SKY_TOP - SKY_BOTTOM)) or 1])
        width = 7 * height
    else:  # a look without either has a tile named for the sky
        return None
    picture = picture.point(lambda level: min(level * shade, 255))
    return sky_texels(np.asarray(picture.resize((width, height), Image.Resampling.BICUBIC)))


def _bytes(texels: Array) -> Array:
    return texels.view(np.uint8).reshape(*texels.shape, CHANNELS)


def corner(frame: Frame) -> tuple[int, int]:
    """The world pixel at a 2D window's top left."""
    left, top = frame.camera.offset
    return math.floor(left + 0.5), math.floor(top + 0.5)


@cache
def _dapple(side: int) -> Array:
    """Soft, seamless patches of sun and shade, which hide that a wide field is one tile repeated."""
    noise = np.fft.rfft2(np.random.default_rng(3).normal(size=(side, side)))

    def blur(sigma: float) -> Array:
        gains = np.exp(-2 * (np.pi * sigma * np.fft.fftfreq(side)) ** 2)
        return np.outer(gains, gains[: noise.shape[1]])

    patches = np.fft.irfft2(noise * (blur(42) + 0.2 * blur(14)), (side, side))
    return 1 + np.tanh(1.2 * patches / patches.std()).astype(np.float32).reshape(-1, 1) * _SUNLIGHT


def _padded(start: int, stop: int, origin: int) -> tuple[Array, slice]:
    """Window pixels from `start` to `stop` with a margin, in whole strides, and where those lie in them."""
    before, after = MARGIN + (origin + start) % STRIDE, MARGIN + -(origin + stop) % STRIDE
    return np.arange(start - before, stop + after), slice(before, before + stop - start)
