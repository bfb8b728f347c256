"""Sorts a frame's strokes into scenery, entities, effects and HUD."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from pygame import Rect

from anygame_sdk.sources.pygame import icons, pellets, tiles, unowned
from anygame_sdk.sources.pygame.nameless import Nameless
from anygame_sdk.sources.pygame.observe import vocabulary
from anygame_sdk.sources.pygame.observe.owners import Owner, Owners, StrokeSource
from anygame_sdk.sources.pygame.observe.parts import Figure, figure_of, members
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke
from anygame_sdk.sources.pygame.track.matching import Matcher
from anygame_sdk.sources.pygame.track.tracks import FigureTrack, KindHistory
from anygame_sdk.sources.pygame.unowned import MANY, SPECK

_MAX_KINDS = 4000


@dataclass
class Sorted:
    layers: dict[Stroke, str] = field(default_factory=dict)
    figures: list[tuple[str, Figure]] = field(default_factory=list)  # with their kinds
    scenery: list[Stroke] = field(default_factory=list)
    loose: list[Stroke] = field(default_factory=list)  # nameless shapes that would be entities if they moved


class Sorter:
    def __init__(self, owners: Owners) -> None:
        self.kinds: dict[str, KindHistory] = defaultdict(KindHistory)
        self._owners = owners
        self._matcher = Matcher()
        self._nameless = Nameless(owners)

    def sort(self, strokes: list[Stroke], window: Rect, menu: bool) -> Sorted:
        """`menu` says that the function showing this frame is named like a menu."""
        self._matcher.window = window
        result = self._sort(strokes, window, menu)
        if pellets.discover(strokes, result.layers, window):
            result = self._sort(strokes, window, menu)
        if self._owners.frame % 64 == 0:
            self._matcher.sweep(self._owners.frame)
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
            elif layer == SCENERY and not source.sure and _stands_out(source):
                loose.append(stroke)
            elif layer != SCENERY or source.sure or not stroke.text:  # text on a map is still to be read
                layers[stroke] = layer
        loose += self._sort_owned(owned, window, result)
        for kind, figures in self._nameless.find(loose, window, layers, result.loose).items():
            self._follow(kind, figures, result)
        self._drop_tiles(result, window)
        for _, figure in result.figures:
            for part in figure.parts:
                layers[part] = ENTITY
        _sort_rest(strokes, window, result)
        if not result.figures and unowned.is_menu(strokes, window, layers, menu):
            layers.update(dict.fromkeys(strokes, HUD))
        rest = [stroke for stroke in strokes if layers[stroke] != ENTITY]
        unowned.keep_order(rest, layers, window)
        result.scenery = [stroke for stroke in rest if layers[stroke] == SCENERY]
        return result

    def watch(self, loose: list[Stroke], scroll: tuple[float, float]) -> None:
        """Once the camera's step is known, see which of a frame's nameless shapes have moved."""
        self._nameless.watch(loose, scroll)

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
            crowd = len(strokes) > MANY and vocabulary.is_crowd(owner.name)
            if not (insist or crowd) and tiles.sprawls(strokes, window):
                nearest = min(stroke.source.depth for stroke in strokes)
                own = [stroke for stroke in strokes if stroke.source.depth == nearest]
                own = [] if tiles.sprawls(own, window) else own
                loose += [stroke for stroke in strokes if not own or stroke.source.depth != nearest]
                if not (strokes := own):
                    continue
            track = owner.track
            if strokes[0].frame != strokes[-1].frame:  # it leaves a trail on a window that is never wiped
                result.layers.update(dict.fromkeys(strokes, EFFECTS))
                strokes = [stroke for stroke in strokes if stroke.frame == strokes[-1].frame]
            figure = figure_of(strokes, insist, track and track.site)
            if figure is None and owner.value and all(_is_rule(stroke, window) for stroke in strokes):
                continue
            if figure is None or len(figure.parts) < len(strokes):
                result.layers.update(dict.fromkeys(strokes, EFFECTS))
            if len(strokes) > 2 and figure and not insist and (many := _members(owner, figure, strokes)):
                result.layers.update(dict.fromkeys(strokes, EFFECTS))
                self._follow(owner.kind, many, result, owner)
            elif not insist and (layer := self._other_layer(owner, strokes, figure)):
                result.layers.update(dict.fromkeys(strokes, layer))
            elif figure is not None and not (owner.placed or insist) and _is_badge(figure, result.figures):
                result.layers.update(dict.fromkeys(strokes, EFFECTS))
            elif figure is not None:
                kind = source.hint.kind if source.hint and source.hint.kind else owner.kind
                if not source.hint and (owner.value or not self.kinds[owner.name].lasting):
                    values[owner.name].append((owner, figure))
                else:
                    figure.track = owner.track = track or FigureTrack()
                result.figures.append((kind, figure))
        for name, pairs in values.items():  # by class, for an object may change its kind
            self._follow_values(name, pairs)
        return loose

    def _follow(self, kind: str, figures: list[Figure], result: Sorted, owner: Owner | None = None) -> None:
        """Add figures that have no object each."""
        tracks = self._matcher.match((kind, id(owner)) if owner else kind, figures, self._owners.frame)
        for figure, track in zip(figures, tracks, strict=True):
            figure.track = track
            result.figures.append((kind, figure))

    def _follow_values(self, name: str, pairs: list[tuple[Owner, Figure]]) -> None:
        """Objects are matched by place until one of them moves: some games make new ones for each step."""
        kind = self.kinds[name]
        kind.lasting = kind.lasting or any(
            owner.track and owner.track.id and owner.track.rect != figure.body.rect for owner, figure in pairs
        )
        if kind.lasting or all(owner.track and owner.track.id for owner, _ in pairs):
            holders = {owner.track: owner for owner, _ in pairs}  # matching may have given two the same
            tracks = [o.track if o.track and holders[o.track] is o else FigureTrack() for o, _ in pairs]
        else:
            tracks = self._matcher.match(name, [f for _, f in pairs], self._owners.frame, pairs[0][0].value)
            kept = {owner.track for owner, _ in pairs if not owner.value}  # an instance that lasts is itself
            tracks = [
                (not owner.value and owner.track) or (FigureTrack() if track in kept else track)
                for (owner, _), track in zip(pairs, tracks, strict=True)
            ]
        for (owner, figure), track in zip(pairs, tracks, strict=True):
            figure.track = owner.track = track

    def _other_layer(self, owner: Owner, strokes: list[Stroke], figure: Figure | None) -> str | None:
        """The layer of an owner that turns out to be a label, a button or a particle."""
        if figure is not None:
            body = figure.body
            if max((figure.mosaic or body.rect).size) <= SPECK and not vocabulary.is_actor(owner.name):
                return EFFECTS
            if max(body.rect.size) <= 2 * SPECK and vocabulary.words(owner.name)[-1:] == ("star",):
                return SCENERY
            caption = body.content.caption if body.content else 0
            if len(strokes) > 1 and not caption:
                caption = max(s.text if body.rect.contains(s.rect) else 0 for s in strokes)
            landmark = (body.shape and body.shape.form != "rect") or vocabulary.words(owner.name) == ("base",)
            if caption < 4 or landmark or vocabulary.is_actor(owner.name):
                return None
        elif not any(stroke.text for stroke in strokes):
            return None
        track = owner.track = owner.track or FigureTrack()
        rect, kind = strokes[0].rect, self.kinds[owner.kind]
        if track.rect is not None and track.rect.size == rect.size and track.rect != rect:
            kind.moves = True
        if figure is not None and kind.moves:
            return None
        track.rect = rect
        return EFFECTS if kind.moves else HUD

    def _drop_tiles(self, result: Sorted, window: Rect) -> None:
        """Many things of one kind that pave the ground and stand still, or recede as a road, are scenery."""
        crowds: dict[str, list[Figure]] = {
            name: []
            for name, first in dict(reversed(result.figures)).items()
            if not (vocabulary.is_actor(name) or first.body.source.sure)
        }
        for name, figure in result.figures if crowds else ():
            if name in crowds:
                crowds[name].append(figure)
        for name, figures in crowds.items():
            kind = self.kinds[name]
            if len(figures) >= MANY:
                kind.tiled = kind.tiled or (not kind.moves and tiles.pave(figures, window))
                kind.recedes = kind.recedes or tiles.recede(figures)
            if kind.recedes or (kind.tiled and not kind.moves):
                result.figures = [pair for pair in result.figures if pair[0] != name]
                result.layers.update((part, SCENERY) for figure in figures for part in figure.parts)


def _sort_rest(strokes: list[Stroke], window: Rect, result: Sorted) -> None:
    """Place what is left. If that shows some figures to be icons, place it again without them."""
    layers = result.layers
    rest = [stroke for stroke in strokes if stroke not in layers] if len(layers) < len(strokes) else []
    if rest:
        unowned.sort(strokes, window, layers, [figure.body.rect for _, figure in result.figures])
    found = icons.find(strokes, layers, [figure for _, figure in result.figures], window)
    if found:
        result.figures = [pair for pair in result.figures if pair[1] not in found]
        bodies = {figure.body for figure in found}
        result.loose += [stroke for stroke in strokes if stroke in bodies]
        for stroke in rest:
            del layers[stroke]
        layers.update((part, HUD) for figure in found for part in figure.parts)
        unowned.sort(strokes, window, layers, [figure.body.rect for _, figure in result.figures])


def _members(owner: Owner, figure: Figure, strokes: list[Stroke]) -> list[Figure]:
    """Those of a crowd, or the cells of a falling piece; not the sparks of an explosion."""
    if owner.track is not None and owner.track.site is not figure.body.source.site:
        return []  # its own body is blinking
    named = vocabulary.is_crowd(owner.name) or vocabulary.is_actor(owner.name)
    return members(figure, strokes) if named else []


def _stands_out(source: StrokeSource) -> bool:
    """Whether a stroke from a function named like scenery may yet be an entity."""
    site = source.caller or source.site
    if site.pellet or source.owner is not None or not site.subject:
        return bool(site.pellet)
    return vocabulary.is_actor(site.subject) and vocabulary.PROPS.isdisjoint(vocabulary.words(site.subject))


def _is_rule(stroke: Stroke, window: Rect) -> bool:
    """Whether it is a long, straight line or frame, such as a board is ruled with."""
    straight = stroke.shape is not None and stroke.shape.form != "round" and not stroke.filled
    return straight and min(stroke.rect.size) <= SPECK and max(stroke.rect.size) > 0.1 * max(window.size)


def _is_badge(figure: Figure, earlier: list[tuple[str, Figure]]) -> bool:
    """Whether it is a small picture on the entity drawn just before it, as of an item that it carries."""
    rect = figure.body.rect
    return any(other.body.rect.contains(rect) and other.body.rect.w > 2 * rect.w for _, other in earlier[-1:])
