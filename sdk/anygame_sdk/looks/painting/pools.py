"""Pools: entities that are only a stretch of water, lava or slime, and so are painted as scenery."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from anygame_sdk.frame import Entity, Frame, Shape
from anygame_sdk.lexicon import word_set
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting.words import stem, words_in
from anygame_sdk.looks.scenery.finished.figures import Coat, Placed, SceneryFigure
from anygame_sdk.looks.scenery.finished.strokes import is_plain
from anygame_sdk.looks.settings import SURFACES

_LIQUIDS = {
    stem(word): name
    for name, surface in SURFACES.items()
    if surface.role == "liquid"
    for word in (name, *surface.words)
    if word != "slime"  # which is a creature
}
_EXTENTS = {stem(word) for word in word_set("material_roles", "extent")}
_LEAST = 28  # pixels along its longer side


@lru_cache(maxsize=1024)
def _liquid_of(kind: str) -> str | None:
    words = set(words_in(kind)) - _EXTENTS
    liquids = sorted(words & _LIQUIDS.keys(), key=lambda word: (_LIQUIDS[word] == "water", word))
    return _LIQUIDS[liquids[0]] if liquids and len(liquids) == len(words) else None


def pools_in(frame: Frame, cast: Cast) -> dict[int, Placed]:
    """By entity."""
    kinds = {k: name for k, art in cast.kinds.items() if art.source == "game" and (name := _liquid_of(k))}
    if not kinds or not frame.has_strokes("entities"):
        return {}
    found = ((each.id, _pool(frame, each, kinds[each.kind])) for each in frame.entities if each.kind in kinds)
    return {id: pool for id, pool in found if pool}


def joined(pools: Iterable[Placed]) -> list[list[Placed]]:
    """As pieces, in which a row of tiles is one pool."""
    pieces: list[list[Placed]] = []
    for figure, x, y in sorted(pools, key=lambda pool: (pool[2], pool[1])):
        last, left, top = pieces[-1][-1] if pieces else (None, 0, 0)
        if last and (last.coat, left + last.width, top) == (figure.coat, x, y):
            pieces[-1].append((figure, x, y))
        else:
            pieces.append([(figure, x, y)])
    return pieces


def _pool(frame: Frame, entity: Entity, surface: str) -> Placed | None:
    strokes = frame.drawing.of(entity).strokes
    if not strokes or any(s.alpha < 240 or not is_plain(s) for s in strokes):
        return None
    body = max(strokes, key=lambda stroke: stroke.box[2] * stroke.box[3])
    x, y, width, height = body.box
    form, line = (body.form, body.width) if isinstance(body, Shape) else ("rect", 0)
    if max(width, height) < _LEAST or form not in ("rect", "circle", "ellipse") or line:
        return None
    if form == "rect" and y > 0 and y + height >= frame.size[1]:
        height = frame.size[1]  # so that one picture serves while it rises
    return SceneryFigure(Coat(surface, "liquid", SURFACES[surface].color), form, width, height), x, y
