"""Writing pictures as an mp4 that browsers play, or as a folder of PNGs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from anygame_sdk.frame import Array
from anygame_sdk.outputs import (
    FRAME_FILES,
    Claim,
    OutputError,
    claim,
    frame_file,
    refuse_inputs,
    whole_file,
    whole_folder,
)
from anygame_sdk.video.reading import EXACT_COLOR, SIZE_TAG, Pictures
from anygame_sdk.video.sound import Dub, Sound

_TICKS = 90_000  # a second; every common frame rate divides it
_LONGEST_STEP = 3600 * _TICKS  # a longer pause is cut to this: an mp4 cannot hold one of seven hours
_DEFAULT_STEP = _TICKS // 60
_BT709 = 1  # in FFmpeg's lists of matrices, primaries and transfer curves alike
# Without B-frames, frames are stored in the order shown, so uneven durations come out exact.
_X264 = {"crf": "17", "preset": "veryfast", "bf": "0", "g": "120"}
_OTHER_FORMATS = {".agr", ".avi", ".gif", ".jpeg", ".jpg", ".m4v", ".mkv", ".mov", ".png", ".webm", ".webp"}


def is_video_output(path: str | Path) -> bool:
    """Whether `path` asks for an mp4 rather than a folder. Raises when it asks for neither."""
    suffix = Path(path).suffix.lower()
    if path == "":
        raise OutputError("The output has no name. Name an .mp4 file, or a folder for PNG frames.")
    if os.path.isdir(path) or str(path).endswith(("/", os.sep)):
        return False
    if suffix in _OTHER_FORMATS:
        raise OutputError(f"Cannot write {path}: name an .mp4 file, or a folder for PNG frames.")
    return suffix == ".mp4"


def claim_pictures(
    path: str | Path, inputs: Sequence[str | Path | None] = (), *, overwrite: bool = False
) -> AbstractContextManager[Claim]:
    """Claim a user's .mp4 or folder of frames, before the work that `write_pictures` will save."""
    refuse_inputs(path, *inputs)
    return claim(
        path, inputs=inputs, overwrite=overwrite, names=None if is_video_output(path) else [FRAME_FILES]
    )


def write_pictures(
    path: str | Path,
    pictures: Iterable[Array],
    times: Sequence[float],
    *,
    size: tuple[int, int] | None = None,
    metadata: Mapping[str, str] | None = None,
    sound: Sound | None = None,
    x264: Mapping[str, str] | None = None,
) -> None:
    """Write uint8 RGB pictures, one for each of `times` (seconds), to an .mp4 or a folder.

    A video has the width and height in `size`, or else those of its first picture; other pictures are
    letterboxed. A folder has no sound. `path` is untouched unless every picture is written.
    `x264` holds encoder options to use in place of the usual ones.
    """
    if isinstance(pictures, Pictures):
        refuse_inputs(path, pictures.path)
    if len(times) == 0:
        raise OutputError(f"There are no pictures to write to {path}.")
    counted = _counted(pictures, len(times))
    if is_video_output(path):
        with whole_file(path) as scratch:
            _write_video(scratch, counted, _ticks(times), size, metadata or {}, sound, x264 or {})
    else:
        with whole_folder(path) as scratch:
            for index, picture in enumerate(counted):
                write_png(scratch / frame_file(index), picture, metadata or {})


def write_png(path: Path, picture: Array, metadata: Mapping[str, str]) -> None:
    tags = PngInfo()
    for name, text in metadata.items():
        tags.add_text(name, text)
    Image.fromarray(picture).save(path, compress_level=1, pnginfo=tags)


def _counted(pictures: Iterable[Array], expected: int) -> Iterator[Array]:
    count = 0
    for count, picture in enumerate(pictures, 1):
        if count > expected:
            raise OutputError(f"There are more pictures than the {expected} frame times.")
        yield picture
    if count < expected:
        raise OutputError(f"There are {count} pictures for {expected} frame times.")


def _ticks(times: Sequence[float]) -> list[int]:
    """When each frame starts, and then when the last one ends. No two are equal."""
    if times[-1] <= times[0]:
        return [index * _DEFAULT_STEP for index in range(len(times) + 1)]
    ticks, cut = [0], 0
    for time in times[1:]:
        tick = round((time - times[0]) * _TICKS) - cut
        excess = max(tick - ticks[-1] - _LONGEST_STEP, 0)
        ticks.append(max(tick - excess, ticks[-1] + 1))
        cut += excess
    return [*ticks, ticks[-1] + round(ticks[-1] / (len(ticks) - 1))]


def _write_video(
    path: Path,
    pictures: Iterator[Array],
    ticks: list[int],
    size: tuple[int, int] | None,
    metadata: Mapping[str, str],
    sound: Sound | None,
    x264: Mapping[str, str],
) -> None:
    first = next(pictures)
    width, height = size or (first.shape[1], first.shape[0])
    durations = dict(zip(ticks, np.diff(ticks).tolist(), strict=False))
    options = {"movflags": "+faststart+use_metadata_tags", "video_track_timescale": str(_TICKS)}
    with av.open(str(path), "w", format="mp4", options=options) as container:
        container.metadata.update({**metadata, SIZE_TAG: f"{width}x{height}"})
        rate = Fraction(_TICKS * len(durations), ticks[-1]).limit_denominator(1001)
        stream = container.add_stream(
            "libx264", min(max(rate, Fraction(1)), Fraction(240)), {**_X264, **x264}
        )
        _describe(stream, width, height)
        dub = Dub(container, sound) if sound else None
        reformatter = VideoReformatter()
        frames = (
            _to_yuv(reformatter, _fitted(picture, width, height), tick)
            for picture, tick in zip(chain([first], pictures), ticks, strict=False)
        )
        for frame in chain(frames, [None]):
            for packet in stream.encode(frame):
                packet.duration = durations[packet.pts or 0]
                if dub:
                    dub.play_until(((packet.pts or 0) + packet.duration) / _TICKS)
                container.mux(packet)
        if dub:
            dub.finish()


def _describe(stream: av.VideoStream, width: int, height: int) -> None:
    codec = stream.codec_context
    codec.width, codec.height = width + width % 2, height + height % 2
    codec.pix_fmt = "yuv420p"
    codec.time_base = stream.time_base = Fraction(1, _TICKS)
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    codec.color_range = ColorRange.MPEG


def _fitted(picture: Array, width: int, height: int) -> Array:
    """Letterboxed to the size, then padded to the even sides that yuv420p needs."""
    if picture.shape[:2] != (height, width):
        scale = min(width / picture.shape[1], height / picture.shape[0])
        inner = (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
        picture = np.asarray(ImageOps.pad(Image.fromarray(picture).resize(inner), (width, height)))
    if width % 2 or height % 2:
        picture = np.pad(picture, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    return np.ascontiguousarray(picture)


def _to_yuv(reformatter: VideoReformatter, picture: Array, tick: int) -> av.VideoFrame:
    frame = reformatter.reformat(
        av.VideoFrame.from_ndarray(picture, format="rgb24"),
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation=EXACT_COLOR,
    )
    frame.pts, frame.time_base = tick, Fraction(1, _TICKS)
    return frame
