"""A route is a line that draws, with the calls that led to it. It gives its strokes their source."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.names import with_class
from anygame_sdk.rules import Rules
from anygame_sdk.sources.classify import spellings
from anygame_sdk.sources.pygame.observe import vocabulary
from anygame_sdk.sources.pygame.observe.groups import Group, Source
from anygame_sdk.sources.pygame.observe.sites import NO_SITE, Site
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY

if TYPE_CHECKING:
    from anygame_sdk.sources.pygame.observe.owners import Owner

MAX_DEPTH = 8
_NAMED = {
    SCENERY: "named like scenery",
    ENTITY: "named like an actor",
    EFFECTS: "named like an effect",
    HUD: "named like HUD",
}


@dataclass(slots=True, eq=False)
class CallRoute:
    """The innermost calls of a stack. The empty route is the root of a tree of them."""

    sites: tuple[Site, ...] = ()  # innermost first
    site: Site = NO_SITE  # the last of those
    depth: int = -1
    open: bool = True  # an object this far out may own what is drawn
    whole: bool = False  # calls further out say nothing more
    outer: dict[int, CallRoute] = field(default_factory=dict)  # by the key of the next call out
    source: Any = None  # of the strokes that have no owner

    def extended(self, site: Site) -> CallRoute:
        whole = site.main_loop or self.depth + 2 >= MAX_DEPTH
        return CallRoute((*self.sites, site), site, self.depth + 1, self.open and not self.site.volley, whole)

    def namer(self) -> Site:
        """The function whose name, or entry in agr.toml, speaks for all that is drawn here."""
        forced = [site for site in self.sites if site.forced]
        named = [site for site in self.sites if site.named]
        return (forced or [site for site in named if site.named == HUD][-1:] or named or [NO_SITE])[0]


class Sources:
    """Makes the source of each route and kind of owner, and with it the group that it belongs to."""

    def __init__(self, rules: Rules) -> None:
        self.fresh = False  # one has been made since this was last cleared
        self._rules = rules
        self._groups: dict[Any, Group] = {}
        self._hinted: dict[tuple[Site, str], Source] = {}

    def loose(self, route: CallRoute) -> Source:
        """For strokes that no object owns."""
        sites, namer = route.sites, route.namer()
        helper = not (sites[0].subject or sites[0].grid or (sites[0].loop and not sites[0].counted))
        subject = sites[1].subject if helper and len(sites) > 1 else ""
        portrait = sites[0].figurine and vocabulary.stem(sites[0].function) == subject  # draw_bo(bo_x, bo_y)
        at = int(bool(subject) and not portrait)
        site = sites[at]
        name = site.subject or (site.figurine and vocabulary.stem(site.function)) or site.function
        name = name if name.isidentifier() else "shape"
        actor = vocabulary.is_actor(site.subject)
        prior = vocabulary.layer_of_thing(site.subject) or (ENTITY if actor else None)
        prop = not vocabulary.PROPS.isdisjoint(vocabulary.words(site.subject))
        by_function = namer.named in (HUD, EFFECTS) or (namer.named and (not prior or prop))
        prior = namer.named if by_function else prior
        signs = {_NAMED[prior]} if prior else set()
        if by_function and prior == SCENERY and not any(each.backdrop for each in (site, namer)):
            signs = {"drawn with the map"}
        elif namer.named == HUD and any(each.named == SCENERY or each.backdrop for each in sites):
            signs.add("drawn with the map")  # a minimap, or the level behind a game-over screen
        if site.counted and not (site.subject or site.grid or site.figurine):
            signs.add("counted out")
        named = actor or site.figurine
        key = (site.code, name, namer.code, sites[at + 1 :]) if named else route
        source = self._source(route, key, self._evidence(name, signs, route, bool(by_function)), prior)
        source.group.site, source.group.named, source.caller = site, named, site
        source.shades = {} if site.grid and not (named or source.sure) else None
        return source

    def owned(self, route: CallRoute, owner: Owner, depth: int) -> Source:
        """For strokes of objects like `owner`, which was found `depth` calls out."""
        namer, site = route.namer(), route.sites[min(depth, route.depth)]
        actor = vocabulary.is_actor(owner.name) or vocabulary.is_crowd(owner.name)
        prior = vocabulary.layer_of_thing(owner.name) or (ENTITY if actor else None)
        scoped = (namer.forced or namer.named) in (HUD, EFFECTS) or namer.forced == SCENERY
        by_function = (namer.named == HUD or (namer.named == EFFECTS and prior != HUD)) or (
            namer.named == SCENERY and owner.value and not prior
        )
        prior = namer.named if by_function else prior
        signs = {_NAMED[prior]} if prior else set()
        signs |= {"has hit points"} if owner.mortal and not by_function else set()
        key = (owner.kind, owner.name, scoped and namer.code, site.code, site.loop, route.sites[depth + 1 :])
        evidence = self._evidence(owner.found_kind, signs, route, by_function)
        source = self._source(route, key, evidence, prior)
        source.group.owned, source.depth, source.scoped = True, depth, scoped
        source.loose = route.source = route.source or self.loose(route)
        return source

    def hinted(self, site: Site, kind: str) -> Source:
        """For strokes inside an entity's hint."""
        if (site, kind) in self._hinted:
            return self._hinted[site, kind]
        route = CallRoute((site,))
        evidence = self._evidence(kind, set(), route, False, ENTITY)
        source = self._source(route, (kind, site.forced and site.code), evidence, ENTITY)
        source.group.owned, source.scoped, source.sure = True, site.forced not in (None, ENTITY), True
        self._hinted[site, kind] = source
        return source

    def _evidence(
        self, name: str, signs: set[str], route: CallRoute, by_function: bool, hint: str | None = None
    ) -> Evidence:
        namer, kind = route.namer(), self._rules.kinds.get(*with_class(name)) or name
        names = (kind, *with_class(name), *(spellings(namer.qualified) if namer.forced else ()))
        by = namer.qualified if by_function else with_class(name)[1]
        return Evidence(kind, tuple(dict.fromkeys(names)), frozenset(signs), by, hint)

    def _source(self, route: CallRoute, key: Any, evidence: Evidence, prior: str | None) -> Source:
        told = next((layer for layer in map(self._rules.layers.get, evidence.names) if layer in LAYERS), None)
        group = self._groups.get(key) or self._groups.setdefault(key, Group(evidence, route.sites[0]))
        group.told, self.fresh = bool(told or evidence.hint), True
        group.look.reopen()
        source = Source(route.sites[0], group, told or prior, told is not None)
        source.functions = tuple(site.qualified for site in route.sites if not site.host)
        source.hud_class = any(site.hud_class for site in route.sites)
        source.menu = any(site.menu for site in route.sites)
        return source
