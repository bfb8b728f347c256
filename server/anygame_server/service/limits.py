"""What a server takes on. These are tighter than the clip format's own limits, because others share it."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

from anygame_sdk.clip import Clip, records
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.frame_pb2 import Frame
from anygame_server.backend import Progress

MAX_STREAMS = 16
MAX_CALLS = 128
MAX_STRANGERS = 16  # calls for health without the token, at once
MAX_SIZE = 4096, 2304  # a frame may have as many pixels, in any shape
MAX_CLIP_FRAMES = 216_000  # an hour at 60 a second
MAX_NAMES = 1024  # kinds, and likewise materials; capture makes at most 1,000
MAX_NAME_LENGTH = 256


class FrameLimits:
    """For the frames of one stream or clip, before anything in them is unpacked."""

    def __init__(self) -> None:
        self._kinds: set[str] = set()
        self._materials: set[str] = set()

    def check(self, frame: Frame) -> None:
        _check_size(frame.width, frame.height)
        _check_count(max(len(frame.kinds), len(frame.materials)))
        _add_names(self._kinds, set(frame.kinds))
        _add_names(self._materials, {material.name for material in frame.materials})


def glance_at_clip(path: Path) -> None:
    """Refuse what a clip's first frame and last record show, without waiting for its job's turn."""
    with path.open("rb") as file:
        if records.looks_like_clip(file):
            _check_length(records.written_frames(file))
            for found in islice(records.scan(file), 2):  # the header and a frame
                FrameLimits().check(found.record.frame)


def open_clip(path: Path, config: Config | None, progress: Progress) -> Clip:
    """As `Clip`, for a job. One that is past a limit is refused as soon as that shows."""
    limits, frames = FrameLimits(), 0

    def vet(frame: Frame) -> None:
        nonlocal frames
        _check_length(frames := frames + 1)
        limits.check(frame)

    clip = Clip(path, config, progress, vet=vet)
    _check_size(*clip.size)  # a video's
    return clip


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_SIZE[0] * MAX_SIZE[1]:
        raise ServerError(
            f"A frame is {width}x{height}, and the server's limit is as many pixels as "
            f"{MAX_SIZE[0]}x{MAX_SIZE[1]}. Lower the game's window size."
        )


def _check_length(frames: int) -> None:
    if frames > MAX_CLIP_FRAMES:
        raise ServerError(f"The clip is over the limit of {MAX_CLIP_FRAMES:,} frames. Record a shorter one.")


def _add_names(known: set[str], names: set[str]) -> None:
    if new := names - known:
        known |= new
        _check_count(len(known))
        if max(map(len, new)) > MAX_NAME_LENGTH:
            raise ServerError(f"A kind or material has a name of over {MAX_NAME_LENGTH} letters. Shorten it.")


def _check_count(names: int) -> None:
    if names > MAX_NAMES:
        raise ServerError(
            f"The game has over {MAX_NAMES:,} kinds or materials. Let like things share a name."
        )
