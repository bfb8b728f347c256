"""Which of a clip's frames a preview shows, when, and at what size."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anygame_sdk.clip import Clip
from anygame_sdk.errors import AnygameError
from anygame_sdk.sizes import Size
from anygame_sdk.video.sound import Sound

MAX_SECONDS = 600
# Two pictures of this area at this rate stay within H.264's level 4.2, which phones decode in hardware.
_MAX_AREA, _MAX_SIDE, MAX_FPS = 1280 * 720, 1600, 68
_MIN_SIDE = 640  # smaller games are enlarged, or video's half-size colour would smear their pixels
_MIN_GAP_MS = 4  # so that a browser can seek to every frame


class ShareError(AnygameError):
    """A preview cannot be made of these inputs."""


@dataclass(frozen=True)
class Excerpt:
    clip: Clip
    frames: Sequence[int]  # indices into the clip
    starts: Sequence[int]  # when each is shown, in milliseconds from the first, and then when the last ends
    size: Size

    @property
    def seconds(self) -> float:
        return self.starts[-1] / 1000

    @property
    def sound(self) -> Sound | None:
        sound, times = self.clip.sound, self.clip.times
        return sound and sound.after(times[self.frames[0]] - times[0])


def choose_excerpt(
    clip: Clip, sizes: Sequence[Size], start: float = 0, seconds: float | None = None
) -> Excerpt:
    """`seconds` of play from `start`, as sharp as the largest of the clip and videos of these `sizes`."""
    times = np.array(clip.times) - clip.times[0]
    if times[-1] <= 0:  # the game's clock never moved
        times = np.arange(len(clip)) / clip.fps
    times = np.maximum.accumulate(times).round(6)
    frames = np.flatnonzero((times >= start) & (times < start + (seconds or math.inf)))
    if not frames.size:
        raise ShareError(
            f"{clip.path} has no frame there: its play runs from 0 to {times[-1]:.1f} seconds. "
            "Lower --start, or raise --seconds."
        )
    times = times[frames] - times[frames[0]]
    if times[-1] > MAX_SECONDS:
        raise ShareError(
            f"That is {times[-1]:.0f} seconds of play, and a preview holds at most {MAX_SECONDS}. "
            "Choose a part, as in --start 60 --seconds 30."
        )
    _, kept = np.unique((times * MAX_FPS).astype(int), return_index=True)
    starts = [0]
    for time in times[kept[1:]]:
        starts.append(max(round(time * 1000), starts[-1] + _MIN_GAP_MS))
    step = round(starts[-1] / (len(starts) - 1) if starts[-1] else 1000 / clip.fps)
    starts.append(starts[-1] + max(step, _MIN_GAP_MS))
    return Excerpt(clip, frames[kept].tolist(), starts, _shown_size(clip.size, sizes))


def _shown_size(own: Size, others: Sequence[Size]) -> Size:
    width, height = own
    wanted = max(_MIN_SIDE // max(own), *(size[0] / width for size in (own, *others)))
    scale = min(wanted, math.sqrt(_MAX_AREA / (width * height)), _MAX_SIDE / max(own))
    return max(round(width * scale), 1), max(round(height * scale), 1)
