"""Writing pictures as an mp4 that browsers play, or as a folder of PNGs."""

from __future__ import annotations

import os
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image, ImageOps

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
from anygame_sdk.parallel import threaded_map
from anygame_sdk.sizes import Size
from anygame_sdk.video.reading import EXACT_COLOR, SIZE_TAG, Pictures
from anygame_sdk.video.sound import Dub, Sound

_TICKS = 90_000  # a second; every common frame rate divides it
_LONGEST_STEP = 3600 * _TICKS  # a longer pause is cut to this: an mp4 cannot hold one of seven hours
_DEFAULT_STEP = _TICKS // 60
_BT709 = 1  # in FFmpeg's lists of matrices, primaries and transfer curves alike
# Without B-frames, frames are stored in the order shown, so uneven durations come out exact.
# Without cpu-independent, the same pictures now and then give other bytes on a processor with AVX-512.
_X264 = {"crf": "17", "preset": "veryfast", "bf": "0", "g": "120", "x264-params": "cpu-independent=1"}
_FRAMES_AHEAD = 4  # of the encoder, whose calls take uneven times
_BAND, _REACH = 16, 2  # rows that are compared at a time, and how far the colour filter reaches
_BUSY, _REST = 0.8, 30  # when this share of the rows changes, so many pictures are not worth comparing
_PNG_THREADS = min(os.cpu_count() or 1, 8)
_PNG_HEADER = 33  # bytes: the signature and the IHDR chunk
_OTHER_FORMATS = {".agr", ".avi", ".gif", ".jpeg", ".jpg", ".m4v", ".mkv", ".mov", ".png", ".webm", ".webp"}

_Patches = dict[int, list[Array]]  # by its top row, a part of each plane of a frame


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
    size: Size | None = None,
    metadata: Mapping[str, str] | None = None,
    sound: Sound | None = None,
    bgrx: bool = False,
) -> None:
    """Write pictures to an .mp4 or a folder of PNGs. `path` is untouched unless every one is written.

    Args:
        path: An .mp4 file, or a folder.
        pictures: uint8 RGB arrays, or RGBA for a folder. Each is finished with before the next is asked
            for, so they may all be one buffer. Encoding goes on meanwhile, on other threads.
        times: When each picture is shown, in seconds.
        size: A video's width and height, by default its first picture's. Other pictures are letterboxed.
        metadata: Tags for the video, or for each PNG.
        sound: A sound track for a video.
        bgrx: The pictures have four channels: blue, green, red and one that is ignored.
    """
    if isinstance(pictures, Pictures):
        refuse_inputs(path, pictures.path)
    if len(times) == 0:
        raise OutputError(f"There are no pictures to write to {path}.")
    counted = _counted(pictures, len(times))
    if not is_video_output(path):
        with whole_folder(path) as scratch:
            _write_pngs(scratch, (_rgb(each) if bgrx else each.copy() for each in counted), metadata or {})
        return
    first = next(counted)
    size = size or (first.shape[1], first.shape[0])
    with whole_file(path) as scratch, video_encoder(scratch, times, size, metadata, sound) as encode:
        frame = yuv_frame(*size)

        def patch_and_encode(patches: _Patches) -> None:
            for top, patch in patches.items():
                for plane, rows, step in zip(planes(frame), patch, (1, 2, 2), strict=True):
                    plane[top // step :][: len(rows)] = rows
            encode(frame)

        changes = _changes((_fitted(each, *size, bgrx) for each in chain([first], counted)), bgrx)
        for _ in threaded_map(patch_and_encode, changes, 1, _FRAMES_AHEAD):
            pass


def _changes(pictures: Iterable[Array], bgrx: bool) -> Iterator[_Patches]:
    """The rows of each picture that differ from the one before, just as `to_yuv` gives them for the whole."""
    reformatters = defaultdict[int, VideoReformatter](VideoReformatter)  # each is set up for one height
    seen, rest = defaultdict[int, bytearray](bytearray), 0
    for picture in map(np.ascontiguousarray, pictures):
        is_first, patches = not seen, {}
        spans = [(0, len(picture))] if (rest := rest - 1) > 0 else _changed_rows(picture, seen)
        if not is_first and sum(bottom - top for top, bottom in spans) > _BUSY * len(picture):
            seen.clear()
            rest = _REST
        for top, bottom in spans:
            source = picture[(start := max(top - _REACH, 0)) : bottom + _REACH]
            yuv = planes(to_yuv(reformatters[len(source)], as_video_frame(source, bgrx=bgrx)))
            patches[top] = [
                plane[(top - start) // step : (bottom - start) // step]
                for plane, step in zip(yuv, (1, 2, 2), strict=True)
            ]
        yield patches


def _changed_rows(picture: Array, seen: Mapping[int, bytearray]) -> list[tuple[int, int]]:
    """Each top and bottom, with all that the change reaches. `seen` has each band's bytes, and is updated."""
    spans: list[tuple[int, int]] = []
    for top in range(0, len(picture), _BAND):
        if seen[top] != (rows := picture[top : top + _BAND].data):
            seen[top][:] = rows
            start = spans.pop()[0] if spans and spans[-1][1] >= top else max(top - _REACH, 0)
            spans.append((start, top + _BAND + _REACH))
    return spans


@contextmanager
def video_encoder(
    path: Path,
    times: Sequence[float],
    size: Size,
    metadata: Mapping[str, str] | None = None,
    sound: Sound | None = None,
    x264: Mapping[str, str] | None = None,
) -> Iterator[Callable[[av.VideoFrame], None]]:
    """Open an mp4, and give a function to call with each frame: `to_yuv`'s, padded to even sides.

    `x264` holds encoder options to use in place of the usual ones. The rest are as for `write_pictures`.
    """
    ticks = _ticks(times)
    starts, durations = iter(ticks), dict(zip(ticks, np.diff(ticks).tolist(), strict=False))
    options = {"movflags": "+faststart+use_metadata_tags", "video_track_timescale": str(_TICKS)}
    with av.open(str(path), "w", format="mp4", options=options) as container:
        container.metadata.update({**(metadata or {}), SIZE_TAG: f"{size[0]}x{size[1]}"})
        rate = Fraction(_TICKS * len(durations), ticks[-1]).limit_denominator(1001)
        stream = container.add_stream(
            "libx264", min(max(rate, Fraction(1)), Fraction(240)), {**_X264, **(x264 or {})}
        )
        _describe(stream, *size)
        dub = Dub(container, sound) if sound else None

        def encode(frame: av.VideoFrame | None) -> None:
            if frame is not None:
                frame.pts, frame.time_base = next(starts), Fraction(1, _TICKS)
            for packet in stream.encode(frame):
                packet.duration = durations[packet.pts or 0]
                if dub:
                    dub.play_until(((packet.pts or 0) + packet.duration) / _TICKS)
                container.mux(packet)

        yield encode
        encode(None)
        if dub:
            dub.finish()


def as_video_frame(picture: Array, *, bgrx: bool = False) -> av.VideoFrame:
    """An RGB, RGBA or BGRX picture as FFmpeg takes it. It is not copied if its rows are in order."""
    channels = picture.shape[2]
    if picture.strides[1:] != (channels, 1) or picture.strides[0] < channels * picture.shape[1]:
        picture = picture.copy()
    return av.VideoFrame.from_numpy_buffer(picture, "bgra" if bgrx else "rgba" if channels == 4 else "rgb24")


def yuv_frame(width: int, height: int) -> av.VideoFrame:
    """A frame like `to_yuv`'s, padded to even sides, whose `planes` are yet to be filled."""
    frame = av.VideoFrame(width + width % 2, height + height % 2, "yuv420p")
    frame.colorspace, frame.color_range = Colorspace.ITU709.value, ColorRange.MPEG
    return frame


def planes(frame: av.VideoFrame) -> Iterator[Array]:
    for plane in frame.planes:
        samples = np.frombuffer(plane, np.uint8)  # type: ignore[call-overload]
        yield samples.reshape(plane.height, plane.line_size)[:, : plane.width]


def to_yuv(
    reformatter: VideoReformatter,
    frame: av.VideoFrame,
    size: Size | None = None,
    interpolation: int = EXACT_COLOR,
) -> av.VideoFrame:
    """A frame in the colours that our videos have, scaled to `size` in the same step."""
    return reformatter.reformat(
        frame,
        *(size or (frame.width, frame.height)),
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation=interpolation,
        threads=1,  # the encoder keeps the other cores busy
    )


def write_png(path: Path, picture: Array, metadata: Mapping[str, str]) -> None:
    """By FFmpeg, which is twice as quick as Pillow, since that tries every filter on every row."""
    frame, codec = as_video_frame(picture), av.CodecContext.create("png", "w")
    codec.width, codec.height, codec.pix_fmt = frame.width, frame.height, frame.format.name
    codec.sample_aspect_ratio, codec.thread_count = Fraction(1), 1
    codec.options = {"pred": "up", "compression_level": "1"}
    png = b"".join(map(bytes, codec.encode(frame)))
    chunks = (f"iTXt{name}\0\0\0\0\0{text}".encode(errors="replace") for name, text in metadata.items())
    tags = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    path.write_bytes(b"".join([png[:_PNG_HEADER], *tags, png[_PNG_HEADER:]]))


def _write_pngs(folder: Path, pictures: Iterable[Array], metadata: Mapping[str, str]) -> None:
    files = ((folder / frame_file(index), picture) for index, picture in enumerate(pictures))
    for _ in threaded_map(lambda file: write_png(*file, metadata), files, _PNG_THREADS):
        pass


def _rgb(bgrx: Array) -> Array:
    return as_video_frame(bgrx, bgrx=True).to_ndarray(format="rgb24", threads=1)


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


def _describe(stream: av.VideoStream, width: int, height: int) -> None:
    codec = stream.codec_context
    codec.width, codec.height = width + width % 2, height + height % 2
    codec.pix_fmt = "yuv420p"
    codec.time_base = stream.time_base = Fraction(1, _TICKS)
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    codec.color_range = ColorRange.MPEG
    codec.thread_type = "FRAME"  # with PyAV's default, slices, the caller waits for each frame


def _fitted(picture: Array, width: int, height: int, bgrx: bool) -> Array:
    """Letterboxed to the size, then padded to the even sides that yuv420p needs."""
    if picture.shape[:2] != (height, width):
        scale = min(width / picture.shape[1], height / picture.shape[0])
        inner = (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale)))
        boxed = ImageOps.pad(Image.fromarray(picture[..., :3]).resize(inner), (width, height))
        picture = np.asarray(boxed.convert("RGBA") if bgrx else boxed)
    if width % 2 or height % 2:
        picture = np.pad(picture, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    return picture
