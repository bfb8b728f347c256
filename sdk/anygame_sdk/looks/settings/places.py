"""Reads `settings.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from PIL import ImageColor

from anygame_sdk.frame import Rgb


class Paint(NamedTuple):
    surface: str  # one of SURFACES
    color: Rgb


class Layer(NamedTuple):
    """A row of silhouettes in a backdrop."""

    silhouette: str
    level: float  # where it begins: 0 is the window's top, and 1 its bottom
    color: Rgb  # by day


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    views: tuple[str, ...]  # "top" or "side", the likelier first
    tags: tuple[str, ...]  # single lower-case words that suggest it, its own names first
    colors: tuple[Rgb, ...]  # those that games fill such a place with
    floor: Paint
    dusk: Rgb  # the floor's colour in a dark game
    path: Paint
    wall: Paint
    ledge: Paint  # solid ground, from the side
    day: tuple[Rgb, ...]  # the backdrop's top and bottom
    night: tuple[Rgb, ...]  # the same in a dark game
    patches: Rgb | None = None  # the floor's second colour
    lamp: Rgb | None = None  # the pools of light on the floor, which show most in the dark
    trim: Rgb | None = None  # what grows or lies on top of a ledge
    decoration: tuple[str, ...] = ()  # what is scattered on the floor; one named twice is twice as common
    layers: tuple[Layer, ...] = ()  # of the backdrop, the farthest first
    lights: str = ""  # what shines in the backdrop
    behind: str = ""  # the surface of the backdrop, where that is a wall
    bushes: bool = False  # they grow in the corners of a window that does not scroll
    mown: bool = False  # the floor is calm and dry, and is chequered to show the game's cells
    shade: float = 0.26  # how much the window's corners are darkened
    floorless: bool = False  # from above too, what lies behind everything is the backdrop
    natural: bool = False  # green is grass here, blue is water and orange is lava
    driven: bool = False  # with no road drawn, it is all road
    abstract: bool = False  # colours stand for nothing but themselves


def color_of(text: str) -> Rgb:
    red, green, blue, *_ = ImageColor.getrgb(text)
    return red, green, blue


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _colors(text: str) -> tuple[Rgb, ...]:
    return tuple(map(color_of, text.split()))


def _paint(text: str) -> Paint:
    surface, color = text.split()
    return Paint(surface, color_of(color))


def _layers(rows: list[str]) -> tuple[Layer, ...]:
    return tuple(Layer(name, float(level), color_of(color)) for name, level, color in map(str.split, rows))


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("views", "tags", "decoration"), _words),
    **dict.fromkeys(("colors", "day", "night"), _colors),
    **dict.fromkeys(("dusk", "patches", "trim", "lamp"), color_of),
    **dict.fromkeys(("floor", "path", "wall", "ledge"), _paint),
    "layers": _layers,
}
_TABLES = tomllib.loads(Path(__file__).with_name("settings.toml").read_text(encoding="utf-8"))

SETTINGS: dict[str, Setting] = {
    name: Setting(name, **{key: _READERS[key](v) if key in _READERS else v for key, v in table.items()})
    for name, table in _TABLES.items()
}
