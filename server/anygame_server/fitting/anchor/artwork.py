"""An anchor picture, as a palette and as swatches of brushwork."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy import ndimage
from torch.nn import functional

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_server.features import Features
from anygame_server.fitting.colors import Grade, chroma, nearest_colors, some, to_lab

#: An artwork is scaled to the area of a square of this side, which sets the size of its strokes in the game.
SIDE = 720
SWATCH = 96
_STEP = 24
_LONGEST = 2048
_MAX_ENLARGEMENT = 3
#: Changes of colour wider than this many pixels are the picture's subject, and finer ones its brushwork.
_BRUSH = 16


@dataclass(frozen=True)
class Artwork:
    picture: Array  # uint8 RGB
    strokes: Array  # Oklab: the picture less its broad shapes
    palette: Array  # Oklab (n, 3), in which a rare accent counts nearly as much as a common colour
    tones: Array  # the lightness below which 0, 10 ... 100% of it lies, leaving out specks
    corners: Array  # (swatches, 2): the top and left of each
    colors: Array  # (swatches, 3): mean Oklab
    textures: Array  # (swatches, channels): mean features, standardised
    unevenness: Array  # (swatches,): how much its parts differ, as where it holds a face or an edge
    merits: Array  # (swatches,): high where it is even and its strokes are plain to see

    @cached_property
    def vividness(self) -> float:
        """0 for a grey picture, and about 1 for one as colourful as a cartoon."""
        return min(float(np.quantile(chroma(self.palette), 0.9)) / 0.13, 1.1)

    def swatches(self, picture: Array, indices: Array) -> Array:
        return np.stack([picture[y : y + SWATCH, x : x + SWATCH] for y, x in self.corners[indices]])

    def like(self, index: int, count: int) -> Array:
        """The even swatches that were painted most like one."""
        apart = ((self.textures - self.textures[index]) ** 2).mean(1)
        apart += 6 * np.linalg.norm(self.colors - self.colors[index], axis=1) + 0.5 * self.unevenness
        picked = []
        for _ in range(count):
            picked.append(int(apart.argmin()))
            overlap = (1 - np.abs(self.corners - self.corners[picked[-1]]) / SWATCH).clip(0, 1).prod(1)
            apart += 0.6 * overlap
        return np.array(picked)

    def grade(self, tones: Array, turn: float = 0.0) -> Grade:
        """Takes colours to the palette. `tones` is what becomes of lightness 0, 0.1 ... 1."""
        spin = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])

        def grade(lab: Array) -> Array:
            light = np.interp(lab[:, :1], np.linspace(0, 1, len(tones)), tones)
            lab = np.hstack([light, lab[:, 1:] @ spin * self.vividness])
            return lab + (nearest_colors(lab, self.palette, 0.025) - lab) * (0.2, 0.9, 0.9)

        return grade


def study(rgba: Array, features: Features) -> Artwork:
    picture, solid = _scaled(rgba)
    lab = to_lab(picture)
    weight = ndimage.gaussian_filter(solid.astype(np.float32), _BRUSH)[..., None] + 1e-6
    broad = ndimage.gaussian_filter(lab * solid[..., None], (_BRUSH, _BRUSH, 0)) / weight
    strokes = (lab - broad) * solid[..., None]
    whole = _windows(solid[::8, ::8]).all(axis=(-2, -1))
    with torch.no_grad():
        _, fine, coarse = features(features.tensor(picture[None]))
        both = torch.cat([functional.avg_pool2d(fine, 2), coarse], dim=1)[0].permute(1, 2, 0).cpu().numpy()
    textures = _windows(both).mean(axis=(-2, -1))[whole]
    textures = (textures - textures.mean(0)) / (textures.std(0) + 0.1 * textures.std() + 1e-6)
    shapes, depth = _windows(broad[::8, ::8])[whole], np.abs(strokes[..., 0])
    depths = _windows(ndimage.uniform_filter(depth, 16)[::8, ::8])[whole].reshape(len(shapes), -1)
    patchiness = depths.std(1) / (depths.mean(1) + 0.004)
    unevenness = np.linalg.norm(shapes.std(axis=(-2, -1)) * (8, 20, 20), axis=1) + patchiness
    roughness = np.median(depths, axis=1)
    colors = some(lab[solid], 20_000)
    return Artwork(
        picture,
        strokes,
        _palette(colors),
        np.quantile(colors[:, 0], np.linspace(0.005, 0.995, 11)),
        np.argwhere(whole) * _STEP,
        shapes.mean(axis=(-2, -1)),
        textures,
        unevenness,
        0.7 * np.minimum(roughness / (np.quantile(roughness, 0.7) + 1e-4), 1) - 0.6 * unevenness,
    )


def _windows(eighth: Array) -> Array:
    """A plane at an eighth of the picture's size, as (row, column, ..., y, x) for each swatch."""
    return sliding_window_view(eighth, (SWATCH // 8,) * 2, axis=(0, 1))[:: _STEP // 8, :: _STEP // 8]


def _scaled(rgba: Array) -> tuple[Array, Array]:
    """The artwork at working size on white, and where it counts: a cut-out's surround does not."""
    image = Image.fromarray(rgba)
    if (box := image.getbbox()) is None:
        raise LookError("The anchor picture is wholly transparent. Save it again with its layers visible.")
    image = image.crop(box)
    scale = min(SIDE / math.sqrt(image.width * image.height), _MAX_ENLARGEMENT)
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    rgba = np.asarray(image.resize(size, Image.Resampling.LANCZOS))[:_LONGEST, :_LONGEST]
    rgba = np.pad(rgba, [*((0, max(2 * SWATCH - n, -n % 8)) for n in rgba.shape[:2]), (0, 0)], "symmetric")
    alpha = rgba[..., 3:] / np.float32(255)
    solid = rgba[..., 3] > 240
    if _windows(solid[::8, ::8]).all(axis=(-2, -1)).sum() < 8:  # a drawing in lines: the paper is part of it
        solid[:] = True
    return (rgba[..., :3] * alpha + 255 * (1 - alpha)).round().astype(np.uint8), solid


def _palette(colors: Array) -> Array:
    cells = np.round(colors / (0.08, 0.025, 0.025))
    _, cell, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    means = np.stack([np.bincount(cell.ravel(), axis) / counts for axis in colors.T], axis=1)
    common = np.argsort(-counts)[:256]
    return means[common[counts[common] >= 8]].astype(np.float32)
