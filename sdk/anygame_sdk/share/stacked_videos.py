"""Videos that have the game in every frame, beside one look or up to three passes. So none can drift."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import av
from PIL import Image

from anygame_sdk.clip import Playback
from anygame_sdk.parallel import threaded_map
from anygame_sdk.restyling import Overlays
from anygame_sdk.share.excerpt import MAX_FPS, Excerpt
from anygame_sdk.share.scaling import SHRINKABLE, Picture, Scaler, shrunk
from anygame_sdk.share.views import PageView
from anygame_sdk.sizes import Size
from anygame_sdk.video.reading import EXACT_COLOR
from anygame_sdk.video.sound import BIT_RATE
from anygame_sdk.video.writing import planes, video_encoder, yuv_frame

GUTTER = 16  # pixels between cells, which keep the codec from bleeding one into another
_MAX_BLOCKS = 522_240 // MAX_FPS  # of 16x16 pixels in a frame, at H.264's level 4.2
_MAX_RATE = 10_000_000  # bits a second
_BUFFER_SECONDS = 2
# Key frames are close together, so that scrubbing is quick. Threads and looking ahead both hold pictures.
_X264 = {"crf": "19", "g": "60", "threads": "2", "x264-params": "weightp=0:scenecut=0:rc-lookahead=4"}
# For passes of flat colour. This preset is sharper at the same CRF, so it takes a higher one.
_FLAT_X264 = {"preset": "superfast", "crf": "22", "x264-params": "partitions=none:weightp=0:scenecut=0"}


@dataclass(frozen=True)
class Stack:
    """A video's layout: the game and then `views`, by number, in two rows of cells."""

    views: Mapping[int, PageView]
    cell: Size

    @property
    def file(self) -> str:
        return f"view-{min(self.views)}.mp4"

    @property
    def is_flat(self) -> bool:
        return all(view.pass_name in SHRINKABLE for view in self.views.values())

    @property
    def corners(self) -> list[tuple[int, int]]:
        """Each cell's top left, which is on even pixels."""
        across, down = (side + GUTTER - side % 2 for side in self.cell)
        return [(0, 0), (0, down), (across, 0), (across, down)][: 2 if len(self.views) == 1 else 4]

    @property
    def size(self) -> Size:
        return self.corners[-1][0] + self.cell[0], self.corners[-1][1] + self.cell[1]


def plan_stacks(views: Sequence[PageView], size: Size) -> list[Stack]:
    """Passes of flat colour share a video in threes, at `size` or as near to it as phones can play."""
    flat = [number for number, view in enumerate(views) if view.pass_name in SHRINKABLE]
    groups = [[number] for number in range(len(views)) if number not in flat]
    groups += [flat[first : first + 3] for first in range(0, len(flat), 3)]
    cells = [(width, max(round(width * size[1] / size[0]), 1)) for width in range(size[0], 0, -1)]
    return [
        next(filter(_plays, (Stack({number: views[number] for number in group}, cell) for cell in cells)))
        for group in groups
    ]


def _plays(stack: Stack) -> bool:
    return math.prod(math.ceil(side / 16) for side in stack.size) <= _MAX_BLOCKS


def bit_rate(excerpt: Excerpt, max_bytes: int) -> int:
    """The most bits a second that keep a video of this excerpt under `max_bytes`."""
    index_bytes = 4096 + 32 * len(excerpt.frames)
    sound_bytes = excerpt.seconds * BIT_RATE / 7 if excerpt.sound else 0  # with their own index
    return min(
        int((max_bytes - index_bytes - sound_bytes) * 8 / (excerpt.seconds + _BUFFER_SECONDS)), _MAX_RATE
    )


def write_stacked_videos(
    folder: Path, excerpt: Excerpt, stacks: Sequence[Stack], rate: int, report: Callable[[float], None]
) -> Generator[tuple[int, av.VideoFrame, dict[int, av.VideoFrame]]]:
    """Write these videos, and view 0's poster, in one reading of the clip.

    Yields each place in the excerpt with the game's picture and the views', for the GIF and thumbnails.
    """
    times = [start / 1000 for start in excerpt.starts[:-1]]
    usual = {**_X264, "maxrate": str(rate), "bufsize": str(rate * _BUFFER_SECONDS)}
    game_scalers = {stack.cell: Scaler(stack.cell) for stack in stacks}
    scalers = {number: Scaler(stack.cell) for stack in stacks for number in stack.views}
    frames, overlays = Playback(excerpt.clip), Overlays()

    def read(index: int) -> tuple[Picture, dict[int, Picture]]:
        frame, pictures = frames[index], dict[int, Picture]()
        for stack in stacks:
            source = shrunk(frame, stack.cell) if stack.is_flat else frame
            pictures |= {number: view.picture(index, source) for number, view in stack.views.items()}
        return overlays.over(frame, frame.passes["color"]), pictures

    def encoder(stack: Stack) -> AbstractContextManager[Callable[[av.VideoFrame], None]]:
        x264 = usual | _FLAT_X264 if stack.is_flat else usual
        return video_encoder(folder / stack.file, times, stack.size, sound=excerpt.sound, x264=x264)

    with ExitStack() as opened:
        encoders = [opened.enter_context(encoder(stack)) for stack in stacks]
        reading = opened.enter_context(closing(threaded_map(read, excerpt.frames, 1)))  # one, to go in order
        for place, (game, pictures) in enumerate(reading):
            report(place / len(excerpt.frames))
            games = {cell: scaler.yuv(game) for cell, scaler in game_scalers.items()}
            shown = {number: scalers[number].yuv(picture) for number, picture in pictures.items()}
            for stack, encode in zip(stacks, encoders, strict=True):
                whole = _stacked(stack, [games[stack.cell], *(shown[number] for number in stack.views)])
                if place == 0 and 0 in stack.views:
                    poster = whole.to_ndarray(format="rgb24", interpolation=EXACT_COLOR)
                    Image.fromarray(poster).save(folder / "poster.jpg", quality=85)
                encode(whole)
            yield place, games[stacks[0].cell], shown


def _stacked(stack: Stack, pictures: Sequence[av.VideoFrame]) -> av.VideoFrame:
    """Each one's edges are repeated to the middle of the gutter. A spare cell repeats the last picture."""
    whole = yuv_frame(*stack.size)
    for (x, y), picture in zip(stack.corners, [*pictures, pictures[-1]], strict=False):
        for plane, samples, step in zip(planes(whole), planes(picture), (1, 2, 2), strict=True):
            (rows, columns), edge = samples.shape, GUTTER // 2 // step
            top, left = edge * bool(y), edge * bool(x)
            bottom, right = top + rows, left + columns
            area = plane[y // step - top :, x // step - left :][: bottom + edge, : right + edge]
            area[top:bottom, left:right] = samples
            area[:top, left:right], area[bottom:, left:right] = samples[0], samples[-1]
            area[:, :left], area[:, right:] = area[:, left, None], area[:, right - 1, None]
    return whole
