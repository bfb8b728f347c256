"""Hides the parts of a 3D frame's sprites that scenery stands in front of."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array
from anygame_sdk.looks.stamps import Box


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

    def unhidden(self, image: Any, box: Box, nearest: float) -> tuple[Any, Box]:
        """A stamp's image and box, less what lies behind scenery that is nearer than `nearest`."""
        left, top, right, bottom = box
        cut = bisect_right(self._nearness, -nearest)  # the first row with anything that near
        if cut >= min(bottom, len(self._furthest)):
            return image, box
        if cut > top and self._furthest[cut] < nearest:  # as on level ground, it hides all from there down
            return image.crop((0, 0, right - left, cut - top)), (left, top, right, cut)
        x, y = max(left, 0), max(top, 0)
        depth = self._depth[y : max(bottom, 0), x : max(right, 0)]
        hidden = (depth < nearest) & (depth > 0)
        if hidden.any():
            mask = Image.frombytes("1", hidden.shape[::-1], hidden.data, "raw", "1;8")
            image, x, y = image.copy(), x - left, y - top
            image.paste((0, 0, 0, 0), (x, y, x + mask.width, y + mask.height), mask.im)
        return image, box
