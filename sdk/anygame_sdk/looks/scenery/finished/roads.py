"""A road runs past a car that only dodges, and has lanes even if the game drew none."""

from __future__ import annotations

import math
from statistics import median

from anygame_sdk.frame import Frame
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.strokes import Fitting, fitting

_WATCHED = 40  # entities
_PAUSE = 0.5  # seconds; frames that are farther apart are not one drive
_LANE, _DASH = 170, 48  # pixels
_WHITE, _YELLOW, _RED = (
    Coat("plain", "marking", color, alpha=alpha)
    for color, alpha in (((244, 240, 228), 190), ((250, 200, 70), 220), ((220, 70, 60), 255))
)


class Roadway:
    """Follows how far the road has moved through the window."""

    def __init__(self) -> None:
        self.axis: int | None = None  # 0 if it runs across, 1 if down, and None if the cars turn
        self._speed = self._travelled = self._time = 0.0

    @property
    def shift(self) -> tuple[int, int]:
        pixels = round(self._travelled)
        return pixels * (self.axis == 0), pixels * (self.axis == 1)

    def watch(self, frame: Frame, cast: Cast) -> None:
        """It moves with whatever comes toward the player, and goes on so while nothing is in view."""
        facing = next((art.facing for art in cast.kinds.values() if art.facing is not None), None)
        self.axis = None if facing is None else int(abs(math.sin(facing)) > 0.5)
        passed, self._time = frame.time - self._time, frame.time
        if self.axis is None or any(frame.camera.offset) or not frame.entities:
            return
        if len(frame.entities) > 1:
            toward = 1 if self.axis else -1
            speeds = [toward * each.velocity[self.axis] for each in frame.entities[:_WATCHED]]
            is_across = any(abs(each.velocity[1 - self.axis]) > 0 for each in frame.entities[:_WATCHED])
            coming = [speed for speed in speeds if speed > 0]
            self._speed = toward * median(coming) if coming else self._speed * is_across * 0.9
        self._travelled += self._speed * passed * (0 < passed < _PAUSE)

    def markings(self, size: tuple[int, int], has_lanes: bool) -> list[Fitting]:
        """Kerbs for a road that fills a window of `size`, and lanes unless it `has_lanes`."""
        if (axis := self.axis) is None:
            return []
        length, width, shift = size[axis], size[1 - axis], self.shift[axis] % (2 * _DASH)
        lanes, starts = max(round(width / _LANE), 2), range(shift - 2 * _DASH, length, 2 * _DASH)
        bars = [(at, 0, 4, length, _YELLOW) for at in (20, width - 24) if not has_lanes]
        for at in (0, width - 12):
            bars += [(at, 0, 12, length, _WHITE), *((at, start, 12, _DASH, _RED) for start in starts)]
        for lane in () if has_lanes else range(1, lanes):
            bars += [(20 + (width - 46) * lane // lanes, start, 6, _DASH, _WHITE) for start in starts]
        return [fitting((a, b, c, d) if axis else (b, a, d, c), coat) for a, b, c, d, coat in bars]
