"""A survey looks at every group of one frame, and adds what it sees to their evidence. It is seldom made."""

from __future__ import annotations

from collections import defaultdict

from pygame import Rect

from anygame_sdk.names import NameTable
from anygame_sdk.sources.classify import classify, weigh
from anygame_sdk.sources.pygame.observe import appearance, boards
from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.observe.gathering import Gathering, clumps, sprawls
from anygame_sdk.sources.pygame.observe.groups import Group
from anygame_sdk.sources.pygame.observe.owners import Owner
from anygame_sdk.sources.pygame.observe.places import Layout
from anygame_sdk.sources.pygame.strokes import ENTITY, Stroke

_ACCOMPANIES = "accompanies an entity"
_MAX_FIGURES = 400  # of one group, that are looked at


class Survey:
    def __init__(self, gathering: Gathering) -> None:
        self._gathering = gathering
        self._boards = boards.Boards()

    def make(self, strokes: list[Stroke], window: Rect, overrides: NameTable[str]) -> None:
        """Judge every group that has strokes among these."""
        gathering, extra = self._gathering, defaultdict[Group, set[str]](set)
        gathering.plans.clear()
        owned = gathering.deal(strokes, all_owners=True)
        for owner, own in owned.items():
            owner.surveyed = True
            if sprawls(owner, own, window) or own[-1].source.depth >= owner.reach:
                _disown(owner, own, window)
        for group in [group for group in gathering.groups if group.named and group.layer != ENTITY]:
            if not clumps(group, window)[0]:  # the name was no actor's, so each line is judged alone
                for source in {stroke.source for stroke in group.strokes if stroke.source.group is group}:
                    source.group = Group(group.code, group.site, told=group.told)
        boards.find_details(strokes, window)
        self._find_figures(gathering.deal(strokes, all_owners=True), extra, window)
        bodies = {group: _bodies(group) for group in gathering.groups}
        for group, signs in self._boards.signs(bodies).items():
            extra[group] |= signs
            if not signs <= group.look.signs:  # they come from what another group has done
                group.look.reopen()
        leanings = {}
        for group, members in bodies.items():
            group.look.count(appearance.signs(group, members, window) | extra[group])
            verdict = classify(group.code, overrides) if group.told else weigh(group.own_signs())
            if verdict.reasons:
                leanings[group] = verdict.layer
        layout = Layout(strokes, bodies, leanings, window)
        for group, members in bodies.items():
            group.place.count(layout.signs(group), binding=layout.peopled)
            group.judge(overrides)
            if (
                group.layer == ENTITY
                and (source := members[0].source).aside is group
                and not source.group.told
            ):
                source.group = group  # the shots that a hero keeps and draws

    def _find_figures(
        self, owned: dict[Owner, list[Stroke]], extra: dict[Group, set[str]], window: Rect
    ) -> None:
        gathering, found = self._gathering, defaultdict[Group, list[Figure]](list)
        left: list[tuple[Stroke, Figure | None]] = []
        for group in [group for group in gathering.groups if group.named]:
            found[group], rest = clumps(group, window)
            if found[group]:
                left += [(s, figure) for figure in found[group] for s in figure.extras] + [
                    (s, None) for s in rest
                ]
        last: Figure | None = None
        for owner, strokes in owned.items():
            figures = gathering.of_owner(owner, strokes)
            left += [(s, figures[0]) for s in figures[0].extras] if figures else [(s, None) for s in strokes]
            for figure in figures:
                for group in {part.source.group for part in figure.parts}:
                    found[group].append(figure)
                    gathering.add(group, figure.body)
                if (
                    not owner.placed
                    and last
                    and last.body.rect.contains(figure.box)
                    and last.box.w > 2 * figure.box.w
                ):
                    extra[figure.body.source.group].add(
                        _ACCOMPANIES
                    )  # a badge, as of an item that it carries
                else:
                    last = figure
        for stroke, whole in left:
            source = stroke.source
            apart = source.scoped and whole is not None and whole.body.source.group is not source.group
            group = source.side_group() if found.get(source.group) and not apart else source.group
            gathering.add(group, stroke)
            if whole and not (group is source.aside and _flies_off(stroke, whole)):
                extra[group].add(_ACCOMPANIES)
        for group in gathering.groups:
            group.figures, group.earlier = found.get(group, [])[:_MAX_FIGURES], []


def _bodies(group: Group) -> list[Stroke]:
    bodies = [figure.body for figure in group.figures]
    bodies = bodies or [s for s in group.strokes if group is s.source.group or group is s.source.aside]
    group.leaders = {stroke.source for stroke in bodies}
    return bodies


def _flies_off(stroke: Stroke, whole: Figure) -> bool:
    """Whether it is one of a list of things that its owner keeps, and is well clear of that."""
    return stroke.source.site.series and not whole.box.inflate(4 * whole.box.w, 4 * whole.box.h).colliderect(
        stroke.rect
    )


def _disown(owner: Owner, strokes: list[Stroke], window: Rect) -> None:
    """What it draws itself may still be its body, if only what it has others draw sprawls."""
    nearest = min(stroke.source.depth for stroke in strokes)
    own = [stroke for stroke in strokes if stroke.source.depth == nearest]
    owner.reach = min(owner.reach, 0 if sprawls(owner, own, window) else nearest + 1)
    for stroke in strokes:
        if stroke.source.depth >= owner.reach and (loose := stroke.source.loose):
            stroke.source, stroke.owner = loose.shaded(stroke), None
