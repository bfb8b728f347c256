"""A grid that a game rules over its ground becomes a faint chequer, which shows the same cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from anygame_sdk.frame import Frame, Rgb, Shape
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.strokes import Fitting, Stroke, fitting

_LEAST = 4  # cells each way
_PITCHES = range(10, 201)  # pixels
_SQUARE = 20  # pixels; smaller cells are chequered in groups
_MAX_CELLS = 6000
_SHADE = Coat("plain", "marking", (14, 26, 34), alpha=32)
_TRACE = Coat("plain", "marking", (170, 200, 255))


class _Lattice(NamedTuple):
    xs: tuple[int, ...]  # the edges of its cells
    ys: tuple[int, ...]


class GridSoftener:
    """For one game. With no floor to `chequer`, a grid is traced faintly, if it is to be kept at all."""

    def __init__(self, chequer: bool) -> None:
        self._chequer = chequer
        self._last: dict[Rgb, tuple[_Lattice, int]] = {}  # each grid, and the parity of its first cell

    def softened(self, strokes: list[Stroke], is_kept: bool) -> list[Stroke]:
        thin = [s for s in strokes if type(s) is Shape and 0 < s.width <= 2 and s.form in ("line", "rect")]
        if len(thin) < 2 * _LEAST:
            return strokes
        for color, _ in Counter(shape.color for shape in thin).most_common(2):
            rules = _rules([shape for shape in thin if shape.color == color])
            if lattice := _lattice(rules):
                gone, end = set(map(id, rules)), max(i for i, s in enumerate(strokes) if s is rules[-1])
                new = (
                    self._cells(color, lattice)
                    if self._chequer
                    else _traces(lattice, color)
                    if is_kept
                    else ()
                )
                strokes = [*(s for s in strokes[:end] if id(s) not in gone), *new, *strokes[end + 1 :]]
        return strokes

    def _cells(self, color: Rgb, lattice: _Lattice) -> tuple[Fitting, ...]:
        """The first cell is another whenever the grid has scrolled by one."""
        last, parity = self._last.get(color, (lattice, 0))
        for edges, was in zip(lattice, last, strict=True):
            parity ^= round((edges[0] - was[0]) / (edges[2] - edges[1])) % 2
        self._last = {**dict(list(self._last.items())[-3:]), color: (lattice, parity)}
        return _chequer(lattice, parity)


def cell_of(frame: Frame) -> int:
    """The side of a chequer's square that fits the cells which the entities keep to, or 0 if they do not."""
    for x, y, width, height in (entity.box for entity in frame.entities[:8]):
        for pitch in range(max(width, 8), min(width + 9, 65)) if width == height else ():
            is_centred = all(abs((at + width / 2) % pitch - pitch / 2) <= 1 for at in (x, y))
            if is_centred and not all(side % pitch for side in frame.size):
                return pitch * -(-_SQUARE // pitch)
    return 0


def _rules(alike: list[Shape]) -> list[Shape]:
    """The cells of the commonest size, or the lines that are about as long as the longest each way."""
    cells = [shape for shape in alike if shape.form == "rect"]
    if 2 * len(cells) > len(alike):
        size = Counter(cell.box[2:] for cell in cells).most_common(1)[0][0]
        return [cell for cell in cells if cell.box[2:] == size]
    lines = [shape for shape in alike if shape.form == "line" and min(shape.box[2:]) <= 3]
    across, down = (0.9 * max((line.box[i] for line in lines), default=0) for i in (2, 3))
    return [line for line in lines if line.box[2] > across or line.box[3] > down]


def _lattice(rules: Sequence[Shape]) -> _Lattice | None:
    if len(rules) < 2 * _LEAST:
        return None
    is_tiled, axes = rules[0].form == "rect", []
    for i in (0, 1):
        low, high = min(s.box[i] for s in rules), max(s.box[i] + s.box[i + 2] for s in rules)
        places = sorted({s.box[i] for s in rules if is_tiled or s.box[i + 2] <= 3})
        gaps = [b - a for a, b in pairwise(places)]
        if len(gaps) < _LEAST - 1 or gaps[0] not in _PITCHES or max(gaps) - min(gaps) > 1:
            return None
        if not is_tiled and any(3 < s.box[i + 2] < 0.9 * (places[-1] - places[0]) for s in rules):
            return None  # short lines are a maze's walls
        high = min(high, places[-1] + gaps[0])
        before, after = [places[0] - gaps[0]] * (places[0] - low > 2), [high] * (high - places[-1] > 3)
        axes.append((*before, *places, *after))
    cells = (len(axes[0]) - 1) * (len(axes[1]) - 1)
    return _Lattice(*axes) if cells <= _MAX_CELLS and not (is_tiled and len(rules) < 0.8 * cells) else None


@lru_cache(maxsize=4)
def _chequer(lattice: _Lattice, parity: int) -> tuple[Fitting, ...]:
    return tuple(
        fitting((left, top, right - left, bottom - top), _SHADE)
        for row, (top, bottom) in enumerate(pairwise(lattice.ys))
        for left, right in list(pairwise(lattice.xs))[(row + parity) % 2 :: 2]
    )


@lru_cache(maxsize=4)
def _traces(lattice: _Lattice, color: Rgb) -> tuple[Fitting, ...]:
    (xs, ys), coat = lattice, _TRACE._replace(alpha=20 + max(color) // 11)
    boxes = [(x, ys[0], 1, ys[-1] - ys[0]) for x in xs] + [(xs[0], y, xs[-1] - xs[0], 1) for y in ys]
    return tuple(fitting(box, coat) for box in boxes)
