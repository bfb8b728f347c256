"""Reading a video or a folder as a lazy sequence of pictures."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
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


class VideoError(AnygameError):
    """A video or a picture cannot be read."""


def open_pictures(path: str | Path) -> Pictures:
    """The uint8 RGB pictures of a video, or of a folder of numbered files. Ascending reads are fastest."""
    path = Path(path)
    return PictureFiles(picture_files(path), path) if path.is_dir() else _Video(path)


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
    def __init__(self, path: Path | None, count: int) -> None:
        self.path = path
        self._count = count

    @abstractmethod
    def _read(self, index: int) -> Array: ...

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

    def _read(self, index: int) -> Array:
        name = self._files[index] if self.path else f"Picture {index}"
        try:
            with Image.open(self._files[index], formats=_PICTURE_FORMATS) as image:
                _check_size(name, *image.size)
                if image.mode == "I;16":  # convert() would clip 16-bit grey to white
                    return np.dstack([(np.asarray(image) >> 8).astype(np.uint8)] * 3)
                return np.array(ImageOps.exif_transpose(image).convert("RGB"))
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            raise VideoError(f"{name} is not a readable picture. Save it again as a PNG.") from None


class _Video(Pictures):
    def __init__(self, path: Path) -> None:
        with _opened(path) as container:
            stream = container.streams.video[0]
            width, height = stream.codec_context.width, stream.codec_context.height
            _check_size(path, width, height)
            self._size = _unpadded(container.metadata.get(SIZE_TAG, ""), width, height)
            count = sum(1 for packet in container.demux(stream) if packet.size and not packet.is_discard)
        super().__init__(path, count)
        self._reformatter = VideoReformatter()
        self._file = path
        self._rewind()

    def _rewind(self) -> None:
        self._frames = _decode(self._file)
        self._position = -1

    def _read(self, index: int) -> Array:
        if index < self._position:
            self._rewind()
        while self._position < index:
            frame = next(self._frames, None)
            if frame is None:
                raise VideoError(f"{self.path} is damaged after frame {self._position}. Export it again.")
            self._frame, self._position = frame, self._position + 1
        rgb = self._reformatter.reformat(self._frame, format="rgb24", interpolation=EXACT_COLOR).to_ndarray()
        return np.ascontiguousarray(rgb[: self._size[1], : self._size[0]])


def _decode(path: Path) -> Generator[av.VideoFrame]:
    with _opened(path) as container:
        yield from container.decode(video=0)


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    advice = "Give an mp4, mov, webm, mkv or avi file, or a folder of pictures."
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as video,
        ):
            if not video.streams.video:
                raise VideoError(f"{path} holds no video. {advice}")
            yield video
    except UnicodeDecodeError:  # before PyAV 19
        raise VideoError(f"{path} has tags that are not UTF-8. Export it again without tags.") from None
    except av.FFmpegError:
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
