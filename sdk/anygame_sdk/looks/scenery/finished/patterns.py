"""Each surface's pattern, without colour or light."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.scenery.finished.grid import Cells, Grid, step


class Pattern(NamedTuple):
    tone: Array  # -1 is the darkest shade of a colour, and 1 the lightest
    height: Array | None = None  # in pixels
    seam: Array | None = None  # 0 to 1: joints and cracks
    accent: Array | None = None  # 0 to 1: where the surface's second colour shows


def _mottle(grid: Grid, strength: float = 1.0) -> Array:
    return strength * (0.045 * grid.noise(48) + 0.035 * grid.noise(13, seed=1) + 0.03 * grid.noise(3, seed=2))


def _blades(grid: Grid, size: float, seed: int) -> Array:
    """Tufts of three blades: light ones above 0, and dark ones below."""
    _, x, y, luck = grid.spots(size, 4.5, seed)
    rise = 3.5 - y
    fan = np.minimum(np.abs(x + 0.12 * rise * luck), np.abs(np.abs(x) - 0.9 - 0.42 * rise) + 0.12)
    return step(1.0 - 0.13 * rise - fan, 0) * step(rise, 0) * step(rise, 7, -2) * luck


def _pebbles(grid: Grid, size: float, radius: float, seed: int = 0) -> Array:
    _, x, y, luck = grid.spots(size, 1.3 * radius, seed)
    return np.sqrt(np.maximum(radius**2 * luck - 0.6 * x * x - y * y, 0))


def _masonry(
    grid: Grid, cells: Cells, bevel: float, variety: float, rough: float, gap: float = 0.9
) -> Pattern:
    inset = cells.inset + rough * grid.noise(7, seed=3) if rough else cells.inset
    rise = np.minimum(np.maximum(inset, 0) / bevel, 1)
    height = rise * (2 - rise) * min(0.55 * bevel, 3.2)
    return Pattern(variety * cells.luck + _mottle(grid, 0.9), height, step(inset, gap, -1.2))


def _grass(grid: Grid) -> Pattern:
    tone = (
        _mottle(grid) + 0.03 * grid.noise(2, 6, 4) + 0.3 * _blades(grid, 19, 0) + 0.2 * _blades(grid, 13, 5)
    )
    return Pattern(tone)


def _turf(grid: Grid) -> Pattern:
    stripes = 0.2 * step(grid.wave(grid.x, 128), 0, 0.08) - 0.1
    return Pattern(stripes + _mottle(grid, 0.6) + 0.06 * grid.noise(2, 5, 4) + 0.13 * _blades(grid, 14, 0))


def _lawn(grid: Grid) -> Pattern:
    return Pattern(_mottle(grid, 0.7) + 0.05 * grid.noise(2, 5, 4) + 0.22 * _blades(grid, 21, 0))


def _mud(grid: Grid) -> Pattern:
    clods = step(grid.noise(30, 20, 5) + 0.4 * grid.noise(8, seed=6), 0.35, 0.25)
    stones = _pebbles(grid, 47, 2.6) + _pebbles(grid, 19, 1.2, 4)
    return Pattern(_mottle(grid) + 0.04 * grid.noise(2, seed=7) + 0.05 * clods, 0.45 * clods + 0.7 * stones)


def _dirt(grid: Grid) -> Pattern:
    stones = _pebbles(grid, 27, 2.8) + _pebbles(grid, 13, 1.3, 4)
    scuffs = step(grid.noise(22, 9, 5) + 0.3 * grid.noise(5, seed=6), 0.55, 0.15)
    return Pattern(_mottle(grid, 1.1) - 0.09 * scuffs + 0.06 * stones, 0.7 * stones)


def _soil(grid: Grid) -> Pattern:
    furrows = grid.wave(grid.y + 1.2 * grid.noise(20), 16)
    return Pattern(_mottle(grid, 1.4) + 0.08 * furrows, 1.3 * furrows + 0.6 * _pebbles(grid, 11, 1.6))


def _sand(grid: Grid) -> Pattern:
    ripples = grid.wave(grid.y + 11 * grid.noise(64, 48, 3) + 2 * grid.noise(20, seed=4), 15)
    height = 0.55 * ripples * step(grid.noise(80, 56, 5), -0.1, 0.9) + 0.5 * _pebbles(grid, 23, 1.2)
    return Pattern(_mottle(grid, 0.6) + 0.035 * grid.noise(1.6, seed=6), height)


def _snow(grid: Grid) -> Pattern:
    drifts = grid.noise(128, 48, 3) + 0.22 * grid.noise(36, 18, 4)
    lee = step(drifts, 0.18, 0.05) * step(drifts, 0.5, -0.7)
    return Pattern(
        0.1 + 0.3 * step(_pebbles(grid, 17, 1.2), 0.5), accent=0.2 * lee + 0.1 * step(drifts, 0, 2)
    )


def _slabs(grid: Grid) -> Pattern:
    """Squares, some of them halved or quartered."""
    large = grid.courses(64, 64, 6, 0)
    halves = (
        np.where(large.luck > 0.35, np.abs(large.y), 99),
        np.where(np.abs(large.luck) > 0.6, np.abs(large.x), 99),
    )
    own = np.sign(large.y) * (halves[0] < 99) + 2 * np.sign(large.x) * (halves[1] < 99)
    cells = large._replace(
        inset=np.minimum(large.inset, np.minimum(*halves)), luck=np.sin(41 * large.luck + own)
    )
    return _masonry(grid, cells, 5, 0.24, 0.7, 1.7)


def _ice(grid: Grid) -> Pattern:
    cells = grid.stones(70, 56, 1.0)
    glints = step(grid.wave(grid.x + grid.y + 30 * cells.luck, 48), 0.8, 0.2) * step(cells.luck, 0.1, 0.1)
    return Pattern(0.1 * cells.luck + 0.2 * glints + _mottle(grid, 0.5), accent=step(cells.inset, 0.6, -1))


def _road(grid: Grid) -> Pattern:
    cracks = step(np.abs(grid.noise(56, seed=3) + 0.2 * grid.noise(9, seed=4)), 0.012, -0.03)
    grit = 0.12 * grid.noise(1.6, seed=5) + 0.2 * step(_pebbles(grid, 13, 1.1), 0.4)
    tone = _mottle(grid, 1.1) + grit + 0.06 * grid.noise(20, 128, 7)
    return Pattern(tone - 0.4 * cracks * step(grid.noise(64, seed=6), 0.5, 0.3))


def _kerb(grid: Grid) -> Pattern:
    return Pattern(_mottle(grid, 0.5), accent=step(grid.wave(grid.x, 32) * grid.wave(grid.y, 32), 0, 0.05))


def _rock(grid: Grid) -> Pattern:
    cells = grid.stones(62, 46, 2.0, 2.5 * grid.noise(15, seed=3))
    open_ = step(grid.noise(50, seed=4), -0.1, 0.7)
    height = np.minimum(cells.inset, 4) * 0.4 * open_ + 0.9 * grid.noise(17, seed=5) + _pebbles(grid, 31, 2)
    return Pattern(0.08 * cells.luck + _mottle(grid, 1.2), height, step(cells.inset, 0.7, -1.2) * open_)


def _basalt(grid: Grid) -> Pattern:
    cells = grid.stones(48, 38, 1.5, 2 * grid.noise(13, seed=3))
    heat = step(grid.noise(90, seed=4), 0.5, 0.6) * step(cells.inset, 0.7, -1.8)
    return _masonry(grid, cells, 3, 0.1, 0)._replace(accent=0.6 * heat)


def _grain(grid: Grid) -> Array:
    rings = grid.wave(grid.y + 13 * grid.noise(190, 26, 3), 7)
    return 0.04 * rings + 0.06 * grid.noise(96, 2.5, 4) + 0.04 * grid.noise(190, 20, 5)


def _planks(grid: Grid) -> Pattern:
    cells = grid.courses(110, 24, 1.0, 1.0, 0.16)
    return _masonry(grid, cells, 1.6, 0, 0, 0.6)._replace(tone=0.11 * cells.luck + _grain(grid))


def _metal(grid: Grid) -> Pattern:
    cells = grid.courses(48, 48, 3, 0)
    corner = grid.fitted(48, 2)[1] / 2 - 7
    rivets = np.sqrt(np.maximum(3 - (np.abs(cells.x) - corner) ** 2 - (np.abs(cells.y) - corner) ** 2, 0))
    tone = 0.07 * cells.luck + 0.03 * grid.noise(40, 1.6) - 0.003 * cells.y
    return Pattern(tone, 0.6 * np.minimum(cells.inset, 2.2) + 0.8 * rivets, step(cells.inset, 0.7, -1))


def _wallpaper(grid: Grid) -> Pattern:
    stripes, dots = step(grid.wave(grid.x, 48), 0, 0.1), grid.courses(48, 32, 0.1, 0.5)
    return Pattern(0.09 * stripes + 0.13 * step(np.abs(dots.x) + 0.7 * np.abs(dots.y), 3.5, -1) - 0.05)


def _hedge(grid: Grid) -> Pattern:
    cells = grid.stones(12, 10, 1.5)
    return Pattern(0.17 * cells.luck + 0.14 * grid.noise(24) + 0.06 * cells.inset - 0.12, -0.45 * cells.x)


def _cliff(grid: Grid) -> Pattern:
    strata = step(grid.wave(grid.y + 5 * grid.noise(44, 30, 3), 38), 0.2, 0.25)
    stones = _pebbles(grid, 34, 6) + _pebbles(grid, 15, 2, 4)
    return Pattern(_mottle(grid) - 0.13 * strata + 0.17 * step(stones, 0.5), 0.6 * stones)


def _water(grid: Grid) -> Pattern:
    cells = grid.stones(46, 27, 4.0, 5 * grid.noise(21, seed=3))
    light = step(cells.inset, 0.5, -2.2) * step(grid.noise(52, seed=4), -0.1, 1.3)
    return Pattern(0.08 * grid.noise(70, 40) + 0.07 - 0.016 * np.minimum(cells.inset, 9), accent=0.34 * light)


def _depths(grid: Grid) -> Pattern:
    """Water from the side: slanting shafts of light, and motes."""
    shafts = grid.wave(grid.x + grid.y / 2, 192) * grid.wave(grid.x + grid.y / 2, 64)
    motes = grid.spots(64, 6, 5)
    return Pattern(0.045 * shafts + 0.04 * grid.noise(130, 30), accent=0.3 * step(motes.inset, 1.4, -1))


def _lava(grid: Grid) -> Pattern:
    cells = grid.stones(36, 28, 3.5, 4 * grid.noise(17, seed=3))
    crust = step(cells.inset, 4.5, 6) * (0.42 + 0.36 * cells.luck)
    return Pattern(0.08 * grid.noise(9) - crust, accent=0.85 * step(cells.inset, 0.6, -3.6))


def _plain(grid: Grid) -> Pattern:
    return Pattern(_mottle(grid, 0.55))


def _stripes(grid: Grid) -> Pattern:
    return Pattern(0.08 - 0.3 * step(grid.wave(grid.x + grid.y, 27), 0, 0.25) + _mottle(grid, 0.5))


PATTERNS: dict[str, Callable[[Grid], Pattern]] = {
    "grass": _grass,
    "turf": _turf,
    "lawn": _lawn,
    "mud": _mud,
    "dirt": _dirt,
    "soil": _soil,
    "sand": _sand,
    "snow": _snow,
    "ice": _ice,
    "stone": lambda grid: _masonry(grid, grid.courses(42, 32, 5, 0.5, 0.13), 3.5, 0.13, 0.7),
    "slabs": _slabs,
    "cobbles": lambda grid: _masonry(grid, grid.stones(20, 17, 2.0), 4, 0.15, 0, 0.5),
    "paving": lambda grid: _masonry(grid, grid.courses(48, 48, 2, 0), 1.5, 0.07, 0.2, 0.6),
    "road": _road,
    "kerb": _kerb,
    "rock": _rock,
    "basalt": _basalt,
    "planks": _planks,
    "crate": lambda grid: Pattern(_grain(grid), seam=step(grid.wave(grid.x + grid.y, 12), 0.85, 0.2)),
    "wood": lambda grid: Pattern(1.2 * _grain(grid)),
    "tiles": lambda grid: _masonry(grid, grid.courses(32, 32, 3, 0), 2, 0.05, 0, 0.6),
    "metal": _metal,
    "felt": lambda grid: Pattern(_mottle(grid, 0.5) + 0.05 * grid.noise(1.5, seed=4)),
    "wallpaper": _wallpaper,
    "cloud": lambda grid: Pattern(_mottle(grid, 0.2)),
    "brick": lambda grid: _masonry(grid, grid.courses(27, 14, 2.5, 0.5), 2.2, 0.17, 0.35, 0.7),
    "boulders": lambda grid: _masonry(grid, grid.stones(32, 26, 2.5), 7, 0.16, 0.6, 0.6),
    "kelp": lambda grid: Pattern(0.2 * grid.noise(3, 30) + 0.15 * grid.noise(40, 9, 1)),
    "cliff": _cliff,
    "hedge": _hedge,
    "water": _water,
    "depths": _depths,
    "lava": _lava,
    "slime": _water,
    "stripes": _stripes,
    "glass": _plain,
    "glow": _plain,
    "plain": _plain,
}
