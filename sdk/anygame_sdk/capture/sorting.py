"""Sorts a frame's strokes into scenery, entities, effects and HUD."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from pygame import Rect

from anygame_sdk.capture import leftovers, tokens, vocabulary
from anygame_sdk.capture.leftovers import MANY, SPECK
from anygame_sdk.capture.owners import Owner, Owners
from anygame_sdk.capture.parts import Figure, figure_of, is_solid
from anygame_sdk.capture.sites import Site
from anygame_sdk.capture.strays import Strays
from anygame_sdk.capture.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke
from anygame_sdk.capture.tracks import Kind, Track

_MAX_KINDS = 4000
_MOVES = 3  # frames of movement that make a nameless shape an entity


@dataclass
class Sorted:
    layers: dict[Stroke, str] = field(default_factory=dict)
    figures: list[tuple[str, Figure]] = field(default_factory=list)  # with their kinds
    scenery: list[Stroke] = field(default_factory=list)
    loose: list[Stroke] = field(default_factory=list)  # nameless shapes that would be entities if they moved


class Sorter:
    def __init__(self, owners: Owners) -> None:
        self.kinds: dict[str, Kind] = defaultdict(Kind)
        self._owners = owners
        self._strays = Strays()
        self._places: dict[Site, list[Rect]] = {}

    def sort(self, strokes: list[Stroke], window: Rect, menu: bool) -> Sorted:
        """`menu` says that the function showing this frame is named like a menu."""
        self._strays.window = window
        result = self._sort(strokes, window, menu)
        if tokens.discover(result.scenery, window):
            result = self._sort(strokes, window, menu)
        if self._owners.frame % 64 == 0:
            self._strays.sweep(self._owners.frame)
            if len(self.kinds) > _MAX_KINDS:  # a game that names a new kind for each entity
                self.kinds.clear()
        return result

    def _sort(self, strokes: list[Stroke], window: Rect, menu: bool) -> Sorted:
        result = Sorted()
        layers = result.layers
        owned: dict[Owner, list[Stroke]] = {}
        loose = []
        for stroke in strokes:
            source = stroke.source
            layer, owner = source.layer, source.owner
            if layer is None or layer == ENTITY:
                if owner is None:
                    loose.append(stroke)
                elif owner in owned:
                    owned[owner].append(stroke)
                else:
                    owned[owner] = [stroke]
            elif layer == SCENERY and not source.sure and (source.caller or source.site).token:
                loose.append(stroke)
            else:
                layers[stroke] = layer
        loose += self._sort_owned(owned, window, result)
        self._sort_nameless(loose, window, result)
        self._drop_tiles(result)
        for _, figure in result.figures:
            for part in figure.parts:
                layers[part] = ENTITY
        if len(layers) < len(strokes):
            leftovers.sort(strokes, window, layers, [figure.body.rect for _, figure in result.figures])
        if not result.figures and leftovers.is_menu(strokes, window, layers, menu):
            layers.update(dict.fromkeys(strokes, HUD))
        rest = [stroke for stroke in strokes if layers[stroke] != ENTITY]
        leftovers.keep_order(rest, layers)
        result.scenery = [stroke for stroke in rest if layers[stroke] == SCENERY]
        return result

    def watch(self, loose: list[Stroke], scroll: tuple[float, float]) -> None:
        """Count the frames in which nameless shapes move, both in the window and over the ground."""
        places: dict[Site, list[Rect]] = defaultdict(list)
        for stroke in loose:
            places[stroke.source.site].append(stroke.rect)
        for site, rects in places.items():
            before = self._places.get(site, rects)
            if before != rects and len(before) == len(rects):
                steps = [
                    (a.x - b.x, a.y - b.y) for a, b in zip(rects, before, strict=True) if a.size == b.size
                ]
                site.moves += any(
                    0 < abs(x) + abs(y) < 64 and abs(x + scroll[0]) + abs(y + scroll[1]) > 1.5 * any(scroll)
                    for x, y in steps
                )
        self._places = places

    def _sort_owned(self, owned: dict[Owner, list[Stroke]], window: Rect, result: Sorted) -> list[Stroke]:
        """Make figures of the owners that are entities. Returns the strokes of those that sprawl."""
        loose = []
        values: dict[str, list[tuple[Owner, Figure]]] = defaultdict(list)
        for owner, strokes in owned.items():
            source = strokes[-1].source
            if source.hint is not None and len(strokes) == 1 and owner.track is not None:
                result.figures.append(
                    (source.hint.kind or owner.kind, Figure(strokes[0], strokes, owner.track))
                )
                continue
            insist = source.sure
            if not insist and _sprawls(strokes, window):
                nearest = min(stroke.source.depth for stroke in strokes)
                own = [stroke for stroke in strokes if stroke.source.depth == nearest]
                own = [] if _sprawls(own, window) else own
                loose += [stroke for stroke in strokes if not own or stroke.source.depth != nearest]
                if not (strokes := own):
                    continue
            track = owner.track
            if strokes[0].frame != strokes[-1].frame:  # it leaves a trail on a window that is never wiped
                result.layers.update(dict.fromkeys(strokes, EFFECTS))
                strokes = [stroke for stroke in strokes if stroke.frame == strokes[-1].frame]
            figure = figure_of(strokes, insist, track and track.site)
            if figure is None or len(figure.parts) < len(strokes):
                result.layers.update(dict.fromkeys(strokes, EFFECTS))
            if not insist and (layer := self._other_layer(owner, strokes, figure)):
                result.layers.update(dict.fromkeys(strokes, layer))
            elif figure is not None:
                kind = source.hint.kind if source.hint and source.hint.kind else owner.kind
                if not source.hint and (owner.value or not self.kinds[kind].lasting):
                    values[kind].append((owner, figure))
                else:
                    figure.track = owner.track = track or Track()
                result.figures.append((kind, figure))
        for kind, pairs in values.items():
            self._follow_values(kind, pairs)
        return loose

    def _follow_values(self, name: str, pairs: list[tuple[Owner, Figure]]) -> None:
        """Objects are matched by place until one of them moves: some games make new ones for each step."""
        kind = self.kinds[name]
        kind.lasting = kind.lasting or any(
            owner.track and owner.track.id and owner.track.rect != figure.body.rect for owner, figure in pairs
        )
        if kind.lasting or all(owner.track and owner.track.id for owner, _ in pairs):
            holders = {owner.track: owner for owner, _ in pairs}  # matching may have given two the same
            tracks = [o.track if o.track and holders[o.track] is o else Track() for o, _ in pairs]
        else:
            tracks = self._strays.match(name, [f for _, f in pairs], self._owners.frame, pairs[0][0].value)
        for (owner, figure), track in zip(pairs, tracks, strict=True):
            figure.track = owner.track = track

    def _other_layer(self, owner: Owner, strokes: list[Stroke], figure: Figure | None) -> str | None:
        """The layer of an owner that turns out to be a label, a button or a particle."""
        if figure is not None:
            body = figure.body
            if max(body.rect.size) <= SPECK and not vocabulary.is_actor(owner.name):
                return EFFECTS
            caption = body.content.caption if body.content else 0
            if len(strokes) > 1 and not caption:
                caption = max(s.text if body.rect.contains(s.rect) else 0 for s in strokes)
            if caption < 4 or vocabulary.is_actor(owner.name):
                return None
        elif not any(stroke.text for stroke in strokes):
            return None
        track = owner.track = owner.track or Track()
        rect, kind = strokes[0].rect, self.kinds[owner.kind]
        if track.rect is not None and track.rect.size == rect.size and track.rect != rect:
            kind.moves = True
        if figure is not None and kind.moves:
            return None
        track.rect = rect
        return EFFECTS if kind.moves else HUD

    def _sort_nameless(self, loose: list[Stroke], window: Rect, result: Sorted) -> None:
        """Make figures of strokes with no owner that are named like an actor, or have been seen to move."""
        runs: dict[str, list[list[Stroke]]] = defaultdict(list)
        largest = 0.3 * max(window.size)
        for stroke in loose:
            source = stroke.source
            if stroke.ground or max(stroke.rect.size) > largest or (stroke.text and not source.sure):
                continue
            site = source.caller or source.site
            kind, forced = self._owners.rename(_name(site, stroke))
            named = forced or (None if source.sure or site.token else vocabulary.layer_of_thing(site.subject))
            if named not in (None, ENTITY):
                result.layers[stroke] = named or SCENERY
            elif source.sure or forced or source.site.moves >= _MOVES or vocabulary.is_actor(site.subject):
                _join(runs[kind], stroke, 1)
            elif site.token and (site.grid or not site.counted):
                _join(runs[kind], stroke, 0)
            elif site.token:  # a row of icons, unless they move
                result.layers[stroke] = EFFECTS
                result.loose.append(stroke)
            elif min(stroke.rect.size) > SPECK and is_solid(stroke) and (site.subject or not site.counted):
                result.loose.append(stroke)
        for kind, groups in runs.items():
            figures = [figure_of(group, group[0].source.sure) for group in groups]
            kept = [figure for figure in figures if figure is not None]
            result.layers.update((stroke, EFFECTS) for group in groups for stroke in group)
            if kept:
                tracks = self._strays.match(kind, kept, self._owners.frame)
                for figure, track in zip(kept, tracks, strict=True):
                    figure.track = track
                    result.figures.append((kind, figure))

    def _drop_tiles(self, result: Sorted) -> None:
        """Many still things of one kind and size that stand edge to edge are scenery."""
        firsts = dict(reversed(result.figures))
        still: dict[str, list[Figure]] = {
            name: []
            for name, first in firsts.items()
            if not (self.kinds[name].moves or first.body.source.sure)
        }
        for name, figure in result.figures if still else ():
            if name in still:
                still[name].append(figure)
        for name, figures in still.items():
            kind = self.kinds[name]
            if not kind.tiled and len(figures) >= MANY and not vocabulary.is_actor(name):
                kind.tiled = _abut([figure.body.rect for figure in figures])
            if kind.tiled:
                result.figures = [pair for pair in result.figures if pair[0] != name]
                result.layers.update((part, SCENERY) for figure in figures for part in figure.parts)


def _name(site: Site, stroke: Stroke) -> str:
    """The kind of a stroke without an owner."""
    if site.token and site.grid:
        return tokens.kind_of(stroke)
    return site.subject or (site.function if site.function.isidentifier() else "shape")


def _join(groups: list[list[Stroke]], stroke: Stroke, reach: int) -> None:
    """Add a stroke to the last figure if another line drew it there, or within `reach` half-bodies."""
    if groups:
        first = groups[-1][0]
        near = first.rect.inflate(reach * first.rect.w, reach * first.rect.h).colliderect(stroke.rect)
        if near and first.source.site is not stroke.source.site:
            groups[-1].append(stroke)
            return
    groups.append([stroke])


def _sprawls(strokes: list[Stroke], window: Rect) -> bool:
    """Whether an owner is a level, a board or a whole scene rather than a thing in one."""
    if len(strokes) > 3 * MANY:
        rects = [stroke.rect for stroke in strokes if is_solid(stroke) and stroke.frame == strokes[-1].frame]
        if len(rects) > 3 * MANY and rects[0].unionall(rects).w > 0.4 * window.w:
            return True
    for stroke in strokes:
        width, height = stroke.rect.size
        vast = width > 0.7 * window.w or width * height > 0.3 * window.w * window.h
        if vast and (stroke.ground or is_solid(stroke)):
            return True
    return False


def _abut(rects: list[Rect]) -> bool:
    corners = {rect.topleft for rect in rects}
    touching = sum(rect.topright in corners or rect.bottomleft in corners for rect in rects)
    return touching >= 0.6 * len(rects)
