"""Bringing pictures and passes to the size at which a preview shows them."""

from __future__ import annotations

from dataclasses import replace

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter
from PIL import Image

from anygame_sdk.frame import Array, Entity, Frame
from anygame_sdk.sizes import Size, same_shape
from anygame_sdk.video.reading import EXACT_COLOR
from anygame_sdk.video.writing import as_video_frame, to_yuv

Picture = Array | av.VideoFrame  # RGB, or as it was decoded

_UNFILTERED = EXACT_COLOR & ~Interpolation.BILINEAR.value
_SHRINKING, _ENLARGING = _UNFILTERED | Interpolation.AREA.value, _UNFILTERED | Interpolation.BICUBIC.value
#: The stored passes that say what each pixel shows, which is all that a shrunk frame has.
_SAMPLED = ("instance", "material", "depth", "scenery_depth", "normal", "basecolor", "roughness", "metallic")
SHRINKABLE = frozenset({*_SAMPLED, "primitive", "semantic", "depth_valid"})


def placement(own: Size, size: Size) -> tuple[int, int, int, int]:
    """The box that a picture of size `own` takes within `size`: all of it, or else a letterboxed part."""
    if same_shape(own, size):
        return 0, 0, *size
    scale = min(size[0] / own[0], size[1] / own[1])
    width, height = (max(round(side * scale), 1) for side in own)
    return (size[0] - width) // 2, (size[1] - height) // 2, width, height


def fitted(picture: Array, size: Size) -> Array:
    own = _size_of(picture)
    if own == size:
        return picture
    left, top, width, height = placement(own, size)
    method = Image.Resampling.NEAREST if _divides(own, (width, height)) else Image.Resampling.BICUBIC
    canvas = Image.new("RGB", size)
    canvas.paste(Image.fromarray(picture).resize((width, height), method), (left, top))
    return np.asarray(canvas)


class Scaler:
    """Fits one source's pictures to a size. Where it can, it scales and converts them in a single step."""

    def __init__(self, size: Size) -> None:
        self._size, self._reformatter, self._to_rgb = size, VideoReformatter(), VideoReformatter()

    def yuv(self, picture: Picture) -> av.VideoFrame:
        frame = self._ready(picture)
        method = _SHRINKING if frame.width >= self._size[0] else _ENLARGING
        return to_yuv(self._reformatter, frame, self._size, method)

    def rgb(self, picture: Picture) -> Array:
        frame, scale = self._ready(picture), self._reformatter.reformat
        return scale(frame, *self._size, "rgb24", interpolation=_SHRINKING, threads=1).to_ndarray()

    def _ready(self, picture: Picture) -> av.VideoFrame:
        """FFmpeg neither adds borders nor enlarges pixel art crisply, so those are done first."""
        own = _size_of(picture)
        if own != self._size and (_divides(own, self._size) or not same_shape(own, self._size)):
            if isinstance(picture, av.VideoFrame):
                picture = self._to_rgb.reformat(
                    picture, format="rgb24", interpolation=EXACT_COLOR
                ).to_ndarray()
            picture = fitted(picture, self._size)
        return picture if isinstance(picture, av.VideoFrame) else as_video_frame(picture)


def shrunk(frame: Frame, size: Size) -> Frame:
    """A frame from which the SHRINKABLE passes are derived at `size`, if that is a smaller one."""
    if size[0] >= frame.size[0] or not same_shape(frame.size, size):
        return frame
    across, down = (new / old for new, old in zip(size, frame.size, strict=True))
    columns, rows = (
        ((np.arange(n) + 0.5) / scale).astype(int) for n, scale in zip(size, (across, down), strict=True)
    )
    stored = {
        name: frame.stored[name].take(rows, axis=0).take(columns, axis=1)
        for name in _SAMPLED
        if name in frame.stored
    }
    boxes = np.reshape([entity.box for entity in frame.entities], (-1, 4)) * ((across, down) * 2)
    entities = tuple(  # with all that those passes read of them
        Entity(each.id, each.kind, tuple(box), height=each.height, color=each.color)
        for each, box in zip(frame.entities, boxes.round().astype(int).tolist(), strict=True)
    )
    return replace(frame, size=size, stored=stored, entities=entities)


def _size_of(picture: Picture) -> Size:
    if isinstance(picture, av.VideoFrame):
        return picture.width, picture.height
    return picture.shape[1], picture.shape[0]


def _divides(own: Size, size: Size) -> bool:
    """Whether each pixel would become a whole number of them."""
    return size[0] % own[0] == size[1] % own[1] == 0
