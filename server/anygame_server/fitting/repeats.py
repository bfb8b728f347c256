"""Finds the period at which finished ground repeats, and wraps such ground onto one tile."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array

_PERIODS = range(64, 401)
_DIP = 0.65  # a true period leaves at most this share of the mismatch at the periods around it
_SMALLEST_MOTIF = 12
_SAMPLES = 30_000
_PAIRS = 100  # fewer comparisons than this say nothing


class Samples(NamedTuple):
    """Bare pixels of one material in one plate."""

    world: Array  # (n, 2) in 2D world pixels
    colors: Array  # (n, 3)
    trust: Array  # (n,)
    footprint: Array  # (n,): world pixels from one sample to the next


class RepeatEvidence:
    """A material's best samples, one for each world pixel, to be compared at any period."""

    def __init__(self, gathered: Sequence[Samples]) -> None:
        world, colors, trust, footprint = (
            np.concatenate(
                [part[i][:: len(part.trust) * len(gathered) // (8 * _SAMPLES) + 1] for part in gathered]
            )
            for i in range(4)
        )
        sharp = footprint <= max(2.5, np.quantile(footprint, min(_SAMPLES / 8 / len(footprint), 0.9)))
        good = np.flatnonzero(sharp & (trust >= 0.01 * np.quantile(trust[sharp], 0.7)))
        good = np.random.default_rng(0).permutation(good)[:_SAMPLES]
        places = np.floor(world[good]).astype(np.int64)
        distinct = np.unique(places[:, 0] + (places[:, 1] << 32), return_index=True)[1]
        self._xs, self._ys = (places[distinct] - places.min(axis=0)).T.astype(np.int32)
        self._greys = colors[good][distinct].mean(axis=1, dtype=np.float32)

    def mismatches(self, period: int) -> Array:
        """How much samples differ that lie whole periods apart, across and down; NaN where too few do."""
        texels = self._ys % period * period + self._xs % period
        owners = np.empty(period * period, np.int32)
        owners[texels] = np.arange(len(texels), dtype=np.int32)
        others = owners[texels]
        gaps = np.abs(self._greys - self._greys[others])
        apart = [axis != axis[others] for axis in (self._xs, self._ys)]
        return np.array([gaps[pairs].mean() if pairs.sum() > _PAIRS else np.nan for pairs in apart])

    def contradicts(self, period: int) -> bool:
        """Whether, either way, that period matches no better than those around it."""
        around = np.minimum(self.mismatches(period - 7), self.mismatches(period + 7))
        return bool((self.mismatches(period) > np.maximum(0.7 * around, 1.0)).any())

    def motifs(self, period: int) -> int:
        """How many times a pattern, such as a chequer, recurs within the period."""
        dips = {1: 1.0}
        for count in (n for n in range(2, period // _SMALLEST_MOTIF + 1) if period % n == 0):
            ratios = self.mismatches(period // count) / (self.mismatches(period // count - 5) + 1e-3)
            if (ratio := np.fmax(*ratios)) < _DIP / 2:  # a mere likeness would be averaged into a smear
                # Of two motifs that match alike, the smaller has more copies.
                dips[count] = (ratio + 0.05) / count**0.2
        return min(dips, key=lambda count: dips[count])

    def period(self) -> int | None:
        """The shortest period that matches both ways as well as any, and far better than those around it."""
        errors = np.array([self.mismatches(period).max() for period in _PERIODS])
        around = np.pad(errors, 7, "reflect")
        dips = errors / (np.fmin(around[:-14], around[14:]) + 1e-3)
        if not (dips < _DIP).any() or np.nanmedian(errors) < 0.3:
            return None
        first = int(np.argmax(dips <= min(np.nanmin(dips) + 0.15, _DIP)))
        return _PERIODS[first + int(np.nanargmin(errors[first : first + 4]))]


def fold(gathered: Sequence[Samples], period: int, side: int, motifs: int) -> tuple[Array, Array]:
    """The samples wrapped onto a tile, and where it is known. A texel is led by its sharpest samples."""
    sums: dict[int, Array] = {}
    for samples in gathered:
        columns, rows = np.floor(samples.world.T * (side / period)).astype(np.int32) % side
        texels = rows * side + columns
        octaves = np.log2(np.maximum(samples.footprint * (side / period), 1)).round().clip(0, 4).astype(int)
        for octave in np.flatnonzero(np.bincount(octaves)).tolist():
            some = octaves == octave
            part = weighted_sums(texels[some], samples.colors[some], samples.trust[some], side * side)
            sums[octave] = sums.get(octave, 0) + part.reshape(side, side, 4)
    total = np.zeros((side, side, 4), np.float32)
    flat = not any(sums.keys() - {0})
    for octave, part in sums.items():
        sigma = 0 if flat else 0.4 * 2**octave
        total += ndimage.gaussian_filter(part, (sigma, sigma, 0), mode="wrap", truncate=2.5) / 32**octave
    if motifs > 1:  # other copies of the motif stand in where this one was seen badly or not at all
        motif = total.reshape(motifs, side // motifs, motifs, side // motifs, 4).mean(axis=(0, 2))
        total += np.tile(motif, (motifs, motifs, 1)) * (1e-5 if flat else 0.3)
    return total[..., :3] / np.maximum(total[..., 3:], 1e-30), total[..., 3] > 0


def weighted_sums(texels: Array, colors: Array, weights: Array, count: int) -> Array:
    """(count, 4): each texel's weighted colours, then its weight."""
    return np.stack([np.bincount(texels, v * weights, count) for v in (*colors.T, 1)], -1, dtype=np.float32)
