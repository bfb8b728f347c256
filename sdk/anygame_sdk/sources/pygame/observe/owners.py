"""Who is drawing: the game's object behind each stroke, found on the call stack."""

from __future__ import annotations

import math
import sys
import weakref
from dataclasses import dataclass, field
from itertools import islice
from types import FrameType
from typing import Any

from anygame_sdk.names import with_class
from anygame_sdk.rules import Rules
from anygame_sdk.sources.hints import Hint
from anygame_sdk.sources.pygame.observe import objects
from anygame_sdk.sources.pygame.observe.routes import CallRoute
from anygame_sdk.sources.pygame.observe.sites import LOOP, OTHER, SELF, Site, Suspect, forced_layer, read_site
from anygame_sdk.sources.pygame.observe.vocabulary import is_actor, is_generic, layer_of_thing
from anygame_sdk.sources.pygame.strokes import EFFECTS, HUD, SCENERY

_MAX_SITES = 20_000  # and likewise routes, and classes
_MAX_SOURCES = 1000  # for one owner
_WITNESSES = 200  # owners whose places are read at each flip, for the camera
_HOLD_FRAMES = 600  # how long an undrawn object that takes no weak reference keeps its id
_SWEEP_FRAMES = 16
_NOTHING, _VALUE, _INSTANCE, _BODY = range(4)


@dataclass(slots=True, eq=False)
class Owner:
    """One of the game's objects."""

    name: str  # its class, or the variable that holds it
    kind: str = ""
    value: bool = False  # a dict, Rect or list rather than an instance of the game's own class
    placed: bool = True  # it has a position of its own
    layer: str | None = None  # from agr.toml or its name
    forced: bool = False  # agr.toml gave the layer
    splitter: str | None = None
    variety: Any = None  # the splitter's value
    alias: str | None = ""  # the variable that names an instance of a generic class; None until sought
    reference: Any = None  # weak
    held: Any = None  # the object itself, when it takes no weak reference
    seen: int = -1
    track: Any = None  # its entity's history
    block: Any = None  # its latest hint's
    sources: dict[CallRoute, StrokeSource] = field(default_factory=dict)
    place: tuple[float, float] | None = None  # where it said it was at the last flip, if it was asked

    def unlink(self) -> None:
        """Drop what was worked out from it, all of which refers back to it."""
        self.block = None
        self.sources.clear()

    @property
    def obj(self) -> Any:
        return self.reference() if self.reference else self.held


@dataclass(slots=True)
class StrokeSource:
    """Where a stroke came from. Strokes share one, so it never changes."""

    site: Site  # the line that drew it
    owner: Owner | None = None
    layer: str | None = None  # what hints, agr.toml or names say
    sure: bool = False  # a hint or agr.toml says it
    material: str | None = None
    hint: Hint | None = None
    caller: Site | None = None  # the nearest line that names a subject
    depth: int = 0  # how many calls up the stack its owner was found
    hud_class: bool = False
    menu: bool = False
    namer: str = ""  # the function whose name gave the layer


NO_SITE = Site(constant=True)
BACKDROP = StrokeSource(NO_SITE, layer=SCENERY)
PLAIN = StrokeSource(NO_SITE, layer=HUD, sure=True)


class Owners:
    """Finds owners, and keeps one Owner for each object for as long as the game keeps the object."""

    def __init__(self, rules: Rules) -> None:
        self.frame = 0
        self._sites: dict[int, Site] = {}
        self._natures: dict[int, tuple[type, int]] = {}  # by the class's id
        self.drawn: list[Owner] = []  # in this frame
        self._witnesses: list[Owner] = []
        self.known: dict[Any, Owner] = {}  # by the object's id, or by a key
        self._held: dict[Any, Owner] = {}  # those whose objects the game could tell that we keep alive
        self._mixed: set[str] = set()  # classes and functions that say nothing of what they draw
        self.configure(rules)

    def configure(self, rules: Rules) -> None:
        """Judge every known site and owner again."""
        self._rules, self._layers = rules, rules.layers
        self._root, self._routes = CallRoute(NO_SITE, NO_SITE), 0
        mixed = {name for name, layer in self._layers.entries.items() if layer == "mixed"}
        self._forces = len(mixed) < len(self._layers.entries)
        if mixed or self._mixed:  # they may hide what was read, or have hidden what was not
            self._natures = {}
        if mixed != self._mixed:
            self._mixed, self._sites = mixed, {}
            self.known = {key: owner for key, owner in self.known.items() if not self._is_mixed(owner.name)}
            self._held = {key: owner for key, owner in self._held.items() if key in self.known}
        for site in self._sites.values():
            site.forced = None if site.host else forced_layer(site.code, self._layers)
        for owner in self.known.values():
            if (obj := owner.obj) is None:
                self._name(owner, None)
            else:
                self._split(owner, obj)

    def site(self, frame: FrameType) -> Site:
        key = id(frame.f_code) + frame.f_lasti  # a code object holds its instructions: this is one's address
        site = self._sites.get(key)
        if site is None:
            if len(self._sites) > _MAX_SITES:
                self._sites.clear()
            site = self._sites[key] = read_site(frame, self._layers)
        return site

    def route(self, frame: FrameType | None) -> CallRoute:
        route = self._root
        while frame is not None and not route.whole:
            route = route.outer.get(id(frame.f_code) + frame.f_lasti) or self._extend(route, frame)
            frame = frame.f_back
        return route

    def source(self, frame: FrameType | None) -> StrokeSource:
        """Attribute a stroke that the game drew at `frame`."""
        root = route = unowned = self._root
        owner, seeking, start, depth = None, True, frame, 0
        while frame is not None:
            route = route.outer.get(id(frame.f_code) + frame.f_lasti) or self._extend(route, frame)
            if seeking and route.open:
                site = route.site
                worth = site.suspects and not (route.depth and site.suspects[0].passed)
                if worth and (found := self._search(route, frame, owner)) is not owner:
                    owner, depth = found, route.depth
                if owner is None:
                    unowned = route
                else:  # a Rect handed to a helper may be part of an instance, one call up
                    seeking = owner.value and not route.depth and not site.series
            if route.whole:
                break
            frame = frame.f_back
        if owner is None:
            if root is not self._root:
                return self.source(start)
            source = route.source = route.source or _source(route, route, None, 0)
            return source
        source = owner.sources.get(route)
        if source is None or source.depth != depth:
            source = self.owned(route, start, owner, unowned, depth)
        return source

    def owned(
        self,
        route: CallRoute,
        frame: FrameType | None,
        owner: Owner,
        unowned: CallRoute | None = None,
        depth: int = 0,
    ) -> StrokeSource:
        """The source of what `owner` draws by `route`, which begins at `frame`."""
        if owner.alias is None:
            owner.alias = self._alias(owner.obj, frame, depth + 2)
            self._name(owner, owner.obj)
        if len(owner.sources) > _MAX_SOURCES:
            owner.sources.clear()
        source = owner.sources[route] = _source(route, unowned or self._root, owner, depth)
        return source

    def owner(self, obj: Any, name: str = "", key: Any = None) -> Owner:
        """The Owner of `obj`. With a `key`, whatever object is found under that key is the same owner."""
        owner = self.known.get(key or id(obj))
        if owner is not None and owner.reference is not None and owner.reference() is not obj:
            owner.unlink()
            owner = None  # a new object at a dead one's address
        if owner is None:
            owner = self.known[key or id(obj)] = self._adopt(obj, name, hold=not key)
            if owner.held is not None and not isinstance(obj, objects.INERT):
                self._held[id(obj)] = owner
        elif owner.splitter and objects.peek(obj, owner.splitter) is not owner.variety:
            self._name(owner, obj)
        if owner.seen != self.frame:
            owner.seen = self.frame
            self.drawn.append(owner)
        return owner

    def rename(self, kind: str) -> tuple[str, str | None]:
        """A kind's name after agr.toml, and the layer that agr.toml gives it."""
        if not self._layers and not self._rules.kinds:
            return kind, None
        renamed = self._rules.kinds.get(*with_class(kind)) or kind
        layers = [self._layers.get(name) for name in (renamed, *with_class(kind))]
        return renamed, next((layer for layer in layers if layer not in (None, "mixed")), None)

    def sweep(self) -> None:
        """At a flip, note where the frame's objects are, and let go of those that the game has let go of."""
        for owner in self._witnesses:
            owner.place = None
        self._witnesses = list(islice((owner for owner in self.drawn if not owner.layer), _WITNESSES))
        self.drawn.clear()
        for owner in self._witnesses:
            owner.place = objects.place(owner.obj)
        alone = Owner("", held=[])
        ours = sys.getrefcount(alone.held)
        for key, owner in list((self._held if self.frame % _SWEEP_FRAMES else self.known).items()):
            if owner.reference is not None:
                gone = owner.reference() is None
            else:
                gone = self.frame - owner.seen > _HOLD_FRAMES or sys.getrefcount(owner.held) <= ours
            if gone:
                owner.held = None
                owner.unlink()
                del self.known[key]
                self._held.pop(key, None)

    def forget(self) -> None:
        for owner in self.known.values():
            owner.held = None
            owner.unlink()
        self.drawn.clear()
        self.known.clear()
        self._held.clear()

    def in_menu(self) -> bool:
        """Whether the game's loop, or a function between it and here, is named like a menu."""
        frame: FrameType | None = sys._getframe()
        while frame is not None:
            if not str(frame.f_globals.get("__name__")).startswith(("anygame_sdk.", "anygame_cli")):
                site = self.site(frame)
                if site.menu or site.main_loop:
                    return site.menu
            frame = frame.f_back
        return False

    def _extend(self, route: CallRoute, frame: FrameType) -> CallRoute:
        self._routes += 1
        if self._routes > _MAX_SITES:
            self._root, self._routes = CallRoute(NO_SITE, NO_SITE), 0
        longer = route.extended(self.site(frame), self._forces)
        route.outer[id(frame.f_code) + frame.f_lasti] = longer
        return longer

    def _search(self, route: CallRoute, frame: FrameType, fallback: Owner | None) -> Owner | None:
        """The best owner among a site's variables. An instance beats a Rect or dict, perhaps its part."""
        local = frame.f_locals
        try:
            return self._choose(route.site, local, frame.f_globals, fallback, route.depth)
        finally:
            objects.release(frame, local)

    def _choose(
        self, site: Site, local: Any, module: dict[str, Any], fallback: Owner | None, depth: int
    ) -> Owner | None:
        for suspect in site.suspects:
            if depth and suspect.passed:
                break
            chain = suspect.chain
            obj = local.get(chain[0]) if len(chain) == 1 else None
            if obj is None and (obj := objects.follow(chain, local, module)) is None:
                if len(chain) > 1 and suspect.role == OTHER and not is_actor(suspect.name):
                    site.suspects = [other for other in site.suspects if other is not suspect]
                continue
            known = self.known.get(id(obj))
            if known and known.seen == self.frame and known.reference and known.reference() is obj:
                suspect.patience = math.inf
                return known
            nature = self._nature(obj)
            trusted = suspect.vouched or (suspect.role == LOOP and depth < 3)
            if nature == _BODY or (nature == _INSTANCE and trusted):
                suspect.patience = math.inf
                return fallback if fallback and fallback.layer == EFFECTS else self.owner(obj)
            if nature != _VALUE or suspect.role == SELF:
                site.suspects = [other for other in site.suspects if other is not suspect]
            elif (inner := self._inside(obj, suspect)) is not None:
                suspect.patience = math.inf
                return self.owner(inner)
            elif fallback is None:
                fallback = self._value_owner(obj, suspect, site)
                suspect.patience = math.inf if fallback else suspect.patience - 1
                if suspect.patience < 0:
                    site.suspects = [other for other in site.suspects if other is not suspect]
        return fallback

    def _alias(self, obj: Any, frame: FrameType | None, depth: int) -> str:
        """`boss` for an object that is drawn by `boss.draw()`."""
        if frame is None or not depth:
            return ""
        local = frame.f_locals
        try:
            for suspect in self.site(frame).suspects:
                telling = is_actor(suspect.name) and not is_generic(suspect.name)
                if telling and objects.follow(suspect.chain, local, frame.f_globals) is obj:
                    return suspect.name
        finally:
            objects.release(frame, local)
        return self._alias(obj, frame.f_back, depth - 1)

    def _inside(self, value: Any, suspect: Suspect) -> Any:
        """The object in a render queue's entry, such as (depth, enemy)."""
        if suspect.role == LOOP and type(value) in (tuple, list) and len(value) <= 6:
            for item in value:
                if type(item) not in (int, float) and self._nature(item) == _BODY:
                    return item
        return None

    def _value_owner(self, value: Any, suspect: Suspect, site: Site) -> Owner | None:
        if isinstance(value, tuple) or not (
            objects.has_place(value) if isinstance(value, dict) else objects.place(value)
        ):
            return None
        if suspect.role == LOOP:
            return self.owner(value, suspect.name or type(value).__name__)
        if not suspect.name or (isinstance(value, list) and len(value) != 2):
            return None
        if isinstance(value, dict) or ((known := self.known.get(id(value))) and known.held is value):
            return self.owner(value, suspect.name)
        if isinstance(value, objects.RECTS) and not (site.subject or site.figurine):
            site.subject = suspect.name
            self._root = CallRoute(NO_SITE, NO_SITE)  # routes were judged without it
        return None  # a lone Rect is often made afresh each frame; it is followed by its name

    def _nature(self, obj: Any) -> int:
        cls = type(obj)
        if (known := self._natures.get(id(cls))) is not None:
            return known[1]
        nature = _VALUE if cls in objects.VALUES else _NOTHING
        if (
            not nature
            and objects.is_instance(obj)
            and not isinstance(obj, tuple)
            and not self._is_mixed(cls.__name__)
        ):
            nature = _BODY if objects.has_place(obj) else _NOTHING if objects.runs(cls) else _INSTANCE
        if len(self._natures) > _MAX_SITES:
            self._natures.clear()
        self._natures[id(cls)] = cls, nature
        return nature

    def _is_mixed(self, name: str) -> bool:
        return self._layers.get(name) == "mixed"

    def _adopt(self, obj: Any, name: str, hold: bool) -> Owner:
        value = type(obj) in objects.VALUES
        owner = Owner(name if value and name else type(obj).__name__, value=value)
        owner.placed = self._nature(obj) != _INSTANCE
        if hold:
            try:
                owner.reference = weakref.ref(obj)
            except TypeError:
                owner.held = obj
        self._split(owner, obj)
        return owner

    def _split(self, owner: Owner, obj: Any) -> None:
        if not owner.value or isinstance(obj, dict):
            names = self._rules.split.get(owner.name)
            owner.splitter, owner.alias = None if names is None else "".join(names[:1]), ""
            if owner.splitter is None:
                owner.splitter = objects.splitter(obj)
                owner.alias = None if not owner.value and is_generic(owner.name) else ""
        self._name(owner, obj)

    def _name(self, owner: Owner, obj: Any) -> None:
        label = owner.alias
        if owner.splitter:
            variety = objects.peek(obj, owner.splitter)
            label = str(variety) if type(variety) in (int, bool) else objects.label(variety)
            owner.variety = variety if label else None
        if self._rules.split and obj is not None:
            self._rules.see_split(owner.name, bool(label), objects.fields(obj))
        owner.kind, layer = self.rename(f"{owner.name}.{label}" if label else owner.name)
        owner.forced, owner.layer = layer is not None, layer or layer_of_thing(owner.name)
        owner.unlink()


def _source(route: CallRoute, unowned: CallRoute, owner: Owner | None, depth: int) -> StrokeSource:
    """`unowned` is the part of the route that lies inside the call where the owner was found."""
    source = StrokeSource(route.first, owner, route.layer, route.sure, depth=depth, namer=route.namer)
    source.caller, source.hud_class, source.menu = unowned.caller, unowned.hud_class, unowned.menu
    if owner is not None and (owner.layer or source.layer):
        _settle_layer(source, owner)
    return source


def _settle_layer(source: StrokeSource, owner: Owner) -> None:
    """Weigh what the owner's name says against what the functions' names say."""
    if owner.forced:
        source.layer, source.sure = owner.layer, True
    elif not source.sure and source.layer != HUD:
        if owner.layer and (owner.layer != SCENERY or source.layer != EFFECTS):
            source.layer = owner.layer
        elif source.layer == SCENERY and (not owner.value or is_actor(owner.name)):
            source.layer = None  # draw_map() may draw trees too
