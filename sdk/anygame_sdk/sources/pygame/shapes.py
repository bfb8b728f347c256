"""The drawing functions of `pygame.draw` and `pygame.gfxdraw`, described so that a call can be replayed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pygame
import pygame.gfxdraw
from pygame import Rect, Surface

from anygame_sdk.sources.pygame import native

Args = tuple[Any, ...]


@dataclass(frozen=True, slots=True, eq=False)
class DrawFunction:
    """One drawing function. Its `args` are those of a call, without the surface and the colour.

    `layout` has a letter for each leading argument: R a rect, P a point, L a list of points, x or y a
    coordinate, r a radius, and a dot for anything else.
    """

    form: str  # rect, round, polygon or line
    function: Callable[..., Any]
    layout: str
    names: tuple[str, ...] = ()  # its parameters after the colour, for calls by keyword
    width_at: int | None = None  # the argument that makes it an outline when above zero
    hollow: bool = False
    soft: bool = False  # it blends with what is beneath
    color_last: bool = False
    _gaps: dict[Any, dict[str, int]] = field(default_factory=dict)  # by the form of a call

    def positional(self, args: Args, kwargs: dict[str, Any]) -> Args:
        """All of a call's arguments in order, with pygame's defaults in the gaps."""
        gaps = self._gaps.get(form := (len(args), *kwargs))
        if gaps is None:
            names = ("surface", "color", *self.names)
            last = max((names.index(name) for name in kwargs if name in names), default=0)
            gaps = self._gaps[form] = {name: -(name in _OWN_CORNERS) for name in names[len(args) : last + 1]}
        return (*args, *map(kwargs.get, gaps, gaps.values()))

    def draw(self, surface: Surface, color: Any, args: Args) -> None:
        if self.color_last:
            self.function(surface, *args, color)
        else:
            self.function(surface, color, *args)

    def width(self, args: Args) -> int:
        return args[self.width_at] if self.width_at is not None and len(args) > self.width_at else 0

    def freeze(self, args: Args) -> Args:
        """The arguments with every rect and point copied, because the game will move its own."""
        layout = self.layout
        if layout == "R":
            return (Rect(args[0]), *args[1:])
        if layout == "Pr":
            return (_point(args[0]), *args[1:])
        if layout == "PP":
            return (_point(args[0]), _point(args[1]), *args[2:])
        if layout == "L":
            return ([(point[0], point[1]) for point in args[0]], *args[1:])
        return self.shift(args, 0, 0)

    def shift(self, args: Args, dx: int, dy: int) -> Args:
        moved = list(args)
        for index, (letter, value) in enumerate(zip(self.layout, args, strict=False)):
            if letter == "R":
                moved[index] = Rect(value).move(dx, dy)
            elif letter == "P":
                x, y = _point(value)
                moved[index] = (x + dx, y + dy)
            elif letter == "L":
                moved[index] = [(point[0] + dx, point[1] + dy) for point in value]
            elif letter in "xy":
                moved[index] = value + (dx if letter == "x" else dy)
        return tuple(moved)

    def points(self, args: Args) -> list[tuple[float, float]]:
        """Its corners, ends or centre."""
        points: list[tuple[float, float]] = []
        xs, ys = [], []
        for letter, value in zip(self.layout, args, strict=False):
            if letter == "P":
                points.append(value)
            elif letter == "L":
                points += value
            elif letter == "x":
                xs.append(value)
            elif letter == "y":
                ys.append(value)
        count = max(len(xs), len(ys))
        return points + list(zip((xs * count)[:count], (ys * count)[:count], strict=True))

    def bounds(self, args: Args) -> Rect:
        """What it covers when nothing clips it."""
        if self.layout == "R":
            bounds = Rect(args[0])
            bounds.normalize()
            return bounds
        if self.layout == "PP":
            xs, ys = (args[0][0], args[1][0]), (args[0][1], args[1][1])
        else:
            xs, ys = zip(*self.points(args), strict=True)
        left, top = int(min(xs)), int(min(ys))
        if "r" in self.layout:
            across, down = int(args[self.layout.index("r")]), int(args[self.layout.rindex("r")])
            return Rect(left - across, top - down, 2 * across + self.soft, 2 * down + self.soft)
        margin = self.width(args) // 2 * 2 + 2 * self.soft
        return Rect(left, top, int(max(xs)) - left + 1, int(max(ys)) - top + 1).inflate(margin, margin)


def _point(value: Any) -> tuple[float, float]:
    return (value[0], value[1]) if len(value) > 1 else _point(value[0])


_OWN_CORNERS = [f"border_{end}_{side}_radius" for end in ("top", "bottom") for side in ("left", "right")]
_CIRCLE = "center radius width draw_top_right draw_top_left draw_bottom_left draw_bottom_right"
_DRAW = {  # name: form, layout, parameters
    "rect": ("rect", "R", "rect width border_radius " + " ".join(_OWN_CORNERS)),
    "circle": ("round", "Pr", _CIRCLE),
    "aacircle": ("round", "Pr", _CIRCLE),
    "ellipse": ("round", "R", "rect width"),
    "arc": ("round", "R", "rect start_angle stop_angle width"),
    "polygon": ("polygon", "L", "points width"),
    "line": ("line", "PP", "start_pos end_pos width"),
    "aaline": ("line", "PP", "start_pos end_pos width"),
    "lines": ("line", ".L", "closed points width"),
    "aalines": ("line", ".L", "closed points"),
}
_GFXDRAW = {  # names: form, layout
    "pixel": ("rect", "xy"),
    "rectangle box": ("rect", "R"),
    "hline": ("line", "xxy"),
    "vline": ("line", "xyy"),
    "line": ("line", "xyxy"),
    "bezier": ("line", "L"),
    "circle aacircle filled_circle arc pie": ("round", "xyr"),
    "ellipse aaellipse filled_ellipse": ("round", "xyrr"),
    "trigon aatrigon filled_trigon": ("polygon", "xyxyxy"),
    "polygon aapolygon filled_polygon": ("polygon", "L"),
}


def _draw_shape(name: str, form: str, layout: str, parameters: str) -> DrawFunction:
    names = tuple(parameters.split())
    width_at = names.index("width") if "width" in names else None
    hollow = form == "line" or name == "arc"
    return DrawFunction(
        form, getattr(pygame.draw, name), layout, names, width_at, hollow, name.startswith("aa")
    )


def _gfxdraw_shape(name: str, form: str, layout: str) -> DrawFunction:
    hollow = not name.startswith(("filled", "box", "pixel"))
    return DrawFunction(
        form, getattr(pygame.gfxdraw, name), layout, hollow=hollow, soft=True, color_last=True
    )


DRAW = {name: _draw_shape(name, *row) for name, row in _DRAW.items() if hasattr(pygame.draw, name)}
GFXDRAW = {name: _gfxdraw_shape(name, *row) for names, row in _GFXDRAW.items() for name in names.split()}
FILL = DrawFunction("rect", native.fill, "R")
