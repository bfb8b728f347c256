"""Who is drawing: the game's object behind each stroke, found on the call stack."""

from __future__ import annotations

import math
import sys
import weakref
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from types import FrameType
from typing import Any

from anygame_sdk.names import with_class
from anygame_sdk.rules import Rules
from anygame_sdk.sources.hints import Hint
from anygame_sdk.sources.pygame.observe import attributes, objects
from anygame_sdk.sources.pygame.observe.groups import Source
from anygame_sdk.sources.pygame.observe.routes import MAX_DEPTH, CallRoute, Sources
from anygame_sdk.sources.pygame.observe.sites import LOOP, OTHER, SELF, Site, Suspect, read_site
from anygame_sdk.sources.pygame.observe.vocabulary import is_actor, is_generic, layer_of_thing
from anygame_sdk.sources.pygame.strokes import EFFECTS

#: Modules that only draw what they are told to, so that a route begins at their caller.
_PENS = ("pgzero.screen", "pgzero.ptext")
_MAX_SITES = 20_000  # and likewise routes, classes and kinds
_WITNESSES = 64  # owners whose places are read at each flip, for the camera
_HOLD_FRAMES = 600  # how long an undrawn object that takes no weak reference keeps its id
_SWEEP_FRAMES = 16
_CROWD, _CROWD_FRAMES = 500, 4  # with this many owners, each one's kind and state are read this seldom
_NOTHING, _VALUE, _INSTANCE, _BODY = range(4)


@dataclass(slots=True, eq=False)
class Owner:
    """One of the game's objects."""

    name: str  # its class, or the variable that holds it
    value: bool = False  # a dict, Rect or list rather than an instance of the game's own class
    placed: bool = True  # it has a position of its own
    found_kind: str = ""
    kind: str = ""  # the same after agr.toml
    mortal: bool = False  # it has hit points
    splitters: tuple[str, ...] = ()
    varieties: list[Any] = field(default_factory=list)  # their values
    probes: tuple[attributes.Probe, ...] = ()
    state: str | None = None  # what they said in this frame
    alias: str | None = ""  # the variable that names an instance of a generic class; None until sought
    reach: int = MAX_DEPTH  # from this many calls in, what it draws is a level or a scene, and not its body
    reference: Any = None  # weak
    held: Any = None  # the object itself, when it takes no weak reference
    seen: int = -1
    surveyed: bool = False
    offset: tuple[int, int] | None = None  # what a library last took from its rect to draw it
    track: Any = None  # its entity's history
    hint: Hint | None = None  # its latest
    block: Any = None
    sources: dict[Any, Source] = field(default_factory=dict)  # by route or hinted site; its kind shares them
    place: tuple[float, float] | None = None  # where it said it was at the last flip, if it was asked
    number: int = field(default_factory=count(1).__next__)  # unlike its id, never used again

    @property
    def obj(self) -> Any:
        return self.reference() if self.reference else self.held


class Owners:
    """Finds owners, and keeps one Owner for each object for as long as the game keeps the object."""

    def __init__(self, rules: Rules) -> None:
        self.frame = 0
        self.known: dict[Any, Owner] = {}  # by the object's id, or by a key
        self._drawn: list[Owner] = []  # the first in this frame that may be entities
        self._witnesses: list[Owner] = []  # and in the last
        self._held: dict[Any, Owner] = {}  # those whose objects the game could tell that we keep alive
        self._keyed: dict[Any, Owner] = {}  # those that go only when they have long been undrawn
        self.configure(rules)

    def configure(self, rules: Rules) -> None:
        """Read every site and name every owner again."""
        self._rules, self._layers = rules, rules.layers
        self._sites: dict[int, Site] = {}
        self._natures: dict[int, tuple[type, int]] = {}  # by the class's id
        self._forget_routes()
        for key, owner in list(self.known.items()):
            if self._is_mixed(owner.name):
                self._drop(key)
            else:
                self._split(owner, owner.obj)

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

    def find(self, start: FrameType) -> tuple[Source, Owner | None]:
        """The source and owner of a stroke that the game drew at `start`. Each moving stroke pays this."""
        route, owner, seeking, depth = self._root, None, True, 0
        frame: FrameType | None = start
        while frame is not None:
            route = route.outer.get(id(frame.f_code) + frame.f_lasti) or self._extend(route, frame)
            if seeking and (site := route.site).suspects and route.open:
                if not (route.depth and site.suspects[0].passed):
                    local = frame.f_locals
                    found = self.known.get(id(local.get(site.sole))) if site.sole else None
                    if found is None or (found.value and (owner or len(site.suspects) > 1)):
                        found = self._choose(site, local, frame.f_globals, owner, route.depth)
                    if site.copies:
                        objects.release(frame, local)
                    if found is not owner:
                        owner, depth = found, route.depth
                # A Rect that is handed to a helper may be part of an instance, one call up.
                seeking = owner is None or (owner.value and not route.depth and not site.series)
            if route.whole:
                break
            frame = frame.f_back
        if owner is None or depth >= owner.reach:
            source = route.source = route.source or self.sources.loose(route)
            return source, None
        if owner.seen != self.frame:
            self.greet(owner)
        return owner.sources.get(route) or self.owned(route, start, owner, depth), owner

    def greet(self, owner: Owner) -> None:
        """Read what may have changed in an object that is drawn for the first time in this frame."""
        owner.seen = self.frame
        if len(self._drawn) < _WITNESSES and (owner.track or not owner.surveyed):
            self._drawn.append(owner)
        due = len(self.known) < _CROWD or not (self.frame + owner.number) % _CROWD_FRAMES
        if due and (owner.splitters or owner.probes) and (obj := owner.obj) is not None:
            values = objects.fields(obj)
            for name, variety in zip(owner.splitters, owner.varieties, strict=False):
                if values.get(name, variety) is not variety:
                    self._name(owner, obj)
                    break
            owner.state = attributes.state_of(owner.probes, values) if owner.probes else None

    def owned(self, route: CallRoute, frame: FrameType | None, owner: Owner, depth: int = 0) -> Source:
        """The source of what `owner` draws by `route`, which begins at `frame`."""
        if owner.alias is None:
            owner.alias = self._alias(owner.obj, frame, depth + 2)
            self._name(owner, owner.obj)
        if route not in owner.sources:
            owner.sources[route] = self.sources.owned(route, owner, depth)
        return owner.sources[route]

    def owner(self, obj: Any, name: str = "", key: Any = None) -> Owner:
        """The Owner of `obj`. With a `key`, whatever object is found under that key is the same owner."""
        owner = self.known.get(key or id(obj))
        if owner is None:
            owner = self.known[key or id(obj)] = self._adopt(obj, name, key)
        return owner

    def sweep(self) -> None:
        """At a flip, note where the frame's objects are, and let go of those that the game has let go of."""
        for owner in self._witnesses:
            owner.place = None
        self._witnesses, self._drawn = self._drawn, []
        for owner in self._witnesses:
            owner.place = objects.place(owner.obj)
        alone = Owner("", held=[])
        ours = sys.getrefcount(alone.held)
        for key, owner in list((self._held if self.frame % _SWEEP_FRAMES else self._keyed).items()):
            unused = owner.held is not None and sys.getrefcount(owner.held) <= ours
            if unused or self.frame - owner.seen > _HOLD_FRAMES:
                self._drop(key)

    def forget(self) -> None:
        self._witnesses, self._drawn = [], []
        for key in list(self.known):
            self._drop(key)

    def in_menu(self) -> bool:
        """Whether the game's loop, or a function between it and here, is named like a menu."""
        frame: FrameType | None = sys._getframe()
        while frame is not None:
            site = self.site(frame)
            if site.menu or site.main_loop:
                return site.menu
            frame = frame.f_back
        return False

    def _drop(self, key: Any, _reference: Any = None) -> None:
        if (owner := self.known.pop(key, None)) is not None:
            owner.held = owner.block = None
        self._held.pop(key, None)
        self._keyed.pop(key, None)

    def _forget_routes(self) -> None:
        self._root, self._routes, self.sources = CallRoute(), 0, Sources(self._rules)
        self._kinds: dict[tuple[str, str], dict[Any, Source]] = {}

    def _extend(self, route: CallRoute, frame: FrameType) -> CallRoute:
        if route is self._root and frame.f_globals.get("__name__") in _PENS:
            route.outer[id(frame.f_code) + frame.f_lasti] = route
            self.site(frame)  # which keeps its code alive, and so its address unique
            return route
        self._routes += 1
        if self._routes > _MAX_SITES:
            self._forget_routes()
        longer = route.outer[id(frame.f_code) + frame.f_lasti] = route.extended(self.site(frame))
        return longer

    def _choose(
        self, site: Site, local: Any, module: dict[str, Any], fallback: Owner | None, depth: int
    ) -> Owner | None:
        """The best owner among a site's variables. An instance beats a Rect or dict, perhaps its part."""
        for suspect in site.suspects:
            if depth and suspect.passed:
                break
            chain = suspect.chain
            if (obj := objects.follow(chain, local, module)) is None:
                if len(chain) > 1 and suspect.role == OTHER and not is_actor(suspect.name):
                    site.suspects = [other for other in site.suspects if other is not suspect]
                continue
            nature = self._nature(obj)
            trusted = suspect.vouched or (suspect.role == LOOP and depth < 3)
            if nature == _BODY or (nature == _INSTANCE and (trusted or id(obj) in self.known)):
                if fallback and layer_of_thing(fallback.name) == EFFECTS:
                    return fallback
                site.sole = chain[0] if len(chain) == 1 and suspect is site.suspects[0] else ""
                suspect.patience = math.inf
                return self.owner(obj)
            if nature != _VALUE or suspect.role == SELF:
                site.suspects = [other for other in site.suspects if other is not suspect]
            elif (inner := self._inside(obj, suspect)) is not None:
                suspect.patience = math.inf
                return self.owner(inner)
            elif fallback is None:
                fallback = self._value_owner(obj, suspect, site)
                site.sole = chain[0] if fallback and len(chain) == len(site.suspects) == 1 else site.sole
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
            self._root = CallRoute()  # routes were judged without it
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

    def _adopt(self, obj: Any, name: str, key: Any) -> Owner:
        value = type(obj) in objects.VALUES
        owner = Owner(name if value and name else type(obj).__name__, value, self._nature(obj) != _INSTANCE)
        if key:
            self._keyed[key] = owner
        else:
            try:
                owner.reference = weakref.ref(obj, partial(self._drop, id(obj)))
            except TypeError:
                owner.held = obj
                self._keyed[id(obj)] = owner
                if not isinstance(obj, objects.INERT):
                    self._held[id(obj)] = owner
        self._split(owner, obj)
        return owner

    def _split(self, owner: Owner, obj: Any) -> None:
        if obj is not None and (not owner.value or isinstance(obj, dict)):
            owner.probes, owner.mortal, own = attributes.read_class(obj)
            asked = self._rules.split.get(owner.name)
            owner.splitters = attributes.splitter(obj, own) if asked is None else asked
            owner.alias = None if asked is None and not owner.value and is_generic(owner.name) else ""
        self._name(owner, obj)

    def _name(self, owner: Owner, obj: Any) -> None:
        owner.varieties = [objects.peek(obj, name) for name in owner.splitters]
        labels = [str(v) if type(v) in (int, bool) else attributes.label(v) for v in owner.varieties]
        if self._rules.split and obj is not None:
            self._rules.see_split(owner.name, all(labels), objects.fields(obj))
        owner.varieties = [v if label else None for v, label in zip(owner.varieties, labels, strict=True)]
        owner.found_kind = ".".join(filter(None, [owner.name, *(labels or [owner.alias or ""])]))
        owner.kind = self._rules.kinds.get(*with_class(owner.found_kind)) or owner.found_kind
        if len(self._kinds) > _MAX_SITES:
            self._forget_routes()
        unnamed = owner.alias is None  # so that `owned` is asked
        owner.sources = {} if unnamed else self._kinds.setdefault((owner.found_kind, owner.name), {})
        owner.block = None
