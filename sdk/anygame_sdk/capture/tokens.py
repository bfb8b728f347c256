"""Finds tokens: small things that are drawn with the scenery but stand out from it, such as pellets."""

from __future__ import annotations

from collections import defaultdict

from pygame import Rect

from anygame_sdk.capture.leftovers import SPECK
from anygame_sdk.capture.palette import color_word
from anygame_sdk.capture.parts import is_solid
from anygame_sdk.capture.sites import Site
from anygame_sdk.capture.strokes import Stroke
from anygame_sdk.capture.tints import gap
from anygame_sdk.frame import Rgb

_LARGEST = 0.08  # of the window's longer side
_CONTRAST = 100  # in one channel
_GROUT = 3  # pixels; tiles may be this far apart
_PROBES = 8


def discover(scenery: list[Stroke], window: Rect) -> bool:
    """Judge each site when it first draws scenery. Returns whether one of those draws tokens."""
    undecided: dict[Site, list[int]] = defaultdict(list)
    for index, stroke in enumerate(scenery):
        source = stroke.source
        site = source.caller or source.site
        if site.token is None and not source.sure and (site.grid or not source.layer):
            undecided[site].append(index)
    for site, indices in undecided.items():
        site.token = _are_tokens(site, scenery, indices, window)
    return any(site.token for site in undecided)


def kind_of(stroke: Stroke) -> str:
    """Such as `dot.red`, for a token in a grid. A cell that changes colour holds something else."""
    form = "disc" if stroke.shape and stroke.shape.form == "round" else "block"
    form = "dot" if max(stroke.rect.size) <= 2 * SPECK else form
    return f"{form}.{color_word(_color(stroke))}"


def _are_tokens(site: Site, scenery: list[Stroke], indices: list[int], window: Rect) -> bool:
    first, rects = scenery[indices[0]], [scenery[index].rect for index in indices]
    if first.ground or not is_solid(first) or _tile(rects):
        return False
    least, most = 1 if site.grid else SPECK + 1, _LARGEST * max(window.size)
    if not all(least <= min(rect.size) and max(rect.size) <= min(most, 2 * min(rect.size)) for rect in rects):
        return False
    beneath = [stroke for stroke in scenery[: indices[0]] if stroke.rect.collidepoint(first.rect.center)]
    under = next((stroke for stroke in reversed(beneath) if stroke.filled), None)
    if under is None or gap(_color(first), _color(under)) < _CONTRAST:
        return False
    if any(stroke.shape and not stroke.filled and stroke.color == first.color for stroke in beneath):
        return False  # the joint of a path
    tiles = sum(stroke.source.site is under.source.site for stroke in scenery)
    return tiles != len(rects) or _area(first) < 0.45 * _area(under)  # else it is the face of every tile


def _tile(rects: list[Rect]) -> bool:
    probes = rects[:: len(rects) // _PROBES + 1]
    touching = sum(
        len(rect.inflate(2 * _GROUT + 2, 2 * _GROUT + 2).collidelistall(rects)) > 1 for rect in probes
    )
    return touching > 0.5 * len(probes)


def _area(stroke: Stroke) -> int:
    return stroke.rect.w * stroke.rect.h


def _color(stroke: Stroke) -> Rgb:
    if stroke.ground and stroke.ground.strokes:
        return _color(stroke.ground.strokes[0])
    return stroke.picture.measures.color if stroke.picture else stroke.color
