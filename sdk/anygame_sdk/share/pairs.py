"""One video for each view, with the game above it in every frame. So the two cannot drift apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.share.cut import Cut, fitted
from anygame_sdk.share.views import View
from anygame_sdk.sizes import Size
from anygame_sdk.video import write_pictures

#: Rows between the two, so that the codec bleeds neither into the other.
GUTTER = 16
_MAX_RATE = 10_000_000  # bits a second
_BUFFER_SECONDS = 2


def both_sides(cut: Cut, view: View, place: int, size: Size) -> tuple[Array, Array]:
    """The game and the view at a place in the cut."""
    index = cut.frames[place]
    frame = cut.clip[index]
    return fitted(frame.passes["final"], size), fitted(view.picture(index, frame), size)


def stacked(cut: Cut, view: View, place: int) -> Array:
    before, after = both_sides(cut, view, place, cut.size)
    edges = (np.repeat(row, GUTTER // 2, axis=0) for row in (before[-1:], after[:1]))
    return np.concatenate([before, *edges, after])


def bit_rate(cut: Cut, max_bytes: int) -> int:
    """The most bits a second that keep a video of this cut under `max_bytes`."""
    index_bytes = 4096 + 32 * len(cut.frames)
    return min(int((max_bytes - index_bytes) * 8 / (cut.seconds + _BUFFER_SECONDS)), _MAX_RATE)


def write_pair(path: Path, cut: Cut, view: View, rate: int, report: Callable[[float], None]) -> None:
    def pictures() -> Iterator[Array]:
        for place in range(len(cut.frames)):
            report(place / len(cut.frames))
            yield stacked(cut, view, place)

    # Key frames are close together, so that scrubbing is quick.
    x264 = {"crf": "19", "g": "60", "maxrate": str(rate), "bufsize": str(rate * _BUFFER_SECONDS)}
    write_pictures(path, pictures(), [start / 1000 for start in cut.starts[:-1]], x264=x264)
