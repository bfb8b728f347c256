"""Scenery painted as a pass, in the way that `finishes` describes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.colors import surface_of
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.grid import BLOCK
from anygame_sdk.looks.scenery.finished.manners import SceneryManner
from anygame_sdk.looks.scenery.finished.swatches import Swatches
from anygame_sdk.looks.scenery.painter import SceneryPainter
from anygame_sdk.looks.scenery.textures import SceneryReader
from anygame_sdk.looks.settings import Setting

MATT = surface_of("")[0]
#: For each role, the pixels over which its edge rises, and by how many. Ways and liquids are sunk.
_EDGES = {"wall": (6, 5.0), "ledge": (5, 4.0), "prop": (10, 6.0), "path": (5, -1.5), "liquid": (8, -2.5)}
_LOW_EDGE = (3, 1.5)


class UnlitSwatches(Swatches):
    """Patterns and decoration, with no relief, lamp or shade."""

    def __init__(
        self, finish: Finish, look: Look, manner: SceneryManner, setting: Setting, zoom: float
    ) -> None:
        super().__init__(look, _level(manner, finish), replace(setting, lamp=None, shade=0.0), zoom)

    def paint(
        self, coat: Coat, column: int, row: int, light: Array | float = 0.0, *, bare: bool = False
    ) -> Array:
        return super().paint(coat, column, row, bare=bare)


class NormalSwatches(UnlitSwatches):
    """Blue is how much smoother than `MATT` a coat is, or less than zero by as much for a metal."""

    def __init__(
        self, sign: int, finish: Finish, look: Look, manner: SceneryManner, setting: Setting, zoom: float
    ) -> None:
        super().__init__(finish, look, manner, setting, zoom)
        self._sign = sign

    def paint(
        self, coat: Coat, column: int, row: int, light: Array | float = 0.0, *, bare: bool = False
    ) -> Array:
        grain, (roughness, metallic) = self.manner.grain, surface_of(coat.surface)
        planes = np.full((3, *[BLOCK // grain] * 2), 127.5, np.float32)
        planes[2] += self._sign * (MATT - roughness) / (-2 if metallic else 2)
        if not coat.from_look and (height := self._layers(coat, column, row).height) is not None:
            planes[:2] += self._slopes(height * self.zoom)[:, 1:-1, 1:-1]
        return planes

    def edged(self, planes: Array, role: str, inset: Array) -> Array:
        width, height = _EDGES.get(role, _LOW_EDGE)
        rise = np.minimum(inset / width, 1)
        planes[:2] = (planes[:2] + self._slopes(height * rise * (2 - rise))).clip(0, 255)
        return planes

    def _slopes(self, height: Array) -> Array:
        down, right = np.gradient(height, self.manner.grain)
        return np.stack([right, down]) * (-127.5 * self._sign / np.sqrt(1 + right**2 + down**2))


class TexturePainter(SceneryPainter):
    """A 3D game's or a fitted look's textures, before the network lights them."""

    def __init__(self, look: Look) -> None:
        self._reader = SceneryReader(look)

    def paint(self, frame: Frame, grounds: Sequence[MaterialArt]) -> Bitmap:
        found = self._reader.read(frame, [replace(ground, dappled=False) for ground in grounds])
        words = np.ascontiguousarray(found.values[found.window]).view(">u4")[..., :1]
        return Bitmap((words >> 8 | 0xFF000000).astype("<u4").view(np.uint8))


@cache
def _level(manner: SceneryManner, finish: Finish) -> SceneryManner:
    return replace(manner, finish=finish, relief=0.0)
