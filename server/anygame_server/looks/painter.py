"""Paints a frame in a look, given who plays what."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Camera, Frame
from anygame_server.looks.casting import Ground, Part
from anygame_server.looks.look import SKY, Look
from anygame_server.looks.network import MARGIN, SceneryNetwork
from anygame_server.looks.scenery import SceneryReader, corner
from anygame_server.looks.sprites import SpritePainter


class Painter:
    def __init__(self, look: Look) -> None:
        self._reader = SceneryReader(look)
        self._network = SceneryNetwork(look.network)
        self._sprites = SpritePainter()
        self._last: tuple[Frame, Sequence[Ground], Image.Image] | None = None

    def paint(self, frame: Frame, grounds: Sequence[Ground], parts: Mapping[str, Part]) -> Array:
        canvas = self.scenery(frame, grounds).copy()
        self._sprites.paint(canvas, frame, parts, {i for i, g in enumerate(grounds) if g.name == SKY})
        return np.asarray(canvas)

    def scenery(self, frame: Frame, grounds: Sequence[Ground]) -> Image.Image:
        """The picture without entities. Where it has only stood still or scrolled, the last one is reused."""
        picture = None
        if self._last is not None and self._last[1] == grounds:
            last, _, old = self._last
            shift = _shift(last, frame)
            if shift == (0, 0):
                picture = old
            elif shift is not None and all(ground.name != SKY for ground in grounds):  # sky has parallax
                picture = self._scrolled(old, shift, frame, grounds)
        self._last = frame, grounds, picture or self._fresh(frame, grounds)
        return self._last[2]

    def _fresh(self, frame: Frame, grounds: Sequence[Ground]) -> Image.Image:
        features = self._reader.read(frame, grounds)
        return Image.fromarray(self._network(features.values)[features.window])

    def _scrolled(
        self, old: Image.Image, shift: tuple[int, int], frame: Frame, grounds: Sequence[Ground]
    ) -> Image.Image:
        """`old` moved along, with the strips that came into view painted."""
        picture = old.crop((*shift, shift[0] + old.width, shift[1] + old.height))
        for axis, step in enumerate(shift):
            if step:
                # The old edge was painted without knowing what lay beyond it, so it is redone too.
                strip = _edge(frame.size, axis, step, abs(step) + MARGIN)
                left, top, right, bottom = _edge(frame.size, axis, step, abs(step) + 2 * MARGIN)
                x, y = corner(frame)
                part = replace(
                    frame,
                    size=(right - left, bottom - top),
                    stored={"material": frame.passes["material"][top:bottom, left:right]},
                    camera=Camera((x + left, y + top)),
                )
                inside = (strip[0] - left, strip[1] - top, strip[2] - left, strip[3] - top)
                picture.paste(self._fresh(part, grounds).crop(inside), strip)
        return picture


def _edge(size: tuple[int, int], axis: int, direction: int, thickness: int) -> tuple[int, int, int, int]:
    """The box along the window's edge that a scroll in `direction` leads to."""
    box = [0, 0, *size]
    if direction > 0:
        box[axis] = max(size[axis] - thickness, 0)
    else:
        box[axis + 2] = min(thickness, size[axis])
    return box[0], box[1], box[2], box[3]


def _shift(last: Frame, frame: Frame) -> tuple[int, int] | None:
    """How far the scenery scrolled between two frames, or None when it changed in any other way."""
    if (last.size, last.camera.view, last.camera.projection) != (
        frame.size,
        frame.camera.view,
        frame.camera.projection,
    ):
        return None
    if frame.camera.is_3d and not np.array_equal(last.passes["scenery_depth"], frame.passes["scenery_depth"]):
        return None
    (old_x, old_y), (x, y), (width, height) = corner(last), corner(frame), frame.size
    dx, dy = x - old_x, y - old_y
    if 2 * abs(dx) >= width or 2 * abs(dy) >= height:
        return None

    def shared(one: Frame, x: int, y: int) -> Array:
        return one.passes["material"][max(y, 0) : height + min(y, 0), max(x, 0) : width + min(x, 0)]

    return (dx, dy) if np.array_equal(shared(last, dx, dy), shared(frame, -dx, -dy)) else None
