"""Hides the parts of a 3D frame's sprites that scenery stands in front of."""

from __future__ import annotations

from bisect import bisect_right

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.draw_list import Bitmap


class Occlusion:
    def __init__(self, depth: Array) -> None:
        self._depth = depth
        least, most = depth.min(axis=1), depth.max(axis=1)
        mixed = (least <= 0) & (most > 0)
        most[least <= 0] = np.inf  # the sky
        least[least <= 0] = np.inf
        least[mixed] = np.where(depth[mixed] > 0, depth[mixed], np.float32(np.inf)).min(axis=1)
        # For each row: the least depth in it or above, negated so that it rises, and the most in it or below.
        self._nearness = (-np.minimum.accumulate(least)).tolist()
        self._furthest = np.maximum.accumulate(most[::-1])[::-1].tolist()

    def unhidden(self, bitmap: Bitmap, left: int, top: int, nearest: float) -> Bitmap:
        """A sprite with its corner at (left, top), less what lies behind scenery nearer than `nearest`."""
        right, bottom = left + bitmap.pixels.shape[1], top + len(bitmap.pixels)
        cut = bisect_right(self._nearness, -nearest)  # the first row with anything that near
        if cut >= min(bottom, len(self._furthest)):
            return bitmap
        if cut > top and self._furthest[cut] < nearest:  # as on level ground, it hides all from there down
            return Bitmap(bitmap.pixels[: cut - top])
        x, y = max(left, 0), max(top, 0)
        depth = self._depth[y : max(bottom, 0), x : max(right, 0)]
        hidden = (depth < nearest) & (depth > 0)
        if not hidden.any():
            return bitmap
        pixels, (rows, columns) = bitmap.pixels.copy(), hidden.shape
        pixels.view(np.uint32)[y - top :, x - left :, 0][:rows, :columns][hidden] = 0
        return Bitmap(pixels)
