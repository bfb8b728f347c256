"""What a server takes on at once, and opening a job's clip within the limits on frames."""

from __future__ import annotations

from pathlib import Path

from anygame_sdk.client.clip_limits import FrameLimits, check_length
from anygame_sdk.clip import Clip
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.frame_limits import check_size
from anygame_sdk.proto.frame_pb2 import Frame
from anygame_server.backend import Progress

MAX_STREAMS = 16
MAX_CALLS = 128
MAX_STRANGERS = 16  # calls for health without the token, at once


class BusyError(ServerError):
    """A limit on streams or jobs has been reached. The same request may work later."""


def open_clip(path: Path, config: Config | None, progress: Progress) -> Clip:
    """As `Clip`, for a job. One that is past a limit is refused as soon as that shows."""
    limits, frames = FrameLimits(), 0

    def vet(frame: Frame) -> None:
        nonlocal frames
        check_length(frames := frames + 1)
        limits.check(frame)

    clip = Clip(path, config, progress, vet=vet)
    check_size(clip.size, "The video", ServerError)
    return clip
