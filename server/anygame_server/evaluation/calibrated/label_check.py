"""Checking labels against the pictures before anything is learned from them.

The clip says where entities should be, and the video may disagree. A network that believed the clip would
learn bare ground as the entity that is missing from it, and would learn a steady shift away. So each label
is moved to where its entity stands out, and dropped if nothing does.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import centres, sides, sizes
from anygame_server.evaluation.calibrated.contrast import LabelContrast
from anygame_server.evaluation.calibrated.examples import LabelledPicture
from anygame_server.evaluation.calibrated.patches import offsets_from_peers, patch_around, symmetries

_DECOYS = 24
_AT_ONCE = 256  # labels whose decoys are in memory together
_SAMPLED = 96  # labels, at most, that stand for a larger group
_GRID = np.stack(np.meshgrid(*[np.array([0, -1, 1, -2, 2])] * 2), -1).reshape(-1, 2)
_MOST, _SOME = 0.6, 0.15  # shares of labels


def check_labels(examples: Sequence[LabelledPicture], maps: Sequence[Tensor]) -> None:
    """Set each example's `shifts`, and clear `usable` for labels that its picture does not bear out."""
    labels = _Beliefs(examples, LabelContrast(examples, maps))
    seen, everything = labels.seen, np.arange(len(labels.drawn))
    labels.move(everything, labels.shift_of_all(everything))
    if labels.drawn.mean() > _SOME:  # or the searches would only find whatever else the video shows
        labels.move(everything, labels.shift_to_symmetry(everything, least=2.5, gain=0.12))
        for kind in np.unique(seen.kinds):
            rows = np.flatnonzero(seen.kinds == kind)
            labels.move(rows, labels.shift_of_kind(rows))
            least = max(0.14 * float(np.median(sides(seen.boxes[rows])[:, 0])), 3)
            labels.move(rows, labels.shift_to_symmetry(rows, least, gain=0.25))
            labels.align_with_peers(rows)
    for index, example in enumerate(examples):
        rows = seen.examples == index
        example.shifts[seen.labels[rows]] = labels.shifts[rows]
        example.usable[seen.labels[rows]] = labels.drawn[rows]


class _Beliefs:
    """What is believed of each label so far. Methods take the rows of a group of them."""

    def __init__(self, examples: Sequence[LabelledPicture], seen: LabelContrast) -> None:
        self._examples, self.seen = examples, seen
        self.shifts = np.zeros((len(seen.kinds), 2), np.float32)
        self.drawn = _drawn(seen, np.arange(len(seen.kinds)), self.shifts)

    def move(self, rows: Array, shift: Array) -> None:
        """Shift a group, if most of it is then drawn."""
        if shift.any() and (drawn := _drawn(self.seen, rows, self.shifts[rows] + shift)).mean() > 0.75:
            self.shifts[rows] += shift
            self.drawn[rows] = drawn

    def shift_of_all(self, rows: Array) -> Array:
        shift, gain = self._strongest(rows, reach=1.5)
        return shift * (gain > 1.06)

    def shift_of_kind(self, rows: Array) -> Array:
        """Art has offsets of its own, and above all it stands up from its box, as a tree's crown does."""
        shift, gain = self._strongest(rows, reach=0.75)
        share = shift / np.median(sides(self.seen.boxes[rows]), axis=0)
        needed = 2 if np.abs(share).max() > 0.4 else 1.6 if share[1] < -0.15 else 1.2
        return shift * (gain > needed and np.abs(shift).max() >= 4)

    def shift_to_symmetry(self, rows: Array, least: float, gain: float) -> Array:
        """Most art is roughly its own mirror image, which gives its middle sharply, from left to right."""
        rows = _sample(rows[self.drawn[rows]])
        if len(rows) < 4:
            return np.zeros(2)
        patches, widths = self._patches(rows), sides(self.seen.boxes[rows])[:, 0]
        shifts = np.arange(-20, 21) * np.median(widths) / 48
        fits = np.zeros(len(shifts))
        for kind in np.unique(self.seen.kinds[rows]):
            own = self.seen.kinds[rows] == kind
            fits += own.mean() * symmetries(patches[own], shifts / np.median(widths[own]))
        shift = np.array([shifts[fits.argmax()], 0])
        here, there = self._strengths(rows, np.array([(0, 0), shift]))
        return shift * (abs(shift[0]) >= least and fits.max() > max(fits[20] + gain, 0.45) and there > here)

    def align_with_peers(self, rows: Array) -> None:
        """Shift those that are drawn off their boxes when others of their kind are not."""
        rows = rows[self.drawn[rows]]
        if len(rows) > 1:
            offsets = offsets_from_peers(self._patches(rows), self.seen.ids[rows]) * sides(
                self.seen.boxes[rows]
            )
            places = np.stack([np.zeros_like(offsets), offsets], 1)
            here, there = np.linalg.norm(self.seen.contrasts(rows, places, self.shifts[rows]), axis=-1).T
            self.shifts[rows] += offsets * (there > here)[:, None]

    def _strongest(self, rows: Array, reach: float) -> tuple[Array, float]:
        """The shift, within about `reach` entity sizes, at which a group stands out most, and its gain."""
        rows = _sample(rows)
        step = reach * max(float(np.median(sizes(self.seen.boxes[rows]))), 12) / 3
        best, strengths = np.zeros(2), []
        for spacing in (step, step / 2.5, step / 6):
            places = best + _GRID * spacing
            strengths.append(self._strengths(rows, places))
            best = places[strengths[-1].argmax()]
        return best, strengths[-1].max() / (strengths[0][0] + 1e-6)

    def _strengths(self, rows: Array, places: Array) -> Array:
        """For each further shift, the contrast that labels share with their kind."""
        peers = self.seen.kinds[rows, None] == self.seen.kinds[rows]
        means = (peers / peers.sum(1, keepdims=True)).astype(np.float32)
        contrasts = self.seen.contrasts(rows, places[None], self.shifts[rows])
        return np.linalg.norm(np.tensordot(means, contrasts, 1), axis=-1).mean(0)

    def _patches(self, rows: Array) -> Array:
        boxes = self.seen.boxes[rows] + np.tile(self.shifts[rows], 2)
        pictures = (self._examples[index].picture for index in self.seen.examples[rows])
        return np.array([patch_around(*each) for each in zip(pictures, boxes, strict=True)])


def _sample(rows: Array) -> Array:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLED)).astype(int)]


def _drawn(seen: LabelContrast, rows: Array, shifts: Array) -> Array:
    """Whether the picture shows something at each of these labels."""
    drawn = np.zeros(len(rows), bool)
    for kind in np.unique(seen.kinds[rows]):
        own = seen.kinds[rows] == kind
        drawn[own] = _kind_drawn(seen, rows[own], shifts[own])
    return drawn


def _kind_drawn(seen: LabelContrast, rows: Array, shifts: Array) -> Array:
    """A label must beat decoys: in likeness to its kind elsewhere, or in sheer contrast.

    One in eight does so by chance, so a kind counts only if most of its labels do, or some do by far.
    """
    own = seen.contrasts(rows, np.zeros((1, 1, 2)), shifts)[:, 0]
    peers, boxes = _sample(np.arange(len(rows))), seen.boxes[rows]
    apart = (np.abs(centres(boxes)[:, None] - centres(boxes[peers])) > sides(boxes)[:, None]).any(-1)
    usual = apart.astype(np.float32) @ own[peers] / apart.sum(1, keepdims=True).clip(1)
    strength = np.linalg.norm(usual, axis=1).clip(1e-6)
    likeness = (own * usual).sum(1) / strength
    random, measures = np.random.default_rng(0), []
    for start in range(0, len(rows), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        decoys = _decoys(seen, rows[part], shifts[part], random)
        alike = np.einsum("rdc,rc->rd", decoys, usual[part]) / strength[part, None]
        measures.append((alike, np.linalg.norm(decoys, axis=2), decoys[..., -1].copy()))
    chance, lengths, oddness = map(np.concatenate, zip(*measures, strict=True))
    contrast = np.maximum(
        np.linalg.norm(own, axis=1) / (_bar(lengths) + 0.05), own[:, -1] / (_bar(oddness) + 0.5)
    )
    margin = np.maximum(likeness / (_bar(chance) + 0.05), contrast)
    shown = (margin > 1).mean() >= _MOST or (margin > 2).mean() >= _SOME
    typical = (likeness > 0.35 * strength) & (likeness > np.quantile(chance, 0.8, axis=1))
    return shown & (typical | (contrast > 1))


def _bar(decoys: Array) -> Array:
    """The best of each row, unless a few far outdo the rest, as those that fall on a ghost do."""
    return np.minimum(decoys.max(1), 2.5 * np.quantile(np.abs(decoys), 0.75, axis=1)).clip(0)


def _decoys(seen: LabelContrast, rows: Array, shifts: Array, random: np.random.Generator) -> Array:
    """Each label's contrast at random places like its own. Many are level with it, as on a horizon."""
    places = random.uniform(0, 4096, (len(rows), 6 * _DECOYS, 2)).astype(np.float32)
    places[:, ::3, 1] = 0
    fittest = np.argsort(seen.unfitness(rows, places), axis=1, kind="stable")[:, :_DECOYS, None]
    return seen.contrasts(rows, np.take_along_axis(places, fittest, 1), shifts)
