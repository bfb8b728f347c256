"""Names for colours, and a picture's few dominant ones."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter

from anygame_sdk.capture import native
from anygame_sdk.capture.swatch import CELL, color_name
from anygame_sdk.frame import Array, Rgb

_CELLS = 255 // CELL + 1
_MAX_COLORS = 6
_MIN_SHARE = 0.01
_APART = 48  # the least distance in RGB between two dominant colours
_MAX_PIXELS = 300_000  # a larger picture is labelled at a lower resolution


@lru_cache(maxsize=256)
def color_word(color: Rgb) -> str:
    return color_name(color).partition("-")[0]


def regions(pixels: Array) -> tuple[list[Rgb], Array]:
    """A picture's dominant colours, and which each pixel belongs to; one past the last where it is clear."""
    step = int(np.ceil(np.sqrt(pixels.size / _MAX_PIXELS)))
    bgra = native.channels(pixels)[::step, ::step]
    cells = (bgra[..., 2] // CELL * np.uint16(_CELLS) + bgra[..., 1] // CELL) * _CELLS + bgra[..., 0] // CELL
    solid = bgra[..., 3] >= 128
    if not solid.any():
        return [], np.zeros(pixels.shape, np.uint8)
    counts = np.bincount(cells[solid], minlength=_CELLS**3)
    sums = [np.bincount(cells[solid], bgra[..., channel][solid], _CELLS**3) for channel in (2, 1, 0)]
    means = np.stack(sums, axis=1) / np.maximum(counts, 1)[:, None]
    chosen = _dominant(means, counts)
    nearest = np.linalg.norm(means[:, None] - means[chosen], axis=2).argmin(1)
    colors = [
        np.average(means[nearest == n], axis=0, weights=counts[nearest == n]) for n in range(len(chosen))
    ]
    labels = _smooth(nearest.astype(np.uint8)[cells], len(chosen))
    labels[~solid] = len(chosen)
    labels = labels.repeat(step, 0).repeat(step, 1)[: pixels.shape[0], : pixels.shape[1]]
    return [(round(r), round(g), round(b)) for r, g, b in colors], labels


def _dominant(means: Array, counts: Array) -> list[int]:
    """The fullest cells that are well apart. Each counts with its neighbours, to see through texture."""
    used = np.flatnonzero(counts)
    near = np.linalg.norm(means[used, None] - means[used], axis=2) < _APART
    free = np.ones(len(used), bool)
    chosen: list[int] = []
    while free.any() and len(chosen) < _MAX_COLORS:
        best = int(np.argmax(counts[used] * free))
        if not chosen or counts[used][near[best] & free].sum() >= _MIN_SHARE * counts.sum():
            chosen.append(int(used[best]))
        free &= ~near[best]
    return chosen


def _smooth(labels: Array, count: int) -> Array:
    """Give each pixel the commonest label around it."""
    best, most = np.zeros_like(labels), np.zeros_like(labels)
    for label in range(count):
        mask = Image.fromarray((labels == label).view(np.uint8) * np.uint8(255))
        votes = np.asarray(mask.filter(ImageFilter.BoxBlur(4)))
        best[votes > most] = label
        np.maximum(most, votes, out=most)
    return best
