"""Whether some finished pictures can stand as a clip's target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from anygame_sdk.sizes import same_shape

if TYPE_CHECKING:
    from anygame_sdk.clip import Clip
    from anygame_sdk.video.reading import Pictures


def target_fault(pictures: Pictures, clip: Clip) -> str | None:
    """A message for the user, unless there is one picture of the clip's shape for each frame."""
    if len(pictures) != len(clip):
        return (
            f"{pictures.path} has {len(pictures)} pictures, but {clip.path} has {len(clip)} frames. "
            "Give one picture for each frame."
        )
    height, width = pictures[0].shape[:2]
    if not same_shape((width, height), clip.size):
        return (
            f"{pictures.path} is {width}x{height}, but {clip.path} is {clip.size[0]}x{clip.size[1]}. "
            "It may be larger or smaller, but must have the same shape, without cropping or borders."
        )
    return None
