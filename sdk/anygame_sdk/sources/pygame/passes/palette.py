"""A picture's few dominant colours, and where each lies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.swatch import CELL

_CELLS = 255 // CELL + 1
_MAX_COLORS = 6
_MIN_SHARE = 0.01
_MIN_STARK_SHARE = 0.002  # for a colour that is twice as far from all the others
_APART = 48  # the least distance in RGB between two dominant colours
_MAX_PIXELS = 300_000  # a larger picture is labelled at a lower resolution


def regions(pixels: Array, known: Sequence[Rgb] = ()) -> tuple[list[Rgb], Array]:
    """A picture's dominant colours, and which each pixel belongs to; one past the last where it is clear.

    Colours that are `known` from a picture like it come first, unchanged.
    """
    step = int(np.ceil(np.sqrt(pixels.size / _MAX_PIXELS)))
    bgra = native.channels(pixels)[::step, ::step]
    cells = (bgra[..., 2] // CELL * np.uint16(_CELLS) + bgra[..., 1] // CELL) * _CELLS + bgra[..., 0] // CELL
    solid = bgra[..., 3] >= 128
    if not solid.any():
        return [], np.zeros(pixels.shape, np.uint8)
    counts = np.bincount(cells[solid], minlength=_CELLS**3)
    sums = [np.bincount(cells[solid], bgra[..., channel][solid], _CELLS**3) for channel in (2, 1, 0)]
    means = np.stack(sums, axis=1) / np.maximum(counts, 1)[:, None]
    chosen = _dominant(means, counts, known)
    nearest = np.linalg.norm(means[:, None] - chosen, axis=2).argmin(1)
    new = (nearest == n for n in range(len(known), len(chosen)))
    colors: list[Any] = [*known, *(np.average(means[mine], axis=0, weights=counts[mine]) for mine in new)]
    labels = _smooth(nearest.astype(np.uint8)[cells], len(chosen))
    labels[~solid] = len(chosen)
    labels = labels.repeat(step, 0).repeat(step, 1)[: pixels.shape[0], : pixels.shape[1]]
    return [(round(r), round(g), round(b)) for r, g, b in colors], labels


def _dominant(means: Array, counts: Array, known: Sequence[Rgb]) -> Array:
    """The fullest cells that are well apart. Each counts with its neighbours, to see through texture."""
    means, counts = means[counts > 0], counts[counts > 0] / counts.sum()
    chosen = list(np.array(known, float))
    gaps = np.linalg.norm(means[:, None] - np.reshape(chosen, (-1, 3)), axis=2).min(1, initial=np.inf)
    free = gaps >= _APART
    while free.any() and len(chosen) < _MAX_COLORS:
        best = int(np.argmax(counts * free))
        apart = np.linalg.norm(means - means[best], axis=1)
        least = _MIN_STARK_SHARE if gaps[best] >= 2 * _APART else _MIN_SHARE
        if not chosen or counts[free & (apart < _APART)].sum() >= least:
            chosen.append(means[best])
            gaps = np.minimum(gaps, apart)
        free &= apart >= _APART
    return np.array(chosen)


def _smooth(labels: Array, count: int) -> Array:
    """Give each pixel the commonest label around it."""
    best, most = np.zeros_like(labels), np.zeros_like(labels)
    for label in range(count):
        mask = Image.fromarray((labels == label).view(np.uint8) * np.uint8(255))
        votes = np.asarray(mask.filter(ImageFilter.BoxBlur(4)))
        best[votes > most] = label
        np.maximum(most, votes, out=most)
    return best
