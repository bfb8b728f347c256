"""Lays a look's murals over 2D scenery, wherever the level is still the one that was painted."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.arrays import Box, counts_within
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.look import SKY, Mural
from anygame_sdk.looks.scenery.textures import corner

_CLEAR = 6  # no paint shows within this many pixels of a place where the level differs
_FEATHER = 3  # it returns over twice as many again
#: How far a change in the level can alter a mural.
INFLUENCE = _CLEAR + 2 * _FEATHER
_SPARSE = 4  # murals are ranked on every so many pixels
_MUCH_WORSE = 0.02  # of the pixels in view


def ranked(murals: Sequence[Mural], frame: Frame, grounds: Sequence[MaterialArt]) -> list[Mural]:
    """Bottom to top: in the look's order, but with those that agree much worse than the best underneath."""
    if frame.camera.is_3d:
        return []
    if len(murals) < 2:
        return list(murals)
    errors = {}
    for mural in murals:
        if box := _overlap(mural, frame, (0, 0, *frame.size)):
            differs = _differs(mural, frame, grounds, box, _SPARSE)
            errors[mural] = differs.sum() / max(differs.size, 1)
    passable = min(errors.values(), default=0) + _MUCH_WORSE
    return sorted(murals, key=lambda mural: -max(errors.get(mural, 0), passable))


def lay(picture: Image.Image, mural: Mural, frame: Frame, grounds: Sequence[MaterialArt], box: Box) -> None:
    """Blend the mural into `picture`, which shows `box` of the window."""
    inner = _overlap(mural, frame, box)
    outer = inner and _overlap(mural, frame, grown(inner, INFLUENCE, frame.size))
    if not inner or not outer:
        return
    paint = mural.picture[_slices(inner, _origin(mural, frame))]
    differs = _differs(mural, frame, grounds, outer)
    if differs.any():
        near = counts_within(differs, _CLEAR + _FEATHER) > 0
        agreement = counts_within(~near, _FEATHER).astype(np.float32) / (2 * _FEATHER + 1) ** 2
        paint = paint.copy()
        paint[..., 3] = paint[..., 3] * agreement[_slices(inner, outer[:2])] + 0.5
    image = Image.fromarray(paint)
    picture.paste(image, (inner[0] - box[0], inner[1] - box[1]), image)


def grown(box: Box, by: int, size: tuple[int, int]) -> Box:
    """`box` with a border, as far as a window of `size` goes."""
    return max(box[0] - by, 0), max(box[1] - by, 0), min(box[2] + by, size[0]), min(box[3] + by, size[1])


def _origin(mural: Mural, frame: Frame) -> tuple[int, int]:
    """The mural's top left in window pixels."""
    left, top = corner(frame)
    return mural.corner[0] - left, mural.corner[1] - top


def _overlap(mural: Mural, frame: Frame, box: Box) -> Box | None:
    (x, y), (height, width) = _origin(mural, frame), mural.layout.shape
    left, top, right, bottom = max(box[0], x), max(box[1], y), min(box[2], x + width), min(box[3], y + height)
    return (left, top, right, bottom) if left < right and top < bottom else None


def _slices(box: Box, origin: tuple[int, int], step: int = 1) -> tuple[slice, slice]:
    x, y = origin
    return slice(box[1] - y, box[3] - y, step), slice(box[0] - x, box[2] - x, step)


def _differs(mural: Mural, frame: Frame, grounds: Sequence[MaterialArt], box: Box, step: int = 1) -> Array:
    """Where the mural has paint for another material than the frame's, or for one that is cast elsewhere."""
    places = {name: i for i, name in enumerate(mural.names)}
    own = [
        places.get(ground.art, -1) if ground.art in (material.name, SKY) else -1
        for material, ground in zip(frame.materials, grounds, strict=False)
    ]
    expected = np.array(own, np.int16).take(frame.passes["material"][_slices(box, (0, 0), step)], mode="clip")
    within = _slices(box, _origin(mural, frame), step)
    return (expected != mural.layout[within]) & (mural.picture[within][..., 3] > 0)
