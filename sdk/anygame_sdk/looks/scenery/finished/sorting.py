"""Sorts strokes into terrain, which is joined up and fixed in the world, and pieces, which may move."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Rgb, Shape
from anygame_sdk.looks.finishes.colors import hsv
from anygame_sdk.looks.scenery.finished.coats import Coats
from anygame_sdk.looks.scenery.finished.figures import HOLE, Placed, SceneryFigure
from anygame_sdk.looks.scenery.finished.strokes import Stroke, is_within, placed
from anygame_sdk.looks.settings.palette import is_dark, is_neutral, natural

_CROWD = 1500  # strokes
_SMALL = 128 * 128  # pixels; a larger marking that is mostly empty would be dear to blit
_CLUSTER = 260  # pixels; parts join into one piece while it stays this small
_LEDGES, _GRAIN = 12, 20  # that are searched for a mark, and the most pixels across a mark of texture
_SOLID = ("wall", "ledge", "prop", "hazard")
_BOXED = ("rect", "circle", "ellipse")
_TERRAIN, _MARK, _BODY = range(3)


class SortedScenery(NamedTuple):
    behind: list[list[Placed]]  # pieces
    terrain: list[Placed]
    above: list[list[Placed]]


class ScenerySorter:
    """For a surface that is seen through a window of `size`. It remembers the last frame's strokes."""

    def __init__(self, coats: Coats, size: tuple[int, int]) -> None:
        self._coats, self._size = coats, size
        self._known: dict[int, tuple[Stroke, int, Placed | None]] = {}
        self._alike: dict[object, tuple[int, SceneryFigure]] = {}  # for shapes that their box describes

    def sort(self, strokes: Sequence[Stroke]) -> SortedScenery:
        known, self._known, crowded = self._known, {}, len(strokes) > _CROWD
        remember, read = self._known, self._recall
        terrain: list[Placed] = []
        pieces: list[list[Placed]] = []
        after: list[int] = []  # for each piece, how much terrain came before it
        last: tuple[object, str, bool] = None, "", False  # the box and role of an area, and if it is terrain
        cluster: Sequence[int] | None = None  # the box of the last piece, while more may join it
        ledges: list[Stroke] = []  # the last, and the last few that are wide
        for stroke in strokes:
            remember[id(stroke)] = entry = known.get(id(stroke)) or read(stroke, crowded)
            _, sort, item = entry
            if item is None:
                continue
            figure, x, y = item
            if figure.coat.role == "ledge":
                if figure.form == "rect" and figure.coat.surface != "cloud":
                    ledges = [stroke, *(each for each in ledges[:_LEDGES] if each.box[2] > _CLUSTER // 4)]
            elif ledges and (sort == _MARK or figure.coat.role == "prop") and _is_texture(stroke, ledges):
                continue
            if sort == _MARK and figure.line and stroke.box == last[0]:
                if last[1] in _SOLID:
                    continue  # the finish draws its own outline
                sort = _TERRAIN if last[2] else sort
            elif sort != _MARK:
                last = stroke.box, figure.coat.role, sort == _TERRAIN
            if sort == _TERRAIN:
                cluster = None
                if terrain or pieces or figure.coat != HOLE:
                    terrain.append(item)
                continue
            box = x, y, x + figure.width, y + figure.height
            if cluster and figure.coat.blend == "normal" and (joined := _joined(cluster, box, sort, last[1])):
                pieces[-1].append(item)
                cluster = joined
            else:
                pieces.append([item])
                after.append(len(terrain))
                cluster = box if sort == _BODY else None
        return _layered(terrain, pieces, after)

    def _recall(self, stroke: Stroke, crowded: bool) -> tuple[Stroke, int, Placed | None]:
        """As `_read`, but quick for the tiles of a scrolling map, which are all new strokes in each frame."""
        if type(stroke) is not Shape or stroke.clip or stroke.form not in _BOXED:
            return self._read(stroke, crowded)
        x, y, width, height = stroke.box
        key = (
            stroke.material,
            stroke.color,
            stroke.form,
            width,
            height,
            stroke.width,
            stroke.radii,
            stroke.alpha,
            stroke.blend,
            crowded,
        )
        if found := self._alike.get(key):
            return stroke, found[0], (found[1], x, y)
        _, sort, item = entry = self._read(stroke, crowded)
        if item and item[1:] == (x, y) and len(self._alike) < _CROWD:
            self._alike[key] = sort, item[0]
        return entry

    def _read(self, stroke: Stroke, crowded: bool) -> tuple[Stroke, int, Placed | None]:
        coat, as_box, drifts = self._coats.choose(stroke, crowded)
        shown = stroke if as_box or isinstance(stroke, Shape) else self._coats.unbacked(stroke)
        item = placed(shown, coat, as_box=as_box)
        if item is None:
            return stroke, _MARK, None
        figure, (width, height) = item[0], self._size
        is_huge = figure.width * figure.height > 3 * width * height
        if coat.role != "marking":
            is_loose = (drifts or coat.role == "prop") and coat != HOLE and not is_huge
            return stroke, _BODY if is_loose else _TERRAIN, item
        is_sparse = bool(figure.line) and figure.width * figure.height > _SMALL
        is_fixed = is_sparse and coat.blend == "normal"
        return stroke, _TERRAIN if is_fixed else _MARK, item


def _is_texture(mark: Stroke, ledges: list[Stroke]) -> bool:
    """Whether it is mortar, grit or a tuft on one of `ledges`, whose surface has its own."""
    if type(mark) is not Shape or (min(mark.box[2:]) > _GRAIN and not mark.width):
        return False
    is_tuft = natural(mark.color) == "grass" and mark.box[2] <= _GRAIN
    for ledge in ledges:
        if is_within(mark.box, ledge.box, 12 if is_tuft else 3):
            return is_tuft or _is_shade(mark.color, getattr(ledge, "color", mark.color))
    return False


@lru_cache(maxsize=256)
def _is_shade(color: Rgb, other: Rgb) -> bool:
    apart = abs((hsv(color)[0] - hsv(other)[0] + 0.5) % 1 - 0.5)
    return is_dark(color) or is_neutral(color) or (apart < 0.05 and hsv(color)[2] < hsv(other)[2] + 0.3)


def _joined(cluster: Sequence[int], box: Sequence[int], sort: int, role: str) -> tuple[int, ...] | None:
    """The box of both, if what is in `box` belongs to the piece in `cluster`."""
    if box[0] > cluster[2] or box[1] > cluster[3] or box[2] < cluster[0] or box[3] < cluster[1]:
        return None
    only_touches = (
        min(cluster[2] - box[0], cluster[3] - box[1], box[2] - cluster[0], box[3] - cluster[1]) <= 2
    )
    if only_touches and role == "prop" and sort == _BODY:  # as the cells of a board do
        return None
    both = min(cluster[0], box[0]), min(cluster[1], box[1]), max(cluster[2], box[2]), max(cluster[3], box[3])
    width, height = both[2] - both[0], both[3] - both[1]
    growth = width + height - (cluster[2] - cluster[0]) - (cluster[3] - cluster[1])
    if sort == _MARK:
        return both if growth <= 4 else None
    return both if growth <= 40 or max(width, height) <= _CLUSTER or role == "ledge" else None


def boxes_of(figures: Sequence[Placed]) -> Array:
    """Their lefts, tops, rights and bottoms, as (4, n)."""
    return np.array([(x, y, x + f.width, y + f.height) for f, x, y in figures], np.int64).reshape(-1, 4).T


def overlaps(some: Array, others: Array) -> Array:
    """For each of `some` boxes, which of the `others` it overlaps."""
    left, top, right, bottom = some[:, :, None]
    return (left < others[2]) & (top < others[3]) & (right > others[0]) & (bottom > others[1])


def _layered(terrain: list[Placed], pieces: list[list[Placed]], after: list[int]) -> SortedScenery:
    """A piece that terrain hides goes behind all of it, or if it also lies on some, becomes terrain too."""
    first = sum(count == 0 for count in after) if terrain else 0
    doubtful = [i for i in range(first, len(pieces)) if after[i] < len(terrain)]
    if not doubtful:
        return SortedScenery(pieces[:first], terrain, pieces[first:])
    areas, moved = boxes_of(terrain), {}
    is_area = np.array([figure.coat.role != "marking" for figure, _, _ in terrain])
    for start in range(0, len(doubtful), 256):
        some = doubtful[start : start + 256]
        touched = overlaps(boxes_of([pieces[i][0] for i in some]), areas) & is_area
        is_later = np.arange(len(terrain)) >= np.array([after[i] for i in some])[:, None]
        hidden, lies_on = (touched & is_later).any(axis=1), (touched & ~is_later).any(axis=1)
        moved.update({some[i]: bool(lies_on[i]) for i in np.flatnonzero(hidden).tolist()})
    for index in sorted((index for index, lies in moved.items() if lies), reverse=True):
        terrain[after[index] : after[index]] = pieces[index]
    behind = pieces[:first] + [pieces[index] for index, lies in moved.items() if not lies]
    return SortedScenery(behind, terrain, [pieces[i] for i in range(first, len(pieces)) if i not in moved])
