"""Sorts an entity's strokes into what its art replaces and what must still be shown."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from anygame_sdk.frame import Blit, Box, EntityDrawing, Rgb, Shape, Text
from anygame_sdk.frame.strokes import is_radial
from anygame_sdk.looks.finishes.colors import hsv
from anygame_sdk.looks.glyphs import is_missing_glyph

Stroke = Shape | Blit
_TOUCHING = 2  # pixels
_MAX_RINGED = 8  # strokes that are searched for a border


class Anatomy(NamedTuple):
    body: Box
    figure: Box  # the body with its head and limbs
    twins: list[Box]  # further bodies just like it, as in a row of spikes
    behind: list[Stroke]  # tethers, shields, swings, markers and labels, drawn before the body
    before: list[Stroke]  # and after it
    barrel: complex | None  # the far end of what it aims with, if the art replaces that
    arm: Stroke | None  # the stroke that has that end


def sort_strokes(
    drawing: EntityDrawing, usual: Collection[Hashable] | None, *, attacking: bool, repeats: bool
) -> Anatomy:
    """`usual` holds the `likeness` of each stroke that the kind has when it is doing nothing, if known.

    A body that is drawn again in line with itself is a second thing if its art `repeats`.
    """
    main = max(drawing.body, key=lambda stroke: stroke.box[2] * stroke.box[3])
    body = figure = main.box
    twins, kept, barrel = list[Box](), set[int](), None
    arm = None
    reached, others = [body], [stroke for stroke in drawing.strokes if stroke is not main]
    for stroke in sorted(others, key=lambda stroke: gap(stroke.box, body)):
        box = stroke.box
        is_like = likeness(stroke) == likeness(main) and box[2:] == body[2:] and _within(box, body) < 0.3
        if is_like and repeats and (box[0] == body[0] or box[1] == body[1]):
            twins.append(box)
        elif is_like or _is_flush(stroke, main):  # a second wing, or a pair of trousers
            reached.append(box)
            figure = union([figure, box])
        elif is_highlight(stroke, body) if isinstance(stroke, Shape) else _is_blank(stroke):
            continue
        elif isinstance(stroke, Text) or _is_glyph(stroke, main):
            kept.add(id(stroke))
        elif any(_within(box, widened(other, 2)) > 0.8 for other in (body, *twins)):
            continue  # an eye, a stripe or a border
        elif not stroke.body and _stands_apart(stroke, main, reached, usual, attacking):
            kept.add(id(stroke))
        else:
            reached.append(box)
            if (tip := _tip(stroke, body)) is not None:
                barrel, arm = tip, stroke
            elif isinstance(stroke, Shape) and stroke.form == "line":
                if box[1] >= body[1]:  # a leg or a pole
                    figure = union([figure, (body[0], box[1], body[2], box[3])])
            else:
                figure = union([figure, box])
    split = next(index for index, stroke in enumerate(drawing.strokes) if stroke is main)
    behind, before = (
        [s for s in part if id(s) in kept] for part in (drawing.strokes[:split], drawing.strokes[split:])
    )
    return Anatomy(body, figure, twins, behind, before, barrel, arm)


def ring_of(drawing: EntityDrawing, color: Rgb) -> Rgb | None:
    """The colour of a highlight round the body, or of a vivid border that is of another hue than `color`."""
    for stroke in (*drawing.strokes[:1], *drawing.effects[:_MAX_RINGED]) if drawing.body else ():
        if isinstance(stroke, Shape) and is_highlight(stroke, drawing.body[0].box):
            return stroke.color
    for stroke in drawing.strokes[:_MAX_RINGED] if drawing.body else ():
        if isinstance(stroke, Shape) and stroke.width > 1 and stroke.form in ("rect", "circle", "ellipse"):
            body, (hue, saturation, value) = drawing.body[0].box, hsv(stroke.color)
            is_other = abs((hue - hsv(color)[0] + 0.5) % 1 - 0.5) > 0.1 or hsv(color)[1] < 0.3
            if (
                is_other
                and min(saturation, value) > 0.45
                and min(_within(body, stroke.box), _within(stroke.box, body)) > 0.7
            ):
                return stroke.color
    return None


def is_highlight(shape: Shape, body: Box) -> bool:
    """Whether it is a vivid box, hollow or clear, that hugs a body. Art takes an outline in its place."""
    if shape.form != "rect" or not (shape.width or shape.alpha < 200) or min(hsv(shape.color)[1:]) < 0.45:
        return False
    return shape.box != body and is_inside(body, shape.box) and is_inside(shape.box, widened(body, 6))


def is_flame(stroke: Stroke) -> bool:
    """Whether it is a small polygon in a colour of fire."""
    if not (isinstance(stroke, Shape) and stroke.form == "polygon" and len(stroke.points) <= 6):
        return False
    hue, saturation, value = hsv(stroke.color)
    return hue < 0.18 and min(saturation, value) > 0.6


def is_glow(stroke: Stroke) -> bool:
    """Whether it is a clear shape, or a picture with nothing solid in it."""
    if isinstance(stroke, Shape | Text):
        return isinstance(stroke, Shape) and stroke.alpha < 200
    return stroke.blend == "add" or stroke.alpha * int(stroke.picture.pixels[..., 3].max()) < 200 * 255


def is_light(stroke: Stroke, body: Box) -> bool:
    """Whether it is a ring or a clear disc round a body, as a shield or a glow is."""
    is_round = isinstance(stroke, Shape) and stroke.form in ("circle", "ellipse")
    is_clear = stroke.alpha < 200 or (isinstance(stroke, Shape) and 0 < stroke.width <= 4)
    return is_round and is_clear and _within(body, stroke.box) > 0.7


def likeness(stroke: Stroke) -> Hashable:
    return (stroke.form, stroke.color, bool(stroke.width)) if isinstance(stroke, Shape) else stroke.picture


def union(boxes: Sequence[Box]) -> Box:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    return left, top, max(x + w for x, _, w, _ in boxes) - left, max(y + h for _, y, _, h in boxes) - top


def centre(box: Box) -> complex:
    return complex(box[0] + box[2] / 2, box[1] + box[3] / 2)


def gap(one: Box, other: Box) -> int:
    """The pixels between two boxes, or less than 0 if they overlap."""
    return max(max(one[i] - other[i] - other[i + 2], other[i] - one[i] - one[i + 2]) for i in (0, 1))


def is_inside(box: Box, other: Box) -> bool:
    return _within(box, widened(other, 1)) > 0.95


def _is_blank(picture: Blit) -> bool:
    return isinstance(picture, Text) and is_missing_glyph(picture.words, picture.picture)


def _is_flush(stroke: Stroke, main: Stroke) -> bool:
    """Whether it is an opaque box that stands right under the body, and is just as wide."""
    (x, y, width, height), box = main.box, stroke.box
    return stroke.alpha == 255 and (box[0], box[2]) == (x, width) and abs(box[1] - y - height) <= 1


def _is_glyph(stroke: Stroke, main: Stroke) -> bool:
    """Whether it is a narrow picture on the middle of a shape, as text that the game has scaled is."""
    if not (isinstance(stroke, Blit) and isinstance(main, Shape) and stroke.blend == "normal"):
        return False
    is_narrow = stroke.box[2] < 0.9 * min(main.box[2], stroke.box[3])
    return is_narrow and abs(centre(stroke.box) - centre(main.box)) < 0.25 * max(main.box[2:])


def _stands_apart(
    stroke: Stroke, main: Stroke, reached: list[Box], usual: Collection[Hashable] | None, attacking: bool
) -> bool:
    """Whether a stroke that is not within the body is something other than a limb."""
    box, body = stroke.box, main.box
    size, length = max(body[2:]), math.hypot(*box[2:])
    if all(gap(box, other) > _TOUCHING for other in reached):  # a marker
        return True
    if (
        stroke.alpha < main.alpha
        or stroke.blend != "normal"
        or (isinstance(stroke, Shape) and stroke.form == "arc")
    ):
        return True
    if _within(body, box) > 0.9:  # it surrounds the body: a shield, or a wider border
        return min(box[2] - body[2], box[3] - body[3]) > max(0.2 * size, 6)
    if length > (3.0 if _color(stroke) == _color(main) else 1.7) * size:  # a tether or a lance
        return True
    sideways = max(body[0] - box[0], box[0] + box[2] - body[0] - body[2]) / max(body[2], 1)
    upward = max(body[1] - box[1], box[1] + box[3] - body[1] - body[3]) / max(body[3], 1)
    if usual is not None and likeness(stroke) not in usual and _color(stroke) != _color(main):
        return max(sideways, upward) > 0.3
    held_out = _within(box, body) < 0.15 and _color(stroke) != _color(main)
    return held_out and (sideways > 0.7 or (attacking and max(sideways, upward) > 0.4))


def _tip(stroke: Stroke, body: Box) -> complex | None:
    """The far end of a line or polygon that starts near the body's centre, or of a line out from its rim."""
    if not isinstance(stroke, Shape) or stroke.form not in ("line", "polygon") or len(stroke.points) < 2:
        return None
    near, *_, far = sorted(
        (complex(*point) for point in stroke.points), key=lambda end: abs(end - centre(body))
    )
    start, stop, size = near - centre(body), far - centre(body), max(body[2:])
    is_spoke = stroke.form == "line" and abs(start) < 0.6 * size and is_radial(start, stop)
    return far if abs(start) < 0.25 * size < abs(stop) or (is_spoke and abs(stop) > 0.7 * size) else None


def _color(stroke: Stroke) -> Hashable:
    return stroke.color if isinstance(stroke, Shape) else stroke.picture


def _within(box: Box, other: Box) -> float:
    """The share of `box` that lies in `other`."""
    across, down = (
        max(min(box[i] + box[i + 2], other[i] + other[i + 2]) - max(box[i], other[i]), 0) for i in (0, 1)
    )
    return across * down / max(box[2] * box[3], 1)


def widened(box: Box, by: int) -> Box:
    return box[0] - by, box[1] - by, box[2] + 2 * by, box[3] + 2 * by
