"""Reads an entity's colour and bearing from what the game drew, for the art that replaces it."""

from __future__ import annotations

import cmath
import math

import numpy as np

from anygame_sdk.frame import Blit, Entity, EntityDrawing, Frame, Rgb, Shape
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.casting.figures import mouth_of
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.finishes.colors import hsv, mixed
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.painting.accessories import (
    Anatomy,
    Stroke,
    centre,
)
from anygame_sdk.looks.painting.own_pictures import main_color
from anygame_sdk.looks.perception import difference

_RECOLORED, _UNLIKE = 200, 40.0  # the strength of a tint that hides a colour, and how far it takes it
_RANK, _MOST_RANKED = 3, 120  # entities
LIE_STEP = math.tau / 32


def changed_color(entity: Entity) -> Rgb | None:
    """The bold colour that has replaced its own, as when it is frozen or can be eaten. White is a flash."""
    usual = entity.team or entity.color
    now = mixed(entity.color, entity.tint[:3], entity.tint[3] / 255)
    if entity.tint[3] < _RECOLORED and not (entity.team and difference(entity.color, usual) > _UNLIKE):
        return None
    is_bold = hsv(now)[1] > 0.5 and max(now) > 90
    return (now[0] | 15, now[1] | 15, now[2] | 15) if is_bold and difference(now, usual) > _UNLIKE else None


def livery_of(drawing: EntityDrawing) -> Rgb | None:
    """An entity's colour is its picture's mean, which wheels and windows make muddy."""
    body = drawing.body[0] if drawing.strokes else None
    if isinstance(body, Shape) and mouth_of(drawing.strokes) is not None:  # most of it may be mouth
        return next(stroke.color for stroke in drawing.strokes if isinstance(stroke, Shape))
    return main_color(body.picture) if type(body) is Blit else None


def nose_of(body: Stroke, part: KindArt) -> float | None:
    """Which way a craft's polygon points, if that is straight up or down."""
    if not isinstance(body, Shape) or part.source != "library" or LIBRARY[part.art].plan != "craft":
        return None
    corners = np.array(body.points) @ (1, 1j)
    corners -= centre(body.box) - 0.5
    if abs(corners[:, None] + corners.conj()).min(axis=1).max() > 1.5:
        return None
    ends = [
        abs(corners.real[abs(corners.imag - y) < 2]).max() for y in (min(corners.imag), max(corners.imag))
    ]
    return (
        None if min(ends) > 2 or abs(ends[0] - ends[1]) < 2 else math.copysign(math.pi / 2, ends[0] - ends[1])
    )


def room_of(entity: Entity, frame: Frame) -> tuple[float, float] | None:
    """The steps across and down between it and its like, if they stand in ranks or files."""
    (width, height), family = entity.box[2:], read_name(entity.kind).family
    boxes = [
        each.box
        for each in frame.entities
        if each.box[2:] == (width, height) or read_name(each.kind).family == family
    ]
    if len(boxes) < _RANK:
        return None
    corners = np.array(boxes[:_MOST_RANKED])[:, :2]
    apart = np.abs(corners[:, None] - corners)
    steps = []
    for axis, side in enumerate((width, height)):
        beside = (apart[..., 1 - axis] <= 1) & (apart[..., axis] >= side)
        nearest = np.where(beside, apart[..., axis], math.inf).min(axis=1)
        steps.append(float(np.sort(nearest)[len(nearest) // 2]))
    return (steps[0], steps[1]) if min(steps) < math.inf else None


def faces_its_barrel(entity: Entity, anatomy: Anatomy | None) -> bool:
    if anatomy is None or anatomy.barrel is None:
        return False
    return math.cos(cmath.phase(anatomy.barrel - centre(anatomy.body)) - entity.heading) > 0.9


def turning_of(body: Stroke) -> str:
    if isinstance(body, Blit):
        return "" if body.rotation is None else "picture"
    return "polygon" if body.form in ("polygon", "line") else ""


def crosswise_lie(entity: Entity, body: Stroke, part: KindArt) -> float | None:
    """The angle of a wheeled body's length, if the game draws that across its heading."""
    is_wheeled = part.source == "library" and LIBRARY[part.art].plan == "wheeled"
    if not (is_wheeled and isinstance(body, Blit)) or body.rotation is None or body.flip:
        return None
    lie = body.rotation - math.pi / 2 * (entity.size[1] > entity.size[0])
    is_across = abs(math.cos(lie - entity.heading)) < 0.5
    return round(lie / LIE_STEP) % round(math.tau / LIE_STEP) * LIE_STEP if is_across else None
