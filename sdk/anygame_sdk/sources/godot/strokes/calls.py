"""What a canvas item drew, in its own coordinates. calls.gd writes it."""

from __future__ import annotations

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.sources.godot.bridge import BridgeError
from anygame_sdk.sources.godot.strokes.origins import TILE, Route, Step

ROW = 14  # floats
Pose = tuple[complex, complex, complex]  # where its x axis, its y axis and its origin go
IDENTITY: Pose = (1, 1j, 0)
_MAX_DEPTH = 16  # calls within calls
_FARTHEST = 1e7


class Form(IntEnum):
    RECT, ELLIPSE, ARC, POLYGON, LINE, SEGMENTS, TEXTURE, STAMP, TRANSFORM, ENTER, LEAVE = range(11)


class Call(NamedTuple):
    form: int
    points: tuple[complex, ...]
    color: tuple[float, ...]
    width: float  # 0 if it is filled, and negative for one pixel
    more: tuple[Any, ...]  # a rect's radii, an arc's angles and count of points, or a picture or its number
    pose: Pose
    route: Route


class Calls:
    def __init__(self, rows: Array, points: Array) -> None:
        """`rows` is n x ROW, and `points` is complex."""
        self.all: list[Call] = []
        self.sent = rows.tobytes(), points.tobytes()  # most redraws change nothing
        self.objects = set(rows[:, 3:5].astype(int).ravel().tolist())  # those that its routes name
        self._bounds: Array | None = None
        corners, place, pose = points.tolist(), 0, IDENTITY
        stack: list[Route] = [()]
        for form, count, line, first, second, *values in rows.tolist():
            own = tuple(corners[place : (place := place + int(count))])
            step: Step = int(line), int(first), int(second)
            if len(own) != count or not 0 <= form <= Form.LEAVE or len(own) < _LEAST_POINTS[int(form)]:
                raise BridgeError("a drawing call has the wrong points")
            if form == Form.ENTER:
                stack.append((*stack[-1][-_MAX_DEPTH:], step))
            elif form == Form.LEAVE:
                stack = stack[:-1] or stack
            elif form == Form.TRANSFORM:
                pose = own[0], own[1], own[2]
            elif abs(sum(own) + sum(values)) < _FARTHEST * 100:  # and so not NaN
                route = (*stack[-1], step) if line >= 0 else (step,) * (line == TILE)
                color, width, more = tuple(values[:4]), values[4], tuple(values[5:])
                pieces = zip(own[::2], own[1::2], strict=False) if form == Form.SEGMENTS else [own]
                self.all += [Call(int(form), piece, color, width, more, pose, route) for piece in pieces]

    def near(self, pose: Pose, window: tuple[float, ...]) -> list[Call]:
        """Those that may touch the window, which is given by its edges. It pays for a large level."""
        if self._bounds is None:
            self._bounds = np.array([_circle(call) for call in self.all], complex).reshape(-1, 2)
        centres = moved(pose, self._bounds[:, 0])
        radii = self._bounds[:, 1].real * stretch(pose)
        left, top, right, bottom = window
        across = (centres.real + radii >= left) & (centres.real - radii <= right)
        down = (centres.imag + radii >= top) & (centres.imag - radii <= bottom)
        return [self.all[index] for index in np.flatnonzero(across & down).tolist()]


_LEAST_POINTS = (2, 2, 2, 3, 2, 2, 4, 1, 3, 0, 0)


def moved(pose: Pose, point: complex | Array) -> Array:
    return pose[0] * point.real + pose[1] * point.imag + pose[2]  # type: ignore[return-value]


def combined(outer: Pose, inner: Pose) -> Pose:
    across, down, origin = outer
    x, y, at = inner
    return (
        across * x.real + down * x.imag,
        across * y.real + down * y.imag,
        across * at.real + down * at.imag + origin,
    )


def stretch(pose: Pose) -> float:
    return max(abs(pose[0]), abs(pose[1]))


def _circle(call: Call) -> tuple[complex, float]:
    """One that holds all of it."""
    centre = call.points[0]
    if call.form in (Form.ELLIPSE, Form.ARC):
        radius = abs(call.points[1])
    elif call.form == Form.STAMP:
        radius = math.inf
    else:
        radius = max(abs(point - centre) for point in call.points[: 2 if call.form == Form.TEXTURE else None])
    return complex(moved(call.pose, centre)), min((radius + abs(call.width)) * stretch(call.pose), _FARTHEST)
