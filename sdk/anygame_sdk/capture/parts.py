"""Splits one owner's strokes into its body, its other parts, and effects drawn along with it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from anygame_sdk.capture.pictures import ADDING, LIGHTING
from anygame_sdk.capture.strokes import Stroke
from anygame_sdk.capture.vocabulary import is_actor

_FAINT = 110  # alpha; anything fainter is a glow or a shadow, not a body
_SHORT_LINE = 48  # pixels; a longer line on its own is a beam, not an arrow


@dataclass(slots=True, eq=False)
class Figure:
    """One entity's drawing in one frame."""

    body: Stroke
    parts: list[Stroke]  # in draw order, the body among them
    track: Any = None


def strength(stroke: Stroke) -> int:
    """Its highest alpha, not counting `set_alpha`."""
    return stroke.picture.measures.peak if stroke.picture else stroke.alpha


def is_solid(stroke: Stroke) -> bool:
    if stroke.picture is None:
        return stroke.filled and stroke.alpha >= _FAINT
    return stroke.blend not in LIGHTING and not stroke.text and stroke.picture.measures.typical >= _FAINT


def is_bar(stroke: Stroke) -> bool:
    rect = stroke.rect
    return stroke.shape is not None and stroke.shape.form == "rect" and rect.h <= 10 and rect.w >= 3 * rect.h


def is_line(stroke: Stroke) -> bool:
    return stroke.shape is not None and stroke.shape.form == "line"


def figure_of(strokes: list[Stroke], insist: bool, usual: Any = None) -> Figure | None:
    """The entity in these strokes, if there is one. `usual` is the site that drew its body last time."""
    if len(strokes) == 1 and (insist or is_solid(strokes[0])):
        return Figure(strokes[0], strokes)
    bars = _bars(strokes)
    body = _body([stroke for stroke in strokes if stroke not in bars] or strokes, insist, usual)
    if body is None:
        return None
    return Figure(body, [s for s in strokes if s is body or not (s in bars or _is_effect(s, body))])


def _bars(strokes: list[Stroke]) -> list[Stroke]:
    """Gauges: a thin rectangle and another that fills it from the left, in a different colour."""
    bars = []
    for index, track in enumerate(strokes):
        if track.rect.h <= 10 and track.shape is not None and is_bar(track):
            for level in strokes[index + 1 : index + 3]:
                inside = track.rect.contains(level.rect) and level.rect.x - track.rect.x <= 2
                if inside and level.shape and level.shape.form == "rect" and level.color != track.color:
                    bars += [track, level]
    return bars if bars and len(set(bars)) < len(strokes) else []


def _body(strokes: list[Stroke], insist: bool, usual: Any) -> Stroke | None:
    candidates = [stroke for stroke in strokes if is_solid(stroke)]
    if all(max(stroke.rect.size) <= 8 for stroke in candidates):
        candidates += [stroke for stroke in strokes if _is_neon(stroke)]
    if len(candidates) > 1:
        main = [s for s in candidates if not (s.source.site.accent or s.source.site.shadow or is_bar(s))]
        candidates = main or candidates
    if not candidates:
        candidates = [stroke for stroke in strokes if insist or _is_wireframe(stroke)]
    if not candidates:
        return None
    largest = max(candidates, key=_area)
    least = 0.6 * _area(largest)
    return next((s for s in candidates if s.source.site is usual and _area(s) >= least), largest)


def _area(stroke: Stroke) -> int:
    return stroke.rect.w * stroke.rect.h


def _is_neon(stroke: Stroke) -> bool:
    """A bright picture that is added to the scene: a glow, unless it is all that its owner draws."""
    if stroke.picture is None or stroke.blend not in ADDING or stroke.source.site.accent:
        return False
    return max(stroke.picture.measures.color) >= _FAINT


def _is_wireframe(stroke: Stroke) -> bool:
    """An outline or short line that can stand as a body, as in a vector game."""
    if stroke.shape is None or stroke.alpha < _FAINT or stroke.source.site.accent:
        return False
    if stroke.shape.form == "line":
        return max(stroke.rect.size) <= _SHORT_LINE
    owner = stroke.source.owner
    return stroke.shape.form == "polygon" or (owner is not None and is_actor(owner.name))


def _is_effect(stroke: Stroke, body: Stroke) -> bool:
    rect, core = stroke.rect, body.rect
    if stroke.source.site.shadow:
        return False
    if stroke.text:
        return stroke.text > 2 or not core.collidepoint(rect.center)
    if not core.inflate(core.w, core.h).colliderect(rect) or stroke.blend in LIGHTING:
        return True
    if stroke.picture is not None:
        return not is_solid(stroke) and max(stroke.picture.measures.color) > 40
    if stroke.alpha < _FAINT:
        return max(stroke.color) > 40
    span = max(core.size)
    if is_line(stroke):
        return math.hypot(*rect.size) > 2 * span + 8
    if is_bar(stroke) and rect.h <= 6 and (rect.bottom < core.top or rect.top > core.bottom):
        return True
    if not stroke.filled:
        return min(rect.size) > span + 3
    return stroke.source.site.accent and not core.collidepoint(rect.center)
