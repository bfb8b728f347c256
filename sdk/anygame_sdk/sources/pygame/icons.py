"""Finds the figures that are only pictures in the HUD, such as a coin beside a count or a tower in a shop."""

from __future__ import annotations

from pygame import Rect

from anygame_sdk.sources.pygame.observe.parts import Figure
from anygame_sdk.sources.pygame.observe.sites import MOVES
from anygame_sdk.sources.pygame.strokes import ENTITY, HUD, Stroke

_LARGEST_PANEL = 0.4  # of the window
_LARGEST_ICON = 48  # pixels


def find(
    strokes: list[Stroke], layers: dict[Stroke, str], figures: list[Figure], window: Rect
) -> set[Figure]:
    """Those that have never moved, and were drawn on a panel or given a caption."""
    framed, captioned = _framed(strokes, layers, window), _captioned(strokes, layers)
    if not framed and not captioned:
        return set()
    icons = set()
    for figure in figures:
        body, source = figure.body, figure.body.source
        if source.sure or figure.track.travel is not None or source.site.moves >= MOVES:
            continue
        nameless = source.owner is None or source.owner.value
        if framed.get(body) or (nameless and (body in framed or body in captioned)):
            icons.add(figure)
    return icons


def _framed(strokes: list[Stroke], layers: dict[Stroke, str], window: Rect) -> dict[Stroke, bool]:
    """The entities' strokes that lie on a panel, and whether that is surely one, not the ground."""
    framed: dict[Stroke, bool] = {}
    panels: list[Rect] = []
    sure: list[bool] = []
    late, largest = False, _LARGEST_PANEL * window.w * window.h
    for stroke in strokes:
        layer, rect = layers[stroke], stroke.rect
        if layer == ENTITY:
            under = [n for n in rect.collidelistall(panels) if panels[n].contains(rect)] if panels else ()
            if under:
                framed[stroke] = any(sure[n] for n in under)
            late = late or not under
        elif layer == HUD and stroke.filled and not stroke.text and rect.w * rect.h <= largest:
            panels.append(rect)
            sure.append((late and stroke.source.owner is None) or stroke.source.layer == HUD)
    return framed


def _captioned(strokes: list[Stroke], layers: dict[Stroke, str]) -> set[Stroke]:
    """The entities' strokes that a word is written on, or a count beside, straight after."""
    captioned: set[Stroke] = set()
    for index, text in enumerate(strokes):
        if text.content is not None and text.content.text and layers[text] != ENTITY:
            before = (stroke for stroke in strokes[max(0, index - 4) : index] if layers[stroke] == ENTITY)
            captioned.update(stroke for stroke in before if _is_on(text, stroke) or _is_beside(text, stroke))
    return captioned


def _is_on(text: Stroke, stroke: Stroke) -> bool:
    return text.text >= 4 and stroke.rect.contains(text.rect) and text.source.site.series


def _is_beside(text: Stroke, stroke: Stroke) -> bool:
    icon, site = stroke.rect, stroke.source.site
    in_line = icon.top <= text.rect.centery <= icon.bottom and 0 <= text.rect.left - icon.right <= 20
    return in_line and max(icon.size) <= _LARGEST_ICON and not (site.grid or text.source.site.series)
