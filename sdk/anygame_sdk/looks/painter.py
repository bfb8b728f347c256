"""Paints a frame in a look, given who plays what."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks import murals
from anygame_sdk.looks.casting import Ground, Part
from anygame_sdk.looks.changes import changes
from anygame_sdk.looks.finisher import Finisher
from anygame_sdk.looks.look import SKY, Look, Mural
from anygame_sdk.looks.scenery import SceneryReader
from anygame_sdk.looks.sprites import SpritePainter
from anygame_sdk.looks.stamps import Box

_BACKDROPS = (SKY, "space")  # a 2D game with one of these has no floor to cast shadows on


class _Painted(NamedTuple):
    frame: Frame
    grounds: Sequence[Ground]
    murals: list[Mural]
    picture: Image.Image


class Painter:
    def __init__(self, look: Look) -> None:
        self._murals = look.murals
        self._reader = SceneryReader(look)
        self._network = Finisher(look)
        self._sprites = SpritePainter()
        self._last: _Painted | None = None

    def paint(self, frame: Frame, grounds: Sequence[Ground], parts: Mapping[str, Part]) -> Array:
        canvas = self.scenery(frame, grounds).copy()
        self._sprites.paint(canvas, frame, parts, any(ground.name in _BACKDROPS for ground in grounds))
        return np.asarray(canvas)

    def scenery(self, frame: Frame, grounds: Sequence[Ground]) -> Image.Image:
        """The picture without entities. Only what has changed or scrolled into view is painted."""
        grounds = [
            ground._replace(dappled=False) if ground.name == material.name else ground
            for ground, material in zip(grounds, frame.materials, strict=False)
        ]
        last, change = self._last, None
        if last and last.grounds == grounds[: len(last.grounds)]:
            change = changes(last.frame, frame, _sky(grounds))
        if last and change == ((0, 0), []):
            return last.picture
        layers = murals.ranked(self._murals, frame, grounds)
        if last and change and layers == last.murals:
            (x, y), boxes = change
            picture = last.picture.crop((x, y, x + frame.size[0], y + frame.size[1]))
            for box in boxes:
                picture.paste(self._fresh(frame, grounds, layers, box), box)
        else:
            picture = self._fresh(frame, grounds, layers, (0, 0, *frame.size))
        self._last = _Painted(frame, grounds, layers, picture)
        return picture

    def _fresh(self, frame: Frame, grounds: Sequence[Ground], layers: list[Mural], box: Box) -> Image.Image:
        features = self._reader.read(frame, grounds, box)
        down, across = features.window
        picture = self._network(features.values).crop((across.start, down.start, across.stop, down.stop))
        for mural in layers:
            murals.lay(picture, mural, frame, grounds, box)
        return picture


def _sky(grounds: Sequence[Ground]) -> set[int]:
    return {i for i, ground in enumerate(grounds) if ground.name == SKY}
