"""Sorts a frame's strokes into layers by their groups' verdicts, and calls a survey when one is needed."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, repeat

from pygame import Rect

from anygame_sdk.frame.evidence import Evidence, distinct
from anygame_sdk.names import with_class
from anygame_sdk.rules import Rules
from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.observe.gathering import Gathering, clumps, is_vast
from anygame_sdk.sources.pygame.observe.groups import Group
from anygame_sdk.sources.pygame.observe.owners import Owner, Owners
from anygame_sdk.sources.pygame.observe.places import is_menu, is_raycast
from anygame_sdk.sources.pygame.observe.survey import Survey
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke
from anygame_sdk.sources.pygame.track.identities import Identities
from anygame_sdk.sources.pygame.track.panes import PaneFinder, pane_of

_SOON, _SELDOM = 8, 240  # frames between surveys. The wait doubles while nothing new is seen
_WATCHED = 300  # strokes of one group


@dataclass
class Sorted:
    """One frame. Each list is back to front."""

    strokes: list[Stroke]
    figures: list[Figure]
    scenery: list[Stroke]
    effects: list[Stroke]
    hud: list[Stroke]
    front: Sequence[tuple[int, Stroke]] = ()  # scenery that may hide entities, after how many of `figures`
    groups: dict[Group, tuple[Evidence, list[Stroke]]] = field(default_factory=dict)  # as they then were

    def evidence(self) -> tuple[Evidence, ...]:
        return distinct(evidence for evidence, _ in self.groups.values())

    @cached_property
    def layers(self) -> dict[Stroke, str]:
        layers = dict.fromkeys(self.strokes, ENTITY)
        for name, strokes in ((SCENERY, self.scenery), (EFFECTS, self.effects), (HUD, self.hud)):
            layers.update(dict.fromkeys(strokes, name))
        return layers

    @cached_property
    def ids(self) -> dict[Stroke, int]:
        """The entity of each stroke that is part of one."""
        return {part: figure.track.id for figure in self.figures for part in figure.parts}

    @cached_property
    def bodies(self) -> set[Stroke]:
        return {s for figure in self.figures for s in (figure.parts if figure.mosaic else [figure.body])}

    @cached_property
    def companions(self) -> dict[Stroke, int]:
        """The entity of each effect that belongs to one."""
        ids = {figure.body.owner: figure.track.id for figure in self.figures} if self.effects else {}
        found = {stroke: ids[stroke.owner] for stroke in self.effects if stroke.owner and stroke.owner in ids}
        layers = set(self.effects)
        return found | {s: f.track.id for f in self.figures for s in f.extras if s in layers}


class Sorter:
    def __init__(self, owners: Owners, identities: Identities, rules: Rules, spent: list[object]) -> None:
        self.rules = rules
        self.panes = PaneFinder()
        self.raycast = False  # the last survey found a raycaster's picture
        self._owners, self._identities = owners, identities
        self._gathering = Gathering(spent)
        self._survey = Survey(self._gathering)
        self._due, self._wait = 0, _SOON
        self._changed: list[Group] = []

    def sort(self, strokes: list[Stroke], window: Rect, menu: bool) -> Sorted:
        """`menu` says that the function showing this frame is named like a menu."""
        self.panes.watch(strokes, window, self._owners.frame)
        figures = self._figures(self._deal(strokes, window), window)
        gathering, frame = self._gathering, self._owners.frame
        self._changed = []
        for group in gathering.groups:
            if group.strokes == group.earlier:
                group.behaviour.rest(frame)
                continue
            group.earlier = group.strokes
            self._changed.append(group)
            if (layer := group.layer or EFFECTS) != ENTITY:
                readable = layer  # text on a map is still to be read
                if layer == SCENERY and not group.told:
                    readable = EFFECTS if group.owned else HUD
                for stroke in group.strokes:
                    stroke.layer = readable if stroke.content and stroke.content.text else layer
        result = by_layer(strokes, figures)
        if not figures and is_menu(result.scenery, result.hud, window, menu):
            result = Sorted(strokes, [], [], [], strokes)
        result.groups = {group: (group.evidence or group.code, group.strokes) for group in gathering.groups}
        return result

    def figures(self, strokes: list[Stroke], window: Rect) -> list[Figure]:
        """The tracked figures among strokes whose groups have their verdicts already."""
        return self._figures(self._gathering.deal(strokes, all_owners=False), window)

    def watch(self, scroll: tuple[float, float]) -> None:
        """Once the camera's step is known, see how the groups that changed in this frame behaved."""
        frame = self._owners.frame
        for group in self._changed:
            if not group.code.hint and group.behaviour.is_due(frame):
                known = group.owned and group.layer == ENTITY
                members = group.strokes[:_WATCHED] if known else group.bodies(_WATCHED)
                if group.behaviour.see(members, scroll, frame):
                    group.look.reopen()
                    self._due, self._wait = 0, _SOON

    def _deal(self, strokes: list[Stroke], window: Rect) -> dict[Owner, list[Stroke]]:
        sources, frame, gathering = self._owners.sources, self._owners.frame, self._gathering
        if not sources.fresh and frame < self._due:
            owned = gathering.deal(strokes, all_owners=False)
            unjudged = any(group.layer is None for group in gathering.groups)
            if not unjudged and not any(
                o.track is None and _may_sprawl(o, own, window) for o, own in owned.items()
            ):
                return owned
        self._wait = _SOON if sources.fresh else min(2 * self._wait, _SELDOM)
        self._survey.make(strokes, window, self.rules.layers)
        self._due, sources.fresh, self.raycast = frame + self._wait, False, is_raycast(strokes, window)
        return gathering.deal(strokes, all_owners=False)

    def _figures(self, owned: dict[Owner, list[Stroke]], window: Rect) -> list[Figure]:
        self._identities.begin(window, self._owners.frame)
        loose = [group for group in self._gathering.groups if group.layer == ENTITY]
        return self._of_owners(owned) + self._of_groups(loose, window)

    def _of_owners(self, owned: dict[Owner, list[Stroke]]) -> list[Figure]:
        gathering, identities, figures = self._gathering, self._identities, []
        of_owner, follow = gathering.of_owner, identities.of_owner
        drawn = (
            _by_pane(owned, self.panes.rects) if self.panes.rects else zip(owned, owned.values(), repeat(0))
        )
        for owner, strokes, pane in drawn:
            found = of_owner(owner, strokes)
            for stroke in found[0].extras if found else strokes:
                gathering.add(stroke.source.side_group(), stroke)
            for figure in found:
                group, figure.kind = figure.body.source.group, owner.kind
                if group.code.hint and owner.hint:
                    figure.hint, figure.kind = owner.hint, owner.hint.kind or owner.kind
                if not group.strokes:
                    gathering.groups.append(group)
                group.strokes.append(figure.body)
                for part in figure.parts:
                    part.layer = ENTITY
                figures.append(figure)
            if len(found) == 1 and not pane:
                follow(owner, found[0])
            elif found:
                identities.match((owner.kind, owner, pane), found)
        identities.settle()
        return figures

    def _of_groups(self, groups: list[Group], window: Rect) -> list[Figure]:
        """Figures of one kind are matched together, since a piece may pass from one group to another."""
        changed: dict[str, list[Figure]] = {}
        for group in groups:
            if group.strokes != group.earlier:
                group.figures, group.rest = clumps(group, window)
                for figure in group.figures:
                    figure.kind = self._renamed(figure.kind) if figure.kind else group.code.name
                    group.rest += figure.extras
                    changed[figure.kind] = []
                    for part in figure.parts:
                        part.layer = ENTITY
            for stroke in group.rest:
                self._gathering.add(stroke.source.side_group(), stroke)
        figures = []
        for group in groups:
            if changed and not changed.keys().isdisjoint([figure.kind for figure in group.figures]):
                group.figures = [
                    copy.copy(f) if f.track else f for f in group.figures
                ]  # old frames keep theirs
                for figure in group.figures:
                    if figure.kind in changed:
                        changed[figure.kind].append(figure)
            figures += group.figures
        for kind, alike in changed.items():
            self._identities.match((kind,), alike)
        return figures

    def _renamed(self, kind: str) -> str:
        return self.rules.kinds.get(*with_class(kind)) or kind


def _by_pane(
    owned: dict[Owner, list[Stroke]], panes: list[Rect]
) -> Iterator[tuple[Owner, list[Stroke], int]]:
    """An object is an entity in each pane that it is drawn in."""
    for owner, strokes in owned.items():
        for pane, some in groupby(strokes, lambda stroke: pane_of(stroke, panes)):
            yield owner, list(some), pane


def _may_sprawl(owner: Owner, strokes: list[Stroke], window: Rect) -> bool:
    """Whether a newcomer is large enough to call for a survey."""
    return not owner.surveyed and is_vast(strokes[0].rect, window)


def by_layer(strokes: list[Stroke], figures: list[Figure]) -> Sorted:
    """The HUD goes over the effects, so an effect that was drawn over the HUD joins it."""
    scenery, effects, hud = [], [], []  # type: (list[Stroke], list[Stroke], list[Stroke])
    covered: list[Rect] = []
    heads = {figure.body: figure for figure in figures}
    ordered: list[Figure] = []
    front = []
    for stroke in strokes:
        layer = stroke.layer
        if layer == SCENERY:
            scenery.append(stroke)
            if ordered and stroke.filled and stroke.alpha >= 128:
                front.append((len(ordered), stroke))
        elif layer == ENTITY:
            if stroke in heads:
                ordered.append(heads[stroke])
        elif layer == HUD or (covered and stroke.rect.collidelist(covered) >= 0):
            hud.append(stroke)
            covered.append(stroke.rect)
        else:
            effects.append(stroke)
    return Sorted(strokes, ordered, scenery, effects, hud, front)
