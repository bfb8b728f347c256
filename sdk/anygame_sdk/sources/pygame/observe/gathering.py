"""Deals a frame's strokes out to their groups, and makes figures of those that may be entities."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from pygame import Rect

from anygame_sdk.sources.pygame.observe import boards
from anygame_sdk.sources.pygame.observe.appearance import MANY, is_too_large
from anygame_sdk.sources.pygame.observe.figures import Figure, figure_of, glyph, is_solid, members
from anygame_sdk.sources.pygame.observe.groups import Group, Source
from anygame_sdk.sources.pygame.observe.owners import Owner
from anygame_sdk.sources.pygame.observe.vocabulary import is_crowd
from anygame_sdk.sources.pygame.strokes import ENTITY, Stroke

_MAX_PLANS = 4096
_TRIFLE = 12  # pixels; a larger solid shape beside a body may be a part of the next owner's


class _Plan(NamedTuple):
    """Which of an owner's strokes are what, for all owners that draw the same lines in the same order."""

    body: int
    parts: list[int]
    extras: list[int]
    span: float  # a figure that is larger has grown a beam, or the like, and is looked at afresh


class Gathering:
    def __init__(self, spent: list[object]) -> None:
        self._spent = spent
        self.groups: list[Group] = []  # those that have strokes in this frame
        self.plans: dict[Source | tuple[Source, ...], _Plan] = {}

    def deal(self, strokes: list[Stroke], *, all_owners: bool) -> dict[Owner, list[Stroke]]:
        """Fill `groups`. Returns the strokes that go by their owner instead: the entities', or all."""
        for group in self.groups:
            group.strokes = []
        groups = self.groups = []
        owned: dict[Owner, list[Stroke]] = {}
        host, bucket = None, []  # type: (Group | None, list[Stroke])
        head, spent = strokes[0], self._spent
        for stroke in strokes:
            group = stroke.source.group
            if group.owned and (all_owners or group.layer == ENTITY) and (owner := stroke.owner):
                host = None
                if owner in owned:
                    owned[owner].append(stroke)
                else:
                    owned[owner] = [stroke]
                    if spent:
                        spent.pop()
                continue
            if not (
                host is not None
                and group.host is host
                and (head.rect.colliderect(stroke.rect) or boards.lies_on(stroke, head, bucket[-1]))
            ):
                host, head, bucket = group.family or group, stroke, group.strokes
                if not bucket:
                    if group.fixed:
                        stroke.layer, host = group.layer, None
                        continue
                    groups.append(group)
            bucket.append(stroke)
        return owned

    def add(self, group: Group, stroke: Stroke) -> None:
        if not group.strokes:
            self.groups.append(group)
        group.strokes.append(stroke)

    def of_owner(self, owner: Owner, strokes: list[Stroke]) -> list[Figure]:
        """Its figure, or those of its members, or none."""
        body = strokes[0]
        if self._spent:
            self._spent.pop()
        if len(strokes) == 1 and body.source in self.plans:
            return [Figure(body, strokes, body.rect)]
        key = body.source if len(strokes) == 1 else tuple([stroke.source for stroke in strokes])
        if (plan := self.plans.get(key)) is not None and strokes[0].frame == strokes[-1].frame:
            body = strokes[plan.body]
            parts = [strokes[n] for n in plan.parts] if plan.extras else strokes
            box = body.rect.unionall([part.rect for part in parts]) if len(parts) > 1 else body.rect
            if box.w + box.h <= plan.span:
                return [Figure(body, parts, box, [strokes[n] for n in plan.extras] if plan.extras else ())]
        return self._plan(key, owner, strokes)

    def _plan(self, key: Source | tuple[Source, ...], owner: Owner, strokes: list[Stroke]) -> list[Figure]:
        fresh = [s for s in strokes if s.frame == strokes[-1].frame]  # the rest are a trail that it left
        insist, usual = any(s.source.sure for s in fresh), owner.track and owner.track.site
        main = [stroke for stroke in fresh if not stroke.source.scoped]
        barred = all(s.source.sure and s.source.prior != ENTITY for s in fresh)  # only its evidence is sought
        figure = (main and figure_of(main, insist, usual)) or figure_of(
            [stroke for stroke in fresh if barred or not stroke.source.sure], False, usual
        )
        if figure is None:
            return []
        steady = not usual or usual is figure.body.source.site  # or else its own body is blinking
        figures = (len(main) > 1 and steady and not insist and members(figure, main)) or [figure]
        for part in figure.parts:
            part.source.attached = True
        parts = {part for each in figures for part in each.parts}
        figures[0].extras = [stroke for stroke in strokes if stroke not in parts]
        doubtful = any(s.shape and is_solid(s) and min(s.rect.size) > _TRIFLE for s in figures[0].extras)
        if figures == [figure] and not (figure.mosaic or doubtful) and len(fresh) == len(strokes):
            if len(self.plans) > _MAX_PLANS:
                self.plans.clear()
            inside, outside = (
                [n for n, s in enumerate(strokes) if (s in parts) is it] for it in (True, False)
            )
            span = 1.5 * (figure.box.w + figure.box.h) + 8
            self.plans[key] = _Plan(strokes.index(figure.body), inside, outside, span)
        return figures


def clumps(group: Group, window: Rect) -> tuple[list[Figure], list[Stroke]]:
    """The figures among the strokes of a group that no object owns, and the strokes that are in none."""
    found: list[list[Stroke]] = []
    figures, rest = [], []
    for stroke in group.strokes:
        if not group.told and is_too_large(stroke, group, window):
            rest.append(stroke)
        elif found and _goes_on(found[-1], stroke, group):
            found[-1].append(stroke)
        else:
            found.append([stroke])
    for clump in found:
        letter = glyph(clump[0]) if group.layer == ENTITY else ""
        figure = figure_of(clump, group.told or bool(letter))
        if figure is None:
            rest += clump
            continue
        figure.extras = [stroke for stroke in clump if stroke not in figure.parts] if clump[1:] else ()
        if letter:
            figure.kind = f"{group.site.subject or 'piece'}.{_spelled(letter)}"
        elif group.family or (group.site.grid and not group.named and not group.told):
            figure.kind = boards.kind_of(figure.body)
        figures.append(figure)
    return figures, rest


def sprawls(owner: Owner, strokes: list[Stroke], window: Rect) -> bool:
    """Whether an owner is a level, a board or a whole scene rather than a thing in one."""
    group = strokes[-1].source.group
    if group.told or "moves" in group.behaviour.signs or (len(strokes) > MANY and is_crowd(owner.name)):
        return False
    solid = [s.rect for s in strokes if s.frame == strokes[-1].frame and (s.ground or is_solid(s))]
    if len(solid) > 3 * MANY and solid[0].unionall(solid).w > 0.4 * window.w:
        return True
    return any(is_vast(rect, window) for rect in solid)


def is_vast(rect: Rect, window: Rect) -> bool:
    return rect.w > 0.7 * window.w or rect.h > 0.9 * window.h or rect.w * rect.h > 0.3 * window.w * window.h


def _goes_on(clump: list[Stroke], stroke: Stroke, group: Group) -> bool:
    """Whether a stroke is more of this thing, rather than the next one."""
    first, site = clump[0], stroke.source.site
    if stroke.source.group is not group:
        return True
    if stroke.source is first.source:
        repeats = site.figurine and bool(site.loop) and clump[-1].source is stroke.source  # as wheels do
        return repeats and stroke.rect.inflate(8 * stroke.rect.w, 8 * stroke.rect.h).colliderect(
            clump[-1].rect
        )
    reach = first.rect.inflate(first.rect.size).unionall([other.rect for other in clump])
    return reach.colliderect(stroke.rect)


def _spelled(letter: str) -> str:
    """`white_chess_king` for that symbol, which a terminal or a keyboard may lack."""
    return letter if letter.isalnum() else unicodedata.name(letter, "symbol").lower().replace(" ", "_")
