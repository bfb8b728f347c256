"""A plain shot or ball in flight: a bolt of light, or a tail behind the game's own ball."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Blit, Entity, Rgb, Shape
from anygame_sdk.looks.finishes import Contour
from anygame_sdk.looks.finishes.colors import WHITE, lifted, lighter, luma, mixed
from anygame_sdk.looks.finishes.contours import rectangle
from anygame_sdk.looks.painting.accessories import Stroke, is_inside, widened
from anygame_sdk.looks.painting.things import halo

_BALL = 13  # pixels. A round shot of this size is a ball, which keeps its own lighting
_LARGEST = 44
_THINNEST = 5.0  # a thinner bolt would be all core, and show no colour
_SLOWEST = 100.0  # pixels a second
_VEILS = (1.0, 0.72, 0.48, 0.28)  # the lengths of the layers that make a tail fade out


class Streak(NamedTuple):
    """It points right, about its body's middle."""

    length: float
    width: float
    color: Rgb
    is_ball: bool  # it is only a tail, to go behind the game's shapes


def streak_of(entity: Entity, strokes: Sequence[Stroke]) -> Streak | None:
    """None unless the entity is one small plain shape, going fast along its length."""
    body, (across, down, _) = strokes[0], entity.velocity
    short, long = sorted(body.box[2:])
    if math.hypot(across, down) < _SLOWEST or long > _LARGEST or not _is_plain(strokes):
        return None
    is_long = long > 1.3 * short
    if is_long and (body.box[2] > body.box[3]) != (abs(across) > abs(down)):
        return None
    is_ball = not is_long and short >= _BALL
    is_dark = luma(lifted(entity.color)) < 0.25
    return Streak(long, short, lifted(entity.color), is_ball or is_dark)


def streak_contours(streak: Streak) -> list[Contour]:
    length, width, color, is_ball = streak
    width = max(width, _THINNEST)
    half = complex(max(length, width), width) / 2
    reach = min(half.real + (2.2 if is_ball else 4.4) * width, half.real + 46)
    tail = [
        Contour(
            (np.array([-share * reach, -0.9j * half.imag, 0.9j * half.imag]),),
            color if is_ball else lighter(color, 0.3 * (1 - share)),
            flat=True,
            opacity=0.1 if is_ball else 0.2,
        )
        for share in _VEILS
    ]
    if is_ball:
        return tail
    head = Contour((rectangle(-half, half, (width / 2,) * 4),), color, glow=True)
    inner = half - 0.3 * width * (1 + 1j)
    core = Contour((rectangle(-inner, inner, (width / 2,) * 4),), mixed(color, WHITE, 0.75), flat=True)
    return [*tail, *halo(head) * 2, head, core]


def _is_plain(strokes: Sequence[Stroke]) -> bool:
    body, *details = strokes
    if type(body) is Blit:
        pixels = body.picture.pixels
        solid = pixels[pixels[..., 3] > 0]
        return not details and len(solid) > 0.7 * pixels[..., 3].size and bool((solid == solid[0]).all())
    return (
        isinstance(body, Shape)
        and body.form in ("rect", "circle", "ellipse")
        and not body.width
        and body.alpha == 255
        and all(isinstance(each, Shape) and is_inside(each.box, widened(body.box, 3)) for each in details)
    )
