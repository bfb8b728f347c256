"""Finds pellets: small things that are drawn with the scenery but stand out from it, such as pellets."""

from __future__ import annotations

from collections import defaultdict

from pygame import Rect

from anygame_sdk.frame import Rgb
from anygame_sdk.sources.pygame.observe.parts import is_solid
from anygame_sdk.sources.pygame.observe.sites import Site
from anygame_sdk.sources.pygame.observe.vocabulary import layer_of_thing
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, SCENERY, Stroke
from anygame_sdk.sources.pygame.tiles import touch
from anygame_sdk.sources.pygame.track.tints import gap
from anygame_sdk.sources.pygame.unowned import SPECK
from anygame_sdk.sources.swatch import color_word

_LARGEST = 0.1  # of the window's longer side
_LARGEST_PIECE = 0.25
_CONTRAST = 100  # in one channel
_PIECE_CONTRAST = 40


def discover(strokes: list[Stroke], layers: dict[Stroke, str], window: Rect) -> bool:
    """Judge each site when it first draws scenery or a board. Returns whether one of those draws pellets."""
    undecided: dict[Site, list[int]] = defaultdict(list)
    for index, stroke in enumerate(strokes):
        source = stroke.source
        site = source.caller or source.site
        if site.pellet is not None or source.sure or layers[stroke] == ENTITY:
            continue
        if site.grid:
            if layers[stroke] == SCENERY or not (source.layer or source.owner):
                undecided[site].append(index)
        elif layers[stroke] == SCENERY and not source.layer:
            undecided[site].append(index)
    for site, indices in undecided.items():
        beneath = [stroke for stroke in strokes[: indices[0]] if layers[stroke] != EFFECTS]
        site.pellet = _are_pellets(site, [strokes[index] for index in indices], beneath, strokes, window)
    return any(site.pellet for site in undecided)


def kind_of(stroke: Stroke) -> str:
    """Such as `dot.red`, for a pellet in a grid. A cell that changes colour holds something else."""
    form = "disc" if stroke.shape and stroke.shape.form == "round" else "block"
    form = "dot" if max(stroke.rect.size) <= 2 * SPECK else form
    return f"{form}.{color_word(_color(stroke))}"


def _are_pellets(
    site: Site, drawn: list[Stroke], earlier: list[Stroke], strokes: list[Stroke], window: Rect
) -> bool:
    first, rects = drawn[0], [stroke.rect for stroke in drawn]
    if first.ground or not is_solid(first) or first.source.hud_class:
        return False
    if not site.grid and (layer_of_thing(site.subject) or (site.literal and not site.subject)):
        return False
    if site.counted and not site.grid and rects[0].unionall(rects).w > 0.6 * window.w:
        return False  # a stripe, such as a finish line
    piece = site.grid and first.shape is not None and first.shape.form == "round"  # discs tile nothing
    if not piece and touch(rects):
        return False
    least, most = 1 if site.grid else SPECK + 1, (_LARGEST_PIECE if piece else _LARGEST) * max(window.size)
    if not all(least <= min(rect.size) and max(rect.size) <= min(most, 2 * min(rect.size)) for rect in rects):
        return False
    beneath = [stroke for stroke in earlier if stroke.rect.collidepoint(first.rect.center)]
    under = next((stroke for stroke in reversed(beneath) if stroke.filled), None)
    contrast = _PIECE_CONTRAST if piece and first.rect.w > 4 * SPECK else _CONTRAST
    if under is None or gap(_color(first), _color(under)) < contrast:
        return False
    if any(_is_joint(first, stroke) for stroke in beneath):
        return False
    tiles = sum(stroke.source.site is under.source.site for stroke in strokes)
    return piece or tiles != len(rects) or _area(first) < 0.45 * _area(under)  # else it is each tile's face


def _is_joint(stroke: Stroke, line: Stroke) -> bool:
    """Whether it rounds off a corner of a path."""
    if line.shape is None or line.filled or line.color != stroke.color:
        return False
    return 3 * line.shape.width(line.args) >= stroke.rect.w


def _area(stroke: Stroke) -> int:
    return stroke.rect.w * stroke.rect.h


def _color(stroke: Stroke) -> Rgb:
    if stroke.ground and stroke.ground.strokes:
        return _color(stroke.ground.strokes[0])
    return stroke.picture.measures.color if stroke.picture else stroke.color
