"""SVG path data as points, for the absolute commands M, L, H, V, C, Q, A and Z.

Drawings are read while a game plays, when only pygame, NumPy and Pillow may be at hand.
"""

from __future__ import annotations

import cmath
import math
import re

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.finishes.contours import ellipse

_ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "Q": 4, "A": 7}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_ALONG = np.linspace(0, 1, 11)[1:, None]
#: The weight of each control point at each step along a curve, by the number of those points.
_BEZIER = {
    degree + 1: np.hstack(
        [math.comb(degree, i) * _ALONG**i * (1 - _ALONG) ** (degree - i) for i in range(degree + 1)]
    )
    for degree in (2, 3)
}


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def path_points(data: str) -> list[Array]:
    """The points along each subpath."""
    runs: list[list[complex]] = []
    for command, text in re.findall(r"([A-Za-df-z])([^A-Za-df-z]*)", data):
        if command == "Z":
            runs[-1].append(runs[-1][0])
            continue
        values, count = numbers(text), _ARGUMENTS.get(command)
        if count is None or not values or len(values) % count:
            raise ValueError(f"A drawing's path may not hold '{command}{text}'.")
        if command == "M":
            runs.append([])
        for start in range(0, len(values), count):
            runs[-1] += _segment(command, runs[-1][-1] if runs[-1] else 0j, values[start : start + count])
    return [np.array(run, np.complex128) for run in runs]


def _segment(command: str, start: complex, values: list[float]) -> list[complex]:
    if command in "HV":
        return [complex(values[0], start.imag) if command == "H" else complex(start.real, values[0])]
    if command == "A":
        return _arc(start, complex(*values[5:]), *values[:5])
    points = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
    return points if command in "ML" else (_BEZIER[len(points) + 1] * [start, *points]).sum(axis=1).tolist()


def _arc(start: complex, end: complex, *shape: float) -> list[complex]:
    """Worked out where the ellipse is a unit circle."""
    across, down, degrees, is_large, is_clockwise = shape
    if not (across and down) or start == end:
        return [end]
    tilt = cmath.rect(1, math.radians(degrees))
    half = (start - end) / 2 / tilt
    half = complex(half.real / across, half.imag / down)
    if (length := abs(half)) > 1:  # too small to reach, so it grows
        across, down, half = across * length, down * length, half / length
    centre = 1j * half * math.sqrt(max(1 / abs(half) ** 2 - 1, 0)) * (1 if is_large == is_clockwise else -1)
    first = cmath.phase(half - centre)
    sweep = (cmath.phase(-half - centre) - first) % math.tau - math.tau * (not is_clockwise)
    points = ellipse(complex(centre.real * across, centre.imag * down), across, down, first, first + sweep)
    return (points[1:] * tilt + (start + end) / 2).tolist()
