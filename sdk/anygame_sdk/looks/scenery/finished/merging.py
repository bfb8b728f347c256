"""Merges whatever has stopped moving into the picture behind it, so that a still frame is one blit."""

from __future__ import annotations

from itertools import takewhile

import numpy as np

from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.finishes.finish import Steps, finished
from anygame_sdk.looks.scenery.finished.workshop import Workshop

_STILL = 8  # frames
_ROWS = 60_000  # pixels blended at a time


class Merger:
    """The picture is the same, merged or not."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._merged: tuple[Bitmap, list[Blit], Bitmap] | None = None  # a base, blits, and both as one
        self._base: Bitmap | None = None
        self._still: list[Blit] = []  # the first blits of the last `_frames` frames
        self._frames = 0
        self._steps: Steps[Bitmap] | None = None

    def merge(self, base: Bitmap, blits: list[Blit]) -> tuple[Bitmap, list[Blit]]:
        if self._merged and (self._merged[0] is not base or blits[: len(self._merged[1])] != self._merged[1]):
            self._merged = None
        _, done, picture = self._merged or (base, [], base)
        if len(done) == len(blits):
            return picture, []
        is_first = self._base is None
        if base is not self._base or not self._frames:
            self._base, self._frames, self._steps = base, 0, None
            self._still = list(takewhile(lambda blit: blit[0].blend == "normal", blits))
        elif blits[: len(self._still)] != self._still:
            pairs = takewhile(lambda pair: pair[0] == pair[1], zip(blits, self._still, strict=False))
            self._still, self._steps = [blit for blit, _ in pairs], None
        self._frames += 1
        if self._frames >= _STILL or (is_first and not self._workshop.live):
            if len(self._still) <= len(done):
                self._frames = 0
            elif merged := self._advance(picture, self._still[len(done) :]):
                self._merged, self._frames = (base, self._still, merged), 0
                return merged, blits[len(self._still) :]
        return picture, blits[len(done) :]

    def _advance(self, picture: Bitmap, blits: list[Blit]) -> Bitmap | None:
        self._steps = self._steps or _merged(picture, blits)
        if not self._workshop.live:
            return finished(self._steps)
        while self._workshop.has_time and not self._workshop.is_behind:
            with self._workshop.working():
                try:
                    next(self._steps)
                except StopIteration as end:
                    return end.value
        return None


def _merged(picture: Bitmap, blits: list[Blit]) -> Steps[Bitmap]:
    """With the very arithmetic of pygame's blitters."""
    canvas = picture.pixels.copy()
    height, width, _ = canvas.shape
    for bitmap, (x, y) in blits:
        left, right = max(x, 0), min(x + bitmap.pixels.shape[1], width)
        end, rows = min(y + len(bitmap.pixels), height), _ROWS // max(right - left, 1) + 1
        for top in range(max(y, 0), end, rows) if left < right else ():
            yield
            under = canvas[top : min(top + rows, end), left:right]
            above = np.ascontiguousarray(bitmap.pixels[top - y : top - y + len(under), left - x : right - x])
            alpha = ((above.view(np.uint32) >> 24) * np.uint32(0x01010101)).view(np.uint8)
            under += above - ((under.astype(np.uint16) + 1) * alpha >> 8).astype(np.uint8)
    return Bitmap(canvas)
