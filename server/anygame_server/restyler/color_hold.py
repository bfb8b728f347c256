"""Holds a long video's colours still.

Matching each window to the one before would pass every error on. So each kind and material keeps the colour
of the window that first showed it, and every later frame is graded to what its own mix of them should give.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_server.restyler.canvas import ModelCanvas

_Thing = tuple[str, str]  # "kind", "material" or "sky", and its name

_GAINS = (0.7, 1.4)
_FLAT = 9.0  # a variance that is added to both sides, so that a flat picture's noise is not amplified
_ENOUGH = 0.5  # the share of a frame that must be known for its grade to count in full
_LEAST_SHARE = 0.05  # a glimpse of less than this share of one frame does not set a colour


class ColorHold:
    def __init__(self, canvas: ModelCanvas) -> None:
        self._canvas = canvas
        self._moments: dict[_Thing, Array] = {}  # [2, 3]: the mean of each channel, and of its square

    def hold(self, video: Array, frames: Iterable[Frame]) -> None:
        """Grade a window in place, and learn the colours of what is new in it."""
        totals: dict[_Thing, Array] = {}
        for picture, frame in zip(video, frames, strict=True):
            things, labels = _labels(frame)
            if self._moments:
                self._grade(picture, things, self._sums(picture, frame, labels, len(things)))
            for thing, sums in zip(things, self._sums(picture, frame, labels, len(things)), strict=True):
                totals[thing] = totals.get(thing, 0) + sums
        for thing, sums in totals.items():
            if sums[0, 0] >= _LEAST_SHARE:
                self._moments.setdefault(thing, sums[1:] / sums[0])

    def _sums(self, picture: Array, frame: Frame, labels: Array, count: int) -> Array:
        """[things, 3, 3]: each thing's share of the frame, and that times its two moments, by channel."""
        stride = len(picture) // 256 + 1
        pixels = self._canvas.crop(picture, frame.size)[::stride, ::stride].astype(np.float64)
        sides = zip(pixels.shape, labels.shape, strict=False)
        labels = labels[np.ix_(*(((np.arange(new) + 0.5) * old / new).astype(int) for new, old in sides))]
        powers = np.ones_like(pixels), pixels, pixels * pixels
        sums = [[np.bincount(labels.ravel(), p[..., c].ravel(), count) for c in range(3)] for p in powers]
        return np.moveaxis(np.array(sums), -1, 0) / labels.size

    def _grade(self, picture: Array, things: list[_Thing], sums: Array) -> None:
        known = [place for place, thing in enumerate(things) if thing in self._moments]
        if not (share := sums[known, 0, 0].sum()):
            return
        mean, square = sums[known, 1:].sum(axis=0) / share
        due_mean, due_square = sum(sums[k, 0] * self._moments[things[k]] for k in known) / share
        gain = np.sqrt((due_square - due_mean**2 + _FLAT) / (square - mean**2 + _FLAT)).clip(*_GAINS)
        levels = np.arange(256)[:, None]
        change = (levels - mean) * gain + due_mean - levels
        table = np.rint(levels + change * min(share / _ENOUGH, 1)).clip(0, 255).astype(np.uint8)
        for channel in range(3):
            picture[..., channel] = table[:, channel].take(picture[..., channel])


def _labels(frame: Frame) -> tuple[list[_Thing], Array]:
    """The things in a frame, and for each pixel the place of its own among them."""
    things = [("material", material.name) for material in frame.materials] + [("sky", "")]
    labels = frame.passes["material"].astype(np.int32)
    if "depth" in frame.stored:
        labels[frame.stored["depth"] == 0] = len(things) - 1
    kinds = dict.fromkeys(entity.kind for entity in frame.entities)
    places = {kind: place for place, kind in enumerate(kinds, len(things))}
    Coverage.of(frame).paint(labels, lambda entity: places[entity.kind])
    return [*things, *(("kind", kind) for kind in kinds)], labels
