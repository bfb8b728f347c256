"""A group is the strokes that share a verdict. A source is where a stroke came from, and names its group."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from anygame_sdk.frame import Rgb
from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.sources.classify import classify, weigh
from anygame_sdk.sources.pygame.observe.behaviour import Behaviour
from anygame_sdk.sources.pygame.observe.sites import NO_SITE, Site
from anygame_sdk.sources.pygame.strokes import ENTITY, HUD, SCENERY, Stroke

if TYPE_CHECKING:
    from anygame_sdk.names import NameTable
    from anygame_sdk.sources.pygame.observe.figures import Figure

_FRAMING = {"on a panel", "beside a caption"}
_SWAY = 0.3  # of one survey in a sign's standing, so that it takes two in a row to change it
_MAX_SHADES = 16


class Votes:
    """The signs that hold, of those seen in one survey after another."""

    def __init__(self) -> None:
        self.signs: frozenset[str] = frozenset()
        self._standing: dict[str, float] | None = None

    def count(self, seen: set[str], binding: bool = True) -> None:
        """A survey that is not `binding` stands only until there is one that is."""
        if self._standing is None:
            self._standing, self.signs = dict.fromkeys(seen, 1.0) if binding else None, frozenset(seen)
        elif binding:
            old = self._standing
            self._standing = {s: (1 - _SWAY) * old.get(s, 0) + _SWAY * (s in seen) for s in seen | old.keys()}
            self.signs = frozenset(sign for sign, standing in self._standing.items() if standing > 0.5)

    def reopen(self) -> None:
        self._standing = None


@dataclass(slots=True, eq=False)
class Group:
    """The objects of one kind that one place draws, what is drawn under one actor's name, or one line."""

    code: Evidence  # what the game's code says, before anything is seen
    site: Site = NO_SITE  # the line that names it
    owned: bool = False  # its strokes make a figure for each owner
    named: bool = False  # they make a figure for each clump
    family: Group | None = None  # the grid whose cells of one colour it is
    host: Group | None = None  # a stroke that lies on one of the host's, just before it, is a detail of that
    evidence: Evidence | None = None
    layer: str | None = None  # None until it is judged
    told: bool = False  # a hint or agr.toml gave the layer
    fixed: bool = False  # it needs no evidence, so it keeps no strokes
    look: Votes = field(default_factory=Votes)
    place: Votes = field(default_factory=Votes)
    behaviour: Behaviour = field(default_factory=Behaviour)
    leaders: set[Source] = field(default_factory=set)  # those that draw its bodies
    strokes: list[Stroke] = field(default_factory=list)  # this frame's
    earlier: list[Stroke] = field(default_factory=list)  # those of the last frame that it was in
    figures: list[Figure] = field(default_factory=list)
    rest: list[Stroke] = field(default_factory=list)  # its strokes that are in no figure

    def bodies(self, limit: int | None = None) -> list[Stroke]:
        """One stroke for each of its members."""
        return [stroke for stroke in self.strokes[:limit] if stroke.source in self.leaders]

    def own_signs(self) -> frozenset[str]:
        """The signs that do not depend on which other groups are entities."""
        signs = self.code.signs | self.look.signs | self.behaviour.signs
        signs = signs if "a speck" in signs else signs - {"darts"}  # which only makes up for that
        return signs | {"floats"} if signs >= {"text", "moves"} else signs

    def judge(self, overrides: NameTable[str]) -> None:
        signs, place = self.own_signs(), self.place.signs
        framing = set() if "moves" in signs else place & _FRAMING
        signs |= framing
        if weigh(signs).layer != ENTITY:
            signs |= place - _FRAMING
        if self.evidence is None or signs != self.evidence.signs:
            code = self.code
            self.evidence = Evidence(code.name, code.names, signs, code.namer, code.hint)
            self.layer, self.earlier = classify(self.evidence, overrides).layer, []
            if self.layer == ENTITY and "moves" in signs:
                self.host = None


@dataclass(slots=True, eq=False)
class Source:
    """A line that draws, with the calls that led to it and the kind of its owner. Strokes share one."""

    site: Site  # the line that draws
    group: Group
    prior: str | None = None  # the layer that hints, agr.toml or names give it
    sure: bool = False  # a hint or agr.toml gives it
    functions: tuple[str, ...] = ()  # the game's, innermost first
    caller: Site | None = None  # the nearest line that names a subject
    depth: int = 0  # how many calls up the stack its owner was found
    material: str | None = None
    hud_class: bool = False
    menu: bool = False
    scoped: bool = False  # it is in a function of its own for the HUD or an effect, so it is seldom a body
    attached: bool = False  # it has drawn a part of a figure
    loose: Source | None = None  # the same without an owner
    aside: Group | None = None  # of those of its strokes that are no part of their figure
    shades: dict[Rgb, Source] | None = None  # in a grid, each colour is a group

    def shaded(self, stroke: Stroke) -> Source:
        """The source for that stroke's colour, if this is a grid's."""
        if self.shades is None or stroke.text or stroke.ground:
            return self
        color = stroke.picture.measures.color if stroke.picture else stroke.color
        if color not in self.shades and len(self.shades) < _MAX_SHADES:
            group = Group(self.group.code, self.group.site, family=self.group)
            self.shades[color] = replace(self, group=group, shades=None, aside=None)
        return self.shades.get(color, self)

    def side_group(self) -> Group:
        if self.aside is None:
            name = (self.site.series and self.site.subject) or self.group.code.name
            self.aside = Group(Evidence(name), self.site)
        return self.aside


def fixed(layer: str, site: Site = NO_SITE, *, sure: bool = True, material: str | None = None) -> Source:
    """A source whose layer needs no evidence."""
    code = Evidence(material or site.function or layer, hint=layer)
    group = Group(code, site, evidence=code, layer=layer, told=True, fixed=True)
    return Source(site, group, layer, sure, material=material)


BACKDROP = fixed(SCENERY, sure=False)
PLAIN = fixed(HUD)
