"""A chain of cells as one creature, in pieces a cell long, which recur however it bends.

Each piece is lit as part of a longer body and then cut out of it, so that no seam shows.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes import Contour
from anygame_sdk.looks.finishes.colors import WHITE, darker, hsv, lighter, luma, mixed, vivid
from anygame_sdk.looks.finishes.contours import ellipse
from anygame_sdk.looks.painting.chains import Cell, are_joined

_GIRTH = 0.86  # of the step from cell to cell, which leaves room for a line between two coils
_TAPER = 0.42, 0.82, 0.95  # at the joints, from the tip of the tail
_THIN = 10  # pixels. A smaller cell is filled
_LEAST_HEAD = 16  # pixels. A smaller face could not be made out
_PUPIL, _TONGUE, _CREAM, _GOLD = (30, 24, 48), (244, 52, 84), (255, 246, 150), (255, 204, 48)
_SLATE = (62, 66, 96)
_BEND = np.linspace(0, 1, 9)

#: A chain that has no name is a worm, which reaches no further than its cells.
Species = Literal["snake", "insect", "worm"]


class Link(NamedTuple):
    """One cell's length of a snake, about the cell's centre."""

    back: complex  # the step to the cell behind
    ahead: complex
    girths: tuple[float, float]  # where it meets each
    color: Rgb
    is_tail: bool

    def contours(self) -> list[Contour]:
        spine, halves = self._spine(self.girths[1])
        girth, mark = sum(self.girths) / 2, _marking(self.color)
        along = (self.ahead - self.back) / (abs(self.ahead - self.back) or 1)
        middle, long = (self.back + self.ahead) / 8, min(abs(self.ahead), 1.3 * girth)
        diamond = along * np.array([0.4 * long, 0.27j * girth, -0.4 * long, -0.27j * girth])
        spots = tuple(
            ellipse(step / 2 + side * 0.27j * wide * step / (abs(step) or 1), 0.09 * wide, 0.09 * wide)
            for step, wide in list(zip((self.back, self.ahead), self.girths, strict=True))[self.is_tail :]
            for side in (-1, 1)
        )
        body = _outline(spine, halves)
        tip = [ellipse(spine[1], halves[1], halves[1])] * self.is_tail
        return [
            Contour((body[::-1], *tip), self.color, bevel=0.42 * self.girths[1]),
            Contour(spots, darker(self.color, 0.3), flat=True, opacity=0.6),
            Contour((middle + 1.25 * diamond,), darker(self.color, 0.34), flat=True, opacity=0.6),
            Contour((middle + 0.85 * diamond,), mark, flat=True),
        ]

    def window(self) -> Contour:
        """The part of its `contours` that is its own. It overlaps its neighbours' a little."""
        spine, halves = self._spine(1.5)
        tip = [ellipse(spine[1], halves[1] + 3, halves[1] + 3)] * self.is_tail
        return Contour((_outline(spine, halves + 3)[::-1], *tip), WHITE)

    def _spine(self, beyond: float) -> tuple[Array, Array]:
        """Its middle line, which runs straight on for `beyond` pixels, and half its width along that."""
        curve = (1 - _BEND) ** 2.2 * self.back / 2 + _BEND**2.2 * self.ahead / 2
        behind, before = (step / (abs(step) or 1) for step in (self.back, self.ahead))
        ends = curve[0] + behind * (0.01 if self.is_tail else beyond), curve[-1] + before * beyond
        halves = np.interp([0, *_BEND, 1], (0, 1), self.girths) / 2
        return np.array([ends[0], *curve, ends[1]]), halves


class Head(NamedTuple):
    angle: float
    size: float
    color: Rgb
    species: Species

    def contours(self) -> list[Contour]:
        turn = cmath.rect(self.size, self.angle)

        def oval(x: float, y: float, long: float, wide: float) -> Array:
            return ellipse(complex(x, y) * self.size, long * self.size, wide * self.size) * turn / self.size

        egg = oval(0, 0, 0.62, 0.56) / turn
        skull = (egg.real + 0.04 + 1j * egg.imag * (1 - 0.26 * egg.real)) * turn
        is_insect = self.species == "insect"
        fork = np.array(
            (0.3 + 0.2j, 0.72 + 0.3j, 0.9 + 0.52j) if is_insect else (0.5 + 0j, 0.86, 1.02 + 0.13j)
        )
        paths, paint = (fork * turn, fork.conj() * turn), _GOLD if is_insect else _TONGUE
        feelers = [Contour(paths, paint, max(0.1 * self.size, 1.6), flat=True)] * (self.species != "worm")
        sides = (-1, 1)
        return [
            *feelers,
            Contour((skull,), self.color),
            Contour(
                (np.array([-0.5, -0.34 + 0.13j, -0.12, -0.34 - 0.13j]) * turn,),
                _marking(self.color),
                flat=True,
            ),
            Contour(
                tuple(oval(0.5, 0.12 * y, 0.04, 0.035) for y in sides), darker(self.color, 0.7), flat=True
            ),
            *(Contour((oval(0.08, 0.3 * y, 0.25, 0.23),), WHITE, bevel=0.07 * self.size) for y in sides),
            Contour(tuple(oval(0.15, 0.28 * y, 0.14, 0.125) for y in sides), _PUPIL, flat=True),
            Contour(
                tuple(oval(0.15, 0.28 * y, 0.045, 0.045) - 0.05 * (1 + 1j) * self.size for y in sides),
                WHITE,
                flat=True,
            ),
        ]

    def window(self) -> None:
        return None


class Segment(NamedTuple):
    """A ring of a centipede, with its legs."""

    angle: float
    size: float
    color: Rgb
    stride: int  # 1 or -1

    def contours(self) -> list[Contour]:
        turn, swing = cmath.rect(self.size, self.angle), 0.14 * self.stride
        legs = tuple(
            np.array([x, x + swing * y + 0.56j * y, x + swing * y - 0.14 + 0.74j * y]) * turn
            for x in (-0.2, 0.24)
            for y in (-1, 1)
        )
        shell, spot = (ellipse(0j, share * self.size, 0.88 * share * self.size) for share in (0.6, 0.2))
        return [
            Contour(legs, _GOLD, max(0.11 * self.size, 1.6), flat=True),
            Contour((shell * turn / self.size,), self.color),
            Contour((spot * turn / self.size,), _marking(self.color), flat=True),
        ]

    def window(self) -> None:
        return None


Piece = Link | Head | Segment


def pieces(cells: Sequence[Cell], species: Species) -> Iterator[tuple[Piece, complex]]:
    """Each with its place, for cells that go from tail to head."""
    head, is_insect = cells[-1], species == "insect"
    steps = [_step(cells[index], cell) for index, cell in enumerate(cells[1:])]
    steps = steps or [_rounded(cmath.rect(head.side, round((head.heading or 0) / math.pi * 4) * math.pi / 4))]
    side = cells[len(cells) // 2].side
    gaps = [abs(step) for step in steps]
    pitch = (
        round(min(gaps[0], 1.25 * side)) if side < min(gaps) == max(gaps) else side
    )  # on a grid, it fills that
    girths = [float(pitch)] * (len(cells) + 1)
    if species == "snake":
        shares = (*_TAPER[: max(len(cells) - 1, 1)], *[1.0] * len(cells))
        girths = [max(_GIRTH * pitch, min(pitch, _THIN)) * share for share in shares]
    tip = _rounded(steps[0] / abs(steps[0]) * max(1.1 * pitch - girths[0], 2))
    if len(cells) == 1 and is_insect:
        yield Segment(_bearing(steps[0]), side, _skin(head.color), 1), head.at - 0.4 * steps[0]
    elif len(cells) == 1:  # a head alone would be no snake
        stub = _rounded(0.8 * steps[0])
        yield Link(-stub, stub, (girths[0], girths[1]), _skin(head.color), True), head.at - 0.6 * steps[0]
    for index, cell in enumerate(cells[:-1]):
        if is_insect:
            yield Segment(_bearing(steps[index]), side, _skin(cell.color), index % 2 * 2 - 1), cell.at
        else:
            back, girth = -steps[index - 1] if index else -tip, (girths[index], girths[index + 1])
            yield Link(back, steps[index], girth, _skin(cell.color), index == 0), cell.at
    if len(cells) > 1 and not is_insect:
        neck = girths[len(cells) - 1]
        stop = 0.1 * steps[-1]
        yield Link(-steps[-1], stop, (neck, neck), _skin(cells[-2].color), False), head.at
    size = max(1.08 * pitch, head.side, min(_LEAST_HEAD, 1.6 * pitch)) if species != "worm" else 0.86 * side
    yield Head(_bearing(steps[-1]), size, _skin(head.color), species), head.at


def _step(cell: Cell, ahead: Cell) -> complex:
    """To the next cell, or out through the window's edge if that is on the far side."""
    step = ahead.at - cell.at
    return _rounded(step if are_joined(cell, ahead) else -step / abs(step) * cell.side)


def _rounded(step: complex) -> complex:
    return complex(round(step.real), round(step.imag))


def _bearing(step: complex) -> float:
    return round(cmath.phase(step) * 24 / math.tau) * math.tau / 24


def _outline(spine: Array, halves: Array) -> Array:
    tangents = np.gradient(spine)
    across = 1j * halves * tangents / np.maximum(abs(tangents), 1e-9)
    return np.concatenate([spine + across, (spine - across)[::-1]])


def _skin(color: Rgb) -> Rgb:
    """Coarse, so that a fading body needs few pieces. Black would show no scales."""
    red, green, blue = (min(level // 12 * 12 + 6, 255) for level in color)
    return _SLATE if max(color) < 70 else vivid((red, green, blue))


def _marking(color: Rgb) -> Rgb:
    hue, saturation, _ = hsv(color)
    if color == _SLATE or saturation < 0.15:
        return _GOLD
    return (
        darker(color, 0.45)
        if 0.1 < hue < 0.2 and luma(color) > 0.7
        else mixed(lighter(color, 0.3), _CREAM, 0.7)
    )
