"""The land, the same in every game: tracks, ruins, ponds and what grows between them."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

from pygame import Rect, Vector2

from anygame_samples.arcade.curves import bearing, blob, direction
from anygame_samples.survivor.actors import Actor, Mushroom, Rock, Tree

BOUNDS = Rect(0, 0, 3200, 2400)
START = (1600, 1200)
TRACK_WIDTH = 38


@dataclass(frozen=True)
class Patch:
    """A polygon of one material on the grass."""

    material: str
    outline: list[tuple[int, int]]
    area: Rect


@dataclass(frozen=True)
class Obstacle:
    pos: Vector2
    radius: float

    def push_out(self, pos: Vector2) -> None:
        gap = pos.distance_to(self.pos)
        if 0 < gap < self.radius:
            pos += (pos - self.pos) * (self.radius / gap - 1)


class World:
    def __init__(self) -> None:
        self._dice = random.Random(11)
        self.patches: list[Patch] = []  # in draw order
        self.ponds: list[Obstacle] = []
        self.props: list[Actor] = []
        self.ruins: list[Vector2] = []
        self._lay_tracks()
        for column in range(-3, 4):
            for row in range(-2, 3):
                corner = Vector2(START) + Vector2(column * 520, row * 440)
                sway = Vector2(self._dice.uniform(-25, 25), self._dice.uniform(-20, 20))
                self._pave(corner + Vector2(-170, -90) + sway)
                if (column + row) % 2 == 0:
                    self._dig_pond(corner + Vector2(200, -105) - sway)
        self._plant()
        self.solids = [Obstacle(p.pos, p.size / 2 + 6) for p in self.props if not isinstance(p, Mushroom)]

    def _add(self, material: str, outline: list[Vector2]) -> None:
        points = [(round(x), round(y)) for x, y in outline]
        area = Rect(points[0], (1, 1)).unionall([Rect(point, (1, 1)) for point in points])
        self.patches.append(Patch(material, points, area))

    def _lay_tracks(self) -> None:
        for y in range(START[1] % 440 + 70, BOUNDS.height, 440):
            self._lay_track([Vector2(x, y + _meander(x + y)) for x in range(-32, BOUNDS.width + 64, 16)])
        for x in range(START[0] % 1040 + 20, BOUNDS.width, 1040):
            self._lay_track([Vector2(x + _meander(x + y), y) for y in range(-32, BOUNDS.height + 64, 16)])

    def _lay_track(self, line: list[Vector2]) -> None:
        edges = []
        for before, point, after in zip(line, line[1:], line[2:], strict=False):
            across = direction(bearing(after - before) + math.pi / 2) * TRACK_WIDTH / 2
            edges.append((point - across, point + across))
        for start in range(0, len(edges) - 1, 8):
            piece = edges[start : start + 10]
            self._add("dirt", [left for left, _ in piece] + [right for _, right in reversed(piece)])

    def _pave(self, centre: Vector2) -> None:
        self.ruins.append(centre)
        for width, height in ((self._dice.randint(60, 90), 32), (44, self._dice.randint(48, 64))):
            middle = centre + Vector2(self._dice.randint(-24, 24), self._dice.randint(-12, 12))
            corners = ((-width, -height), (width, -height), (width, height), (-width, height))
            self._add("stone", [middle + corner for corner in corners])

    def _dig_pond(self, centre: Vector2) -> None:
        radius = self._dice.uniform(50, 66)
        self._add("water", blob(centre, radius * 1.05, radius * 0.95, self._dice.uniform(0, math.tau)))
        self.ponds.append(Obstacle(centre, radius + 10))

    def _plant(self) -> None:
        taken = [patch.area.inflate(24, 24) for patch in self.patches] + [Rect(START, (0, 0)).inflate(90, 90)]
        for kind in (Tree, Tree, Rock, Mushroom) * 380:
            x, y = self._dice.randrange(BOUNDS.width), self._dice.randrange(BOUNDS.height)
            if Rect(x, y, 1, 1).collidelist(taken) < 0:
                self.props.append(kind(Vector2(x, y)))
                taken.append(Rect(x - 52, y - 52, 104, 104))


def _meander(along: float) -> float:
    return 30 * math.sin(along / 130) + 10 * math.sin(along / 57)
