"""Estimating a 2D camera from the outlines that move together."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.labels import NOTHING

_NEAR, _FAR = 2, 30  # pixels searched around the expected place: first, and when that fails
_POINTS = 60  # on the outlines of each kind
_SCENERY_VOTES = 4  # the scenery counts as this many kinds
_TO_START = 1.05  # votes that a still camera needs to move, so that one kind's march never moves it
_KEY_FRAMES = 24
_MARGIN = 96


class Scrolling:
    """Matches each frame to a key frame, not to the last one, so that rounding does not add up."""

    def __init__(self, is_scenery: Array) -> None:
        self._is_scenery = is_scenery  # for each label
        self._offset, self._step, self._key_offset = np.zeros((3, 2), int)
        self._age = 0
        self._rest = _KEY_FRAMES  # frames since it last moved
        self._votes = 0.0  # of the last match
        self._weights: Array = np.zeros(0, np.float32)
        self._random = np.random.default_rng(0)

    def follow(self, labels: Array) -> tuple[int, int]:
        """The world position of this frame's top left."""
        if len(self._weights):
            self._match(labels)
        self._age += 1
        away = np.abs(self._offset - self._key_offset).max()
        if not len(self._weights) or self._age >= _KEY_FRAMES or away > min(labels.shape) / 6:
            self._take_key(labels)
        return int(self._offset[0]), int(self._offset[1])

    def _match(self, labels: Array) -> None:
        padded = np.pad(labels, _MARGIN, constant_values=NOTHING)
        here = self._offset - self._key_offset
        if not self._step.any() and self._search(padded, here, 0)[1] > 0.97 * self._votes and self._age > 1:
            self._rest += 1
            return
        shift, votes = self._search(padded, here + self._step, _NEAR)
        if votes < 0.8 * self._votes or np.abs(shift - here - self._step).max() == _NEAR:
            rough = self._search(padded, here, _FAR, stride=2)[0]
            shift, votes = max((shift, votes), self._search(padded, rough, _NEAR), key=lambda one: one[1])
        needed = _TO_START if self._rest >= _KEY_FRAMES else 0.12
        if votes < self._search(padded, here, 0)[1] + needed:
            shift = here
        if votes < 0.4 * self._votes:  # a cut
            shift, self._age = here, _KEY_FRAMES
        self._step, self._offset, self._votes = shift - here, self._key_offset + shift, votes
        self._rest = 0 if self._step.any() else self._rest + 1

    def _search(self, padded: Array, centre: Array, radius: int, stride: int = 1) -> tuple[Array, float]:
        """The shift from the key frame that most outlines agree on, and their votes."""
        steps = np.arange(-radius, radius + 1, stride)
        moves = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        starts = (_MARGIN - centre - moves) @ (1, padded.shape[1])
        found = padded.take(starts[:, None, None] + self._places, mode="clip") == self._labels
        votes = (found[:, 0] & found[:, 1]) @ self._weights
        best = (votes - 0.003 * np.abs(moves).sum(axis=1)).argmax()
        return centre + moves[best], float(votes[best])

    def _take_key(self, labels: Array) -> None:
        """Pairs of points astride outlines. Several spans make a match peak, but not too sharply."""
        width = labels.shape[1]
        places = np.concatenate([_astride(labels, step, span) for step in (1, width) for span in (1, 3, 5)])
        sides = labels.take(places)
        grounds = self._is_scenery.take(sides, mode="clip")
        usable = grounds.any(axis=1) & (sides < NOTHING).all(axis=1) & (sides[:, 0] != sides[:, 1])
        groups = np.where(grounds.all(axis=1), NOTHING, np.where(grounds[:, 0], sides[:, 1], sides[:, 0]))
        chosen, weights = [np.zeros(0, int)], [np.zeros(0)]
        for group in np.unique(groups[usable]):
            members = np.flatnonzero(usable & (groups == group))
            votes = _SCENERY_VOTES if group == NOTHING else 1
            chosen.append(self._random.choice(members, min(len(members), votes * _POINTS), replace=False))
            weights.append(np.full(len(chosen[-1]), min(votes, len(members) / 400) / len(chosen[-1])))
        places = places[np.concatenate(chosen)].T
        self._labels, self._places = labels.take(places), places + places // width * 2 * _MARGIN
        self._weights = np.concatenate(weights).astype(np.float32)
        self._key_offset, self._age, self._votes = self._offset, 0, 0.8 * float(self._weights.sum())


def _astride(labels: Array, step: int, span: int) -> Array:
    """Flat indices of two points `span` pixels apart, around each change between neighbours `step` apart."""
    flat, width = labels.ravel(), labels.shape[1]
    before = np.flatnonzero(flat[step:] != flat[:-step])
    before = before[(before >= 3 * width) & (before < flat.size - 3 * width) & ((before + 3) % width >= 6)]
    return before[:, None] + np.array([-(span // 2), span // 2 + 1]) * step
