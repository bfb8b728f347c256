"""Batches of small crops of the examples, with what the network should say of each cell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import centres, sides, sizes
from anygame_server.evaluation.calibrated.examples import LabelledPicture
from anygame_server.evaluation.calibrated.network import STRIDE, UNIT
from anygame_server.evaluation.calibrated.pyramid import halvings, level_of, misfit

SIDE = 64
_GRID = np.stack(np.meshgrid(*[np.arange(0.5, SIDE, STRIDE, dtype=np.float32)] * 2)).reshape(2, -1)
_ZOOM = 0.15  # octaves each way
_ELSEWHERE = 0.3  # the share of crops that are not aimed at an entity
_FLAT = 0.06  # the share in which entities are the game's own drawing
_MOVED = 0.15  # the share in which they stand on ground of other colours
_NEAR_MISS = 1.2  # an entity this far outside a level's sizes may be found there or not


Mistake = tuple[int, int, Array]  # an example, a level, and a box that was wrongly found there


class CropBatch(NamedTuple):
    pictures: Array  # uint8 (crops, SIDE, SIDE, 3)
    levels: Array  # (crops,)
    heat: Array  # (crops, cells): 1 at an entity's middle
    known: Array  # (crops, cells): false where any heat will do
    weights: Array  # (crops, cells): how much its box and kind matter
    boxes: Array  # (crops, cells, 4): offsets and log sides
    kinds: Array  # (crops, cells)


class CropSampler:
    """Each example's labels are padded to one length, so that a batch is worked out at once."""

    def __init__(
        self,
        examples: Sequence[LabelledPicture],
        kinds: Sequence[str],
        levels: int,
        mistakes: Sequence[Mistake] = (),
    ) -> None:
        self._random = np.random.default_rng(len(mistakes))
        self._levels, self._mistakes = levels, mistakes
        numbers = {kind: number for number, kind in enumerate(kinds)}
        self._kinds = _padded(
            [np.array([numbers.get(k, 0) for k in each.kinds], int) for each in examples], 0
        )
        self._boxes = _padded([each.drawn for each in examples], -1e6)
        self._shifts = _padded([each.shifts for each in examples], 0)
        self._usable = _padded([each.usable for each in examples], False)
        self._owners = _padded([each.owners for each in examples], -1)
        self._aims = np.argwhere(self._usable)
        homes = level_of(sizes(self._boxes[self._usable]))
        groups = list(zip(self._kinds[self._usable].tolist(), homes.tolist(), strict=True))
        counts = Counter(groups)
        self._odds = np.cumsum([counts[group] ** -0.6 for group in groups])
        self._pictures = [
            [halvings(picture, levels) for picture in (each.picture, _flat(each), _moved(each, self._random))]
            for each in examples
        ]

    def batch(self, count: int) -> CropBatch:
        pictures, *places = map(np.array, zip(*(self._crop(*self._aim()) for _ in range(count)), strict=True))
        return CropBatch(pictures, places[1], *self._targets(*places))

    def _aim(self) -> tuple[int, int, Array]:
        """An example, a level, and a point at the working scale."""
        random = self._random
        if random.random() > _ELSEWHERE:
            index, label = self._aims[np.searchsorted(self._odds, random.random() * self._odds[-1])]
            box = self._boxes[index, label]
            level = min(int(level_of(sizes(box) * random.uniform(0.8, 1.25))), self._levels - 1)
        elif self._mistakes and random.random() < 0.6:
            index, level, box = self._mistakes[int(random.integers(len(self._mistakes)))]
        else:
            index, level = (
                int(random.integers(len(self._pictures))),
                min(random.geometric(0.6), self._levels) - 1,
            )
            return index, level, random.random(2) * self._pictures[index][0][0].size
        return index, level, centres(box) + random.uniform(-0.25, 0.25, 2) * SIDE * 2**level

    def _crop(self, index: int, level: int, middle: Array) -> tuple[Array, int, int, Array, Array]:
        """A picture, its example and level, and where its pixel p lies: at origin + p * step."""
        random = self._random
        luck = random.random()
        source = self._pictures[index][1 if luck < _FLAT else 2 if luck < _FLAT + _MOVED else 0][level]
        across = down = 2 ** random.uniform(-_ZOOM, _ZOOM)
        span = SIDE * down
        left, top = (
            max(min(at / 2**level - span / 2, side - span), 0)
            for at, side in zip(middle, source.size, strict=True)
        )
        if random.random() < 0.5:
            left, across = left + span, -across
        affine = (across, 0, left, 0, down, top)
        picture = source.transform((SIDE, SIDE), Image.Transform.AFFINE, affine, Image.Resampling.BILINEAR)
        origin, step = np.array([[left, top], [across, down]], np.float32) * 2**level
        return np.asarray(picture), index, level, origin, step

    def _targets(self, indices: Array, levels: Array, origins: Array, steps: Array) -> tuple[Array, ...]:
        """The rest of a batch. Arrays are (crops, labels, ...), with the labels inside each crop first."""
        corners = (self._boxes[indices].reshape(len(indices), -1, 2, 2) - origins[:, None, None]) / steps[
            :, None, None
        ]
        corners = np.sort(corners, axis=2).reshape(len(indices), -1, 4)
        inside = (corners[..., :2].max(-1) < SIDE) & (corners[..., 2:].min(-1) > 0)
        labels = np.argsort(~inside, axis=1, kind="stable")[:, : max(inside.sum(1).max(), 1)]
        crops, examples = np.arange(len(indices))[:, None], indices[:, None]
        size, boxes = sizes(corners[crops, labels]), corners[crops, labels].clip(0, SIDE)
        unfit = np.where(inside[crops, labels], misfit(size, levels[:, None], self._levels), np.inf)
        usable = self._usable[examples, labels]
        wanted = usable & (unfit <= 1) & (sizes(boxes) > 0.7 * size)

        extents = np.maximum(sides(boxes), 1)
        offsets = centres(boxes)[..., None] - _GRID  # (crops, labels, 2, cells)
        spread = np.square(offsets / np.maximum(extents / 4, 2.5)[..., None]).sum(2)
        places = (origins[..., None] + _GRID * steps[..., None])[:, None] - self._shifts[
            examples, labels, :, None
        ]
        xs, ys = (places[:, :, i].astype(np.int32).clip(0, self._owners.shape[2 - i] - 1) for i in range(2))
        owners = self._owners[examples[..., None], ys, xs]
        nearness = np.exp(
            -0.5 * spread.clip(0, 40) - np.float32(3) * ((owners >= 0) & (owners != labels[..., None]))
        )
        nearness /= np.maximum(nearness.max(2, keepdims=True), 1e-3)

        heat = (nearness * wanted[..., None]).max(1)
        doubtful = ((spread < 5) & (~wanted & (unfit < _NEAR_MISS))[..., None]).any(1)
        # One that is not wanted here still has its box taught, so that a stray find merges with the true one.
        weights = nearness * np.where(wanted, 1, 0.4 * (usable & (unfit < 1.6))).astype(np.float32)[..., None]
        nearest = weights.argmax(1)
        offset = offsets[crops, nearest, :, np.arange(_GRID.shape[1])]
        regression = np.concatenate([offset / UNIT, np.log(extents / UNIT)[crops, nearest]], -1)
        kinds = self._kinds[examples, labels][crops, nearest]
        return heat, ~doubtful | (heat > 0.3), weights.max(1), regression, kinds


def _padded(arrays: Sequence[Array], fill: float) -> Array:
    shape = np.max([array.shape for array in arrays], 0)
    pads = ([(0, missing) for missing in shape - array.shape] for array in arrays)
    return np.stack(
        [np.pad(array, pad, constant_values=fill) for array, pad in zip(arrays, pads, strict=True)]
    )


def _flat(example: LabelledPicture) -> Image.Image:
    """The picture with its entities left unrendered, which must still be found."""
    unmoved = np.append(~example.shifts.any(1), False)
    return Image.composite(example.proxies, example.picture, Image.fromarray(unmoved[example.owners]))


def _moved(example: LabelledPicture, random: np.random.Generator) -> Image.Image:
    """Its entities on made-up ground, so that one is still found where the game never put it."""
    ground = Image.fromarray(random.integers(30, 226, (5, 8, 3), np.uint8)).resize(example.picture.size)
    return Image.composite(example.picture, ground, Image.fromarray(example.figures()))
