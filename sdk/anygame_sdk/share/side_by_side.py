"""A game on the left and its restyle on the right."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from anygame_sdk.clip import open_clip
from anygame_sdk.outputs import whole_file
from anygame_sdk.video import open_pictures, write_pictures


def write_side_by_side(
    path: Path, styled: Path, video: Path, still: Path, report: Callable[[str, float], None]
) -> None:
    """Write a `video` of the clip at `path` beside its `styled` pictures, and a `still` of its middle."""
    pictures = open_pictures(styled)
    with open_clip(path) as clip:

        def pair(index: int) -> np.ndarray:
            report("Joining", index / len(clip))
            return np.hstack([clip[index].passes["final"], pictures[index]])

        with whole_file(still) as scratch:
            Image.fromarray(pair(len(clip) // 2)).save(scratch, "PNG")
        write_pictures(video, map(pair, range(len(clip))), clip.times, sound=clip.sound)
