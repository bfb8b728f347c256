"""A coat's colours over one block of the world: its lit pattern, with patches and decoration."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes.colors import lighter, luma, mixed
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.scenery.finished.decoration import SIDE, decoration
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.grid import BLOCK, PERIOD, WIDE_PERIOD, Grid, step
from anygame_sdk.looks.scenery.finished.manners import SceneryManner, shaded, tint
from anygame_sdk.looks.scenery.finished.patterns import PATTERNS
from anygame_sdk.looks.scenery.finished.user_art import tile_block
from anygame_sdk.looks.settings import SETTINGS, SURFACES, Setting
from anygame_sdk.looks.settings.palette import at_luma

_BLOCKS, _WIDE_BLOCKS = PERIOD // BLOCK, WIDE_PERIOD // BLOCK
#: How much of its pattern each role shows. Floors are calm, for the sake of what stands on them.
_CONTRAST = {"ground": 0.72, "floor": 0.72, "path": 0.85}
#: Games draw their own grids on these, so a finish adds little.
_SMOOTH = ("depths", "wood", "felt", "plain")
#: For each surface, the first setting whose floor it is.
_HOMES = {setting.floor.surface: setting for setting in reversed(SETTINGS.values())}


class _Lit(NamedTuple):
    tone: Array
    seam: Array | None
    accent: Array | None
    height: Array | None  # with a pixel of margin


class Swatches:
    """Those of one game, whose patterns are `zoom` times their usual size."""

    def __init__(self, look: Look, manner: SceneryManner, setting: Setting, zoom: float) -> None:
        self.manner, self.setting, self.zoom = manner, setting, zoom
        self._look, self.art = look, look.art
        self._tiles: dict[str, Array] = {}

    def color(self, coat: Coat) -> Rgb:
        """What `coat` looks like on the whole."""
        return (
            coat.color
            if coat.from_look or coat.role == "marking"
            else self.manner.color(coat.color, coat.role)
        )

    def grid(self, column: int, row: int, period: int = PERIOD) -> Grid:
        return Grid(column, row, self.manner.grain, self.zoom, period)

    def paint(
        self, coat: Coat, column: int, row: int, light: Array | float = 0.0, *, bare: bool = False
    ) -> Array:
        """Planes (3, side, side) for a block, with `light` added to its tone. A `bare` floor is even."""
        manner, color = self.manner, self.color(coat)
        home = self.setting if coat.surface == self.setting.floor.surface else _HOMES.get(coat.surface)
        is_floor, patches = coat.role in ("ground", "floor") and not bare, None
        if is_floor:
            swell, patches = _patches(column % _WIDE_BLOCKS, row % _WIDE_BLOCKS, manner, self.zoom)
            light = light + swell
        if coat.chequer:
            x, y = ((at * BLOCK + np.arange(0, BLOCK, manner.grain)) // coat.chequer for at in (column, row))
            light = light + np.where((x + y[:, None]) % 2, np.float32(-0.15), np.float32(0.1))
        if coat.surface == "depths":
            down = row * BLOCK + np.arange(0, BLOCK, manner.grain, dtype=np.float32)[:, None]
            light = light + np.clip(0.8 - down / (420 * self.zoom), -0.7, 0.35)
        if coat.from_look:
            planes = self._tile(coat, column, row) * (1 + 0.45 * np.float32(light))
        else:
            planes = self._pattern(coat, color, column, row, light)
        if home and is_floor and not manner.glows and not self.setting.abstract:
            if (
                home.patches
                and patches is not None
                and not (coat.from_look and (manner.dents or manner.paper))
            ):
                usual = home.floor.color
                change = np.subtract(at_luma(home.patches, 1.14 * luma(usual)), usual, dtype=np.float32)
                planes += change[:, None, None] * (0.62 * luma(color) / luma(usual) * patches)
            self._decorate(planes, home.decoration, color, column, row)
        is_lit = not coat.from_look and coat.surface != "road"
        if is_floor and self.setting.lamp and (dark := 0.62 - luma(coat.color)) > 0.12 and is_lit:
            pools = _pools(column % _WIDE_BLOCKS, row % _WIDE_BLOCKS, manner, self.zoom)
            gain = (np.array(self.setting.lamp, np.float32) / 255) ** 1.4 * (
                dark * min(1.25 / luma(self.setting.lamp) ** 2, 2.3)
            )
            lit = gain[:, None, None] * pools * planes.mean(axis=0)
            planes *= 1 - dark * (0.2 + 0.5 * pools)
            planes += lit
        return planes

    def edged(self, planes: Array, role: str, inset: Array) -> Array:
        """The last word on a block of a coat that has edges. `inset` is how far inside them each pixel is."""
        return planes

    def _layers(self, coat: Coat, column: int, row: int) -> _Lit:
        return _lit(
            coat.surface, column % _BLOCKS, row % _BLOCKS, self.manner, self.zoom, coat.role == "ground"
        )

    def _pattern(self, coat: Coat, color: Rgb, column: int, row: int, light: Array | float) -> Array:
        manner, contrast = self.manner, _CONTRAST.get(coat.role, 1.0) + 0.22 * (luma(coat.color) < 0.3)
        is_floor, (tone, seam, accent, _) = coat.role == "ground", self._layers(coat, column, row)
        planes = shaded(color, manner.stepped(tone * contrast + light))
        if seam is not None:
            strength = manner.seams * contrast**2 * (0.7 if manner.glows and is_floor else 1)
            tint(planes, manner.edge(coat.color, coat.role), seam * strength)
        if accent is not None:
            second = SURFACES[coat.surface].accent
            glint = (
                manner.edge(coat.color)
                if manner.glows
                else mixed(lighter(color, 0.6), manner.finish.light, 0.4)
            )
            strength = 1.0 if second else min(0.25 + 1.6 * luma(coat.color), 1) * contrast
            tint(planes, manner.finish.tone(second) if second else glint, accent * strength)
        return planes

    def _tile(self, coat: Coat, column: int, row: int) -> Array:
        if coat.surface in self.art.files:
            return tile_block(self.art, coat, column, row, self.manner.grain)
        texture, period = self._look.materials[coat.surface], self._look.period
        if coat.surface not in self._tiles:
            tile = np.asarray(Image.fromarray(texture.tile).resize((period, period), Image.Resampling.BOX))
            self._tiles[coat.surface] = np.pad(
                tile.transpose(2, 0, 1), ((0, 0), (0, BLOCK), (0, BLOCK)), "wrap"
            )
        x, y = column * BLOCK % period, row * BLOCK % period
        shade = np.float32(max(*coat.color, 1) / max(*texture.color, 1))
        return self._tiles[coat.surface][:, y : y + BLOCK, x : x + BLOCK] * shade

    def _decorate(self, planes: Array, names: tuple[str, ...], color: Rgb, column: int, row: int) -> None:
        luck, grain = Random(column % _WIDE_BLOCKS * 101 + row % _WIDE_BLOCKS), self.manner.grain
        side = round(SIDE * min(self.zoom * 1.1, 1.6)) // grain
        u, v = (math.tau * at / _WIDE_BLOCKS for at in (column, row))
        drift = math.sin(3 * u + 2 * math.sin(2 * v)) * math.cos(4 * v + u)  # from -1 to 1
        count = (0.3 if self.setting.mown else 1.1 if "tuft" in names else 0.6) * (
            1 + 1.3 * drift
        ) + luck.random()
        room = (planes.shape[1] - side) // 2
        for right, down in luck.sample(((0, 0), (0, 1), (1, 0), (1, 1)), int(count) if names else 0):
            stamp = decoration(luck.choice(names), luck.randrange(3), color, side, self.manner)
            x, y = (
                half * room + luck.randint(half * room // 2, (half + 1) * room // 2) for half in (right, down)
            )
            under = planes[:, y : y + side, x : x + side]
            under *= 1 - stamp[3]
            under += stamp[:3]


MakeSwatches = Callable[[Look, SceneryManner, Setting, float], Swatches]


@lru_cache(maxsize=256)
def _lit(surface: str, column: int, row: int, manner: SceneryManner, zoom: float, is_floor: bool) -> _Lit:
    grid = Grid(column, row, manner.grain, zoom, margin=1)
    tone, height, seam, accent = PATTERNS[surface](grid)
    shape, tone = (grid.side,) * 2, tone * manner.tone
    if manner.dents:
        dents = _dents(column, row, zoom) * (1.0 if seam is None and surface not in _SMOOTH else 0.4)
        height = dents if height is None else height + dents
    if manner.paper:
        tone = tone + manner.paper * grid.noise(1.5, 2.5, 8) + _washes(grid)
    if manner.glows and seam is None and accent is None and is_floor and surface not in _SMOOTH:
        inset = grid.courses(48, 48, 0.1, 0).inset
        seam = step(inset, 0.6, -1) + 0.25 * step(inset, 2, -5)
    tone = np.broadcast_to(tone, shape)[1:-1, 1:-1]
    if height is not None:
        slope = height[2:, 1:-1] - height[:-2, 1:-1] + 0.6 * (height[1:-1, 2:] - height[1:-1, :-2])
        tone = tone + np.clip(slope * (manner.relief * zoom / manner.grain), -0.6, 0.6)
    planes: list[Array | None] = [
        None if p is None else p[1:-1, 1:-1].astype(np.float32) for p in (seam, accent)
    ]
    if manner.steps:
        planes = [None if p is None else np.rint(p * 3) / 3 for p in planes]
    return _Lit(tone.astype(np.float32), planes[0], planes[1], height)


def _washes(grid: Grid) -> Array:
    """Broad strokes of a brush, darker where their edges dried."""
    stroke = grid.noise(128, 22, 9) + 0.25 * grid.noise(30, 3, 10)
    return 0.04 - step(stroke, 0.25, 0.06) * (0.07 + 0.1 * step(stroke, 0.36, -0.2))


@lru_cache(maxsize=32)
def _dents(column: int, row: int, zoom: float) -> Array:
    """The marks of a thumb in clay."""
    grid = Grid(column, row, 1, zoom, margin=1)
    height = 1.3 * grid.noise(26, seed=7) + 0.2 * grid.noise(7, seed=8)
    for size, seed in ((48, 40), (64, 50)):
        _, x, y, luck = grid.spots(size, 18, seed)
        along, across = x + luck * y, y - luck * x
        height = height - 2.0 * np.maximum(1 - (along / 17) ** 2 - (across / 10) ** 2, 0) ** 1.4
    return height


@lru_cache(maxsize=128)
def _pools(column: int, row: int, manner: SceneryManner, zoom: float) -> Array:
    """Pools of light, from 0 to 1."""
    grid = Grid(column, row, manner.grain, zoom, WIDE_PERIOD)
    light = np.zeros((grid.side,) * 2, np.float32)
    for size, seed in ((512, 60), (384, 70)):
        spots = grid.spots(size, 0.4 * size, seed)
        light += np.maximum(1 - (spots.inset / (0.4 * size)) ** 2, 0) ** 2 * (0.5 + 0.25 * spots.luck)
    return np.rint(light * 7) / 7 if manner.steps else light


@lru_cache(maxsize=128)
def _patches(column: int, row: int, manner: SceneryManner, zoom: float) -> tuple[Array, Array]:
    """Broad light and shade, and where a floor has its second colour."""
    grid = Grid(column, row, manner.grain, zoom, WIDE_PERIOD)
    field = grid.noise(170, 130, 1) + 0.35 * grid.noise(52, 40, 2) + 0.13 * grid.noise(9, seed=3)
    patches = 0.55 * step(field, 0.15, 0.14) + 0.45 * step(field, 0.6, 0.14)
    swell = 0.09 * grid.noise(260, 200, 4)
    return swell * (0.6 if manner.steps else 1), np.rint(patches * 2) / 2 if manner.steps else patches
