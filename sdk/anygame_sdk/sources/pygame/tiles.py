"""Tells figures that together make the ground from figures that stand on it."""

from __future__ import annotations

from pygame import Rect

from anygame_sdk.sources.pygame.observe.parts import Figure, is_solid
from anygame_sdk.sources.pygame.strokes import Stroke
from anygame_sdk.sources.pygame.unowned import MANY

GROUT = 3  # pixels; tiles may be this far apart
_PROBES = 8


def sprawls(strokes: list[Stroke], window: Rect) -> bool:
    """Whether an owner is a level, a board or a whole scene rather than a thing in one."""
    if len(strokes) > 3 * MANY:
        rects = [stroke.rect for stroke in strokes if is_solid(stroke) and stroke.frame == strokes[-1].frame]
        if len(rects) > 3 * MANY and rects[0].unionall(rects).w > 0.4 * window.w:
            return True
    for stroke in strokes:
        width, height = stroke.rect.size
        vast = width > 0.7 * window.w or height > 0.9 * window.h or width * height > 0.3 * window.w * window.h
        if vast and (stroke.ground or is_solid(stroke)):
            return True
    return False


def touch(rects: list[Rect]) -> bool:
    """Whether most of them have another right beside them."""
    probes = rects[:: len(rects) // _PROBES + 1]
    reach = 2 * GROUT + 2
    return sum(len(rect.inflate(reach, reach).collidelistall(rects)) > 1 for rect in probes) > len(probes) / 2


def pave(figures: list[Figure], window: Rect) -> bool:
    """Whether they stand edge to edge, or cover a board's worth of the window with only grout between."""
    rects = [figure.body.rect for figure in figures]
    corners = {rect.topleft for rect in rects}
    if sum(rect.topright in corners or rect.bottomleft in corners for rect in rects) >= 0.6 * len(rects):
        return True
    board = rects[0].unionall(rects)
    covered = sum(rect.w * rect.h for rect in rects)
    alike = all(abs(rect.w - rects[0].w) <= 2 for rect in rects)
    wide = board.h > 0.45 * window.h and covered > 0.2 * window.w * window.h
    return (
        alike and wide and len(corners) == len(rects) and covered > 0.7 * board.w * board.h and touch(rects)
    )


def recede(figures: list[Figure]) -> bool:
    """Whether they are strips that follow one another towards the horizon, as a road's do."""
    if any(figure.body.shape is None or figure.body.shape.form == "round" for figure in figures):
        return False
    rects = sorted((figure.body.rect for figure in figures), key=lambda rect: rect.bottom)
    if rects[-1].w < 2 * rects[0].w or rects[-1].h < 2 * rects[0].h:
        return False
    tops = {rect.top + slack for rect in rects for slack in (0, 1, 2)}
    return sum(rect.bottom in tops or rect.bottom == rects[-1].bottom for rect in rects) >= 0.9 * len(rects)
