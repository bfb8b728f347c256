"""How a game draws each of its materials: where, how large and of what shapes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Blit, Shape
from anygame_sdk.frame.picture import words_of
from anygame_sdk.looks.arrays import islands
from anygame_sdk.looks.scenery.finished.figures import HOLE, draw_figures
from anygame_sdk.looks.scenery.finished.strokes import (
    THIN,
    Stroke,
    find_fill,
    is_plain_within,
    is_thin,
    placed,
)

_SIDE = 220  # pixels along the longer side of the map that is measured
_SAMPLE = 120  # strokes of a material that are looked at closely
_NONE = 255


@dataclass(frozen=True)
class Footprint:
    share: float = 0.0  # of the surface, where it shows
    thickness: float = 0.0  # pixels
    length: float = 0.0  # in thicknesses
    parts: int = 0  # that do not touch
    density: float = 0.0  # the share of the box around it that it covers
    reach: float = 0.0  # that box's share of the surface
    ring: float = 0.0  # the share of that box's outline that it covers
    level: float = 0.5  # its mean height: 0 at the top and 1 at the bottom
    footing: float = 0.0  # its share of the bottom edge
    heading: float = 0.0  # and of the top edge
    walkers: int = 0  # entities that stand on it
    crosses: bool = False  # it runs from one edge to the other, and along neither of the other two
    is_fill: bool = False  # the surface was first covered with it
    is_gradient: bool = False  # and in bands
    is_thin: bool = False
    is_art: bool = False  # real pictures
    is_tiled: bool = False  # many boxes of one size
    is_lined: bool = False  # its tiles are pictures with lines ruled on them
    is_grid: bool = False  # many thin lines or outlined cells
    side: int = 0  # the pixels across its commonest stroke
    gap: int = 0  # the pixels between its tiles, if they are few
    is_boxy: bool = False  # squares
    is_hollow: bool = False  # outlined cells that leave much of their grid open, as in a maze
    is_curved: bool = False
    is_spiky: bool = False  # small triangles
    is_traced: bool = False  # thick lines
    is_upright: bool = False  # taller than wide
    is_flat: bool = False  # thin, level bars
    is_peaked: bool = False  # polygons
    words: tuple[str, ...] = ()  # of the class, variable or function that draws it, which may draw more

    @property
    def is_checkered(self) -> bool:
        return self.parts >= 12 and 0.36 < self.density < 0.62 and self.length < 5.5 * self.parts


def measure_strokes(
    strokes: Sequence[Stroke], size: tuple[int, int], feet: Iterable[tuple[float, float]]
) -> dict[int, Footprint]:
    """By material, for a surface of `size` on which entities are at `feet`."""
    fill, scale = find_fill(strokes, size), min(_SIDE / max(size), 1)
    own: dict[int, list[Stroke]] = {}
    for stroke in strokes[fill.end if fill else 0 :]:
        if stroke.material is not None and stroke.material < _NONE and stroke.alpha >= 240:
            own.setdefault(stroke.material, []).append(stroke)
    drawn = {material: _drawn(some, size) for material, some in own.items()}
    lit = {s.box for some in own.values() for s in some if _is_lit_cell(s)}
    for material, some in own.items():  # outlines round cells that are filled are only their joints
        if drawn[material].is_hollow and 2 * sum(s.box in lit for s in some) > len(some):
            drawn[material] = replace(drawn[material], is_hollow=False, is_thin=True)
    ground = fill.materials[0] if fill and fill.materials else _NONE
    labels = Image.new(
        "L", (max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)), min(ground, _NONE)
    )
    figures = []
    for stroke in strokes[fill.end if fill else 0 :]:
        if stroke.material is None or stroke.material not in drawn or stroke.alpha < 240:
            continue
        known = drawn[stroke.material]
        is_line = known.is_thin or (known.thickness and getattr(stroke, "width", 0)) or known.is_tiled
        if known.is_hollow or not (is_thin(stroke) and is_line):  # at this scale, a grid would cut up regions
            is_box = isinstance(stroke, Blit) or known.is_hollow
            if item := placed(stroke, HOLE._replace(alpha=stroke.material), as_box=is_box):
                figure, x, y = item
                figures.append(
                    (figure._replace(width=figure.width + known.gap, height=figure.height + known.gap), x, y)
                )
    draw_figures(labels, figures, (0, 0), scale, lambda coat: coat.alpha)
    found = _measured(np.asarray(labels), scale, feet, drawn)
    for material in fill.materials if fill else ():
        is_gradient = fill is not None and math.dist(fill.top, fill.bottom) > 60
        known = found.get(material, Footprint())
        found[material] = replace(known, is_fill=True, is_gradient=is_gradient, is_thin=False)
    return found


def measure_pass(labels: Array, feet: Iterable[tuple[float, float]]) -> dict[int, Footprint]:
    """The same from a material pass."""
    counts = np.bincount(labels.ravel())
    edges = np.zeros(len(counts))
    for one, other in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        differs = one != other
        edges += np.bincount(np.append(one[differs], other[differs]), minlength=len(counts))
    thickness = (2 * counts / np.maximum(edges, 1)).tolist()
    drawn = {i: Footprint(is_thin=thickness[i] < THIN - 2) for i in np.flatnonzero(counts).tolist()}
    pitch = max(max(labels.shape) // _SIDE, 1)
    found = _measured(labels[::pitch, ::pitch], 1 / pitch, feet, drawn)
    behind = int(np.bincount(labels[: len(labels) // 2 + 1 : pitch, ::pitch].ravel()).argmax())
    return found | {behind: replace(found[behind], is_fill=True, is_thin=False)}


def _is_lit_cell(stroke: Stroke) -> bool:
    return (
        isinstance(stroke, Shape) and stroke.form == "rect" and not stroke.width and max(stroke.color) > 120
    )


def _drawn(strokes: list[Stroke], size: tuple[int, int]) -> Footprint:
    """What the strokes alone say."""
    count, sample = len(strokes), strokes[:: len(strokes) // _SAMPLE + 1]
    areas = [stroke for stroke in sample if not is_thin(stroke)]
    shapes = [stroke for stroke in areas if isinstance(stroke, Shape)]
    (width, height), alike = Counter(stroke.box[2:] for stroke in sample).most_common(1)[0]
    is_tiled = count >= 8 and alike > 0.7 * len(sample) and 0.5 <= width / max(height, 1) <= 2
    left, top, right, bottom = (
        pick(s.box[i] + far * s.box[i + 2] for s in strokes)
        for pick, far in ((min, 0), (max, 1))
        for i in (0, 1)
    )
    covered = sum(s.box[2] * s.box[3] for s in strokes) / max((right - left) * (bottom - top), 1)
    lefts = {stroke.box[0] for stroke in strokes}
    is_cell = all(getattr(s, "form", "") == "rect" for s in sample) and min(width, height) >= 12
    red, green, blue = getattr(sample[0], "color", (0, 0, 0))
    is_bold = max(red, green, blue) - min(red, green, blue) > 90
    is_hollow = not areas and is_tiled and is_cell and count >= 24 and covered < 0.8 and is_bold
    is_slices = not areas and covered > 0.9 and count > 12 and len({s.box[1] for s in sample}) > 12
    rows = {s.box[1] for s in strokes if s.box[3] == 1 and s.box[2] > 20} if not areas else ()
    is_slices |= len(rows) > max(40, 0.9 * (bottom - top))  # a road in perspective, a row at a time
    across, down = (sum(s.box[2 + i] > 40 * s.box[3 - i] for s in sample) for i in (0, 1))
    is_ruled = min(across, down) >= 5

    def mostly(found: Iterable[object]) -> bool:
        return 2 * sum(map(bool, found)) > len(areas)

    widths = [s.width or min(s.box[2:]) if isinstance(s, Shape) else min(s.box[2:]) for s in areas]
    return Footprint(
        thickness=median(widths) if widths else 0.0,
        is_thin=not areas and not is_hollow and not (is_slices and not is_cell),
        is_art=mostly(not is_plain_within(s, size) for s in areas),
        is_lined=is_tiled
        and isinstance(sample[0], Blit)
        and bool(np.ptp(words_of(sample[0].picture.pixels))),
        is_grid=not areas and ((is_tiled and is_cell and count >= 40 and covered > 0.9) or is_ruled),
        is_tiled=is_tiled,
        side=width,
        is_boxy=mostly(abs(s.box[2] - s.box[3]) < 3 for s in areas),
        gap=next((g for g in range(5) if is_tiled and any(x + width + g in lefts for x in lefts)), 0),
        is_hollow=is_hollow,
        is_curved=mostly(s.form in ("circle", "ellipse", "polygon", "arc") for s in shapes),
        is_spiky=mostly(s.form == "polygon" and len(s.points) == 3 and max(s.box[2:]) <= 64 for s in shapes),
        is_flat=all(2 < s.box[3] < min(THIN, s.box[2] / 2) for s in sample),
        is_peaked=mostly(s.form == "polygon" for s in shapes),
        is_traced=mostly(s.form == "line" for s in shapes),
        is_upright=mostly(s.box[3] > 1.3 * s.box[2] for s in areas),
    )


def _measured(
    labels: Array, scale: float, feet: Iterable[tuple[float, float]], drawn: dict[int, Footprint]
) -> dict[int, Footprint]:
    height, width = labels.shape
    places = [(int(y * scale), int(x * scale)) for x, y in feet]
    walkers = Counter(int(labels[y, x]) for y, x in places if 0 <= y < height and 0 <= x < width)
    found = dict(drawn)
    for material in np.flatnonzero(np.bincount(labels.ravel())[:_NONE]).tolist():
        mask, known = labels == material, drawn.get(material, Footprint())
        boxes, areas = islands(mask)
        (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
        inner, area = mask[top:bottom, left:right], int(areas.sum())
        outline = np.concatenate(
            [inner[:2].any(0), inner[-2:].any(0), inner[:, :2].any(1), inner[:, -2:].any(1)]
        )
        edges = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1])
        across = 2 * area / max(int(edges), 4)
        found[material] = replace(
            known,
            share=area / labels.size,
            thickness=max(known.thickness, across / scale),
            length=area / across**2,
            parts=len(areas),
            density=area / inner.size,
            reach=inner.size / labels.size,
            ring=float(outline.mean()),
            level=float(mask.sum(axis=1) @ np.arange(height)) / area / height,
            heading=float(mask[0].mean()),
            footing=float(mask[-2:].any(axis=0).mean()),
            crosses=bool(
                (right - left == width and top > 0 and bottom < height)
                or (bottom - top == height and left > 0 and right < width)
            ),
            walkers=walkers[material],
        )
    return found
