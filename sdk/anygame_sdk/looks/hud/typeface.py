"""A look's own letters: one alphabet of pen strokes, written with each skin's pen."""

from __future__ import annotations

import math
import re
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.hud.canvas import unit

_CAPITAL = 10  # units of the alphabet, from the top of a capital to the baseline
_SMALLEST = 8  # pixels high: smaller capitals need a font's hinting
_LARGEST = 200
_PHASES = 3  # places within a pixel at which a letter may start
_SPACE, _GAP = 3.2, 1.15  # units: a space, and the room between letters
_FIGURE = 5.6  # units: all digits are this wide, so that a counter holds still


class Pen(NamedTuple):
    weight: float  # its width, as a share of a capital's height
    squareness: float = 0.8  # of curves: 0.7 is a circle, and 3 is nearly a corner
    slant: float = 0.0
    swell: float = 0.0  # how much wider it is at the start of a stroke than at the end, as a brush is


class _Letter(NamedTuple):
    strokes: list[list[str]]
    width: float
    top: float
    bottom: float


def rewritten(glyphs: Array, words: str, pen: Pen) -> Array | None:
    """The mask of `words` in the room that the game's `glyphs` take. None if those must stay."""
    alphabet, solid = _alphabet(), glyphs > 0.4
    rows, columns = np.flatnonzero(solid.any(axis=1)), np.flatnonzero(solid.any(axis=0))
    if not rows.size or not any(map(str.isalnum, words)) or not set(words) <= {" ", *alphabet}:
        return None
    span = solid[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if len(words) > 3 and (span.all(axis=1).any() or len(rows) < 0.85 * len(span)):
        return None  # it is underlined, struck out or wrapped
    letters = [alphabet[each] for each in set(words) - {" "}]
    top, bottom = min(each.top for each in letters), max(each.bottom for each in letters)
    stem, tall = pen.weight * _CAPITAL, rows[-1] + 1 - rows[0]
    capital = round(tall * (_CAPITAL + stem) / (bottom - top + stem))
    if not _SMALLEST <= capital <= _LARGEST:
        return None
    pen = pen._replace(weight=min(pen.weight, 0.11 + capital / 260))  # small letters would clog
    down = capital * (1 - pen.weight) / _CAPITAL
    first = rows[0] - round(top * down)
    # Runs of spaces set out a table, whose columns stay where they are.
    runs = re.split(" {2,}", words.strip())
    gaps = sorted(np.argsort(-np.diff(columns), kind="stable")[: len(runs) - 1].tolist())
    if len(gaps) < len(runs) - 1:
        return None
    mask = np.zeros((len(glyphs) + 4 * capital, glyphs.shape[1] + 4 * capital), np.float32)
    for run, (start, stop) in zip(runs, pairwise([-1, *gaps, len(columns) - 1]), strict=True):
        room = int(columns[start + 1]), int(columns[stop]) + 1
        if (placed := _set(run, room, glyphs.shape[1], capital, pen)) is None:
            return None
        for letter, x in placed:
            column, phase = divmod(round(x * _PHASES), _PHASES)
            part = letter[:, _PHASES - 1 - phase :: _PHASES]
            area = mask[first + 2 * capital - 2 - capital // 8 :, column + 2 * capital - 2 - capital // 4 :]
            area = area[: len(part), : part.shape[1]]
            np.maximum(area, part[: len(area), : area.shape[1]], out=area)
    return mask[2 * capital : -2 * capital, 2 * capital : -2 * capital]


def _set(
    run: str, room: tuple[int, int], width: int, capital: int, pen: Pen
) -> list[tuple[Array, float]] | None:
    """Each letter and where it starts. None if they would be squeezed or spread beyond reading."""
    alphabet, stem = _alphabet(), pen.weight * capital
    down = (capital - stem) / _CAPITAL
    widths = [_SPACE if each == " " else alphabet[each].width for each in run]
    count = len(run) - run.count(" ")
    natural = (sum(widths) + _GAP * (count - 1)) * down
    lean = pen.slant * capital / 2
    left, right = max(room[0] - stem / 2, lean), min(room[1] + stem / 2, width - lean)
    fit = (right - left - count * stem) / max(natural, 1)
    if len(run) > 2 and fit < 0.8 and pen.weight > 0.14:  # a narrow font leaves room only for a finer pen
        return _set(run, room, width, capital, pen._replace(weight=pen.weight - 0.03))
    if len(run) > 2 and not 0.5 < fit < 2.2:
        return None
    stretch = min(max(math.floor(fit * 12) / 12, 0.5), 1.2)
    spare = right - left - count * stem - natural * stretch
    tracking = min(spare / len(run), capital / 3)
    x, placed = left + (spare - tracking * (len(run) - 1)) / 2, []
    for each, units in zip(run, widths, strict=True):
        if each != " ":
            placed.append((_written(each, capital, stretch, pen), x))
            x += stem + _GAP * down * stretch
        x += units * down * stretch + tracking
    return placed


@lru_cache(maxsize=768)
def _written(character: str, capital: int, stretch: float, pen: Pen) -> Array:
    """Its mask, with `_PHASES` columns to a pixel and a margin above and to the left."""
    letter, half = _alphabet()[character], pen.weight * capital / 2
    down = (capital - 2 * half) / _CAPITAL
    above, before = 2 + capital // 8, 2 + capital // 4
    across = math.ceil(letter.width * down * stretch + 2 * half) + 2 * before
    x = (np.arange(across * _PHASES, dtype=np.float32) - (_PHASES - 1)) / _PHASES + (0.5 - before - half)
    y = np.arange(above + math.ceil(letter.bottom * down + 2 * half) + 2, dtype=np.float32)[:, None]
    y += 0.5 - above - half
    depth = np.full((len(y), len(x)), -1, np.float32)
    for stroke in letter.strokes:
        path = _path(stroke, pen.squareness)
        path = (path.real * stretch + (_CAPITAL / 2 - path.imag) * pen.slant + 1j * path.imag) * down
        steps = np.diff(path).astype(np.complex64)[:, None, None]
        starts, lengths = path[:-1].astype(np.complex64)[:, None, None], np.abs(steps) + 1e-4
        dx, dy = x - starts.real, y - starts.imag
        share = unit((dx * steps.real + dy * steps.imag) / lengths**2)
        away = np.sqrt((dx - share * steps.real) ** 2 + (dy - share * steps.imag) ** 2)
        if lengths.sum() < down:  # a dot
            away -= half * 0.15
        elif pen.swell:
            away -= half * pen.swell * (0.5 - (lengths.cumsum(0) - lengths * (1 - share)) / lengths.sum())
        np.maximum(depth, half - away.min(axis=0), out=depth)
    return unit(depth + 0.5).astype(np.float16)


def _path(stroke: list[str], squareness: float) -> Array:
    """Two pulls in a row have a point of the curve midway between them, as in TrueType."""
    points = [_point(each) for each in stroke]
    pulls = [each[0] == "*" for each in stroke]
    t = np.linspace(0, 1, 6)[1:]
    shares = np.array([(1 - t) ** 2, 2 * squareness * t * (1 - t), t**2])
    path: list[complex] = []
    for place, point in enumerate(points):
        if pulls[place]:
            end = (point + points[place + 1]) / 2 if pulls[place + 1] else points[place + 1]
            path += (np.array([path[-1], point, end]) @ shares / shares.sum(axis=0)).tolist()
        elif not place or not pulls[place - 1]:
            path.append(point)
    return np.array(path)


def _point(text: str) -> complex:
    x, y = text.lstrip("*").split(",")
    return complex(float(x), float(y))


@cache
def _alphabet() -> dict[str, _Letter]:
    letters = {}
    for line in Path(__file__).with_name("alphabet.txt").read_text(encoding="utf-8").splitlines():
        if line[0] != "#":
            strokes = [each.split() for each in line[2:].split("|")]
            points = [_point(each) for stroke in strokes for each in stroke]
            levels = [_point(each).imag for stroke in strokes for each in stroke]
            width = _FIGURE if line[0].isdigit() else max(each.real for each in points)
            box = (0, _CAPITAL) if line[0].isdigit() else (min(levels), max(levels))
            letters[line[0]] = _Letter(strokes, width, *box)
    return letters
