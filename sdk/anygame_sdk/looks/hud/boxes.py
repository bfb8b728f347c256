"""Boxes, as x, y, width and height."""

from __future__ import annotations

from collections.abc import Iterable

from anygame_sdk.frame import Box


def holds(outer: Box, inner: Box, slack: float = 0) -> bool:
    return min(insets(outer, inner)) >= -slack


def insets(outer: Box, inner: Box) -> Box:
    """How far in `inner` lies from the left, top, right and bottom."""
    left, top = inner[0] - outer[0], inner[1] - outer[1]
    return left, top, outer[2] - inner[2] - left, outer[3] - inner[3] - top


def meets(a: Box, b: Box) -> bool:
    return a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] < b[1] + b[3] and b[1] < a[1] + a[3]


def middle(box: Box) -> Box:
    """The pixel at its centre."""
    return box[0] + box[2] // 2, box[1] + box[3] // 2, 1, 1


def widened(box: Box, across: float, down: float | None = None) -> Box:
    x, y = round(across), round(across if down is None else down)
    return box[0] - x, box[1] - y, box[2] + 2 * x, box[3] + 2 * y


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def is_central(box: Box, window: Box) -> bool:
    """Whether it reaches the middle fifth, from side to side."""
    return meets(box, (window[2] * 2 // 5, 0, window[2] // 5, window[3]))


def is_marginal(box: Box, window: Box) -> bool:
    left, top, right, bottom = insets(window, box)
    return min(left, right) < window[2] * 0.05 or min(top, bottom) < window[3] * 0.06
