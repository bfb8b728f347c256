"""What a server takes on. These are tighter than the clip format's own limits, because others share it."""

from __future__ import annotations

from pathlib import Path

from anygame_sdk.clip import Clip
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.frame_pb2 import Frame
from anygame_server.backend import Progress

MAX_STREAMS = 16
MAX_CALLS = 128
MAX_STRANGERS = 16  # calls for health without the token, at once
MAX_PIXELS = 4096 * 2304  # in a frame
MAX_CLIP_FRAMES = 216_000  # an hour at 60 a second


def check_frame(frame: Frame) -> None:
    """Before anything in it is unpacked."""
    width, height = frame.width, frame.height
    if width * height > MAX_PIXELS:
        raise ServerError(
            f"A frame is {width}x{height}, and the server's limit is as many pixels as 4096x2304. "
            "Lower the game's window size."
        )


def open_clip(path: Path, config: Config | None, progress: Progress) -> Clip:
    return Clip(path, config, progress)
