"""Splits the picture of an item whose drawing calls cannot be had into its shapes of one colour."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.frame.picture import words_of

_MAX_COLORS = 48
_MAX_PIECES = 2000
_LEAST_PIXELS = 12  # of a colour or a shape. Fewer are an edge, or a part of a letter
_THINNEST = 3  # pixels: a shape has a square of this side in it
_FLAT = 0.85  # of what shows must lie in shapes, or it is a true picture
_ROUND = 0.06  # of its area: how far it may be from an ellipse
_WORD_GAP = 9  # pixels between marks that belong together


class Piece(NamedTuple):
    form: str  # rect, ellipse, shape for any other of one colour, or marks for what is too thin to be one
    box: tuple[int, int, int, int]  # left, top, right, bottom
    color: tuple[int, ...]  # with alpha
    rgba: Array | None  # unless it is a rect or an ellipse


def split(rgba: Array) -> list[Piece]:
    """Back to front. A shape goes on behind those that it surrounds. Empty if the picture is not flat."""
    words = words_of(rgba)
    left = words >= 1 << 24
    shown = int(np.count_nonzero(left))
    colors, counts = np.unique(words[::2, ::2][left[::2, ::2]], return_counts=True)
    pieces: list[Piece] = []
    for index in np.argsort(-counts)[:_MAX_COLORS]:
        if 4 * counts[index] < _LEAST_PIXELS:
            break
        color = tuple(int(colors[index]).to_bytes(4, "little"))
        same = words == colors[index]
        rows, columns = extent(same) or np.s_[0:0, 0:0]
        labels, count = ndimage.label(same[rows, columns])
        if len(pieces) + count > _MAX_PIECES:
            return []
        for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
            mask = labels[down, across] == label
            top, start = rows.start + down.start, columns.start + across.start
            area = np.s_[top : top + mask.shape[0], start : start + mask.shape[1]]
            if (piece := _piece(mask, words[area] >= 1 << 24, area, color)) is not None:
                pieces.append(piece)
                left[area] &= ~mask
    if np.count_nonzero(left) > (1 - _FLAT) * shown:
        return []
    pieces.sort(key=lambda piece: (piece.box[0] - piece.box[2]) * (piece.box[3] - piece.box[1]))
    labels = ndimage.label(ndimage.maximum_filter(left, (3, _WORD_GAP)))[0] * left
    for label, area in enumerate(ndimage.find_objects(labels), 1):
        pieces.append(Piece("marks", _box(area), (255,) * 4, rgba[area] * (labels[area] == label)[..., None]))
    return pieces


def _piece(mask: Array, shows: Array, area: tuple[slice, slice], color: tuple[int, ...]) -> Piece | None:
    if (
        mask.all()
        and (min(mask.shape) >= _THINNEST or max(mask.shape) > 4 * _WORD_GAP)
        and mask.size >= _LEAST_PIXELS
    ):
        return Piece("rect", _box(area), color, None)
    is_wide = min(mask.shape) > 4 * _WORD_GAP
    if not is_wide and not ndimage.minimum_filter(mask, _THINNEST + 1, mode="constant").any():
        return None
    rim = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    if rim.mean() > _FLAT and mask.mean() > 0.5 and shows.all():
        return Piece("rect", _box(area), color, None)
    filled = ndimage.binary_fill_holes(mask) & shows
    filled = filled if 2 * np.count_nonzero(mask) > np.count_nonzero(filled) else mask  # a ring stays one
    rows, columns = np.ogrid[-1 : 1 : 1j * (2 * mask.shape[0] + 1), -1 : 1 : 1j * (2 * mask.shape[1] + 1)]
    ellipse = rows[1::2] ** 2 + columns[:, 1::2] ** 2 <= 1
    if np.count_nonzero(ellipse != filled) <= _ROUND * mask.size + math.sqrt(mask.size) / 2:
        return Piece("ellipse", _box(area), color, None)
    return Piece("shape", _box(area), color, filled[..., None] * np.array(color, np.uint8))


def _box(area: tuple[slice, slice]) -> tuple[int, int, int, int]:
    return area[1].start, area[0].start, area[1].stop, area[0].stop
