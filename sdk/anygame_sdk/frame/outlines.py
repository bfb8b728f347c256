"""The edge of some strokes, as polygons."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame.strokes import Blit, Polygon, Shape
from anygame_sdk.frame.values import Array

_MAX_TRACED = 2048  # pixels a side. A larger body is traced at a coarser grain
_CHORD = 0.1  # pixels by which a polygon may cut inside a curve
_STEP = 0.8  # pixels: corners that stand out by less are the steps of a slope
_QUARTER = math.pi / 2


def outline_of(strokes: Sequence[Shape | Blit]) -> tuple[Polygon, ...]:
    """One closed shape is given as it is. Anything else is painted, and the edge of its pixels is traced."""
    if not strokes:
        return ()
    only = strokes[0] if len(strokes) == 1 else None
    if isinstance(only, Shape) and _is_closed(only) and (area := _area(corners := _corners(only))):
        polygons = [corners if area > 0 else corners[::-1]]
    else:
        polygons = sorted(_traced(strokes), key=_area, reverse=True)
    return tuple(tuple(map(tuple, polygon.tolist())) for polygon in polygons)


def _is_closed(shape: Shape) -> bool:
    return shape.form not in ("line", "arc")


def _area(polygon: Array) -> float:
    """Positive if it runs clockwise on the screen."""
    x, y = polygon.T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def _corners(shape: Shape) -> Array:
    points = np.array(shape.points, float)
    if shape.form in ("polygon", "line"):
        return points
    if shape.form == "circle":
        return _curve(points[0], np.array(shape.radii), 0, math.tau)[:-1]
    low, high = points.min(axis=0), points.max(axis=0)
    centre, half = (low + high) / 2, (high - low) / 2
    if shape.form == "ellipse":
        return _curve(centre, half, 0, math.tau)[:-1]
    if shape.form == "arc":  # along the middle of its line
        start, stop = shape.angles
        sweep = min(stop - start, math.tau) if stop >= start else (stop - start) % math.tau
        return _curve(centre, half - shape.width / 2, -start, -sweep)
    top_left, top_right, bottom_left, bottom_right = np.clip(shape.radii, 0, half.min())
    turns = ((-1, -1), top_left), ((1, -1), top_right), ((1, 1), bottom_right), ((-1, 1), bottom_left)
    return np.vstack([
        _curve(centre + (half - radius) * side, np.array([radius, radius]), (turn + 2) * _QUARTER, _QUARTER)
        for turn, (side, radius) in enumerate(turns)
    ])  # fmt: skip


def _curve(centre: Array, radii: Array, start: float, sweep: float) -> Array:
    """Points along an ellipse, with both ends. Angles are clockwise from the right."""
    quarter = min(math.ceil(_QUARTER * math.sqrt(np.abs(radii).max() / (8 * _CHORD))), 64)
    angles = np.linspace(start, start + sweep, math.ceil(quarter * abs(sweep) / _QUARTER) + 1)
    return centre + radii * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _traced(strokes: Sequence[Shape | Blit]) -> Iterator[Array]:
    boxes = np.array([stroke.box for stroke in strokes])
    low = boxes[:, :2].min(axis=0)
    span = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) - low
    grain = math.ceil(span.max() / _MAX_TRACED)
    canvas = Image.new("L", tuple((-(-span // grain)).tolist()))
    for stroke, box in zip(strokes, boxes, strict=True):
        if isinstance(stroke, Blit):
            _stamp(canvas, stroke, (box[:2] - low) // grain, -(-box[2:] // grain))
        else:
            _draw(canvas, stroke, (_corners(stroke) - low) / grain, grain)
    for loop in _loops(np.asarray(canvas) > 0):
        yield (_simplified(loop) * grain + low).astype(float)


def _stamp(canvas: Image.Image, blit: Blit, corner: Array, size: Array) -> None:
    alpha = blit.picture.pixels[..., 3]
    solid = Image.fromarray((alpha > alpha.max() // 2) * np.uint8(255))
    canvas.paste(255, tuple(corner.tolist()), solid.resize(tuple(size.tolist()), Image.Resampling.NEAREST))


def _draw(canvas: Image.Image, shape: Shape, corners: Array, grain: int) -> None:
    low, high = corners.min(axis=0), corners.max(axis=0)
    if shape.form in ("rect", "ellipse", "circle"):  # from the edges of pixels to the pixels within them
        corners = low + (corners - low) * np.maximum(high - low - 1, 0) / np.maximum(high - low, 1)
    reach = 2 * max(canvas.size)  # Pillow takes time in proportion to a shape's size, in view or not
    points = corners.round().clip(-reach, reach).ravel().tolist()
    if _is_closed(shape) and len(corners) > 2:
        ImageDraw.Draw(canvas).polygon(points, 255)
    else:
        ImageDraw.Draw(canvas).line(points, 255, min(max(round(shape.width / grain), 1), reach))


def _loops(mask: Array) -> Iterator[Array]:
    """The corners of each edge of a mask, in the order that keeps the mask on the right."""
    padded = np.pad(mask, 1).view(np.int8)
    across = {(x, y, way): end for y, x, end, way in _runs(np.diff(padded, axis=0))}
    down = {(x, y, way): end for x, y, end, way in _runs(-np.diff(padded, axis=1).T)}
    while across:
        key, loop = next(reversed(across)), []
        while key in across:
            x, y, way = key
            loop += [(x, y), (x := across.pop(key), y)]
            way *= 1 if (x, y, way) in down else -1  # where two pixels meet at a corner, turn right
            y = down[x, y, way]
            key = (x, y, -way)
            key = key if key in across or (x, y) == loop[0] else (x, y, way)
        yield np.array(loop)


def _runs(edges: Array) -> Iterator[tuple[int, int, int, int]]:
    """Each run of 1 or -1 in rows that have 0 at both ends: its row, start, end and value."""
    rows, columns = np.nonzero(np.diff(edges, axis=1))
    ways = edges[rows, columns + 1].tolist()
    for row, left, right, way in zip(
        rows.tolist(), columns.tolist(), columns[1:].tolist(), ways, strict=False
    ):
        if way:
            yield (row, left, right, way) if way > 0 else (row, right, left, way)


def _simplified(loop: Array) -> Array:
    """Without the steps of its slopes, by Douglas and Peucker's method."""
    points = np.vstack([loop, loop[:1]]) @ (1, 1j)
    far = int(np.abs(points - points[0]).argmax())
    kept, spans = [0, far], [(0, far), (far, len(loop))]
    while spans:
        first, last = spans.pop()
        if last - first > 1:
            along, chord = points[first + 1 : last] - points[first], points[last] - points[first]
            misses = np.abs(along - chord * (along / (chord or 1)).real.clip(0, 1))
            if misses.max() > _STEP:
                kept.append(worst := first + 1 + int(misses.argmax()))
                spans += [(first, worst), (worst, last)]
    return loop[sorted(kept)] if len(loop) > 4 and len(kept) > 3 else loop
