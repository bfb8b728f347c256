"""Takes from a game's shapes the shading, borders and highlights that a finish does better."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from anygame_sdk.frame import Shape
from anygame_sdk.looks.finishes.colors import hsv, luma
from anygame_sdk.looks.painting.accessories import centre, is_inside

_SHADE_WIDTH, _SHADE_STEP = 3, 20  # the most pixels and levels from one ring of a gradient to the next
_SHADOW = 6  # pixels, the furthest that a game's own shadow falls


def tidied(shapes: Sequence[Shape]) -> list[Shape]:
    shapes = _without_borders(_without_shading(shapes))
    if len(shapes) > 1 and _is_shadow(*shapes[:2]):
        shapes = shapes[1:]
    if len(shapes) > 1 and not shapes[0].width and all(_is_shine(each, shapes[0]) for each in shapes[1:]):
        return shapes[:1] if len(shapes) == 2 or shapes[0].form == "rect" else shapes  # two may be eyes
    return shapes


def _is_shadow(shape: Shape, body: Shape) -> bool:
    is_alike = (shape.form, shape.box[2:], shape.width, body.width) == (body.form, body.box[2:], 0, 0)
    across, down = body.box[0] - shape.box[0], body.box[1] - shape.box[1]
    is_darker = luma(shape.color) < 0.6 * luma(body.color)
    return is_alike and is_darker and -_SHADOW <= across <= 0 and -_SHADOW <= down < 0 and body.alpha == 255


def _is_shine(shape: Shape, body: Shape) -> bool:
    """Whether it is a lit or shaded edge of a box, or a glint on a disc."""
    (hue, saturation, _), (own, strength, _) = hsv(shape.color), hsv(body.color)
    is_tone = saturation < 0.1 or (strength > 0.2 and abs((hue - own + 0.5) % 1 - 0.5) < 0.06)
    if not (is_tone and is_inside(shape.box, body.box)) or shape.form not in (
        "rect",
        "line",
        "circle",
        "ellipse",
    ):
        return False
    away = centre(shape.box) - centre(body.box)
    if body.form in ("circle", "ellipse"):
        is_lighter = luma(shape.color) >= luma(body.color) and not shape.width
        return is_lighter and max(away.real, away.imag) < 0 and shape.box[2] < 0.6 * body.box[2]
    if (
        body.form != "rect"
        or shape.form not in ("rect", "line")
        or (saturation < 0.1 and max(shape.color) < 60)
    ):
        return False
    wide, tall = (shape.box[axis] / max(body.box[axis], 1) for axis in (2, 3))
    is_level = wide > 0.7 and tall <= 0.5 and abs(away.imag) > 0.12 * body.box[3]
    return is_level or (tall > 0.7 and wide < 0.25 and abs(away.real) > 0.3 * body.box[2])


def _without_shading(shapes: Sequence[Shape]) -> list[Shape]:
    """A gradient that the game built from ever smaller copies of a shape is left to the finish too."""
    runs: list[list[Shape]] = []
    for shape in shapes:
        if runs and _is_next_shade(shape, runs[-1][-1]):
            runs[-1].append(shape)
        else:
            runs.append([shape])
    return [_blended(run) if len(run) > 1 else run[0] for run in runs]


def _is_next_shade(inner: Shape, outer: Shape) -> bool:
    return (
        (inner.form, inner.width, inner.alpha) == (outer.form, outer.width, outer.alpha)
        and inner.form in ("rect", "circle", "ellipse")
        and is_inside(inner.box, outer.box)
        and outer.box[2] - inner.box[2] <= 2 * (outer.width or _SHADE_WIDTH)
        and math.dist(inner.color, outer.color) < _SHADE_STEP
    )


def _blended(run: list[Shape]) -> Shape:
    """Outlines within each other make a thicker one, or a solid if they reach its middle."""
    outer, inner = run[0], run[-1]
    is_hollow = 0 < 2 * inner.width < min(inner.box[2:])
    width = is_hollow * (inner.width + (outer.box[2] - inner.box[2]) / 2)
    return replace(outer, width=width, color=run[len(run) // 4].color)


def _without_borders(shapes: Sequence[Shape]) -> list[Shape]:
    """A thin dark line round a solid shape is left to the finish."""
    return [
        shape
        for i, shape in enumerate(shapes)
        if shape.points and not (i and 0 < shape.width <= 3 and _borders(shape, shapes[i - 1]))
    ]


def surrounds(line: Shape, solid: Shape) -> bool:
    same = line.form == solid.form and all(abs(a - b) <= 3 for a, b in zip(line.box, solid.box, strict=True))
    return same and bool(line.width) and not solid.width and line.form != "line"


def _borders(line: Shape, solid: Shape) -> bool:
    is_plain = luma(line.color) < 0.3 or (line.width <= 1 and max(line.color) - min(line.color) < 30)
    return surrounds(line, solid) and is_plain and luma(solid.color) > 0.08
