"""Work on masks of coverage: uint8, height x width."""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from PIL import Image, ImageFilter

from anygame_sdk.frame import Array

_NOISE_SIDE = 128


def as_image(mask: Array) -> Image.Image:
    return Image.frombuffer("L", mask.shape[::-1], np.ascontiguousarray(mask), "raw", "L", 0, 1)


def as_picture(pixels: Array) -> Image.Image:
    """A copy of premultiplied pixels."""
    return Image.frombytes("RGBa", pixels.shape[1::-1], pixels.tobytes())


def padded(mask: Array, by: int) -> Array:
    """`np.pad`, in a tenth of its time."""
    out = np.zeros((mask.shape[0] + 2 * by, mask.shape[1] + 2 * by, *mask.shape[2:]), mask.dtype)
    out[by : by + mask.shape[0], by : by + mask.shape[1]] = mask
    return out


def blurred(image: Image.Image, sigma: float) -> Image.Image:
    """A wide blur is done at a smaller size."""
    shrink = int(sigma / 1.5)
    if shrink < 2:
        return image.filter(ImageFilter.GaussianBlur(sigma))
    small = image.reduce(shrink).filter(ImageFilter.GaussianBlur(sigma / shrink))
    area = 0, 0, image.width / shrink, image.height / shrink
    return small.resize(image.size, Image.Resampling.BILINEAR, area)


def grown(mask: Array, by: float, pick: np.ufunc = np.maximum) -> Array:
    """Dilated by an octagon, within the same array bounds. With `np.minimum`, eroded."""
    for step in range(math.ceil(by)):
        before, mask = mask, mask.copy()
        pick(mask[1:], before[:-1], out=mask[1:])
        pick(mask[:-1], before[1:], out=mask[:-1])
        across = mask.copy() if step % 3 == 1 else before
        pick(mask[:, 1:], across[:, :-1], out=mask[:, 1:])
        pick(mask[:, :-1], across[:, 1:], out=mask[:, :-1])
        if by - step < 0.9:
            mask = (before + (mask.astype(np.float32) - before) * (by - step)).astype(np.uint8)
    return mask


def faded(mask: Array, share: float) -> Array:
    return mask if share >= 1 else (mask * np.float32(share)).astype(np.uint8)


def thickness(mask: Array) -> float:
    """About the radius of the largest disc that fits the mask."""
    solid = mask > 127
    edges = np.count_nonzero(solid[1:] != solid[:-1]) + np.count_nonzero(solid[:, 1:] != solid[:, :-1])
    edges += sum(map(np.count_nonzero, (solid[0], solid[-1], solid[:, 0], solid[:, -1])))
    return max(min(2.3 * int(np.count_nonzero(solid)) / max(int(edges), 1), min(mask.shape) / 2), 0.5)


def noise(shape: tuple[int, ...], wavelength: int, seed: int = 0) -> Array:
    """Smooth float32 noise with a deviation of 1, the same at every call."""
    tile = _noise_tile(wavelength, seed)
    if max(shape) > _NOISE_SIDE:
        tile = np.tile(tile, (shape[0] // _NOISE_SIDE + 1, shape[1] // _NOISE_SIDE + 1))
    return tile[: shape[0], : shape[1]]


@cache
def _noise_tile(wavelength: int, seed: int) -> Array:
    rates = np.fft.fftfreq(_NOISE_SIDE)
    keep = np.exp(-(rates[:, None] ** 2 + rates[: _NOISE_SIDE // 2 + 1] ** 2) * wavelength**2)
    white = np.random.default_rng(seed).standard_normal((_NOISE_SIDE, _NOISE_SIDE))
    tile = np.fft.irfft2(np.fft.rfft2(white) * keep)
    return (tile / tile.std()).astype(np.float32)
