"""A call of a drawing function as the form and numbers of a row. clip.proto lists them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import pygame

from anygame_sdk.frame.table import ARC, CIRCLE, ELLIPSE, LINE, POLYGON, RECT
from anygame_sdk.sources.pygame.shapes import DRAW, FILL, GFXDRAW, DrawFunction

#: None for a call that has no form, such as a quarter of a circle. It is kept as a picture.
Outline = tuple[int, Sequence[float]] | None

_CE = hasattr(pygame, "IS_CE")


def _rect(rect: Any, width: int = 0, radius: int = 0, *corners: int) -> Outline:
    radii = [own if own >= 0 else max(radius, 0) for own in (*corners, -1, -1, -1, -1)[:4]]
    return RECT, (width, *rect.topleft, *rect.bottomright, *radii)


def _fill(rect: Any) -> Outline:
    """pygame, unlike pygame-ce, moves a fill that starts above or left of its surface, and keeps its size."""
    return _rect(rect.move(max(-rect.x, 0), max(-rect.y, 0)))


def _circle(centre: Any, radius: float, width: int = 0, *quarters: bool) -> Outline:
    return None if any(quarters) else (CIRCLE, (width, centre[0], centre[1], radius, radius))


def _line(start: Any, end: Any, width: int = 1) -> Outline:
    return LINE, (width, start[0], start[1], end[0], end[1])


def _lines(closed: bool, points: Any, width: int = 1, *_: Any) -> Outline:
    return POLYGON if closed and len(points) > 2 else LINE, (width, *chain.from_iterable(points))


def _gfxdraw(name: str, shape: DrawFunction) -> Callable[..., Outline]:
    """Its round shapes take in the pixels at both ends of each axis, so they are a pixel wider."""
    width = int(shape.hollow)
    if name in ("bezier", "arc", "pie"):
        return lambda *args: None
    if name == "pixel":
        return lambda x, y: (RECT, (0, x, y, x + 1, y + 1))
    if shape.form == "rect":
        return lambda rect: _rect(rect, width)
    if shape.form == "round":
        return lambda x, y, *radii: (CIRCLE, (width, x + 0.5, y + 0.5, radii[0] + 0.5, radii[-1] + 0.5))
    return lambda *args: _lines(shape.form == "polygon", shape.points(args), width)


_DRAWN: dict[str, Callable[..., Outline]] = {
    "rect": _rect,
    "circle": _circle,
    "ellipse": lambda rect, width=0: (ELLIPSE, (width, *rect.topleft, *rect.bottomright)),
    "arc": lambda rect, start, stop, width=1: (ARC, (width, *rect.topleft, *rect.bottomright, start, stop)),
    "polygon": lambda points, width=0: _lines(True, points, width),
    "line": _line,
    "lines": _lines,
}

#: For each drawing function, what takes the arguments of a call.
OUTLINES: dict[DrawFunction, Callable[..., Outline]] = {
    FILL: _rect if _CE else _fill,
    **{shape: _DRAWN[name.removeprefix("aa")] for name, shape in DRAW.items()},
    **{shape: _gfxdraw(name, shape) for name, shape in GFXDRAW.items()},
}
#: With a rect as their only argument, these fill just that.
BLOCKS = frozenset({DRAW["rect"], FILL} if _CE else {DRAW["rect"]})
SMOOTH_SHAPES = frozenset(shape for name, shape in [*DRAW.items(), *GFXDRAW.items()] if name.startswith("aa"))
