"""The circuit, in metres. A Vector2 here is a point on the ground: world (x, z)."""

from __future__ import annotations

import random

from pygame import Vector2

from anygame_samples.arcade.curves import Route, rounded

ROAD, KERB, SAND = 6.0, 7.2, 11.5  # each one's outer edge, from the centre line
FENCE = 20.0  # how far from the centre line a kart can go

_CORNERS = [(-20, 0), (110, 0), (128, 70), (62, 66), (66, 142), (-14, 150), (-8, 72), (-76, 70), (-104, 0)]
_SPACING = 2.0

CENTRE = Route(rounded([*_CORNERS, _CORNERS[0]], 36), _SPACING).points
LAP = len(CENTRE) * _SPACING
AHEAD = [(CENTRE[(i + 2) % len(CENTRE)] - CENTRE[i - 2]).normalize() for i in range(len(CENTRE))]


def point(along: float, across: float = 0.0) -> Vector2:
    """The point `along` metres from the start line and `across` metres right of the centre."""
    index, share = divmod(along / _SPACING, 1)
    before, after = int(index) % len(CENTRE), int(index + 1) % len(CENTRE)
    ahead = AHEAD[before].lerp(AHEAD[after], share)
    return CENTRE[before].lerp(CENTRE[after], share) + Vector2(-ahead.y, ahead.x) * across


def locate(pos: Vector2, near: float) -> tuple[float, float]:
    """The inverse of `point`, searched for around `near` so that laps add up."""
    around = round(near / _SPACING)
    index = min(range(around - 4, around + 5), key=lambda i: pos.distance_to(CENTRE[i % len(CENTRE)]))
    offset, ahead = pos - CENTRE[index % len(CENTRE)], AHEAD[index % len(CENTRE)]
    return index * _SPACING + offset.dot(ahead), ahead.cross(offset)


def pine_sites() -> list[Vector2]:
    dice = random.Random(5)
    sites: list[Vector2] = []
    for _ in range(170):
        site = point(dice.uniform(0, LAP), dice.choice((-1, 1)) * dice.uniform(SAND + 2.5, 30))
        clear = min(map(site.distance_to, CENTRE)) > SAND + 2.4
        if clear and all(site.distance_to(other) > 6 for other in sites):
            sites.append(site)
    return sites
