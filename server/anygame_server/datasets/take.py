"""The frames and finished pictures that a source gives for one pair, and cropping them to a set's shape."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.sizes import Size
from anygame_sdk.video.blockout.passes import LazyPasses


class Unusable(Exception):
    """This stretch cannot make a pair. The message says why."""


@dataclass(frozen=True)
class Take:
    frames: Sequence[Frame]
    targets: Sequence[Array]  # one for each frame, in its shape at any scale
    config: Config
    style: str  # of the targets, as a prompt
    extras: Sequence[str]  # characters that would suit it, for its caption to list in vain
    coarse: str | None = "color"  # the pass with its programmer art. Footage has none, nor a true depth
    keeps_colors: bool = False
    is_game: bool = True  # so that it has a Cast
    details: dict[str, Any] = field(default_factory=dict)


def middle(whole: Size, shape: Size) -> tuple[int, int, int, int]:
    """The left, top, width and height of the largest centred part of `whole` that has this shape."""
    scale = min(whole[0] / shape[0], whole[1] / shape[1])
    width, height = (max(round(side * scale), 1) for side in shape)
    return (whole[0] - width) // 2, (whole[1] - height) // 2, width, height


def cropped(frame: Frame, shape: Size) -> Frame:
    """Cut before it is described, so that a caption counts only what is left. Its camera is not adjusted."""
    left, top, width, height = middle(frame.size, shape)

    def cut(name: str) -> Array:
        return frame.stored[name][top : top + height, left : left + width]

    stored = LazyPasses({name: partial(cut, name) for name in frame.stored if name != "target"})
    entities = tuple(  # their strokes stay behind with the passes
        replace(e, box=(e.box[0] - left, e.box[1] - top, *e.box[2:]), appearance=0) for e in frame.entities
    )
    return replace(frame, size=(width, height), stored=stored, entities=entities)


def fitted(picture: Array, size: Size) -> Array:
    """The middle of a picture, at `size`."""
    if picture.shape[1::-1] == size:
        return picture
    return np.asarray(ImageOps.fit(Image.fromarray(picture), size, Image.Resampling.LANCZOS))
