"""Paints a frame in a look, given who plays what."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_server.looks.casting import Ground, Part
from anygame_server.looks.look import Look
from anygame_server.looks.network import SceneryNetwork
from anygame_server.looks.scenery import SceneryReader
from anygame_server.looks.sprites import SpritePainter


class Painter:
    def __init__(self, look: Look) -> None:
        self._reader = SceneryReader(look)
        self._network = SceneryNetwork(look.network)
        self._sprites = SpritePainter()
        self._last: tuple[Frame, Sequence[Ground], Image.Image] | None = None

    def paint(self, frame: Frame, grounds: Sequence[Ground], parts: Mapping[str, Part]) -> Array:
        canvas = self.scenery(frame, grounds).copy()
        self._sprites.paint(canvas, frame, parts)
        return np.asarray(canvas)

    def scenery(self, frame: Frame, grounds: Sequence[Ground]) -> Image.Image:
        """The picture without entities. It is painted again only when the scenery or the camera changes."""
        if self._last is None or self._last[1] != grounds or not same_scenery(self._last[0], frame):
            features = self._reader.read(frame, grounds)
            self._last = frame, grounds, Image.fromarray(self._network(features.values)[features.window])
        return self._last[2]


def same_scenery(a: Frame, b: Frame) -> bool:
    views = [(frame.camera.offset, frame.camera.view, frame.camera.projection) for frame in (a, b)]
    passes = ("material", "scenery_depth") if a.camera.is_3d else ("material",)
    return views[0] == views[1] and all(np.array_equal(a.passes[name], b.passes[name]) for name in passes)
