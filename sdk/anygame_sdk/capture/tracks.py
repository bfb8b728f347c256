"""What is remembered of each entity, and of each kind, from frame to frame."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from pygame import Rect

from anygame_sdk.frame import Rgb

Point = tuple[float, float]

_PATIENCE = 30  # frames for which a nameless entity may go undrawn, as when it blinks
_MAX_PAIRS = 250_000


@dataclass(slots=True, eq=False)
class Kind:
    """What the entities of one kind have shown so far."""

    moves: bool = False
    tiled: bool = False  # they stand edge to edge: tiles, unless they move
    silhouettes: set[int] = field(default_factory=set)
    corner: float | None = None  # the bearing of its polygon's first corner when first seen
    turns: bool = False  # that bearing changes
    nose_votes: list[int] = field(default_factory=lambda: [0] * 5)  # by quarter turn; the last is "none"


@dataclass(slots=True, eq=False)
class Track:
    id: int = 0  # given when it first counts as an entity
    site: Any = None  # the site that draws its body
    seen: int = -1
    rect: Rect | None = None  # its body in the window, when last seen
    step: Point = (0.0, 0.0)  # how far that had moved
    place: Point | None = None  # where the game said it was
    trims: dict[tuple[int, int], Rect] = field(default_factory=dict)  # its pictures' solid part, by size
    size: Point = (0.0, 0.0)
    tail: Point | None = None  # a point dragged behind it, which steadies its direction of travel
    travel: float | None = None
    color: Rgb | None = None
    since: float = 0.0  # when it took that colour
    odd_since: float | None = None  # when it left it


class Strays:
    """Follows things that have no lasting object behind them, by matching each to the nearest last seen."""

    def __init__(self) -> None:
        self._tracks: dict[Any, list[Track]] = {}

    def match(self, group: Any, rects: list[Rect], frame: int) -> list[Track]:
        old = [track for track in self._tracks.get(group, ()) if frame - track.seen <= _PATIENCE]
        found: dict[int, Track] = {}
        if len(old) == len(rects) == 1 and old[0].step == (0.0, 0.0):
            found[0] = old.pop()
        resting = {track.rect.center: track for track in old if track.rect and track.step == (0.0, 0.0)}
        for index, rect in enumerate(rects):
            if (track := resting.pop(rect.center, None)) is not None:
                found[index] = track
        taken = set(found.values())
        free = [track for track in old if track not in taken]
        for _, index, which in _pairs(rects, found, free, frame):
            if index not in found and free[which] not in taken:
                found[index] = free[which]
                taken.add(free[which])
        tracks = [found.get(index) or Track() for index in range(len(rects))]
        self._tracks[group] = tracks + [track for track in free if track not in taken]
        return tracks

    def sweep(self, frame: int) -> None:
        self._tracks = {
            group: tracks for group, tracks in self._tracks.items() if frame - tracks[0].seen <= _PATIENCE
        }


def _pairs(
    rects: list[Rect], found: dict[int, Track], free: list[Track], frame: int
) -> list[tuple[float, int, int]]:
    """(cost, rect, track) for each plausible match, best first."""
    if len(rects) * len(free) > _MAX_PAIRS:
        return [(0.0, index, index) for index in range(min(len(rects), len(free)))]
    expected = [(track.rect or Rect(0, 0, 0, 0)).move(track.step) for track in free]
    pairs = []
    for index, rect in enumerate(rects):
        if index not in found:
            for which in rect.inflate(48, 48).collidelistall(expected):
                absence = frame - free[which].seen - 1
                pairs.append((math.dist(rect.center, expected[which].center) + 4 * absence, index, which))
    return sorted(pairs)
