"""Notes where each stroke of a frame came from, so that its layer can be explained and decided again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.frame.evidence import Evidence, Origin
from anygame_sdk.recent import Recent
from anygame_sdk.sources.pygame.observe.groups import Group, Source
from anygame_sdk.sources.pygame.sorting import Sorted
from anygame_sdk.sources.pygame.strokes import BakedScenery, Stroke

SITE_TRAITS = ("accent", "shadow", "grid", "figurine", "counted")
_REMEMBERED = 1 << 14


class Origins:
    """Follows one clip's frames, and gives the same Origin for as long as nothing in it changes."""

    def __init__(self) -> None:
        self._known: Recent[Any, Origin] = Recent(_REMEMBERED)
        self._numbers: Recent[int, tuple[int, Any]] = Recent(_REMEMBERED)
        self._owners: Recent[int, int] = Recent(4 * _REMEMBERED)
        self._count = count(1)
        self._baked: WeakKeyDictionary[BakedScenery, Origin] = WeakKeyDictionary()

    def of(self, sorting: Sorted, strokes: Sequence[Stroke]) -> tuple[list[Origin], Array]:
        """A table's `origins` and `marks`, if its rows are these strokes."""
        deciders = {stroke: group for group, (_, own) in sorting.groups.items() for stroke in own}
        for figure in sorting.figures:
            if len(figure.parts) > 1 and figure.body in deciders:
                deciders.update(dict.fromkeys(figure.parts, deciders[figure.body]))
        places: dict[Any, int] = {}
        origins: list[Origin] = []
        marks: list[int] = []
        for stroke in strokes:
            group = deciders.get(stroke)
            if (place := places.get(key := (stroke.ground or stroke.source, group))) is None:
                place = places[key] = len(origins)
                evidence = sorting.groups[group][0] if group else stroke.source.group.code
                origins.append(self._origin(stroke, group or stroke.source.group, evidence))
            number = self._owners.get(stroke.owner.number) if stroke.owner else 0
            if number is None and stroke.owner:  # counted afresh, which says nothing of what has not shown
                self._owners.put(stroke.owner.number, number := next(self._count))
            marks += place, number or 0
        return origins, np.array(marks, np.uint32).reshape(-1, 2)

    def _origin(self, stroke: Stroke, decider: Group, evidence: Evidence) -> Origin:
        source, own = stroke.source, stroke.source.group
        if (ground := stroke.ground) is not None:
            if ground not in self._baked:
                sources = _sources(ground)
                names = dict.fromkeys(name for each in sources for name in each.group.code.names)
                functions = dict.fromkeys(name for each in sources for name in each.functions)
                self._baked[ground] = Origin(evidence, (*names,), (*functions,), traits=frozenset({"baked"}))
            return self._baked[ground]
        if own.fixed:  # a hint makes a new source each time
            key: Any = evidence, id(source.site)
        else:
            key = evidence, source, decider
        if (origin := self._known.get(key)) is None:
            detail = own.host is not None and own.host is (decider.family or decider)
            group = decider if detail else own
            traits = {name: getattr(source.site, name) for name in SITE_TRAITS}
            traits |= {"detail": detail, "named": own.named, "owned": own.owned}
            traits["value"] = stroke.owner is not None and stroke.owner.value
            origin = Origin(
                evidence, own.code.names, source.functions, self._number(source.site),
                self._number(group.family or group), frozenset(name for name in traits if traits[name]),
            )  # fmt: skip
            self._known.put(key, origin)
        return origin

    def _number(self, thing: object) -> int:
        if (known := self._numbers.get(id(thing))) is None:
            self._numbers.put(id(thing), known := (next(self._count), thing))
        return known[0]


def _sources(ground: BakedScenery) -> dict[Source, None]:
    found: dict[Source, None] = {}
    for stroke in ground.strokes:
        found |= _sources(stroke.ground) if stroke.ground else {stroke.source: None}
    return found
