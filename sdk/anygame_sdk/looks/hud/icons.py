"""Small shapes in the HUD: lives, swatches and the icons of a shop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Box, Rgb, Shape
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import Contour, Part, contours_of, rasterised
from anygame_sdk.looks.hud.boxes import around, is_marginal, widened
from anygame_sdk.looks.hud.canvas import Pieces
from anygame_sdk.looks.hud.colors import greyness, lightness
from anygame_sdk.looks.hud.reading import Element
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.looks.hud.user_art import user_icon
from anygame_sdk.looks.hud.widgets import Placement
from anygame_sdk.looks.user_cels import Dye

_FINE = 2  # mask pixels to one of the window's


class Icon(NamedTuple):
    """The game's own shapes, finished as an entity's would be."""

    shapes: tuple[Shape, ...]
    size: tuple[int, int]

    def draw(self, skin: Skin) -> Pieces:
        contours = [
            replace(
                contour,
                flat=bool(place and contour.width),
                bevel=min(self.size) / 5 if shape.form == "rect" else None,
            )
            for place, shape in enumerate(self.shapes)
            for contour in contours_of([shape])
        ]
        return _finished(contours, self.size, skin)


class Heart(NamedTuple):
    """One of a row of lives."""

    size: tuple[int, int]
    color: Rgb

    def draw(self, skin: Skin) -> Pieces:
        if own := user_icon(
            skin, "heart", self.size[0], Dye(self.color, is_whole=greyness(self.color) > 0.5)
        ):
            return own
        turn = np.linspace(0, 2 * np.pi, 64)
        x = np.sin(turn) ** 3 * 0.75 + np.sin(turn) * 0.25
        y = (
            5 * np.cos(2 * turn) + 2 * np.cos(3 * turn) + np.cos(4 * turn) * 0.6 - 13 * np.cos(turn) + 12
        ) / 28.6
        path = (x * 0.53 + 0.5) * self.size[0] + 1j * y * self.size[1]
        return _finished([Contour((path,), self.color)], self.size, skin)


def _finished(contours: list[Contour], size: tuple[int, int], skin: Skin) -> Pieces:
    margin = skin.finish.margin(size)
    parts = _joined(list(rasterised(contours, complex(-margin, -margin), _FINE)))
    whole = size[0] + 2 * margin, size[1] + 2 * margin
    pixels = skin.finish.apply(parts, whole, _FINE, line=skin.finish.line(size))
    return ((Bitmap(np.minimum(pixels, pixels[..., 3:])), (-margin, -margin)),)


def _joined(parts: list[Part]) -> Iterator[Part]:
    """Shapes of one colour make one part, as two circles and a triangle make a heart."""
    for _, group in groupby(parts, lambda part: (part.color, part.flat, part.opacity)):
        alike = list(group)
        left, top = (min(part.corner[axis] for part in alike) for axis in (0, 1))
        right, bottom = (
            max(part.corner[axis] + part.mask.shape[1 - axis] for part in alike) for axis in (0, 1)
        )
        mask = np.zeros((bottom - top, right - left), np.uint8)
        for part in alike:
            area = mask[part.corner[1] - top :, part.corner[0] - left :][
                : len(part.mask), : part.mask.shape[1]
            ]
            np.maximum(area, part.mask, out=area)
        yield replace(alike[0], mask=mask, corner=(left, top))


class Lives:
    """Finds rows of equal red discs or squares near an edge, among which any that are lost are grey."""

    def __init__(self, window: Box) -> None:
        self._window = window
        self._known: set[tuple[int, int]] = set()  # each row's top and size, so that its last stays a heart

    def hearts(self, elements: Sequence[Element]) -> dict[Element, Placement]:
        rows: dict[tuple[int, int], dict[Element, Rgb]] = {}
        for each in elements:
            if color := _plain_color(each):
                rows.setdefault(each.box[1:3], {})[each] = color
        hearts: dict[Element, Placement] = {}
        for key, row in rows.items():
            box, size = around(each.box for each in row), key[1]
            reds = sum(
                red > 150 and green < red * 0.5 and blue < red * 0.7 for red, green, blue in row.values()
            )
            spent = sum(greyness(color) > 0.5 and lightness(color) < 0.7 for color in row.values())
            is_row = reds and len(row) > 1 and len(row) * (size + 1) - 1 <= box[2] < len(row) * size * 2.2
            if (
                reds + spent == len(row)
                and (is_row or key in self._known)
                and is_marginal(widened(box, 2 * size), self._window)
            ):
                self._known.add(key)
                hearts |= {each: Placement(Heart((size, size), row[each]), *each.box[:2]) for each in row}
        return hearts


def _plain_color(icon: Element) -> Rgb | None:
    """That of a disc or a square with no more than a border."""
    shape, *rest = icon.strokes
    if icon.role != "icon" or not isinstance(shape, Shape) or shape.form not in ("circle", "rect"):
        return None
    is_bare = shape.box == icon.box and all(isinstance(other, Shape) and other.width for other in rest)
    return shape.color if is_bare and icon.box[2] == icon.box[3] >= 10 else None
