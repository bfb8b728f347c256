"""Layers for the strokes that nothing owns or names, and for whole frames that are not play."""

from __future__ import annotations

import colorsys
from collections import Counter

from pygame import Rect

from anygame_sdk.sources.pygame.observe.parts import is_bar, is_solid, strength
from anygame_sdk.sources.pygame.pictures import LIGHTING
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke

SPECK = 4  # pixels a side; smaller things are particles
MANY = 8  # strokes from one line of code, or entities of one kind: perhaps tiles
_RAYS = 60


def sort(strokes: list[Stroke], window: Rect, layers: dict[Stroke, str], bodies: list[Rect]) -> None:
    """Place the strokes that nothing owns or names, by when they were drawn and what they look like."""
    actors = [index for index, stroke in enumerate(strokes) if layers.get(stroke) == ENTITY]
    rest = [(index, stroke) for index, stroke in enumerate(strokes) if stroke not in layers]
    counts = Counter(stroke.source.site for _, stroke in rest)
    texts = [(n, s.rect) for n, s in enumerate(strokes) if s.text and layers.get(s, HUD) == HUD]
    long = 0.15 * max(window.size)
    ruled = {stroke.source.site for _, stroke in rest if max(stroke.rect.size) > long}
    first, last = (actors[0], actors[-1]) if actors else (len(strokes), -1)
    in_hud, beside, previous = False, None, -1
    panels: list[Rect] = []
    for index, stroke in rest:
        rect, many = stroke.rect, counts[stroke.source.site] > MANY
        beside, previous = (beside if index == previous + 1 else None), index
        large = rect.w * rect.h > 0.5 * window.w * window.h
        if stroke.text:
            near = index < last or rect.inflate(24, 24).collidelist(bodies) >= 0
            layer = EFFECTS if near and stroke.source.site.series else HUD
        elif index and stroke.content is not None and stroke.content.caption:
            layer = HUD
        elif (
            index == 0
            or stroke.ground
            or (large and index < first and not in_hud and is_solid(stroke))
            or ((index < first or stroke.source.site.scenic) and _is_land(stroke, window, panels))
        ):
            layer = SCENERY
        elif _is_panel(stroke, index, texts) and not large and (index > last or not many):
            layer = HUD
            panels += [rect] if stroke.filled else []
        elif (beside is not None and _is_icon(rect, beside)) or any(p.contains(rect) for p in panels):
            layer = HUD
        elif index > last and (actors or in_hud or stroke.source.hud_class):
            way = not in_hud and _is_way(stroke, window)
            layer = SCENERY if way else _late_layer(stroke, bodies, many and not in_hud)
        else:
            layer = _early_layer(stroke, many, stroke.source.site in ruled, index < first)
        layers[stroke] = layer
        beside = rect if layer == HUD and stroke.text else beside if layer == HUD else None
        in_hud |= layer == HUD and index > last


def _is_land(stroke: Stroke, window: Rect, panels: list[Rect]) -> bool:
    """Whether it is a stretch of ground, by its name or its earthy colour, even if text is written on it."""
    rect, site = stroke.rect, stroke.source.site
    if stroke.shape is None or stroke.alpha < 255 or (rect.w < 0.6 * window.w and rect.h < 0.6 * window.h):
        return False
    hue, saturation, value = colorsys.rgb_to_hsv(*stroke.color)
    earthy = 0.03 < hue < 0.45 and saturation > 0.3 and value > 60 and stroke.filled
    return (site.scenic or (earthy and not stroke.source.hud_class)) and not any(
        p.contains(rect) for p in panels
    )


def _is_way(stroke: Stroke, window: Rect) -> bool:
    """Whether it is a path, by its name or as a long and winding line that nothing can move."""
    site, size = stroke.source.site, max(stroke.rect.size) / max(window.size)
    if stroke.shape is None or stroke.shape.form != "line" or stroke.alpha < 255 or site.accent:
        return False
    return (site.scenic and size > 0.05) or (site.constant and size > 0.4 and len(stroke.points()) > 3)


def _is_panel(stroke: Stroke, index: int, texts: list[tuple[int, Rect]]) -> bool:
    if stroke.shape is not None and stroke.shape.form != "rect":
        return False
    area = stroke.rect.inflate(4, 4)
    return any(later > index and area.contains(text) for later, text in texts)


def _is_icon(rect: Rect, text: Rect) -> bool:
    """Whether something drawn straight after HUD text is on the same line, as a row of hearts is."""
    return rect.h <= 2 * text.h and text.top <= rect.centery <= text.bottom


def _late_layer(stroke: Stroke, bodies: list[Rect], many: bool) -> str:
    """For a stroke drawn after the last entity."""
    rect, site = stroke.rect, stroke.source.site
    if stroke.shape is not None and stroke.shape.form != "rect":
        marks = not stroke.filled or max(rect.size) <= 2 * SPECK
        return EFFECTS if many or (marks and not site.constant) else HUD
    if stroke.picture is not None and not is_solid(stroke) and rect.w == rect.h:
        return EFFECTS
    by_body = not site.constant and rect.w <= 96 and rect.inflate(0, 32).collidelist(bodies) >= 0
    return EFFECTS if (by_body and rect.h <= 10) or max(rect.size) <= SPECK else HUD


def _early_layer(stroke: Stroke, many: bool, long: bool, beneath: bool) -> str:
    """For a stroke drawn before the last entity. Its site may draw `many` strokes, or a `long` one."""
    if stroke.blend in LIGHTING:
        return EFFECTS
    faint = min(strength(stroke), stroke.alpha) < 128
    if beneath and not faint and stroke.source.site.literal and stroke.shape and stroke.shape.form != "rect":
        return SCENERY  # the markings of a pitch
    if faint or (stroke.shape is not None and stroke.shape.form == "round" and not stroke.filled):
        return SCENERY if many and beneath else EFFECTS
    if is_bar(stroke) and stroke.source.site.accent:
        return EFFECTS
    if many or long:
        return SCENERY
    return SCENERY if beneath and stroke.filled else EFFECTS


def keep_order(strokes: list[Stroke], layers: dict[Stroke, str], window: Rect) -> None:
    """The HUD goes over the effects, so an effect that was drawn over the HUD, or a readout, joins it."""
    covered: list[Rect] = []
    for stroke in strokes:
        layer = layers[stroke]
        if layer == HUD:
            covered.append(stroke.rect)
        elif layer == EFFECTS and stroke.rect.w >= 80 and _is_readout(stroke, window):
            layers[stroke] = HUD
            covered.append(stroke.rect.inflate(32, 0))  # with the figure beside it
        elif layer == EFFECTS and covered and stroke.rect.collidelist(covered) >= 0:
            layers[stroke] = HUD
            covered.append(stroke.rect)


def _is_readout(stroke: Stroke, window: Rect) -> bool:
    """Whether it is fixed text, or a bar too thick to be an entity's, along the window's top or bottom."""
    rect, source = stroke.rect, stroke.source
    thick = stroke.shape is not None and stroke.shape.form == "rect" and 12 <= rect.h <= 40
    if source.sure or not (thick or (stroke.text and source.site.constant)):
        return False
    return not window.inflate(0, -0.25 * window.h).colliderect(rect)


def is_menu(strokes: list[Stroke], window: Rect, layers: dict[Stroke, str], named: bool) -> bool:
    """Whether a frame without entities is a menu: named like one, or text in the middle of a bare fill."""
    texts = [stroke.rect for stroke in strokes if stroke.text and layers[stroke] == HUD]
    scenery = [stroke for stroke in strokes if layers[stroke] == SCENERY]
    if not texts or any(stroke.source.sure for stroke in scenery):
        return False
    if named or any(stroke.source.menu for stroke in scenery):
        return True
    bare = len(scenery) == 1 and scenery[0].shape is not None
    return bare and window.inflate(-0.5 * window.w, -0.3 * window.h).collidelist(texts) >= 0


def is_raycast(strokes: list[Stroke], window: Rect) -> bool:
    """Whether the picture is thin columns of many heights, centred on one horizon, right across."""
    if len(strokes) < _RAYS:
        return False
    thin = window.w / _RAYS + 1
    columns = [s.rect for s in strokes if s.rect.w <= thin and s.rect.h > 2 * thin]
    if len(columns) < _RAYS:
        return False
    horizon = Counter(rect.centery for rect in columns).most_common(1)[0][0]
    walls = [rect for rect in columns if abs(rect.centery - horizon) <= 2]
    return sum(rect.w for rect in walls) > 0.6 * window.w and len({rect.h for rect in walls}) > MANY
