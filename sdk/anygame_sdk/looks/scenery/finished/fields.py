"""Sets off a play area that the game only outlined or ruled: by a calm field and a rail, or by a deck."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from anygame_sdk.frame import Box, Rgb, Shape
from anygame_sdk.looks.finishes.colors import WHITE, darker, from_hsv, hsv, luma, mixed
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.lines import light
from anygame_sdk.looks.scenery.finished.strokes import (
    THIN,
    Fill,
    Fitting,
    Stroke,
    bounds,
    fitting,
    grown,
    is_within,
)
from anygame_sdk.looks.settings.palette import at_luma, is_dark, is_neutral

_RAIL = 9  # pixels
_LEAST = 0.12  # of the window
_MAX_SEARCHED = 2500  # strokes
_WOOD = (140, 92, 56)
_DECK = Coat("planks", "wall", (88, 58, 44))
_SLACK, _STRIP = 4, 40  # pixels by which an area may miss the window's edge, and the least across a strip


class FieldFitter:
    """For one window. It searches again only when the number of strokes or the first few have changed."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._key: object = None
        self._found: tuple[int, Box, bool] | None = None

    def fitted(self, strokes: list[Stroke], fill: Fill, tone: Rgb) -> list[Stroke]:
        """`tone` is the colour that is painted behind them."""
        if (found := self._area(strokes, fill)) is None:
            return strokes
        index, box, is_outline = found
        own = getattr(strokes[index], "color", tone) if is_outline else (0, 0, 0)
        rest = strokes[fill.end : index] + strokes[index + is_outline :]
        return [
            *strokes[: fill.end],
            *_fittings(box, tone, own, is_dark(fill.top)),
            *_emptied(rest, fill, box),
        ]

    def decked(self, strokes: list[Stroke], fill: Fill) -> list[Stroke]:
        """In a place, the strip that a play area leaves bare for the HUD is boarded over."""
        if (found := self._area(strokes, fill)) is None:
            return strokes
        (x, y, across, down), (width, height) = found[1], self._size
        if not ((x <= _SLACK and across >= width - _SLACK) or (y <= _SLACK and down >= height - _SLACK)):
            return strokes
        sides = (0, 0, x, height), (x + across, 0, width - x - across, height)
        ends = (0, 0, width, y), (0, y + down, width, height - y - down)
        strips = [fitting(box, _DECK) for box in (*sides, *ends) if min(box[2:]) >= _STRIP]
        return [*strokes[: fill.end], *strips, *strokes[fill.end :]]

    def _area(self, strokes: list[Stroke], fill: Fill) -> tuple[int, Box, bool] | None:
        key = len(strokes), strokes[fill.end : fill.end + 3]
        if key != self._key or (self._found and not _is_rule(strokes[self._found[0]])):
            self._key, self._found = key, _find(strokes, fill.end, self._size)
        return self._found


def _emptied(strokes: list[Stroke], fill: Fill, field: Box) -> list[Stroke]:
    """Without the game's own dark backing for `field`, nor its empty cells."""
    boxes = [s for s in strokes if type(s) is Shape and s.form == "rect" and not s.width and s.alpha == 255]
    areas = Counter[Rgb]()
    for each in (boxes := [s for s in boxes if is_within(s.box, field, 2 * _RAIL)]):
        areas[each.color] += each.box[2] * each.box[3]
    main = [color for color, area in areas.items() if area > 0.3 * field[2] * field[3]]
    if not all(is_dark(color) or color == fill.top for color in main):  # a board with colours of its own
        return strokes
    gone = {id(s) for s in boxes if s.color in main or s.color == fill.top}
    return [s for s in strokes if id(s) not in gone]


def _is_rule(stroke: Stroke) -> bool:
    if type(stroke) is not Shape or stroke.alpha < 255 or not 0 < stroke.width < THIN:
        return False
    return stroke.form == "rect" or (stroke.form == "line" and min(stroke.box[2:]) <= THIN)


def _find(strokes: Sequence[Stroke], start: int, size: tuple[int, int]) -> tuple[int, Box, bool] | None:
    """The play area's first stroke and box, and whether that stroke is its outline and not a grid's."""
    if len(strokes) > _MAX_SEARCHED:
        return None
    rules = [(i, s) for i, s in enumerate(strokes) if i >= start and isinstance(s, Shape) and _is_rule(s)]
    found = [(i, _inside(s), True) for i, s in rules if s.form == "rect" and min(s.box[2:]) > 0.2 * min(size)]
    for _, group in groupby(sorted(rules, key=lambda r: r[1].color), lambda r: r[1].color):
        alike = list(group)
        if box := _grid([shape for _, shape in alike]):
            found.append((alike[0][0], box, False))
    areas = [
        each
        for each in found
        if each[1][2] * each[1][3] > _LEAST * size[0] * size[1]
        and max(size[0] - each[1][2], size[1] - each[1][3]) > 2 * _RAIL
    ]
    return max(areas, key=lambda each: each[1][2] * each[1][3] * (1 + 0.2 * each[2]), default=None)


def _inside(outline: Shape) -> Box:
    (x, y, width, height), line = outline.box, round(outline.width)
    return x + line, y + line, width - 2 * line, height - 2 * line


def _grid(rules: list[Shape]) -> Box | None:
    """The box of lines that cross, or of cells that fill it."""
    left, top, width, height = bounds(rules)
    lines = [s.box for s in rules if s.form == "line"]
    across, down = sum(b[2] > 0.9 * width for b in lines), sum(b[3] > 0.9 * height for b in lines)
    cells = [s.box[2] * s.box[3] for s in rules if s.form == "rect"]
    is_tiled = len(cells) >= 40 and 0.95 < sum(cells) / max(width * height, 1) < 1.1
    return (left, top, width, height) if is_tiled or min(across, down) >= 4 else None


@lru_cache(maxsize=16)
def _fittings(box: Box, tone: Rgb, own: Rgb, is_night: bool) -> tuple[Fitting, ...]:
    """A field and its rail, which lies outside it and keeps any hue that the game's `own` outline had."""
    field = darker(tone, 0.68) if is_night else mixed(tone, (255, 250, 238), 0.55 * (luma(tone) > 0.72))
    floor = fitting(grown(box, 2), Coat("plain", "floor", field))
    if is_night and tone[2] > tone[0]:  # not on wood
        bezel = fitting(grown(box, _RAIL + 2), Coat("plain", "wall", at_luma(tone, 0.27)), _RAIL, _RAIL + 2)
        return floor, bezel, fitting(grown(box, 3), light(WHITE if is_neutral(own) else own), 3, 4)
    metal = from_hsv(hsv(tone)[0], 0.42, 0.8) if luma(tone) < 0.4 else _WOOD
    rail = Coat("plain", "wall", metal if is_neutral(own) else mixed(own, metal, 0.25))
    return floor, fitting(grown(box, _RAIL), rail, _RAIL, _RAIL)
