"""Repaints subjects. All of a subject's poses share one layer of strokes, so its animation cannot flicker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import REACH, Subject
from anygame_server.fitting.anchor.artwork import SWATCH, Artwork
from anygame_server.fitting.anchor.brushwork import calmed, dragged
from anygame_server.fitting.colors import body_colors, clash, outlined, regraded, to_rgb

_WINDOW = 400  # the height in pixels that strokes are sized for
_DEPTH = 0.07  # of strokes, in lightness
_LINE = 1 / 36  # of a cell


def recolor(subjects: Sequence[Subject], art: Artwork, floors: Sequence[Array]) -> list[Subject]:
    """Each in the artwork's palette, set off from the colours of `floors` and from others of its role."""
    dark, light = min(art.tones[0], 0.25), max(art.tones[-1], 0.92)
    ramp = np.linspace(-0.15, 1, 11).clip(0, 1)
    # Darkening costs more than lightening, because it hides a face.
    bends = {1: 0.0, 0.75: 0.08, 0.55: 0.2, 1.3: 0.2, 1.7: 0.45}
    variants = [
        (art.grade(dark + (light - dark) * ramp**bend, turn), bends[bend] + 0.25 * abs(turn))
        for bend, turn in product(bends, (0, -0.9, 0.9))
    ]
    done = []
    worn: dict[str, list[Array]] = {}
    for subject in subjects:
        body, rivals = body_colors(subject.sheet, 64), worn.setdefault(subject.role, [])
        grade = variants[np.argmin([clash(g(body), floors, rivals) + cost for g, cost in variants])][0]
        rivals.append(grade(body).mean(0))
        done.append(replace(subject, sheet=regraded(subject.sheet, grade)))
    return done


def brush(subject: Subject, art: Artwork, floor: Array) -> Subject:
    """With strokes from the passage nearest to its colour, and a line round it that shows on `floor`."""
    side = subject.sheet.shape[2]
    strokes = _strokes(subject, art)
    rows, columns = dragged(strokes[..., 0], side / 110)
    middle = body_colors(subject.sheet).mean(0)
    paint = to_rgb(middle * (0, 0.5, 0.5) + (0.6, 0, 0) + strokes).astype(np.float32)
    paint -= paint.mean(axis=(0, 1))
    sheet = subject.sheet[:, :, rows.clip(0, side - 1), columns.clip(0, side - 1)]
    for poses in sheet:
        light = poses[..., 1].astype(np.float32)
        edges = np.abs(light - ndimage.uniform_filter(light, (0, side // 20 + 2, side // 20 + 2)))
        depth = (poses[..., 3] / np.float32(255)) ** 3 / (1 + (edges / 30) ** 2)  # eyes and seams stay clear
        poses[..., :3] = (poses[..., :3] + paint * depth[..., None]).clip(0, 255)
    fine = 0.5 if subject.solid else min(max(0.06 / subject.bulk, 0.5), 1.2)  # about a pixel in play
    return replace(subject, sheet=outlined(sheet, _ink(art, floor), side * _LINE * fine, 0.85))


def _strokes(subject: Subject, art: Artwork) -> Array:
    """Oklab strokes across one cell of its sheet, as wide in play as those of the ground."""
    apart = np.linalg.norm((art.colors - body_colors(subject.sheet).mean(0)) * (1, 2, 2), axis=1)
    swatch = art.swatches(art.strokes, (3 * apart - art.merits).argmin()[None])[0]
    span = SWATCH if subject.solid else round(np.clip(REACH * subject.bulk * _WINDOW, 56, SWATCH))
    swatch = swatch[:span, :span] - ndimage.gaussian_filter(swatch[:span, :span], (span / 16, span / 16, 0))
    zoom = subject.sheet.shape[2] / span
    return ndimage.zoom(calmed(swatch, _DEPTH), (zoom, zoom, 1), order=2)


def _ink(art: Artwork, floor: Array) -> Array:
    """The artwork's darkest colour, or on dark ground its lightest."""
    by_lightness = art.palette[art.palette[:, 0].argsort()]
    if floor[0] < 0.42:
        return np.maximum(by_lightness[-3:].mean(0), (0.85, -1, -1))
    return np.minimum(by_lightness[:3].mean(0), (0.22, 1, 1))
