"""Works out the camera from how scenery and still entities shift, in whole pixels so that it cannot drift."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

from pygame import Rect

from anygame_sdk.capture.parts import Figure
from anygame_sdk.capture.strokes import Stroke

Shift = tuple[int, int]
Marks = dict[tuple[Any, int, int], float]  # (what it looks like, x, y) -> weight

_PROBES = 4  # marks whose neighbours suggest shifts
_NEIGHBOURS = 4
_MAX_MARKS = 2000
_LEAP = 100  # pixels in one frame


class Scrolling:
    def __init__(self) -> None:
        self.step: Shift = (0, 0)  # how far the camera moved in the last frame
        self._marks: tuple[Marks, Marks, Marks] = ({}, {}, {})

    def update(
        self, scenery: list[Stroke], figures: list[tuple[str, Figure]], window: Rect, frame: int
    ) -> Shift:
        """How far the camera has moved since the last frame."""
        before, marks = self._marks, _marks(scenery, window)
        self._marks = marks
        spots, columns, rows = marks
        step = None
        if len(columns) >= 3 and len(rows) >= 3:
            across, down = (
                _shift(columns, before[1], (self.step[0], 0)),
                _shift(rows, before[2], (0, self.step[1])),
            )
            step = (across[0], down[1]) if across and down else None
        if step is None and (len(spots) >= 3 or sum(spots.values()) >= 0.4 * math.sqrt(window.w * window.h)):
            step = _shift(spots, before[0], self.step)
        if step is None:
            step = _still_entities(figures, frame)
        self.step = step or (0, 0)
        return self.step


def _marks(scenery: list[Stroke], window: Rect) -> tuple[Marks, Marks, Marks]:
    """Scenery that shows where it is: in both directions, only across, and only down."""
    spots: Marks = {}
    columns: Marks = {}
    rows: Marks = {}
    for stroke in scenery[:_MAX_MARKS]:
        x, y, width, height = stroke.rect
        if stroke.shape is None:
            spots[stroke.ground or stroke.picture, x, y] = math.sqrt(
                min(width, window.w) * min(height, window.h)
            )
            continue
        wide, tall = x <= 0 and x + width >= window.w, y <= 0 and y + height >= window.h
        if tall and not wide:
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
    if marks.keys() == before.keys():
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


def _still_entities(figures: list[tuple[str, Figure]], frame: int) -> Shift | None:
    """The step that most entities agree on, among those whose own position did not change."""
    votes: Counter[Shift] = Counter()
    for _, figure in figures[:200]:
        owner, track, rect = figure.body.source.owner, figure.track, figure.body.rect
        place = owner and owner.place
        if (
            place is not None
            and place == track.place
            and track.seen == frame - 1
            and track.rect.size == rect.size
        ):
            votes[track.rect.x - rect.x, track.rect.y - rect.y] += 1
        track.place = place
    for step, count in votes.most_common(1):
        if count >= 2 and count > votes.total() / 2:
            return step
    return None
