"""One drawing call as a stroke in the window."""

from __future__ import annotations

import math
from typing import Any

from pygame import Rect

from anygame_sdk.sources.godot.strokes.calls import Call, Form, Pose
from anygame_sdk.sources.pygame.observe.groups import BACKDROP
from anygame_sdk.sources.pygame.shapes import DRAW
from anygame_sdk.sources.pygame.strokes import Stroke

_STRAIGHT = 0.002  # of an axis: a smaller lean is none
_ROUND = 10  # an arc of fewer points shows its corners
_SIDES = 32  # of a polygon that stands for a curve
_FAR = 30_000  # pixels; pygame's arithmetic holds no more


def shape_of(call: Call, pose: Pose, rgba: tuple[int, ...], window: Rect) -> Stroke | None:
    """None if it covers no pixel. Its source and frame are still to be set."""
    across, down, origin = pose
    if call.form == Form.RECT and not (across.imag or down.real or call.width or any(call.more)):  # most are
        a, b = call.points
        rect = box(across * a.real + down * a.imag + origin, across * b.real + down * b.imag + origin)
        return _stroke("rect", (rect,), rgba, 0, window)
    zoom = math.sqrt(abs((across.conjugate() * down).imag))
    width = 0 if not call.width else 1 if call.width < 0 else min(max(1, round(call.width * zoom)), _FAR)
    form, points = call.form, call.points
    if form == Form.RECT:
        (a, b), radii = points, call.more
        points = (a, complex(b.real, a.imag), b, complex(a.real, b.imag))
    elif form in (Form.ELLIPSE, Form.ARC):
        start, stop, count = call.more[:3] if form == Form.ARC else (0.0, math.tau, _SIDES + 1)
        centre, radius = points
        is_whole = abs(stop - start) > math.tau - 0.02
        x, y = across * radius.real, down * radius.imag
        centre = across * centre.real + down * centre.imag + origin
        is_circle = abs(abs(x) - abs(y)) < 0.5
        if is_whole and count >= _ROUND and (is_circle or is_upright(pose)):
            half = (
                complex(abs(x), abs(x)) if is_circle else complex(abs(x.real + y.real), abs(x.imag + y.imag))
            )
            return _stroke(*_ellipse(centre, half, is_circle, width), rgba, width, window)
        sweep, count = max(-math.tau, min(stop - start, math.tau)), min(max(int(count), 2), 2 * _SIDES)
        angles = [start + sweep * step / (count - 1) for step in range(count)]
        return _path([centre + x * math.cos(t) + y * math.sin(t) for t in angles], width, rgba, window)
    corners = [across * point.real + down * point.imag + origin for point in points]
    if len(corners) == 4 and form in (Form.RECT, Form.POLYGON) and _is_box(corners):
        rect = box(corners[0], corners[2], width / 2)
        rounding: tuple[int, ...] = ()
        if form == Form.RECT and any(radii):
            rounding = tuple(min(round(radius * zoom), min(rect.size) // 2) for radius in radii)
            rounding = rounding[:1] if len(set(rounding)) == 1 else (0, *rounding)
        return _stroke(
            "rect", (rect, width, *rounding) if width or rounding else (rect,), rgba, width, window
        )
    return _path([*corners, corners[0]] if form == Form.RECT else corners, width, rgba, window)


def is_upright(pose: Pose) -> bool:
    """Whether its axes lie along the window's."""
    return all(min(abs(axis.real), abs(axis.imag)) <= _STRAIGHT * abs(axis) for axis in pose[:2])


def box(a: complex, b: complex, margin: float = 0) -> Rect:
    """The pixels whose centres lie between two corners."""
    x0, x1 = (a.real, b.real) if a.real < b.real else (b.real, a.real)
    y0, y1 = (a.imag, b.imag) if a.imag < b.imag else (b.imag, a.imag)
    left, top, right, bottom = (
        _pixel(x0 - margin),
        _pixel(y0 - margin),
        _pixel(x1 + margin),
        _pixel(y1 + margin),
    )
    return Rect(left, top, right - left, bottom - top)


def _pixel(edge: float) -> int:
    return math.ceil(edge - 0.5) if -_FAR < edge < _FAR else _FAR if edge > 0 else -_FAR


def _is_box(corners: list[complex]) -> bool:
    a, b, c, d = corners
    flat = abs(a.imag - b.imag) + abs(b.real - c.real) + abs(c.imag - d.imag) + abs(d.real - a.real)
    tall = abs(a.real - b.real) + abs(b.imag - c.imag) + abs(c.real - d.real) + abs(d.imag - a.imag)
    return min(flat, tall) < 0.05


def _ellipse(centre: complex, half: complex, is_circle: bool, width: int) -> tuple[str, tuple[Any, ...]]:
    """Godot centres an outline on the edge, and pygame draws it within."""
    if is_circle:
        radius = min(max(1, round(half.real + width / 2)), _FAR) if half.real >= 0.4 else 0
        return "circle", ((_pixel(centre.real), _pixel(centre.imag)), radius, width)
    return "ellipse", (box(centre - half, centre + half, width / 2), width)


def _path(corners: list[complex], width: int, rgba: tuple[int, ...], window: Rect) -> Stroke | None:
    back = 1 if width and width % 2 == 0 else 0.49  # pygame puts the odd pixel of an even width after a line
    points = [(_pixel(corner.real - back), _pixel(corner.imag - back)) for corner in corners]
    is_closed = len(points) > 3 and points[0] == points[-1]
    if is_closed or not width:
        return _stroke("polygon", (points[:-1] if is_closed else points, width), rgba, width, window)
    if len(points) == 2:
        return _stroke("line", (*points, width), rgba, width, window)
    return _stroke("lines", (False, points, width), rgba, width, window)


def _stroke(
    name: str, args: tuple[Any, ...], rgba: tuple[int, ...], width: int, window: Rect
) -> Stroke | None:
    shape = DRAW[name]
    rect = shape.bounds(args)
    if not (rect.w and rect.h and window.colliderect(rect)):
        return None
    if rect.w > 2 * window.w or rect.h > 2 * window.h:  # a translucent one is replayed at its full size
        rect = rect.clip(window)
        args = (rect,) if name == "rect" and len(args) == 1 else args
    red, green, blue, alpha = rgba
    return Stroke(rect, BACKDROP, 0, shape, args, (red, green, blue), alpha, not width)
