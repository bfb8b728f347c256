"""Reading a video or a folder as a lazy sequence of pictures."""

from __future__ import annotations

import re
import threading
from abc import abstractmethod
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import overload

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageOps

from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import MAX_SIDE, Array

#: The mp4 tag that holds the size before odd sides were padded.
SIZE_TAG = "anygame_size"
#: swscale's BILINEAR, FULL_CHR_H_INT, FULL_CHR_H_INP and ACCURATE_RND. PyAV 17.0 names only the first.
EXACT_COLOR = 0x2 | 0x2000 | 0x4000 | 0x40000

_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".bmp"}
_PICTURE_FORMATS = ["PNG", "JPEG", "WEBP", "BMP"]
_CONTAINERS = "mov,matroska,avi,gif,ogg"  # not playlists, which make FFmpeg open other files
_SIGNATURES = re.compile(rb"(?s)....(ftyp|moov|mdat|wide|free)|\x1a\x45\xdf\xa3|RIFF....AVI |GIF8[79]a|OggS")
_DEFAULT_RATE = 30
_STILL_ENDING = 0.25  # seconds that a last frame may be held for, beyond the others
_SEEK_FRAMES = 250  # x264's usual gap between key frames; a shorter way is decoded


class VideoError(AnygameError):
    """A video or a picture cannot be read."""


def open_pictures(path: str | Path) -> Pictures:
    """The uint8 RGB pictures of a video, or of a folder of numbered files. Ascending reads are fastest."""
    path = Path(path)
    return PictureFiles(picture_files(path), path) if path.is_dir() else Video(path)


def picture_files(folder: Path) -> list[Path]:
    """A folder's frames, with 2.png before 10.png. A stray picture beside a numbered run is left out."""
    try:
        files = [f for f in folder.iterdir() if f.suffix.lower() in _SUFFIXES and not f.name.startswith(".")]
    except OSError as error:
        raise VideoError(f"Cannot read {folder}: {error.strerror}.") from None
    if not files:
        raise VideoError(f"{folder} holds no PNG, JPEG, WebP or BMP pictures.")
    pattern, count = Counter(map(_name_pattern, files)).most_common(1)[0]
    if count > len(files) / 2:
        files = [file for file in files if _name_pattern(file) == pattern]
    return sorted(files, key=_natural_order)


def _name_pattern(file: Path) -> str:
    return re.sub(r"[0-9]+", "#", file.stem.lower())


def _natural_order(file: Path) -> list[str | int]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", file.name.lower()))]


class Pictures(Sequence[Array]):
    times: Sequence[float] | None = None  # a video's: seconds from the first picture, ascending

    def __init__(self, path: Path | None, count: int) -> None:
        self.path = path
        self._count = count

    @abstractmethod
    def _read(self, index: int) -> Array: ...

    def unconverted(self, index: int) -> Array | av.VideoFrame:
        """A picture, or the decoder's own frame where that needs no turning, stretching or cropping."""
        return self[index]

    def tagged(self, name: str) -> list[str]:
        """The text of this tag in each of the files that has it."""
        return []

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Array: ...
    @overload
    def __getitem__(self, index: slice) -> list[Array]: ...
    def __getitem__(self, index: int | slice) -> Array | list[Array]:
        if isinstance(index, slice):
            return [self._read(each) for each in range(self._count)[index]]
        return self._read(range(self._count)[index])


class PictureFiles(Pictures):
    def __init__(self, files: Sequence[Path], folder: Path | None = None) -> None:
        super().__init__(folder, len(files))
        self._files = files

    def tagged(self, name: str) -> list[str]:
        texts = []
        for index in range(len(self)):
            with self._opened(index) as image:
                texts += [image.info[name]] if name in image.info else []
        return texts

    def _read(self, index: int) -> Array:
        with self._opened(index) as image:
            if image.mode == "I;16":  # convert() would clip 16-bit grey to white
                return np.dstack([(np.asarray(image) >> 8).astype(np.uint8)] * 3)
            return np.array(ImageOps.exif_transpose(image).convert("RGB"))

    @contextmanager
    def _opened(self, index: int) -> Iterator[Image.Image]:
        name = self._files[index] if self.path else f"Picture {index}"
        try:
            with Image.open(self._files[index], formats=_PICTURE_FORMATS) as image:
                _check_size(name, *image.size)
                yield image
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            raise VideoError(f"{name} is not a readable picture. Save it again as a PNG.") from None


class Video(Pictures):
    """A video as a player shows it: upright, with square pixels. Threads may share one."""

    path: Path
    size: tuple[int, int]  # width, height
    times: Sequence[float]
    start: float  # the time in the file of the first picture

    def __init__(self, path: Path) -> None:
        with opened(path) as container:
            stream = container.streams.video[0]
            width, height = stream.codec_context.width, stream.codec_context.height
            _check_size(path, width, height)
            self._coded = width, height
            self._tags = dict(container.metadata)
            self._unpadded = _unpadded(self._tags.get(SIZE_TAG, ""), width, height)
            stretch = float(stream.sample_aspect_ratio or 1)
            self._rate = float(stream.guessed_rate or _DEFAULT_RATE)
            self._promised = _promised_seconds(container)
            self._can_seek = container.format.name.startswith(("mov", "matroska"))
            packets = (packet for packet in _packets(container) if packet.size and not packet.is_discard)
            stamps = sorted(packet.pts or 0 for packet in packets)
            self._tick = float(stream.time_base or 0)
        super().__init__(path, len(stamps))
        self._lock = threading.Lock()
        self._reformatter = VideoReformatter()
        self._frames = _decode(path)
        if (first := next(self._frames, None)) is None:
            raise VideoError(f"{path} has no readable frames. Export it again.")
        self._frame, self._position = first, 0
        self._packets = len(stamps)
        self._count_frames(stamps)
        self._turns = round(first.rotation / 90) % 4
        width, height = self._unpadded
        size = round(width * max(stretch, 1)), round(height / min(stretch, 1))
        _check_size(path, *size)
        self.size = size[::-1] if self._turns % 2 else size

    def tagged(self, name: str) -> list[str]:
        return [self._tags[name]] if name in self._tags else []

    def unconverted(self, index: int) -> Array | av.VideoFrame:
        if self._turns or self.size != self._coded:
            return self[index]
        with self._lock:
            self._go_to(index)
            return self._frame

    def scan(self) -> Iterator[av.VideoFrame]:
        """Every frame that can be decoded. From then on, only those are counted."""
        stamps = []
        for frame in _decode(self.path):
            stamps.append(frame.pts or 0)
            yield frame
        self._count_frames(stamps)
        self._frames, self._position = _decode(self.path), -1

    def frames_near(self, indices: Sequence[int]) -> Iterator[av.VideoFrame]:
        """The frames at these ascending indices, or the last that can be decoded before each."""
        for index in indices:
            with self._lock, suppress(VideoError):
                self._go_to(index)
            yield self._frame

    def damage(self) -> str | None:
        """What a `scan` found wrong with the file, as the rest of a sentence that starts with its name."""
        longest = max((later - earlier for earlier, later in pairwise(self.times)), default=0)
        if self._promised > self.times[-1] + 2 * longest + _STILL_ENDING:
            return f"was cut short at {self.times[-1]:.1f} s; {len(self)} frames are intact."
        if lost := max(self._packets - len(self), 0):
            return f"is damaged and has lost {lost} of its frames; {len(self)} frames are intact."
        return None

    def _count_frames(self, stamps: list[int]) -> None:
        self._stamps, self._count = stamps, len(stamps)
        self.start = min(stamps) * self._tick
        if len(set(stamps)) == len(stamps):
            self.times = [stamp * self._tick - self.start for stamp in sorted(stamps)]
        else:
            self.times = [index / self._rate for index in range(len(stamps))]
        self._can_seek &= all(earlier < later for earlier, later in pairwise(stamps))

    def picture(self, frame: av.VideoFrame, size: tuple[int, int], layout: str = "rgb24") -> Array:
        """A decoded frame, upright and at `size`."""
        width, height = size[::-1] if self._turns % 2 else size
        pixels = self._reformatter.reformat(
            frame,
            round(width * self._coded[0] / self._unpadded[0]),
            round(height * self._coded[1] / self._unpadded[1]),
            layout,
            interpolation=EXACT_COLOR,
        ).to_ndarray()
        return np.ascontiguousarray(np.rot90(pixels[:height, :width], self._turns))

    def _read(self, index: int) -> Array:
        with self._lock:
            self._go_to(index)
            return self.picture(self._frame, self.size)

    def _go_to(self, index: int) -> None:
        if index < self._position or (self._can_seek and index > self._position + _SEEK_FRAMES):
            self._jump(index)
        while self._position < index:
            if (frame := next(self._frames, None)) is None:
                raise VideoError(f"{self.path} is damaged after frame {self._position}. Export it again.")
            self._frame, self._position = frame, self._position + 1

    def _jump(self, index: int) -> None:
        """Go to the key frame before `index`, or else to the start."""
        if self._can_seek:
            self._frames = _decode(self.path, self._stamps[index])
            if (frame := next(self._frames, None)) and frame.pts in self._stamps[: index + 1]:
                self._frame, self._position = frame, self._stamps.index(frame.pts)
                return
        self._frames, self._position = _decode(self.path), -1


def is_video(path: Path) -> bool:
    """Whether the file starts as a video does, whatever its name."""
    with path.open("rb") as file:
        return _SIGNATURES.match(file.read(12)) is not None


def _promised_seconds(container: InputContainer) -> float:
    """How long the header says that the pictures last, or 0."""
    stream = container.streams.video[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):  # Matroska
        start = float((stream.start_time or 0) * (stream.time_base or 0))
        return int(tag[1]) * 3600 + int(tag[2]) * 60 + float(tag[3]) - start
    return 0.0


def _packets(container: InputContainer) -> Iterator[av.Packet]:
    """The video's packets, up to where the file breaks off."""
    with suppress(av.FFmpegError):
        yield from container.demux(container.streams.video[0])


def _decode(path: Path, stamp: int | None = None) -> Generator[av.VideoFrame]:
    with opened(path) as container:
        stream = container.streams.video[0]
        if stamp is not None:
            container.seek(stamp, stream=stream)
        for packet in chain((packet for packet in _packets(container) if packet.size), [None]):
            with suppress(av.InvalidDataError):
                yield from stream.decode(packet)


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    advice = "Give an mp4, mov, webm, mkv or avi file, or a folder of pictures."
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as video,
        ):
            if not video.streams.video:
                raise VideoError(f"{path} holds no video. {advice}")
            if video.streams.video[0].codec_context is None:
                raise VideoError(f"{path} has a codec that cannot be decoded. Export it as H.264.")
            yield video
    except UnicodeDecodeError:  # before PyAV 19
        raise VideoError(f"{path} has tags that are not UTF-8. Export it again without tags.") from None
    except av.FFmpegError:
        if is_video(path):
            advice = "It may have been cut short while it was saved. Export it again."
        raise VideoError(f"{path} is not a readable video. {advice}") from None
    except OSError as error:
        raise VideoError(f"Cannot read {path}: {error.strerror}. {advice}") from None


def _unpadded(tag: str, width: int, height: int) -> tuple[int, int]:
    """Editors copy tags, so one that does not suit the video's size is ignored."""
    sizes = {f"{w}x{h}": (w, h) for w in (width, width - 1) for h in (height, height - 1)}
    return sizes.get(tag, (width, height))


def _check_size(name: object, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise VideoError(f"{name} is {width}x{height}. Scale it to at most {MAX_SIDE} pixels a side.")
