"""A plain shot as a bolt of light, and the tail behind it or behind a ball in flight."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Entity, Rgb, Shape
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.finishes import Contour
from anygame_sdk.looks.finishes.colors import WHITE, lighter, mixed, vivid
from anygame_sdk.looks.finishes.contours import rectangle
from anygame_sdk.looks.painting.accessories import Stroke, is_inside, widened
from anygame_sdk.looks.painting.things import CAPS, INK, halo

_BALL = 13  # pixels. A round shot of this size is a ball, which keeps its own lighting
_LARGEST, _STUBBY = 44, 20  # pixels. A stubby one points along its way, however the game lays it
_THINNEST, _SMALLEST = 6.0, 9.0  # a thinner bolt or a smaller pellet is lost on painted ground
_SLOWEST = 100.0  # pixels a second
_VEILS = (1.0, 0.72, 0.48, 0.28)  # the lengths of the layers that make a tail fade out
_EMBER = (255, 176, 48)


class Streak(NamedTuple):
    """It points right, about its body's middle."""

    length: float
    width: float
    color: Rgb
    is_ball: bool  # it is only a tail, to go behind the game's shapes
    is_flying: bool
    heading: float | None  # the one that it lies along, if that is not its entity's
    is_edged: bool  # it has a dark line, since light does not show on pale ground


def streak_of(entity: Entity, strokes: Sequence[Stroke], on_dark: bool) -> Streak | None:
    """None unless the entity is one small plain shape, and is a shot or a ball in flight."""
    body, (across, down, _), part = strokes[0], entity.velocity, read_name(entity.kind).part
    short, long = sorted(body.box[2:])
    if long > _LARGEST or not isinstance(body, Shape) or not _is_plain(body, strokes[1:]):
        return None
    is_long, is_wide = long > 1.3 * short, body.box[2] > body.box[3]
    is_ball = not is_long and (short >= _BALL or part == "ball")
    is_flying = math.hypot(across, down) >= _SLOWEST
    if part not in ("shot", "ball") and not (is_flying and (is_ball or short < _BALL)):
        return None
    if is_ball and not is_flying:
        return None
    is_along = is_flying and (not is_long or long <= _STUBBY or is_wide == (abs(across) > abs(down)))
    heading = None if is_along else 0.0 if is_wide else math.pi / 2
    color = max((each.color for each in strokes if isinstance(each, Shape)), key=lambda c: max(c) - min(c))
    return Streak(long, short, vivid(color), is_ball, is_along, heading, not (on_dark or is_ball))


def streak_contours(streak: Streak) -> list[Contour]:
    length, width, color = streak[:3]
    is_black, is_white = max(color) < 70, min(color) > 200
    light = _EMBER if is_black else CAPS if is_white else color
    if not streak.is_ball:
        width = max(width + 1.0, _THINNEST if length > 1.3 * width else _SMALLEST)
        length = max(length + 4.0, 2.2 * width) if streak.length > 1.3 * streak.width else width
    half = complex(length, width) / 2
    reach = min(half.real + (2.2 if streak.is_ball else 3.2) * width, half.real + 46)
    tail = [
        Contour(
            (np.array([-share * reach, -0.9j * half.imag, 0.9j * half.imag]),),
            color if streak.is_ball else lighter(light, 0.3 * (1 - share)),
            flat=True,
            opacity=0.1 if streak.is_ball else 0.13 if streak.is_edged else 0.2,
        )
        for share in _VEILS * streak.is_flying
    ]
    if streak.is_ball:
        return tail
    head = Contour((rectangle(-half, half, (width / 2,) * 4),), INK if is_black else color, flat=True)
    inner = half - 0.28 * width * (1 + 1j)
    heat = _EMBER if is_black else mixed(color, WHITE, 0.6 if streak.is_edged else 0.8)
    glow = [] if streak.is_edged else halo(head, light) * 2
    return [*tail, *glow, head, Contour((rectangle(-inner, inner, (width / 2,) * 4),), heat, flat=True)]


def _is_plain(body: Shape, details: Sequence[Stroke]) -> bool:
    return (
        body.form in ("rect", "circle", "ellipse")
        and not body.width
        and body.alpha == 255
        and all(isinstance(each, Shape) and is_inside(each.box, widened(body.box, 3)) for each in details)
    )
