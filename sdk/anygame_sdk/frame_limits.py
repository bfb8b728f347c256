"""The most that can be restyled. Capture, import and the server all keep to this.

The clip format allows more, so a larger clip still opens.
"""

from __future__ import annotations

from anygame_sdk.errors import AnygameError, CaptureError
from anygame_sdk.frame import MAX_SIDE, Frame
from anygame_sdk.sizes import Size

MAX_SIZE = 4096, 2304  # a frame may have as many pixels, in any shape
MAX_CLIP_FRAMES = 216_000  # an hour at 60 a second
MAX_NAMES = 1024  # kinds, and likewise materials
MAX_NAME_LENGTH = 256


def check_size(
    size: Size,
    what: str = "The game's window",
    error: type[AnygameError] = CaptureError,
    fix: str = "Lower the game's window size.",
) -> None:
    width, height = size
    if width * height > MAX_SIZE[0] * MAX_SIZE[1] or max(size) > MAX_SIDE:
        raise error(
            f"{what} is {width}x{height}, and the limit is as many pixels as {MAX_SIZE[0]}x{MAX_SIZE[1]}, "
            f"with no side over {MAX_SIDE}. {fix}"
        )


def check_count(names: int, error: type[AnygameError] = CaptureError) -> None:
    if names > MAX_NAMES:
        raise error(f"The game has over {MAX_NAMES:,} kinds or materials. Let like things share a name.")


def check_names(names: tuple[str, ...] | set[str], error: type[AnygameError] = CaptureError) -> None:
    """`names` are all the kinds so far, or all the materials."""
    check_count(len(names), error)
    if max(map(len, names), default=0) > MAX_NAME_LENGTH:
        raise error(f"A kind or material has a name of over {MAX_NAME_LENGTH} letters. Shorten it.")


def check_frame(frame: Frame) -> None:
    check_size(frame.size)
    check_names(frame.kinds)
    check_names(tuple(material.name for material in frame.materials))


def check_room(recorded: int) -> None:
    """Refuse one more frame for a clip that has so many."""
    if recorded >= MAX_CLIP_FRAMES:
        raise CaptureError(
            f"A clip holds at most {MAX_CLIP_FRAMES:,} frames, and those are kept. "
            "Record longer play in parts, or cap the game's frame rate."
        )
