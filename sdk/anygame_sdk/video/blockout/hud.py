"""Finding the text that stays in one place on screen, and the panels that it is written on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.margins import find_view
from anygame_sdk.video.blockout.masks import grown

_INK = 45  # how much a stroke of text differs in brightness from both of its sides
_STROKE = 3  # pixels from a stroke to its sides
_LINE_HEIGHTS = range(5, 48)
_MIN_STROKES = 4  # that a row of text crosses
_PANEL_REACH = 0.16  # of the height, from the top or the bottom
_PANEL_CONTRAST = 12


def find_hud(pictures: Sequence[Array]) -> tuple[Array, Array]:
    """Masks of the boxes of text, and of the panels: margins, and bars of text along the top and bottom."""
    view, text = find_view(pictures), np.zeros(pictures[0].shape[:2], bool)
    panels = ~text
    text[view], panels[view] = _hud_within([picture[view] for picture in pictures])
    return text, panels


def _hud_within(pictures: Sequence[Array]) -> tuple[Array, Array]:
    lights = [picture[..., :3].max(axis=2).astype(np.int16) for picture in pictures]
    text = _text(np.mean([_strokes(light) for light in lights], axis=0) > 0.6)
    panels = np.zeros_like(text)
    steps = np.mean([(np.abs(one[2:] - one[:-2]) > _PANEL_CONTRAST).mean(axis=1) for one in lights], axis=0)
    for way in (1, -1):
        rims = np.flatnonzero(steps[::way][: round(len(text) * _PANEL_REACH)] > 0.85)
        for rim in rims.tolist():
            if text[::way][:rim].any():
                panels[::way][: rim + 2] = True
                break
    return text & ~panels, panels


def _strokes(light: Array) -> Array:
    middle = light[:, _STROKE:-_STROKE]
    left, right = middle - light[:, : -2 * _STROKE], middle - light[:, 2 * _STROKE :]
    strokes = np.zeros(light.shape, bool)
    strokes[:, _STROKE:-_STROKE] = (np.minimum(left, right) > _INK) | (np.maximum(left, right) < -_INK)
    return strokes


def _text(strokes: Array) -> Array:
    """Boxes around rows of strokes."""
    text = np.zeros_like(strokes)
    for rows, columns in ndimage.find_objects(ndimage.label(ndimage.maximum_filter(strokes, (1, 11)))[0]):
        box = strokes[rows, columns]
        crossed = (box[:, 1:] & ~box[:, :-1]).sum(axis=1)
        tall_enough = (crossed >= _MIN_STROKES).sum() >= _LINE_HEIGHTS.start
        if tall_enough and len(box) in _LINE_HEIGHTS and box.shape[1] > 2 * len(box) + 10:
            text[rows, columns] = True
    return grown(text, 2)
