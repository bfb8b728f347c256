"""The checks on a fit's paintings, which the client makes before uploading and the server makes again."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from anygame_sdk.errors import LookError
from anygame_sdk.file_limits import PICTURE
from anygame_sdk.frame import Array
from anygame_sdk.video.pictures import read_picture

MAX_PAINTINGS = 32
MAX_PIXELS = 150_000_000  # in all of a clip's paintings


def read_paintings(files: Sequence[tuple[int, Path]]) -> dict[int, Array]:
    """RGBA pictures by frame."""
    if len(files) > MAX_PAINTINGS:
        raise LookError(
            f"There are {len(files)} paintings, and the limit is {MAX_PAINTINGS}. "
            "Give fewer, or give every frame with --target."
        )
    PICTURE.check(*(path for _, path in files))
    paintings: dict[int, Array] = {}
    for frame, path in files:
        if frame < 0:
            raise LookError(f"There is no frame {frame} to paint. Frames count from 0.")
        if frame in paintings:
            raise LookError(f"Frame {frame} has two paintings. Merge them into one picture, or give one.")
        paintings[frame] = read_picture(path)
        if sum(painting[..., 0].size for painting in paintings.values()) > MAX_PIXELS:
            raise LookError(
                f"The paintings are over the limit of {MAX_PIXELS // 10**6} million pixels in all. "
                "Scale them down: three times the game's size is as sharp as a look gets."
            )
    return paintings
