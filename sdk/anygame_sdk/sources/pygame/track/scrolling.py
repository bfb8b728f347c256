"""Works out the camera from how scenery and still entities shift, in whole pixels so that it cannot drift."""

from __future__ import annotations

import math
from collections import Counter
from statistics import median
from typing import Any

import numpy as np
from pygame import Rect

from anygame_sdk.sources.pygame.observe.figures import Figure, is_solid
from anygame_sdk.sources.pygame.strokes import Stroke
from anygame_sdk.sources.pygame.track.tracks import Point

Shift = tuple[int, int]
Marks = dict[tuple[Any, int, int], float]  # (what it looks like, x, y) -> weight

_PROBES = 4  # marks whose neighbours suggest shifts
_NEIGHBOURS = 4
_MAX_MARKS = 2000
_STAR = 12  # pixels across
_LEAP = 100  # pixels in one frame


class CameraFinder:
    def __init__(self) -> None:
        self.step: Shift = (0, 0)  # how far the camera moved in the last frame
        self._marks: tuple[Marks, Marks, Marks] = ({}, {}, {})
        self._stars: Marks = {}
        self._scenery: list[Stroke] = []
        self._offset: Shift | None = None  # by which a library last shifted its sprites

    def update(self, scenery: list[Stroke], figures: list[Figure], window: Rect, frame: int) -> Shift:
        """How far the camera has moved since the last frame."""
        before, old_stars = self._marks, self._stars
        if scenery != self._scenery:
            stars, self._scenery = _stars(scenery), scenery
            land = [stroke for stroke in scenery[:_MAX_MARKS] if stroke not in stars] if stars else scenery
            self._marks, self._stars = _marks(land, window), _marks(list(stars), window)[0]
        spots, columns, rows = self._marks
        step = self._by_library(figures)
        if step is None and len(columns) >= 3 and len(rows) >= 3:
            across, down = (
                _shift(columns, before[1], (self.step[0], 0)),
                _shift(rows, before[2], (0, self.step[1])),
            )
            step = (across[0], down[1]) if across and down else None
        if step is None and (len(spots) >= 3 or sum(spots.values()) >= 0.4 * math.sqrt(window.w * window.h)):
            step = _shift(spots, before[0], self.step)
        if step is None:
            slips = _slips(figures, frame)
            step = _agreed([slip for slip, still in slips if still])
            if step is None and self._stars and slips:
                slip = median(x for (x, _), _ in slips), median(y for (_, y), _ in slips)
                step = _borne_out(slip, _shift(self._stars, old_stars, self.step))
        self.step = step or (0, 0)
        return self.step

    def _by_library(self, figures: list[Figure]) -> Shift | None:
        """The step of a library's own camera, which is how far from their rects it draws its sprites."""
        body, was, self._offset = figures[0].body if figures else None, self._offset, None
        if body is None or body.owner is None or body.owner.offset is None:
            return None
        zoom = body.rect.w / body.drawn.w if body.drawn else 1
        self._offset = x, y = round(body.owner.offset[0] * zoom), round(body.owner.offset[1] * zoom)
        return was and (x - was[0], y - was[1])


def _stars(scenery: list[Stroke]) -> dict[Stroke, None]:
    """The specks on a dark sky, or pictures of nothing else. They often drift past a still camera."""
    if not scenery or not (_is_night(scenery[0]) or _is_starry(scenery[0])):
        return {}
    return {s: None for s in scenery[:_MAX_MARKS] if (s.rect.w <= _STAR >= s.rect.h) or _is_starry(s)}


def _is_night(stroke: Stroke) -> bool:
    return stroke.shape is not None and max(stroke.color) < 60


def _is_starry(stroke: Stroke) -> bool:
    if stroke.picture is not None:
        return stroke.rect.w > _LEAP and not is_solid(stroke)
    if stroke.ground is None or not stroke.ground.strokes:
        return False
    sky, *rest = stroke.ground.strokes[: _PROBES**3]
    return _is_night(sky) and all(max(star.rect.size) <= _STAR for star in rest)


def _marks(scenery: list[Stroke], window: Rect) -> tuple[Marks, Marks, Marks]:
    """Scenery that shows where it is: in both directions, only across, and only down."""
    spots: Marks = {}
    columns: Marks = {}
    rows: Marks = {}
    for stroke in scenery[:_MAX_MARKS]:
        x, y, width, height = stroke.rect
        if (
            (picture := stroke.picture)
            and picture.remade
            and (width >= window.w or stroke.alpha < 255 or not picture.opaque)
        ):
            continue  # a sky or a tint, made for this frame
        if stroke.shape is None:
            spots[stroke.ground or stroke.picture, x, y] = math.sqrt(
                min(width, window.w) * min(height, window.h)
            )
            continue
        wide, tall = (
            x <= window.x and x + width >= window.right,
            y <= window.y and y + height >= window.bottom,
        )
        if stroke.shape.form == "polygon" and width > 1.5 * window.w:  # a level's outline
            spots[stroke.color, x, y] = math.sqrt(window.w * window.h)
        elif tall and not wide:
            columns[stroke.color, x, 0] = 1.0
        elif wide and not tall:
            rows[stroke.color, 0, y] = 1.0
        elif not wide:
            spots[(stroke.color, width, height), x, y] = math.sqrt(width * height)
    return spots, columns, rows


def _shift(marks: Marks, before: Marks, last: Shift) -> Shift | None:
    """The camera step that puts most of `marks` where they were. Repeating tiles get the smallest."""
    if not before:
        return None
    if marks is before or marks.keys() == before.keys():
        return (0, 0)
    total = min(sum(marks.values()), sum(before.values()))
    scores = {
        (dx, dy): sum(weight for (look, x, y), weight in marks.items() if (look, x + dx, y + dy) in before)
        for dx, dy in _candidates(marks, before, last)
    }
    best = max(scores.values())
    if best < 0.3 * total:
        return None
    # A whole row of tiles enters or leaves at the edge, so near misses are ties.
    tied = [shift for shift, score in scores.items() if score >= 0.8 * best]
    if min(math.hypot(*shift) for shift in tied) > _LEAP:  # one of a backdrop's two copies wrapped around
        tied += [shift for shift, score in scores.items() if score >= 0.45 * best]
    return min(tied, key=lambda shift: (math.hypot(*shift), shift))


def _candidates(marks: Marks, before: Marks, last: Shift) -> set[Shift]:
    keys = list(marks)
    probes = [max(keys, key=marks.__getitem__), *keys[len(keys) // (2 * _PROBES) :: len(keys) // _PROBES + 1]]
    candidates = {(0, 0), last}
    for look, x, y in probes:
        shifts = [(old_x - x, old_y - y) for old, old_x, old_y in before if old is look or old == look]
        shifts.sort(key=lambda shift: abs(shift[0]) + abs(shift[1]))
        candidates.update(shifts[: 1 if len(keys) > 100 else _NEIGHBOURS])
    return candidates


def _slips(figures: list[Figure], frame: int) -> list[tuple[Point, bool]]:
    """How much further each entity says it went than it was seen to go, and whether it says it is still."""
    slips = []
    for figure in figures[:200]:
        owner, track, rect = figure.body.owner, figure.track, figure.body.rect
        place, was = owner.place if owner else None, track.place
        if place is not None and was is not None and track.seen == frame - 1:
            across = place[0] - was[0] - (rect.centerx - track.rect.centerx)
            down = place[1] - was[1] - (rect.centery - track.rect.centery)
            slips.append(((across, down), place == was and track.rect.size == rect.size))
        track.place = place
    return slips


def _agreed(slips: list[Point]) -> Shift | None:
    """The step that most of them agree on, if two do."""
    for (across, down), count in Counter(slips).most_common(1):
        if count >= 2 and count > len(slips) / 2:
            return round(across), round(down)
    return None


def _borne_out(slip: Point, drift: Shift | None) -> Shift | None:
    """The camera's step, if the entities' own positions show that it moved the way that the stars say."""
    length = math.hypot(*slip)
    if drift is None or length < 1.5 or np.dot(slip, drift) <= 0.8 * length * math.hypot(*drift):
        return None
    return drift if math.dist(slip, drift) < 1.5 else (round(slip[0]), round(slip[1]))  # distant stars lag
