"""Paints a frame's scenery, given what plays each material."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.look import SKY, Look, Mural
from anygame_sdk.looks.scenery import murals
from anygame_sdk.looks.scenery.calibration import open_network
from anygame_sdk.looks.scenery.changes import changes
from anygame_sdk.looks.scenery.textures import SceneryReader

_OPAQUE = np.uint32(0xFF000000)


class _Painted(NamedTuple):
    frame: Frame
    grounds: Sequence[MaterialArt]
    murals: list[Mural]
    picture: Bitmap


class SceneryPainter:
    """Only what has changed or scrolled into view since the last frame is painted."""

    def __init__(self, look: Look) -> None:
        self._murals = look.murals
        self._reader = SceneryReader(look)
        self._network = open_network(look)
        self._last: _Painted | None = None

    def paint(self, frame: Frame, grounds: Sequence[MaterialArt]) -> Bitmap:
        """The opaque picture without entities. `grounds[i]` plays `frame.materials[i]`."""
        grounds = [
            replace(ground, dappled=False) if ground.dappled and ground.art == material.name else ground
            for ground, material in zip(grounds, frame.materials, strict=False)
        ]
        last, change = self._last, None
        if last and last.grounds == grounds[: len(last.grounds)]:
            change = changes(last.frame, frame, {i for i, ground in enumerate(grounds) if ground.art == SKY})
        if last and change == ((0, 0), []):
            return last.picture
        layers, (width, height) = murals.ranked(self._murals, frame, grounds), frame.size
        pixels, boxes = np.empty((height, width, 4), np.uint8), [(0, 0, width, height)]
        if last and change and layers == last.murals:
            (x, y), boxes = change
            kept = last.picture.pixels[max(y, 0) : height + y, max(x, 0) : width + x]
            pixels[max(-y, 0) : height - y, max(-x, 0) : width - x] = kept
        for box in boxes:
            left, top, right, bottom = box
            # Read from its high end, an RGB pixel and its spare byte is a BGRA one, a byte too high.
            words = pixels[top:bottom, left:right].view(np.uint32)
            np.right_shift(self._fresh(frame, grounds, layers, box).view(">u4"), 8, out=words)
            words |= _OPAQUE
        self._last = _Painted(frame, grounds, layers, Bitmap(pixels))
        return self._last.picture

    def _fresh(self, frame: Frame, grounds: Sequence[MaterialArt], layers: list[Mural], box: Box) -> Array:
        features = self._reader.read(frame, grounds, box)
        pixels = self._network(features.values)[features.window]
        if not layers:
            return pixels
        picture = Image.fromarray(pixels)
        for mural in layers:
            murals.lay(picture, mural, frame, grounds, box)
        return np.asarray(picture)
