"""Fills holes with patches of an exemplar, joined along minimum-error seams (Kwatra et al., 2003)."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from anygame_sdk.frame import Array
from anygame_server.fitting.smoothing import as_bytes

_UNKNOWN = 255  # the label of a pixel that has no colour
_TRIES = 3
_CANDIDATES = 700
_FINALISTS = 6
_SEAM_CELLS = 16  # a seam is cut on a grid of at most this side
_TONE = 24  # levels: a greater mismatch is content, which must not bleed into a patch
_FEATHER = 2.5
_NUDGES = np.indices((5, 5)).reshape(2, -1) - 2


class QuiltSource(NamedTuple):
    picture: Array  # uint8 RGB
    known: Array
    labels: Array  # uint8, under 255. A patch must bring the labels that it covers


def plain(picture: Array, known: Array) -> QuiltSource:
    return QuiltSource(picture, known, np.zeros(known.shape, np.uint8))


def quilt(canvas: QuiltSource, holes: Array, source: QuiltSource, side: int) -> Array:
    """The canvas, whose edges wrap, with its holes filled by patches `side` across."""
    quilter = _Quilter(canvas, holes, source, side)
    step = 2 * side // 3
    blocks = [
        np.s_[y : y + step, x : x + step]
        for y in range(0, len(holes), step)
        for x in range(0, holes.shape[1], step)
    ]
    away = ndimage.distance_transform_cdt(~canvas.known)
    for block in sorted(blocks, key=lambda block: away[block].max()):  # from the known pixels outward
        for attempt in range(_TRIES):
            ys, xs = np.nonzero(quilter.holes[block])
            if len(ys):
                y = block[0].start + (ys.min() + ys.max()) // 2
                x = block[1].start + (xs.min() + xs.max()) // 2
                quilter.patch(y, x, strict=attempt < _TRIES - 1)
    if not quilter.known.any():
        return quilter.picture
    return np.where(quilter.holes[..., None], mirrored(quilter.picture, quilter.known)[0], quilter.picture)


def mirrored(picture: Array, known: Array) -> tuple[Array, Array]:
    """The known part reflected over its edge, and where that reached. Beyond, the edge is drawn out."""
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    across = (2 * nearest - np.indices(known.shape)).clip(0, np.reshape(known.shape, (2, 1, 1)) - 1)
    reached = known[tuple(across)]
    return picture[tuple(np.where(reached, across, nearest))], reached


class _Quilter:
    def __init__(self, canvas: QuiltSource, holes: Array, source: QuiltSource, side: int) -> None:
        self.picture, self.known, self.holes = canvas.picture.copy(), canvas.known.copy(), holes.copy()
        self._labels, self._fixed = canvas.labels, canvas.known
        self._side = side
        self._random = np.random.default_rng(0)
        texels = np.dstack([source.picture, np.where(source.known, source.labels, _UNKNOWN).astype(np.uint8)])
        self._texels = np.pad(texels, [(side, side), (side, side), (0, 0)], constant_values=_UNKNOWN)
        self._width = self._texels.shape[1]
        self._packed = self._texels.view(np.uint32).ravel()
        self._anywhere = np.flatnonzero(self._texels[..., 3] != _UNKNOWN)
        self._places = {
            i: np.flatnonzero(self._texels[..., 3] == i) for i in np.unique(source.labels[source.known])
        }
        self._contrast = float(source.picture[source.known].std(axis=0).mean()) + 1
        self._uses = np.zeros(self._texels.shape[:2], np.float32)

    def patch(self, y: int, x: int, *, strict: bool) -> None:
        """Lay the best patch around a pixel. A strict one skips the pixels whose labels differ."""
        half, (height, width) = self._side // 2, self.holes.shape
        span = np.arange(self._side) - half
        window = np.ix_((y + span) % height, (x + span) % width)
        old = np.dstack([self.picture[window], self._labels[window]])
        known, holes = self.known[window], self.holes[window]
        top, left = np.subtract(divmod(self._search(old, known, holes), self._width), half)
        taken = np.s_[top : top + self._side, left : left + self._side]
        self._uses[taken] += holes.mean()
        labels = self._texels[taken][..., 3]
        fits = labels == old[..., 3] if strict else labels != _UNKNOWN
        new = self._texels[taken][..., :3].astype(np.float32)
        new += _membrane((old[..., :3] - new).clip(-_TONE, _TONE), known & fits, self._side / 7)
        fresh, overlap = holes & fits, known & fits & ~self._fixed[window]
        gaps = old[..., :3] - new
        share = _seam(np.abs(gaps).sum(axis=-1), fresh, overlap, known)[..., None]
        # Detail changes over at the seam. Tone changes more slowly, or smooth art would show a step.
        lead = (share - _membrane(share, known | fresh, _FEATHER)) * (fresh | overlap)[..., None]
        tone = _membrane(gaps.clip(-2 * _TONE, 2 * _TONE), known & fits, _FEATHER)
        self.picture[window] = as_bytes(old[..., :3] - share * gaps + lead * tone)
        self.known[window], self.holes[window] = known | fresh, holes & ~fresh

    def _search(self, old: Array, known: Array, holes: Array) -> int:
        """The source pixel whose surroundings suit best: a random search, then a closer look at the best."""
        places = self._places.get(old[self._side // 2, self._side // 2, 3], self._anywhere)
        centres = places[self._random.integers(len(places), size=_CANDIDATES)]
        nudges = _NUDGES[0] * self._width + _NUDGES[1]
        best = centres[np.argsort(self._costs(centres, old, known, holes, 48))[:_FINALISTS]]
        centres = (best[:, None] + nudges).ravel()
        return int(centres[self._costs(centres, old, known, holes, 240).argmin()])

    def _costs(self, centres: Array, old: Array, known: Array, holes: Array, probes: int) -> Array:
        found, wanted = self._probe(centres, old, holes, probes // 2)
        costs = 60 * (found[..., 3] != wanted[:, 3]).mean(axis=1)
        if known.any():
            found, wanted = self._probe(centres, old, known, probes)
            gaps = found.astype(np.float32) - wanted
            errors = np.einsum("ijk,ijk->ij", gaps, gaps)
            errors[found[..., 3] != wanted[:, 3]] = 0
            shared = (found[..., 3] == wanted[:, 3]).mean(axis=1)
            mismatch = np.sqrt(errors.mean(axis=1) / (shared + 1e-3)) + 1
            costs += mismatch * (2 - shared) + 30 * (1 - shared) ** 4
        # Without a price on use, the blandest patch would win everywhere.
        return (costs + self._contrast) * (1 + 0.15 * self._uses.take(centres))

    def _probe(self, centres: Array, old: Array, mask: Array, count: int) -> tuple[Array, Array]:
        """Some of the window's masked pixels: as each candidate has them, and as they are."""
        ys, xs = np.nonzero(mask)
        picks = self._random.integers(len(ys), size=count)
        ys, xs, half = ys[picks], xs[picks], self._side // 2
        found = self._packed.take(centres[:, None] + ((ys - half) * self._width + xs - half))
        return found.view(np.uint8).reshape(len(centres), count, 4), old[ys, xs]


def _membrane(values: Array, known: Array, sigma: float) -> Array:
    """A patch's known values, smoothed, and dying away beyond them."""
    kernel = _kernel(len(known), sigma)
    planes = np.concatenate([values.transpose(2, 0, 1) * known, known[None]], dtype=np.float32)
    sums = kernel @ planes @ kernel.T
    return (sums[:-1] / np.maximum(sums[-1], 0.1)).transpose(1, 2, 0)


@cache
def _kernel(side: int, sigma: float) -> Array:
    return ndimage.gaussian_filter1d(np.eye(side, dtype=np.float32), sigma, axis=0)


def _seam(errors: Array, fresh: Array, overlap: Array, known: Array) -> Array:
    """The new patch's share of each pixel: all of the fresh ones, and the overlap up to a minimum cut."""
    if not overlap.any() or not fresh.any():
        return fresh.astype(np.float32)
    cell = -(-len(errors) // _SEAM_CELLS)
    count = len(errors) // cell

    def cells(plane: Array) -> Array:
        return plane.reshape(count, cell, count, cell).mean(axis=(1, 3))

    nodes = np.arange(count * count).reshape(count, count) + 2
    rim = np.pad(np.zeros((count - 2, count - 2), bool), 1, constant_values=True)
    nodes[rim | (cells(known & ~overlap) > 0.5)] = 0  # keeps the old pixels
    nodes[cells(fresh) > 0] = 1  # takes the new
    prices = (cells(errors * overlap) + 2 * (cells(known) > 0)).astype(np.int32)
    starts = np.concatenate([nodes[:-1].ravel(), nodes[:, :-1].ravel()])
    ends = np.concatenate([nodes[1:].ravel(), nodes[:, 1:].ravel()])
    price = np.concatenate(
        [np.maximum(prices[:-1], prices[1:]).ravel(), np.maximum(prices[:, :-1], prices[:, 1:]).ravel()]
    )
    links = (starts != ends) & (price > 0)
    pairs = np.stack([starts[links], ends[links]])
    graph = sparse.csr_array(
        (np.tile(price[links], 2), tuple(np.hstack([pairs, pairs[::-1]]).astype(np.int32))),
        (nodes.size + 2,) * 2,
    )
    spare = graph - csgraph.maximum_flow(graph, 1, 0).flow
    won = np.isin(nodes, csgraph.breadth_first_order(spare > 0, 1, return_predecessors=False))
    share = ndimage.uniform_filter(won.repeat(cell, 0).repeat(cell, 1).astype(np.float32), cell | 1)
    return np.where(fresh, np.float32(1), share * overlap)
