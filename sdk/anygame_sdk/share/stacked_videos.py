"""One video for each view, with the game above it in every frame. So the two cannot drift apart."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

from anygame_sdk.frame import Array
from anygame_sdk.parallel import threaded_map
from anygame_sdk.share.excerpt import Excerpt
from anygame_sdk.share.scaling import SHRINKABLE, Picture, Scaler, shrunk
from anygame_sdk.share.views import PageView
from anygame_sdk.sizes import Size
from anygame_sdk.video.reading import EXACT_COLOR
from anygame_sdk.video.writing import video_encoder

GUTTER = 16  # rows
_MAX_RATE = 10_000_000  # bits a second
_BUFFER_SECONDS = 2
# Key frames are close together, so that scrubbing is quick. Several videos are encoded at once.
_X264 = {"crf": "19", "g": "60", "threads": "3"}
# For passes of flat colour. This preset is sharper at the same CRF, so it takes a higher one.
_FLAT_X264 = {"preset": "superfast", "crf": "22", "x264-params": "partitions=none:weightp=0:scenecut=0"}


def gutter(size: Size) -> int:
    """Rows that keep the codec from bleeding one into the other. The lower starts on an even row."""
    return GUTTER - size[1] % 2


def bit_rate(excerpt: Excerpt, max_bytes: int) -> int:
    """The most bits a second that keep a video of this excerpt under `max_bytes`."""
    index_bytes = 4096 + 32 * len(excerpt.frames)
    return min(int((max_bytes - index_bytes) * 8 / (excerpt.seconds + _BUFFER_SECONDS)), _MAX_RATE)


def write_stacked_videos(
    folder: Path, excerpt: Excerpt, views: Mapping[int, PageView], rate: int, report: Callable[[float], None]
) -> Generator[tuple[int, Array, dict[int, Picture]]]:
    """Write the videos of these numbered views, and view 0's poster, in one reading of the clip.

    Yields each place in the excerpt with the game's picture and the views', for the GIF and thumbnails.
    """
    times = [start / 1000 for start in excerpt.starts[:-1]]
    size = excerpt.size[0], 2 * excerpt.size[1] + gutter(excerpt.size)
    usual = {**_X264, "maxrate": str(rate), "bufsize": str(rate * _BUFFER_SECONDS)}
    game_scaler, scalers = Scaler(excerpt.size), {number: Scaler(excerpt.size) for number in views}
    flat = {number for number, view in views.items() if view.pass_name in SHRINKABLE}

    def read(index: int) -> tuple[Array, dict[int, Picture]]:
        frame = excerpt.clip[index]
        small = shrunk(frame, excerpt.size) if flat else frame
        pictures = {n: view.picture(index, small if n in flat else frame) for n, view in views.items()}
        return frame.passes["final"], pictures

    with ExitStack() as stack:
        encoders = {
            number: stack.enter_context(
                video_encoder(
                    folder / f"view-{number}.mp4",
                    times,
                    size,
                    x264=usual | _FLAT_X264 if number in flat else usual,
                )
            )
            for number in views
        }
        reading = stack.enter_context(closing(threaded_map(read, excerpt.frames, 1)))  # one, to read in order
        for place, (game, pictures) in enumerate(reading):
            report(place / len(excerpt.frames))
            upper = game_scaler.yuv(game)
            for number in views:
                pair = _stacked(upper, scalers[number].yuv(pictures[number]))
                if place == number == 0:
                    poster = pair.to_ndarray(format="rgb24", interpolation=EXACT_COLOR)
                    Image.fromarray(poster[: size[1], : size[0]]).save(folder / "poster.jpg", quality=85)
                encoders[number](pair)
            yield place, game, pictures


def _stacked(upper: av.VideoFrame, lower: av.VideoFrame) -> av.VideoFrame:
    """Each one's edge is repeated into the gutter, and into the padding that makes the sides even."""
    width, height = upper.width, upper.height
    pair = av.VideoFrame(width + width % 2, 2 * height + GUTTER, "yuv420p")
    pair.colorspace, pair.color_range = Colorspace.ITU709.value, ColorRange.MPEG
    for planes, step in zip(
        zip(pair.planes, upper.planes, lower.planes, strict=True), (1, 2, 2), strict=True
    ):
        both, above, below = map(_samples, planes)
        (rows, columns), start = above.shape, (height + gutter((width, height))) // step
        middle, inner = (rows + start) // 2, both[:, :columns]
        inner[:rows], inner[rows:middle], inner[middle:start] = above, above[-1], below[0]
        inner[start : start + rows], inner[start + rows :] = below, below[-1]
        both[:, columns:] = inner[:, -1:]
    return pair


def _samples(plane: VideoPlane) -> Array:
    samples = np.frombuffer(plane, np.uint8)  # type: ignore[call-overload]
    return samples.reshape(plane.height, plane.line_size)[:, : plane.width]
