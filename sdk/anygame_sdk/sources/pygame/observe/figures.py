"""Splits one owner's strokes into its body, its other parts, and effects drawn along with it."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pygame import Rect

from anygame_sdk.sources.hints import Hint
from anygame_sdk.sources.pygame.observe.vocabulary import is_actor, is_crowd, is_generic
from anygame_sdk.sources.pygame.pictures import ADDING, LIGHTING
from anygame_sdk.sources.pygame.strokes import Stroke

_FAINT = 110  # alpha; anything fainter is a glow or a shadow, not a body
_SHORT_LINE = 48  # pixels; a longer line on its own is a beam, not an arrow
_MOSAIC = 8  # squares
_CELL = 14  # pixels; a square this large is a thing of its own, not a dot of pixel art
_SHEET = 200 * 200  # pixels; a larger picture that is nearly all clear is a see-through layer


@dataclass(slots=True, eq=False)
class Figure:
    """One entity's drawing in one frame."""

    body: Stroke
    parts: list[Stroke]  # in draw order, the body among them
    box: Rect  # of all its parts
    extras: Sequence[Stroke] = ()  # its bars, rings, glows and labels
    mosaic: Rect | None = None  # the bounds of all its squares, if it is pixel art and its body only one
    kind: str = ""
    hint: Hint | None = None
    track: Any = None
    drift: tuple[int, int] | None = None  # in a split screen, how much further its pane has scrolled

    @classmethod
    def of(cls, body: Stroke, parts: list[Stroke], mosaic: Rect | None = None) -> Figure:
        return cls(body, parts, body.rect.unionall([part.rect for part in parts]), mosaic=mosaic)


def strength(stroke: Stroke) -> int:
    """Its highest alpha, not counting `set_alpha`."""
    return stroke.picture.measures.peak if stroke.picture else stroke.alpha


def is_solid(stroke: Stroke) -> bool:
    if stroke.picture is None:
        return stroke.filled and stroke.alpha >= _FAINT
    if stroke.blend in LIGHTING or stroke.text:
        return False
    picture = stroke.picture
    sheer = picture.area > _SHEET and 10 * picture.measures.area < picture.area
    return picture.measures.typical >= _FAINT and not sheer


def glyph(stroke: Stroke) -> str:
    """The one letter or symbol that it is, if it is."""
    letters = stroke.wording.rstrip("\ufe0f")  # which asks for a symbol's coloured form
    return letters if len(letters) == 1 and stroke.text <= 2 and not letters.isdigit() else ""


def is_symbol(stroke: Stroke) -> bool:
    """Whether it is a picture from a font, such as a chess piece or an emoji."""
    return bool(letter := glyph(stroke)) and unicodedata.category(letter) == "So"


def is_bar(stroke: Stroke) -> bool:
    rect = stroke.rect
    return stroke.shape is not None and stroke.shape.form == "rect" and rect.h <= 10 and rect.w >= 3 * rect.h


def is_line(stroke: Stroke) -> bool:
    return stroke.shape is not None and stroke.shape.form == "line"


def figure_of(strokes: list[Stroke], insist: bool, usual: Any = None) -> Figure | None:
    """The entity in these strokes, if there is one. `usual` is the site that drew its body last time."""
    if len(strokes) == 1 and (insist or is_solid(strokes[0])):
        return Figure(strokes[0], strokes, strokes[0].rect)
    bars = _bars(strokes)
    body = _body([stroke for stroke in strokes if stroke not in bars] or strokes, insist, usual)
    if body is None:
        return None
    squares = _alike(body, strokes) if len(strokes) >= _MOSAIC else []
    if len(squares) >= _MOSAIC and _is_pixel(body):
        bounds = body.rect.unionall([square.rect for square in squares])
        if bounds.w * bounds.h <= 4 * len(squares) * _area(body):
            parts = [s for s in strokes if s not in bars and bounds.contains(s.rect) and not s.text]
            return Figure.of(body, parts, bounds)
    parts = [s for s in strokes if s is body or not (s in bars or _is_effect(s, body))]
    if len(parts) + len(bars) < len(strokes) and len(parts) > 1:
        parts = _with_attached(parts, [stroke for stroke in strokes if stroke not in bars], body)
    return Figure.of(body, parts)


def members(figure: Figure, strokes: list[Stroke]) -> list[Figure]:
    """The figures in one owner's strokes, if it draws its body over and over, as a squad does."""
    bodies = _alike(figure.body, strokes)
    rects = [body.rect for body in bodies]
    if _is_pixel(figure.body) or min(figure.body.rect.size) < 8:
        return []
    if len(bodies) < 3:
        return _halves(figure.body, strokes)
    if len({rect.center for rect in rects}) < 0.7 * len(rects):
        return []
    name = figure.body.owner.name if figure.body.owner else ""
    named, small = is_crowd(name) or is_actor(name), figure.body.rect.w < _CELL
    overlap = any(len(rect.collidelistall(rects)) > 1 for rect in rects[:_MOSAIC])
    if (overlap and len(bodies) < _MOSAIC) or ((overlap or small) and not named):
        return []  # the puffs of a cloud or a tree, or the sparks of an explosion
    parts: dict[Stroke, list[Stroke]] = {body: [] for body in bodies}
    latest = bodies[0]
    for stroke in strokes:
        latest = stroke if stroke in parts else latest
        if stroke is latest or not _is_effect(stroke, latest):
            parts[latest].append(stroke)
    return [Figure.of(body, own) for body, own in parts.items()]


def _halves(body: Stroke, strokes: list[Stroke]) -> list[Figure]:
    """The two posts of a gate: as thick as each other, in line, and with nothing between them."""
    a = body.rect
    for other in strokes:
        b, alike = other.rect, other.shape is body.shape and other.color == body.color and is_solid(other)
        upright = (a.x, a.w) == (b.x, b.w)
        if alike and (upright or (a.y, a.h) == (b.y, b.h)) and min(*a.size, *b.size) >= _CELL:
            gap = (
                min(a.bottom, b.bottom) + max(a.top, b.top)
                if upright
                else min(a.right, b.right) + max(a.x, b.x)
            )
            middle = (
                Rect(a.x, gap // 2 - _CELL, a.w, 2 * _CELL)
                if upright
                else Rect(gap // 2 - _CELL, a.y, 2 * _CELL, a.h)
            )
            if middle.collidelist([stroke.rect for stroke in strokes if is_solid(stroke)]) < 0:
                sides = [
                    [s for s in strokes if (2 * s.rect.center[upright] < gap) is side]
                    for side in (True, False)
                ]
                return [figure for side in sides if side and (figure := figure_of(side, False))]
    return []


def _alike(body: Stroke, strokes: list[Stroke]) -> list[Stroke]:
    site, size = body.source.site, body.rect.size
    return [s for s in strokes if s.source.site is site and s.rect.size == size and s.filled == body.filled]


def _is_pixel(stroke: Stroke) -> bool:
    owner, square = stroke.owner, stroke.shape is not None and stroke.shape.form == "rect"
    return square and max(stroke.rect.size) < _CELL and not (owner and is_crowd(owner.name))


def _with_attached(parts: list[Stroke], strokes: list[Stroke], body: Stroke) -> list[Stroke]:
    """Add the solid shapes that hang on other parts rather than on the body, as a hat does on a head."""
    kept, held = [], [part.rect for part in parts if part is not body and part.filled and part.shape]
    for stroke in strokes:
        if stroke in parts:
            kept.append(stroke)
        elif stroke.shape and is_solid(stroke) and not stroke.source.site.accent:
            small = _area(stroke) <= _area(body)
            if small and stroke.rect.inflate(0, 0 if is_bar(stroke) else 2).collidelist(held) >= 0:
                kept.append(stroke)
                held.append(stroke.rect)
    return kept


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
        candidates = candidates or [stroke for stroke in strokes if stroke.text and _is_letter(stroke)]
    elif all(max(stroke.rect.size) <= 12 for stroke in candidates):  # a badge on an outline
        candidates += [s for s in strokes if s.shape and s.shape.form == "rect" and _is_wireframe(s)]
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
    return stroke.shape.form == "polygon" or stroke.owner is not None


def _is_letter(stroke: Stroke) -> bool:
    """A character that can stand as a body, as in a roguelike."""
    owner = stroke.owner
    if owner is None or is_actor(owner.name) or is_generic(owner.name):
        return bool(glyph(stroke))
    return is_symbol(stroke)


def _is_effect(stroke: Stroke, body: Stroke) -> bool:
    rect, core = stroke.rect, body.rect
    if stroke.text:  # a number is there to be read, so it must outlast styling
        return stroke.text > 2 or any(map(str.isdigit, stroke.wording)) or not core.collidepoint(rect.center)
    if stroke.source.site.shadow:
        return False
    twin = stroke.picture is not None and stroke.picture is body.picture and stroke.alpha == body.alpha
    reach = 6 if twin and stroke.source.site is not body.source.site else 1  # as of a second wheel
    reach = max(reach, 2 * (stroke.source.attached and stroke.filled))
    if not core.inflate(reach * core.w, reach * core.h).colliderect(rect) or stroke.blend in LIGHTING:
        return True
    if stroke.picture is not None:
        return not is_solid(stroke) and (max(stroke.picture.measures.color) > 40 or rect.w > 4 * core.w)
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
