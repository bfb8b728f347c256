"""Turns figures into entities."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from pygame import Rect

from anygame_sdk.frame import Entity, Rgb
from anygame_sdk.frame_limits import MAX_NAME_LENGTH
from anygame_sdk.names import with_class
from anygame_sdk.rules import Rules
from anygame_sdk.sources.hints import Hint, HintValues
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.attributes import TEAMS
from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.track import poses, tints, varieties
from anygame_sdk.sources.pygame.track.tracks import Appearance, KindHistory, Point
from anygame_sdk.sources.states import StateTracker

if TYPE_CHECKING:
    from anygame_sdk.sources.pygame.sorting import Sorted

_NO_HINT = Hint(HintValues())
_MAX_KINDS = 1000
_MAX_APPEARANCES, _MAX_SHARED = 50_000, 64
_COVER_CELLS = 320  # the width of the grid on which overlaps are counted


class EntityBuilder:
    def __init__(self, rules: Rules, spent: list[object]) -> None:
        self._spent = spent
        self.names: dict[str, None] = {}  # every kind so far, in order
        self._kinds: dict[str, KindHistory] = defaultdict(KindHistory)
        self._states = StateTracker()
        self._shared: dict[Appearance, Appearance] = {}
        self._numbers: dict[int, int] = {}  # of the appearances so far, by the hash of their strokes
        self._count = self._appearances = 0
        self._era = 0  # how many configs there have been
        self.configure(rules)

    def configure(self, rules: Rules) -> None:
        """Start the list of kinds afresh. Ids go on."""
        self.names, self._era = {}, self._era + 1
        self._rules = rules
        self._new_names = set(rules.kinds.entries.values())

    def build(self, figures: list[Figure], offset: Point, frame: int, time: float) -> tuple[Entity, ...]:
        """`figures` are in draw order; `offset` is the camera's. This loop is much of a crowd's cost."""
        if newborns := [figure for figure in figures if not figure.track.id]:
            self._meet(newborns, figures)
        entities, states = [], {}
        (left, top), turn, era, spent = offset, poses.heading, self._era, self._spent
        for order, figure in enumerate(figures):
            track, body, hint = figure.track, figure.body, figure.hint or _NO_HINT
            box = figure.box
            x, y, width, height = box.x, box.y, box.w, box.h
            track.rect, track.seen = body.rect, frame
            shown = track.appearance
            if shown is None or track.figure is not figure:
                if len(figure.parts) > 1 or body.shape is None or body.shape.layout not in ("R", "Pr"):
                    strokes = _strokes(figure, x, y)
                else:
                    strokes = (body.shape, body.color, width, height, body.args[1:], body.alpha)
                drawing = (strokes, figure.kind, hint.values, era)
                if shown is None or shown.drawing != drawing:
                    shown = self._appearance(figure, drawing, time)
                track.figure = None if body.owner else figure  # an owner would be in a cycle
            across, down = x + shown.across + left, y + shown.down + top
            if figure.drift:
                track.advance(across + figure.drift[0], down + figure.drift[1], 0.0, time, shown.span)
            else:
                track.advance(across, down, 0.0, time, shown.span)
            if state := hint.values.state or (body.owner and body.owner.state):
                states[track.id] = state
            if spent:
                spent.pop()
            entities.append(Entity(
                track.id, shown.kind, (x, y, width, height), order, (across, down, 0.0), shown.size,
                turn(track, shown) if hint.heading is None else hint.heading, shown.flip, shown.height,
                track.velocity, track.distance, track.visible, shown.color, shown.tint, shown.opacity, None,
                "idle", 0.0, 0.0, track.team, shown.number,
            ))  # fmt: skip
        self._states.fill(entities, time, states)
        return tuple(entities)

    def _meet(self, newborns: list[Figure], figures: list[Figure]) -> None:
        """All of a frame's newborns are seen before any is named."""
        if len(self._kinds) > 4 * _MAX_KINDS:  # a game that names a new kind for each entity
            self._kinds.clear()
        if not all(self._kinds[figure.kind].crowds for figure in newborns):
            for name, count in Counter(figure.kind for figure in figures).items():
                self._kinds[name].crowds |= count > 1
        for figure in newborns:
            figure.track.id = self._count = self._count + 1
            if not tints.is_white(color := tints.seen(figure)[0]):
                varieties.notice(self._kinds[figure.kind], color)

    def _number(self, strokes: tuple[Any, ...]) -> int:
        """A count, since a hash could give away a picture that has not been shown."""
        if (key := hash(strokes)) not in self._numbers:
            if len(self._numbers) > _MAX_APPEARANCES:
                self._numbers.clear()
            self._numbers[key] = self._appearances = self._appearances + 1
        return self._numbers[key]

    def _appearance(self, figure: Figure, drawing: tuple[Any, ...], time: float) -> Appearance:
        """Work out how an entity looks. Its track keeps that, if the same drawing always gives it."""
        track, body, kind = figure.track, figure.body, self._kinds[figure.kind]
        track.site = body.source.site
        color, tint, steady = tints.colour(figure, kind, time)
        name = self._named(figure.kind, figure, color, time)
        centre, size, turn = poses.measure(figure, kind)
        _, flip, height, told_tint, opacity, _ = (figure.hint or _NO_HINT).values
        listed = self._rules.height_of(name)
        if height is None:
            height = size[1] if listed is None else listed
        if opacity is None:
            opacity = body.alpha / 255 * (body.picture.measures.peak / 255 if body.picture else 1.0)
        if flip is None:
            flip = body.content is not None and body.content.flip
        shown = Appearance(
            drawing, name, centre[0] - figure.box.x, centre[1] - figure.box.y, (*size, 0.0), min(size), turn,
            flip, height, color, told_tint or tint, opacity, poses.barrel(figure, centre, kind),
            body.content is not None and body.content.half_turn, kind, self._number(drawing[0]),
        )  # fmt: skip
        if len(self._shared) > _MAX_SHARED:
            self._shared.clear()
        shown = self._shared.setdefault(shown, shown)
        track.appearance = shown if steady and track.variety is not None else None
        return shown

    def _named(self, name: str, figure: Figure, color: Rgb, time: float) -> str:
        """An entity's kind, with its variety."""
        track, kind = figure.track, self._kinds[name]
        if track.variety is None and ("white" in kind.colors or not tints.may_be_flash(track, time)):
            varieties.notice(kind, color)
            track.variety = "" if figure.hint else varieties.suffix(kind, color)
        owner = figure.body.owner
        if track.team is None and (track.variety or (owner and not set(TEAMS).isdisjoint(owner.splitters))):
            track.team = color
        if track.variety and not self._is_settled(name):
            name = self._rules.kinds.get(name + track.variety) or name + track.variety
        name = name[:MAX_NAME_LENGTH]
        if name not in self.names:
            name = name if len(self.names) < _MAX_KINDS else "other"
            self.names[name] = None
        return name

    def _is_settled(self, kind: str) -> bool:
        """Whether agr.toml has spoken for it, so that its colours do not split it."""
        names = with_class(kind)
        return not self._new_names.isdisjoint(names) or self._rules.split.find(*names) is not None


def _strokes(figure: Figure, x: int, y: int) -> tuple[Any, ...]:
    """All that its parts draw, about the corner of its box."""
    found = []
    for part in figure.parts:
        left, top, width, height = part.rect
        if part.shape is None:
            form: Any = part.picture and part.picture.digest, part.blend, part.content and part.content.flip
        elif part.shape.layout in ("R", "Pr"):
            form = part.shape, part.args[1:]
        else:
            form = part.shape, part.filled, *[(int(px) - x, int(py) - y) for px, py in part.points()]
        found.append((left - x, top - y, width, height, part.color, part.alpha, form))
    return tuple(found)


def set_visible(entities: tuple[Entity, ...], sorting: Sorted, window: Rect) -> None:
    """The share of each box that is in the window, and under no later entity's box or scenery."""
    if not entities:
        return
    step = max(1, window.w // _COVER_CELLS)
    grid = native.opaque((-(-window.w // step), -(-window.h // step)))
    numbers, rects = list(range(1, len(entities) + 1)), [entity.box for entity in entities]
    for before, wall in reversed(sorting.front):
        numbers.insert(before, 0)
        rects.insert(before, wall.shown)  # type: ignore[arg-type]  # a Rect reads as a box
    boxes = np.fromiter(chain.from_iterable(rects), np.int64).reshape(-1, 4) // step
    corners, sizes = boxes[:, :2], np.maximum(boxes[:, 2:], 1)
    low, high = corners.clip(0, grid.get_size()), (corners + sizes).clip(0, grid.get_size())
    cells = iter(np.hstack([low, high - low]).ravel().tolist())
    for number, rect in zip(numbers, zip(cells, cells, cells, cells, strict=True), strict=True):
        native.fill(grid, number, rect)
    owners = native.words(grid).ravel()
    counts = np.bincount(owners[owners != 0], minlength=len(entities) + 1)[1:]
    shares = counts / sizes.prod(1)[np.array(numbers) > 0]
    for entity, figure, share in zip(entities, sorting.figures, shares.tolist(), strict=True):
        entity.visible = figure.track.visible = share
