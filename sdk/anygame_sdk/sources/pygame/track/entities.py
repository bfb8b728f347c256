"""Turns figures into entities."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
from pygame import Rect

from anygame_sdk.frame import Entity, Rgb, Vec3
from anygame_sdk.frame_limits import MAX_NAME_LENGTH
from anygame_sdk.names import with_class
from anygame_sdk.rules import Rules
from anygame_sdk.sources.hints import Hint, HintValues
from anygame_sdk.sources.motion import MotionTracker
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.parts import Figure
from anygame_sdk.sources.pygame.track import poses, tints, varieties
from anygame_sdk.sources.pygame.track.tracks import KindHistory, Point

_NO_HINT = Hint(HintValues())
_MAX_KINDS = 1000
_COVER_CELLS = 320  # the width of the grid on which overlaps are counted


@dataclass(slots=True)
class Appearance:
    """All of an entity that does not depend on where it is."""

    drawing: tuple[Any, ...]  # what it was worked out from
    kind: str
    across: float  # from the corner of its body's rect to its centre
    down: float
    size: Vec3
    span: float  # its shorter side
    turn: float | None
    flip: bool
    height: float
    color: Rgb
    tint: tuple[int, int, int, int]
    opacity: float


class EntityBuilder:
    def __init__(self, rules: Rules, kinds: dict[str, KindHistory]) -> None:
        self.names: dict[str, None] = {}  # every kind so far, in order
        self._kinds = kinds
        self._motion = MotionTracker()
        self._count = 0
        self._era = 0  # how many configs there have been
        self.configure(rules)

    def configure(self, rules: Rules) -> None:
        """Start the list of kinds afresh. Ids go on."""
        self.names, self._era = {}, self._era + 1
        self._rules = rules
        self._new_names = set(rules.kinds.entries.values())

    def build(
        self, figures: list[tuple[str, Figure]], offset: Point, frame: int, time: float
    ) -> tuple[Entity, ...]:
        """`figures` are in draw order; `offset` is the camera's."""
        for name, count in Counter(map(itemgetter(0), figures)).items():
            self._kinds[name].crowds |= count > 1
        for name, figure in figures:  # all of a frame's newborns are seen before any is named
            if not figure.track.id and not tints.is_white(color := tints.seen(figure)[0]):
                varieties.notice(self._kinds[name], color)
        entities = []
        (left, top), move, era = offset, self._motion.update, self._era
        for order, (name, figure) in enumerate(figures):
            track, body, parts = figure.track, figure.body, figure.parts
            rect, hint = body.rect, body.source.hint or _NO_HINT
            x, y, width, height = box = (rect.x, rect.y, rect.w, rect.h)
            track.rect, track.seen, track.site = rect, frame, body.source.site
            paint: Any = body.color
            if len(parts) > 1:
                whole, paint = rect.unionall([part.rect for part in parts]), tints.seen(figure)
                box = (whole.x, whole.y, whole.w, whole.h)
            drawing = (name, body.picture, body.shape, paint, width, height, body.alpha, hint.values, era)
            shown = track.appearance
            if shown is None or shown.drawing != drawing:
                shown = self._appearance(name, figure, drawing, time)
            centre_x, centre_y = x + shown.across, y + shown.down
            position = (centre_x + left, centre_y + top, 0.0)
            velocity, distance = move(track.id, position, time, shown.span)
            heading = hint.heading
            if heading is None:
                heading = poses.heading(
                    figure, self._kinds[name], (centre_x, centre_y), position[:2], shown.turn
                )
            entities.append(Entity(
                track.id, shown.kind, box, order, position, shown.size, heading, shown.flip, shown.height,
                velocity, distance, track.visible, shown.color, shown.tint, shown.opacity, None,
                "hurt" if shown.tint[3] else "move" if any(velocity) else "idle", 0.0, time - track.since,
                shown.color if track.variety else None, _fingerprint(parts, x, y),
            ))  # fmt: skip
        self._motion.sweep(time)
        return tuple(entities)

    def _appearance(self, name: str, figure: Figure, drawing: tuple[Any, ...], time: float) -> Appearance:
        """Work out how an entity looks. Its track keeps that, if the same drawing always gives it."""
        track, body, kind = figure.track, figure.body, self._kinds[name]
        if not track.id:
            track.id = self._count = self._count + 1
        color, tint, steady = tints.colour(figure, kind, time)
        name = self._named(name, figure, color, time)
        centre, size, turn = poses.measure(figure, kind)
        _, flip, height, told_tint, opacity, _ = (body.source.hint or _NO_HINT).values
        listed = self._rules.height_of(name)
        if height is None:
            height = size[1] if listed is None else listed
        if opacity is None:
            opacity = body.alpha / 255 * (body.picture.measures.peak / 255 if body.picture else 1.0)
        if flip is None:
            flip = body.content is not None and body.content.flip
        shown = Appearance(
            drawing, name, centre[0] - body.rect.x, centre[1] - body.rect.y, (*size, 0.0), min(size), turn,
            flip, height, color, told_tint or tint, opacity,
        )  # fmt: skip
        fixed = steady and track.variety is not None and not (figure.mosaic or poses.has_corners(body))
        track.appearance = shown if fixed else None
        return shown

    def _named(self, name: str, figure: Figure, color: Rgb, time: float) -> str:
        """An entity's kind, with its variety."""
        track, kind = figure.track, self._kinds[name]
        if track.variety is None and ("white" in kind.colors or not tints.may_be_flash(track, time)):
            varieties.notice(kind, color)
            track.variety = "" if figure.body.source.hint else varieties.suffix(kind, color)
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


def _fingerprint(parts: list[Any], x: int, y: int) -> int:
    places = [
        (s.rect.x - x, s.rect.y - y, s.rect.w, s.rect.h, *s.color, s.alpha, s.filled)
        + (s.picture.measures.color if s.picture else ())
        + tuple(round(n) for px, py in s.points() for n in (px - x, py - y))
        for s in parts
    ]
    return hash(tuple(places)) & 0xFFFFFFFFFFFF or 1


def set_visible(entities: tuple[Entity, ...], figures: list[tuple[str, Figure]], window: Rect) -> None:
    """The share of each box that is in the window and under no later box."""
    if not entities:
        return
    step = max(1, window.w // _COVER_CELLS)
    grid = native.opaque((-(-window.w // step), -(-window.h // step)))
    boxes = (
        np.fromiter(chain.from_iterable([entity.box for entity in entities]), np.int64).reshape(-1, 4) // step
    )
    corners, sizes = boxes[:, :2], np.maximum(boxes[:, 2:], 1)
    low, high = corners.clip(0, grid.get_size()), (corners + sizes).clip(0, grid.get_size())
    cells = iter(np.hstack([low, high - low]).ravel().tolist())
    for number, rect in enumerate(zip(cells, cells, cells, cells, strict=True), 1):
        native.fill(grid, number, rect)
    owners = native.words(grid).ravel()
    counts = np.bincount(owners[owners != 0], minlength=len(entities) + 1)[1:]
    for entity, (_, figure), share in zip(entities, figures, (counts / sizes.prod(1)).tolist(), strict=True):
        entity.visible = figure.track.visible = share
