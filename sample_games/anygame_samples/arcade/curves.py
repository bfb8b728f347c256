"""Routes for things to follow."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from pygame import Vector2

Point = tuple[float, float]


def rounded(corners: Sequence[Point], radius: float) -> list[Vector2]:
    """A line through `corners` whose bends begin up to `radius` before each corner."""
    points = [Vector2(corner) for corner in corners]
    line = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        start = corner.move_towards(before, min(radius, corner.distance_to(before) / 2))
        end = corner.move_towards(after, min(radius, corner.distance_to(after) / 2))
        line += [start.lerp(corner, i / 16).lerp(corner.lerp(end, i / 16), i / 16) for i in range(17)]
    return [*line, points[-1]]


def blob(centre: Point | Vector2, width: float, height: float, phase: float = 0.0) -> list[Vector2]:
    """The outline of an uneven oval with these radii, such as a pond."""
    outline = []
    for i in range(48):
        angle = i * math.tau / 48
        swell = 1 + 0.08 * math.sin(3 * angle + phase) + 0.06 * math.sin(2 * angle + 2 * phase)
        outline.append(Vector2(centre) + Vector2(math.cos(angle) * width, math.sin(angle) * height) * swell)
    return outline


class Route:
    """A line, sampled at even steps of `spacing`."""

    def __init__(self, line: Sequence[Vector2], spacing: float) -> None:
        self.spacing = spacing
        self.points: list[Vector2] = []
        ahead = 0.0
        for start, end in pairwise(line):
            span = start.distance_to(end)
            while ahead < span:
                self.points.append(start.lerp(end, ahead / span))
                ahead += spacing
            ahead -= span
        self.length = (len(self.points) - 1) * spacing

    def at(self, distance: float) -> Vector2:
        """The point this far along, or the nearer end."""
        steps = min(max(distance, 0.0), self.length) / self.spacing
        index = min(int(steps), len(self.points) - 2)
        return self.points[index].lerp(self.points[index + 1], min(steps - index, 1.0))

    def distance_to(self, point: Vector2) -> float:
        return min(map(point.distance_to, self.points))


def direction(angle: float) -> Vector2:
    return Vector2(math.cos(angle), math.sin(angle))


def bearing(vector: Vector2) -> float:
    return math.atan2(vector.y, vector.x)


def turn_between(start: float, end: float) -> float:
    """The shorter turn from one angle to another, from -pi to pi."""
    return (end - start + math.pi) % math.tau - math.pi
