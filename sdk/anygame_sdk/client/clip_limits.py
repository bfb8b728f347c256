"""The limits that show without unpacking a frame. A client checks before uploading, and the server again."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from anygame_sdk.clip import Clip, records
from anygame_sdk.config import Config, parse_config
from anygame_sdk.errors import ServerError
from anygame_sdk.file_limits import UPLOAD
from anygame_sdk.frame_limits import MAX_CLIP_FRAMES, check_count, check_names, check_size
from anygame_sdk.proto.clip_pb2 import ClipHeader
from anygame_sdk.proto.frame_pb2 import Frame


class FrameLimits:
    """For the frames of one stream or clip."""

    def __init__(self) -> None:
        self._kinds: set[str] = set()
        self._materials: set[str] = set()

    def check(self, frame: Frame) -> None:
        check_size((frame.width, frame.height), error=ServerError)
        check_count(max(len(frame.kinds), len(frame.materials)), ServerError)
        _add_names(self._kinds, set(frame.kinds))
        _add_names(self._materials, {material.name for material in frame.materials})


def check_clip_limits(path: Path) -> None:
    """Refuse what a clip's first frame and last record show."""
    with path.open("rb") as file:
        if records.looks_like_clip(file):
            check_length(records.written_frames(file))
            for found in islice(records.scan(file), 2):  # the header and a frame
                FrameLimits().check(found.record.frame)


def recorded_header(path: Path) -> ClipHeader:
    """A video's is empty, and a missing file is left for its reader."""
    with suppress(OSError), path.open("rb") as file:
        for found in islice(records.scan(file), 1) if records.looks_like_clip(file) else ():
            return found.record.header
    return ClipHeader()


def recorded_config(path: Path) -> Config:
    """The `agr.toml` in a clip's header."""
    return parse_config(recorded_header(path).config, f"The agr.toml inside {path}")


def open_limited(path: Path, config: Config | None, progress: Callable[[str, float], None]) -> Clip:
    """As `Clip`, to restyle or fit. One that is past a limit is refused as soon as that shows."""
    UPLOAD.check(path)
    limits, frames = FrameLimits(), 0

    def vet(frame: Frame) -> None:
        nonlocal frames
        check_length(frames := frames + 1)
        limits.check(frame)

    clip = Clip(path, config, progress, vet=vet)
    check_size(clip.size, "The video", ServerError)
    return clip


def check_length(frames: int) -> None:
    if frames > MAX_CLIP_FRAMES:
        raise ServerError(f"The clip is over the limit of {MAX_CLIP_FRAMES:,} frames. Record a shorter one.")


def _add_names(known: set[str], names: set[str]) -> None:
    if not names <= known:
        known |= names
        check_names(known, ServerError)
