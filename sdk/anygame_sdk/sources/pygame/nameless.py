"""Finds entities among the strokes that no object owns, by their names, their movement and their shape."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from pygame import Rect

from anygame_sdk.sources.pygame import pellets
from anygame_sdk.sources.pygame.observe import vocabulary
from anygame_sdk.sources.pygame.observe.owners import Owners, StrokeSource
from anygame_sdk.sources.pygame.observe.parts import Figure, figure_of, glyph, is_solid, is_symbol
from anygame_sdk.sources.pygame.observe.sites import MOVES, Site
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, SCENERY, Stroke
from anygame_sdk.sources.pygame.unowned import SPECK

_LARGEST = 0.3  # of the window's longer side
_SMALLEST_PROP = 0.04


class _Sign(Enum):
    """What speaks for a stroke being an entity."""

    NOTHING = auto()
    NAME = auto()
    MOVEMENT = auto()
    PELLET = auto()


@dataclass(slots=True)
class _Role:
    """What is known of all the strokes from one source."""

    site: Site  # the line that names them
    kind: str
    layer: str | None = None  # if names settle that they are no entity
    sign: _Sign = _Sign.NOTHING
    sure: bool = False


@dataclass(slots=True)
class _Clump:
    """Strokes that make one thing."""

    kind: str
    role: _Role
    strokes: list[Stroke]
    bounds: Rect

    def add(self, stroke: Stroke) -> None:
        self.strokes.append(stroke)
        self.bounds = self.bounds.union(stroke.rect)

    def goes_on(self, stroke: Stroke) -> bool:
        """Whether a stroke of the same name is more of this thing, rather than the next one."""
        first, site = self.strokes[0], stroke.source.site
        if site is first.source.site and stroke.source.caller is first.source.caller:
            repeats = site.figurine and site.counted and self.strokes[-1].source.site is site
            return repeats and self.bounds.inflate(stroke.rect.size).colliderect(stroke.rect)
        reach = (0, 0) if self.role.sign is _Sign.PELLET else first.rect.size
        return first.rect.inflate(reach).union(self.bounds).colliderect(stroke.rect)

    def wears(self, stroke: Stroke, role: _Role) -> bool:
        """Whether a stroke of another name, or none, is a detail of this thing, as an eye is."""
        site, bounds, rect = role.site, self.bounds, stroke.rect
        if site.apart or site.series or site.grid or site is self.role.site or role.sign is _Sign.NAME:
            return False
        if role.sign is not _Sign.NOTHING and self.role.sign is _Sign.NOTHING:
            return False
        return rect.w * rect.h <= 1.5 * bounds.w * bounds.h and bounds.inflate(2, 2).colliderect(rect)


class Nameless:
    def __init__(self, owners: Owners) -> None:
        self._owners = owners
        self._places: dict[Site, list[Rect]] = {}

    def find(
        self, loose: list[Stroke], window: Rect, layers: dict[Stroke, str], doubtful: list[Stroke]
    ) -> dict[str, list[Figure]]:
        """Figures by kind. Adds to `layers` what names settle, and to `doubtful` what `watch` should see."""
        figures = defaultdict(list)
        for clump in self._clumps(loose, window, layers, doubtful):
            if clump.role.sign is not _Sign.NOTHING or _is_prop(clump, window):
                if figure := figure_of(clump.strokes, clump.role.sure):
                    figures[clump.kind].append(figure)
                layers.update(dict.fromkeys(clump.strokes, EFFECTS))
        return figures

    def watch(self, doubtful: list[Stroke], scroll: tuple[float, float]) -> None:
        """Count the frames in which nameless shapes move, both in the window and over the ground."""
        places: dict[Site, list[Rect]] = defaultdict(list)
        for stroke in doubtful:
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

    def _clumps(
        self, loose: list[Stroke], window: Rect, layers: dict[Stroke, str], doubtful: list[Stroke]
    ) -> list[_Clump]:
        clumps: list[_Clump] = []
        roles: dict[int, _Role] = {}
        latest: dict[str, _Clump] = {}
        largest = _LARGEST * max(window.size)
        for stroke in loose:
            source, rect = stroke.source, stroke.rect
            role = roles.get(id(source)) or roles.setdefault(id(source), self._role(source))
            site, kind = role.site, role.kind
            if role.layer == SCENERY and not stroke.text:
                layers[stroke] = SCENERY
                continue
            if stroke.ground or max(rect.size) > largest:
                continue
            if stroke.text and not source.sure:
                if not glyph(stroke) or not (role.sign is _Sign.NAME or (site.grid and is_symbol(stroke))):
                    continue
                role = self._named(site, f"{site.subject or 'piece'}.{_spelled(glyph(stroke))}", _Sign.NAME)
                if clumps and clumps[-1].role.site.subject == site.subject and clumps[-1].goes_on(stroke):
                    clumps[-1].add(stroke)
                    continue
                kind = role.kind
            elif site.pellet and site.grid:
                role = self._named(site, pellets.kind_of(stroke), _Sign.PELLET)
                kind = role.kind
            if role.layer is not None:
                layers[stroke] = role.layer
                doubtful += [stroke] if site.pellet else []
                continue
            if role.sign in (_Sign.NOTHING, _Sign.PELLET) and min(rect.size) > SPECK:
                doubtful += [stroke] if (site.subject or not site.counted) and is_solid(stroke) else []
            if role.sign is _Sign.NOTHING and site.grid:
                continue
            same = latest.get(kind) if site.subject or site.figurine or site.grid or role.sure else None
            if same is not None and same.goes_on(stroke):
                same.add(stroke)
            elif clumps and clumps[-1].wears(stroke, role):
                clumps[-1].add(stroke)
            else:
                site.apart = site.apart or window.contains(rect)
                clumps.append(_Clump(kind, role, [stroke], rect))
                latest[kind] = clumps[-1]
        return clumps

    def _role(self, source: StrokeSource) -> _Role:
        site = source.caller or source.site
        function = site.function if site.function.isidentifier() else "shape"
        name = site.subject or (site.figurine and vocabulary.stem(function)) or function
        role = self._named(site, name, _Sign.NOTHING)
        if role.layer or role.sure or source.sure:
            role.sign, role.sure = _Sign.NAME, role.sure or source.sure
        elif not site.pellet and (layer := vocabulary.layer_of_thing(site.subject)):
            role.layer = layer
        elif vocabulary.is_actor(site.subject):
            role.sign = _Sign.NAME
        elif source.site.named == SCENERY and not site.pellet:
            role.layer = SCENERY
        elif source.site.moves >= MOVES:
            role.sign = _Sign.MOVEMENT
        elif site.pellet and site.counted and not site.grid:
            role.layer = EFFECTS  # a row of icons, unless they move
        elif site.pellet:
            role.sign = _Sign.PELLET
        return role

    def _named(self, site: Site, name: str, sign: _Sign) -> _Role:
        """A role after agr.toml has had its say."""
        kind, forced = self._owners.rename(name)
        return _Role(site, kind, None if forced == ENTITY else forced, sign, forced == ENTITY)


def _is_prop(clump: _Clump, window: Rect) -> bool:
    """Whether it is a compact thing of several shapes from a function of its own, as `draw_well(x, y)` is."""
    if len(clump.strokes) < 2 or not clump.role.site.figurine or clump.strokes[0].source.hud_class:
        return False
    short, long = sorted(clump.bounds.size)
    compact = _SMALLEST_PROP * max(window.size) <= long <= 3 * short
    return compact and any(map(is_solid, clump.strokes))


def _spelled(letter: str) -> str:
    """`white_chess_king` for that symbol, which a terminal or a keyboard may lack."""
    return letter if letter.isalnum() else unicodedata.name(letter, "symbol").lower().replace(" ", "_")
