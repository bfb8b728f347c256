"""What is laid over a setting: shade and foliage in the window's corners, and ripples on liquids."""

from __future__ import annotations

import math
from functools import lru_cache
from random import Random

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.finishes.colors import darker, lighter, luma, mixed
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.scenery.finished.blocks import Spot
from anygame_sdk.looks.scenery.finished.decoration import decoration
from anygame_sdk.looks.scenery.finished.figures import Coat, SceneryFigure, bitmap_of
from anygame_sdk.looks.scenery.finished.grid import BLOCK, step
from anygame_sdk.looks.scenery.finished.manners import SceneryManner, shaded
from anygame_sdk.looks.settings.palette import at_luma

PHASES, PHASE_RATE = 24, 10  # of a ripple's life, and how many of them pass in a second
STAR_GLOW = 6  # pixels round a star
_RIPPLE = 22  # pixels a side


def _border(size: tuple[int, int], depth: int, grain: int) -> list[tuple[int, int, Array, Array]]:
    """Strips round the window: each one's corner, and its pixels' distances from the nearer side and end."""
    width, height = size
    depth = max(min(depth, width // 2, height // 2) // grain * grain, grain)
    rows = [
        (0, y, width, min(y + 16, end))
        for y0, end in ((0, depth), (height - depth, height))
        for y in range(y0, end, 16)
    ]
    sides = [
        (x, y, x + depth, min(y + 128, height - depth))
        for x in (0, width - depth)
        for y in range(depth, height - depth, 128)
    ]
    strips = []
    for left, top, right, bottom in rows + sides:
        x, y = (
            np.arange(*span, grain, dtype=np.float32) + grain / 2 for span in ((left, right), (top, bottom))
        )
        strips.append((left, top, np.minimum(x, width - x)[None], np.minimum(y, height - y)[:, None]))
    return strips


def _laid(color: Rgb | Array, alpha: Array, grain: int) -> Bitmap:
    paint = np.array(color, np.float32)[:, None, None] if isinstance(color, tuple) else color
    return bitmap_of(np.concatenate([paint * alpha, 255 * alpha[None]]), grain)


def paint_shade(manner: SceneryManner, strength: float, size: tuple[int, int]) -> Steps[list[Blit]]:
    blits, depth, color = [], max(min(size) // 6, 1), darker(manner.finish.shade, 0.5)
    for left, top, x, y in _border(size, depth, manner.grain):
        yield
        clear = (1 - step(x, depth / 2, -depth) ** 2 * strength) * (
            1 - step(y, depth / 2, -depth) ** 2 * strength
        )
        alpha = np.rint((1 - clear) * 20) / 20 if manner.steps else 1 - clear
        blits.append((_laid(color, 0.8 * alpha, manner.grain), (left, top)))
    return blits


def paint_mist(manner: SceneryManner, color: Rgb, depth: int) -> Steps[Bitmap]:
    """It hides a backdrop's land where that would show through a gap in the ground, which is then a pit."""
    y, x = np.mgrid[: depth : manner.grain, : 2 * BLOCK : manner.grain].astype(np.float32)
    tone, alpha = np.zeros_like(y), np.zeros_like(y)
    for bank, level in enumerate((14, 32, 54, 82)):
        yield
        turn = x * np.float32(math.pi / BLOCK) + 1.1 * bank
        below = y - level + 8 * np.abs(np.sin(2 * turn)) + 5 * np.abs(np.sin(1.5 * turn + bank))
        inside = step(below, 0, 2)
        tone += inside * (1 - 0.42 * bank - 0.5 * step(below, 12, 24) - tone)
        alpha += inside * (1 - alpha) * 0.8
    return _laid(shaded(color, manner.stepped(tone)), alpha, manner.grain)


def paint_bushes(manner: SceneryManner, floor: Rgb, size: tuple[int, int]) -> Steps[list[Blit]]:
    """In the window's corners."""
    unit, grain, luck = min(max(min(size) / 600, 0.6), 1.6), manner.grain, Random(3)
    (width, height), side = size, round(58 * unit) // grain
    green = manner.color(mixed(floor, at_luma((50, 140, 70), luma(floor)), 0.5), "wall")
    corners = (0, 1), (width, 1j), (complex(width, height), -1), (height * 1j, -1j)
    blits = []
    for shade, spread in ((0.5, 1.0), (0.28, 0.72), (0.08, 0.4)):
        sprigs = []
        for variant in range(6):
            yield
            name = "blossom" if variant < 2 and shade < 0.3 else "sprig"
            planes = decoration(name, variant, darker(green, shade), side, manner).copy()
            planes[3] *= 255
            sprigs.append(bitmap_of(planes, grain))
        for (corner, along), farthest in zip(corners, (70, 96, 80, 104), strict=True):
            reach = farthest * spread
            places = [
                unit * complex(x, max(reach - x, 0) ** 2 / reach - 16)
                for x in range(-8, round(reach) + 30, 17)
            ]
            for place in (*places, *(complex(at.imag, at.real) for at in places)):
                at = corner + along * (place + unit * complex(luck.uniform(-6, 6), luck.uniform(-5, 5)))
                x, y = ((round(each) // grain - side // 2) * grain for each in (at.real, at.imag))
                blits.append((luck.choice(sprigs), (x, y)))
    return blits


@lru_cache(maxsize=512)
def star(manner: SceneryManner, figure: SceneryFigure) -> Bitmap:
    """A soft point of light, with rays if it is large. It is dimmer than a shot."""
    side, coat = figure.width + 2 * STAR_GLOW, figure.coat
    y, x = np.abs(np.mgrid[: side : manner.grain, : side : manner.grain].astype(np.float32) - side // 2)
    size, distance = 0.45 + 0.17 * figure.width, np.hypot(x, y)
    rays = np.exp(-2.4 * np.minimum(x, y)) * step(distance, 0.7 * figure.width, -1.4 * figure.width)
    light = 0.8 * np.exp(-((distance / size) ** 2)) + 0.2 * np.exp(-distance / (1.5 * size))
    light = np.maximum(light * step(distance, side / 2 - 2, -4), 0.8 * rays * (figure.width > 3))
    strength = coat.alpha / 255 * (0.3 + 0.6 * max(coat.color) / 255)
    return _laid(mixed(lighter(coat.color, 0.8), (190, 210, 255), 0.3), light * strength, manner.grain)


def ripples(manner: SceneryManner, spots: list[Spot], origin: tuple[int, int], tick: int) -> list[Blit]:
    """A ripple's phase comes from its place in the world, whose pixel `origin` is at the window's corner."""
    half, start = _RIPPLE // 2 // manner.grain * manner.grain, tick + 7 * origin[0] + 13 * origin[1]
    return [
        (_ripple(manner, coat, phase), (x - half, y - half))
        for x, y, coat in spots
        if (phase := (start + 7 * x + 13 * y) % (PHASES + 8)) < PHASES
    ]


@lru_cache(maxsize=256)
def _ripple(manner: SceneryManner, coat: Coat, phase: int) -> Bitmap:
    life, grain = (phase + 0.5) / PHASES, manner.grain
    y, x = np.mgrid[:_RIPPLE:grain, :_RIPPLE:grain].astype(np.float32) + (grain - _RIPPLE) / 2
    swell, color = (
        math.sin(math.pi * life),
        coat.color if coat.from_look else manner.color(coat.color, "liquid"),
    )
    if coat.surface in ("lava", "slime"):  # a bubble swells and bursts
        distance, radius = np.sqrt(x * x + 1.5 * y * y), 1 + 8 * life
        alpha = step(np.abs(distance - radius), 1.1, -1) * swell + step(distance, radius, -1) * max(
            0.9 - 1.5 * life, 0
        )
        color = (255, 226, 110) if coat.surface == "lava" else lighter(color, 0.5)
    else:
        crest = y + 1.3 * np.sin(0.55 * x - 2 * math.tau * life) + 4 * life - 2
        alpha = (
            step(np.abs(crest), 0.95, -1)
            * step(np.abs(x), 3 + 6.5 * swell, -3)
            * swell
            * (0.3 + 0.6 * luma(color))
        )
        color = (
            manner.edge(coat.color) if manner.glows else mixed(lighter(color, 0.7), manner.finish.light, 0.6)
        )
    return _laid(color, np.minimum(alpha, 1), grain)
