"""A picture's width and height."""

from __future__ import annotations

import math
import re

Size = tuple[int, int]  # width, height

_SHAPE_TOLERANCE = 0.03  # encoders round a video's sides to even numbers or more


def parse_size(text: str) -> Size | None:
    """As a user types it: 640x360, 640 X 360 or with a multiplication sign."""
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)
    return (int(match[1]), int(match[2])) if match else None


def same_shape(one: Size, other: Size, tolerance: float = _SHAPE_TOLERANCE) -> bool:
    """Whether one is the other at some scale."""
    return math.isclose(one[0] / one[1], other[0] / other[1], rel_tol=tolerance)
