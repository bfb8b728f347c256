"""A look's own letters: one alphabet of pen strokes, written with each skin's pen."""

from __future__ import annotations

import math
import re
import unicodedata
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


_Stroke = list[tuple[complex, bool]]  # each point, and whether it only pulls a curve toward it


class Pen(NamedTuple):
    weight: float  # its width, as a share of a capital's height
    squareness: float = 0.8  # of curves: 0.7 is a circle, and 3 is nearly a corner
    slant: float = 0.0
    swell: float = 0.0  # how much wider it is at the start of a stroke than at the end, as a brush is


class _Letter(NamedTuple):
    strokes: list[_Stroke]
    width: float
    top: float
    bottom: float


class Writing(NamedTuple):
    mask: Array
    starts: list[int]  # the column at which each character but a space starts


def rewritten(glyphs: Array, words: str, pen: Pen) -> Writing | None:
    """`words` in the room that the game's `glyphs` take. None if those must stay."""
    solid, letters = glyphs > 0.4, [letter for each in words if (letter := _letter(each))]
    rows, columns = np.flatnonzero(solid.any(axis=1)), np.flatnonzero(solid.any(axis=0))
    if not rows.size or not any(map(str.isalnum, words)) or len(letters) < len(words) - words.count(" "):
        return None
    span = solid[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if len(words) > 3 and (span.all(axis=1).any() or len(rows) < 0.85 * len(span)):
        return None  # it is underlined, struck out or wrapped
    top, bottom = min(each.top for each in letters), max(each.bottom for each in letters)
    stem, tall = pen.weight * _CAPITAL, rows[-1] + 1 - rows[0]
    capital = round(tall * (_CAPITAL + stem) / (bottom - top + stem))
    if not _SMALLEST <= capital <= _LARGEST:
        return None
    pen = pen._replace(weight=min(pen.weight, 0.125 + capital / 260))  # small letters would clog
    down = capital * (1 - pen.weight) / _CAPITAL
    first = rows[0] - round(top * down)
    # Runs of spaces set out a table, whose columns stay where they are.
    runs = re.split(" {2,}", words.strip())
    gaps = sorted(np.argsort(-np.diff(columns), kind="stable")[: len(runs) - 1].tolist())
    if len(gaps) < len(runs) - 1:
        return None
    mask = np.zeros((len(glyphs) + 4 * capital, glyphs.shape[1] + 4 * capital), np.float32)
    starts = []
    for run, (start, stop) in zip(runs, pairwise([-1, *gaps, len(columns) - 1]), strict=True):
        room = int(columns[start + 1]), int(columns[stop]) + 1
        if (placed := _set(run, room, glyphs.shape[1], capital, pen)) is None:
            return None
        for written, x in placed:
            column, phase = divmod(round(x * _PHASES), _PHASES)
            starts.append(column)
            part = written[:, _PHASES - 1 - phase :: _PHASES]
            area = mask[first + 2 * capital - 2 - capital // 2 :, column + 2 * capital - 2 - capital // 4 :]
            area = area[: len(part), : part.shape[1]]
            np.maximum(area, part[: len(area), : area.shape[1]], out=area)
    return Writing(mask[2 * capital : -2 * capital, 2 * capital : -2 * capital], starts)


def _set(
    run: str, room: tuple[int, int], width: int, capital: int, pen: Pen
) -> list[tuple[Array, float]] | None:
    """Each letter and where it starts. None if they would be squeezed or spread beyond reading."""
    letters, stem = [_letter(each) for each in run], pen.weight * capital
    down = (capital - stem) / _CAPITAL
    widths = [each.width if each else _SPACE for each in letters]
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
    letter, half = _letter(character), pen.weight * capital / 2
    assert letter
    down = (capital - 2 * half) / _CAPITAL
    above, before = 2 + capital // 2, 2 + capital // 4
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


def _path(stroke: _Stroke, squareness: float) -> Array:
    """Two pulls in a row have a point of the curve midway between them, as in TrueType."""
    points, pulls = zip(*stroke, strict=True)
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


@lru_cache(maxsize=1024)
def _letter(character: str) -> _Letter | None:
    """One with an accent is put together from the two."""
    alphabet, parts = _alphabet(), unicodedata.normalize("NFD", character.replace("\u2764", "\u2665"))
    base, accents = parts[0], parts[1:]
    names = [unicodedata.name(each, "").removeprefix("COMBINING ") for each in accents]
    if len(names) > 1 or not {base, *names} <= alphabet.keys():
        return None
    strokes = alphabet["\N{LATIN SMALL LETTER DOTLESS I}" if names and base == "i" else base]
    if base.isdigit():
        return _Letter(strokes, _FIGURE, 0, _CAPITAL)
    width = max(point.real for stroke in strokes for point, _ in stroke)
    for stroke in alphabet[names[0]] if names else ():
        is_raised = base.isupper() and stroke[0][0].imag < _CAPITAL
        offset = complex(width / 2 - 2, -3 * is_raised)
        strokes = [*strokes, [(point + offset, is_pull) for point, is_pull in stroke]]
    levels = [point.imag for stroke in strokes for point, _ in stroke]
    return _Letter(strokes, width, min(levels), max(levels))


@cache
def _alphabet() -> dict[str, list[_Stroke]]:
    alphabet = {}
    for line in Path(__file__).with_name("alphabet.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("//"):
            name, _, strokes = line.partition("\t" if "\t" in line else " ")
            alphabet[name] = [
                [(_point(each), each[0] == "*") for each in stroke.split()] for stroke in strokes.split("|")
            ]
    return alphabet
