"""The sprites of a 2D game in a look that has a finish."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

from anygame_sdk.frame import Entity, EntityDrawing, Frame, Shape
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.cast import GAME, Cast, KindArt
from anygame_sdk.looks.casting.words import stem, stems, words_in
from anygame_sdk.looks.draw_list import Blit
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.colors import BLACK, luma
from anygame_sdk.looks.look import Subject
from anygame_sdk.looks.painting.accessories import is_inside
from anygame_sdk.looks.painting.actors import Placed
from anygame_sdk.looks.painting.aiming import aims_in
from anygame_sdk.looks.painting.builds import room_of
from anygame_sdk.looks.painting.chains import Cell, links_of
from anygame_sdk.looks.painting.covers import uncovered
from anygame_sdk.looks.painting.crafts import is_paddle
from anygame_sdk.looks.painting.drawn_actors import Stage
from anygame_sdk.looks.painting.exits import Exits
from anygame_sdk.looks.painting.outfits import UNCAST, Outfit, Outfitter
from anygame_sdk.looks.painting.panes import cropped, pane_of
from anygame_sdk.looks.painting.stamp_cache import StampCache
from anygame_sdk.looks.painting.things import PADDLE
from anygame_sdk.looks.prepared import NOTHING, Prepared

#: Starts work on another thread, and says whether it could.
Behind = Callable[[Callable[[], object]], bool]

SLICE_SECONDS = 0.002
_STROKE_SECONDS = 2.5e-5  # reckoned, for deciding what to do with one
_CROWD = 300  # with more entities than this, they take half as many poses and headings
_CHAINS, _LINKS = stems("kind_words", "chains"), stems("kind_words", "links")
_INSECTS = {stem(word) for word in ("centipede", "millipede", "caterpillar")}
_PITS = {stem(word) for word in ("pit", "hole", "gap", "chasm")}
_STANDING = ("hero", "enemy", "tower")
_FLOORLESS = ("space", "sky", "underwater")
_DARK = 0.26  # the ground's luma, midway between the game's and the look's
_NOTHING_DRAWN = EntityDrawing((), ())
_MAX_STALE = 0.1  # game seconds for which an entity may keep an old outfit, in a frame with too many new ones
_MAX_REMEMBERED = 100_000  # entities and appearances


class EntityComposer:
    """With `live`, a frame spends only `SLICE_SECONDS` on new art, and shows plainer art in its place.

    With `behind`, a subject's sheet is decoded there, and its entities keep their own shapes meanwhile.
    """

    def __init__(
        self,
        finish: Finish,
        subjects: Mapping[str, Subject],
        art: UserArt | None = None,
        *,
        live: bool = False,
        behind: Behind | None = None,
        prepared: Prepared = NOTHING,
    ) -> None:
        self._finish, self._subjects, self._behind = finish, subjects, behind
        self._art = art or UserArt()
        self._decoded: dict[str, bool] = {}  # for each subject that has been asked for
        self._seconds = SLICE_SECONDS if live else math.inf
        self._cache = StampCache(finish, self._seconds, prepared)
        self._exits = Exits(finish)
        self._stage = Stage(False, False, 0)
        self._outfitter = Outfitter(finish, subjects, self._art, self._stage)
        self._kinds: Mapping[str, KindArt] = {}
        self._outfits: BoundedCache[Hashable, Outfit] = _no_outfits()
        self._snake_kinds: set[str] = set()
        self._snakes: tuple[list[Cell], list[Placed]] = [], []  # as last drawn
        self._links: BoundedCache[Hashable, list[Cell]] = BoundedCache.of_values(
            lambda links: 200 * len(links), 2 << 20
        )
        self._paddles: dict[str, bool] = {}  # whether each kind was one when it was first seen
        self._sides: dict[int, int] = {}
        self._worn: dict[int, tuple[Outfit, float]] = {}  # the last new outfit of each entity, and its time
        self._seen: set[int] = set()
        self._deciding = 0.0  # seconds spent on outfits in this frame

    @property
    def is_ready(self) -> bool:
        """Whether nothing in the last frame was standing in for other art."""
        return not self._cache.stood_in

    def compose(self, frame: Frame, cast: Cast, painted: Container[int] = ()) -> list[Blit]:
        """The frame's sprites, back to front, but for the entities that were `painted` as scenery."""
        self._follow(frame, cast)
        self._cache.stood_in = False
        covers = frame.drawing.covers if frame.entities and isinstance(frame.stored, DrawnPasses) else {}
        known_outfit, known_stamp, time, sides = (
            self._outfits.get,
            self._cache.stamps.get,
            frame.time,
            self._sides,
        )
        step = 2 if len(frame.entities) > _CROWD else 1
        cells = self._snake_cells(frame) if self._snake_kinds else None
        blits, is_split = list[Blit](), bool(frame.camera.panes)
        for actor, gone, x, y in self._exits.of(frame, cast.kinds):
            request = actor.request(gone, time, sides, step)
            if stamp := known_stamp(request) or self._cache.missing(request):
                blits.append((stamp[0], (x + stamp[1], y + stamp[2])))
        ordered = frame.entities if step > 1 or self._stage.side_on else self._by_depth(frame)
        if step == 1 and (aims := aims_in(frame, cast)):
            ordered = [replace(each, heading=aims[each.id]) if each.id in aims else each for each in ordered]
        for entity in (e for e in ordered if e.id not in painted) if painted else ordered:
            key = entity.kind, entity.appearance, entity.color, entity.state, entity.box[1] > 0
            outfit = known_outfit(key) or self._outfit(frame, entity, key)
            x, y, _, _ = entity.box
            if cells and entity.id in cells:
                outfit, x, y = outfit._replace(actors=cells[entity.id]), 0, 0
            first = len(blits)
            for actor, across, down in outfit.actors:
                request = actor.request(entity, time, sides, step)
                stamp = (
                    known_stamp(request) or self._cache.missing(request) or (actor.plain and actor.plain())
                )
                if not stamp:
                    blits[first:] = self._plain(outfit, x, y)
                    break
                blits.append((stamp[0], (x + across + stamp[1], y + down + stamp[2])))
            if covers and entity.id in covers:
                blits[first:] = [(uncovered(*blit, covers[entity.id]), blit[1]) for blit in blits[first:]]
            if is_split:
                pane = pane_of(entity, frame)
                blits[first:] = [blit for each in blits[first:] if (blit := cropped(each, pane))]
        self._cache.end_frame()
        return blits

    def _by_depth(self, frame: Frame) -> list[Entity]:
        """Drawn figures of one role swap places, so that in a crowd each face is clear of those behind."""
        entities, crowds = list(frame.entities), defaultdict[str, list[int]](list)
        for place, entity in enumerate(entities):
            part = self._kinds.get(entity.kind, UNCAST)
            if part.source in ("library", "user") and part.role in _STANDING and not part.marked:
                crowds[part.role].append(place)
        for places in crowds.values():
            crowd = sorted((entities[place] for place in places), key=lambda each: each.box[1] + each.box[3])
            for place, entity in zip(places, crowd, strict=True):
                entities[place] = entity
        return entities

    def _follow(self, frame: Frame, cast: Cast) -> None:
        """Forget what a new Cast or window has made wrong."""
        stage = Stage(
            cast.view == "side", cast.setting not in _FLOORLESS, max(frame.size), _is_dark(frame, cast)
        )
        if stage != self._stage:
            self._stage, self._outfits = stage, _no_outfits()
            self._outfitter, self._snakes = (
                Outfitter(self._finish, self._subjects, self._art, stage),
                ([], []),
            )
        if cast.kinds is not self._kinds and cast.kinds != self._kinds:
            self._outfits = _no_outfits()
            self._paddles = {kind: True for kind, is_one in self._paddles.items() if is_one}
            self._snake_kinds = {kind for kind, part in cast.kinds.items() if _is_snake(kind, part, cast)}
        self._kinds, self._deciding = cast.kinds, 0.0
        if len(self._sides) + len(self._worn) + len(self._seen) > _MAX_REMEMBERED:
            self._sides = {e.id: self._sides[e.id] for e in frame.entities if e.id in self._sides}
            self._worn.clear()
            self._seen.clear()

    def _snake_cells(self, frame: Frame) -> dict[int, list[Placed]]:
        """Entities that are cells of snakes. The first is given the actors of all."""
        members, cells = list[Entity](), list[Cell]()
        for entity in frame.entities:
            if entity.kind in self._snake_kinds:
                key = entity.kind, entity.appearance, entity.color, entity.state, entity.box[1] > 0
                outfit = self._outfits.get(key) or self._outfit(frame, entity, key)
                if not (links := self._links.get(key) if entity.appearance else None):
                    links = [cell._replace(at=cell.at - outfit.corner) for cell in links_of(outfit.strokes)]
                    self._links.put(key, links)
                heading = round(entity.heading, 1) if entity.distance and len(links) < 3 else None
                members += [entity] * bool(links)
                cells += [
                    Cell(c.at + complex(*entity.box[:2]), c.side, c.color, c.is_marked, heading)
                    for c in links
                ]
        if not members:
            return {}
        if cells != self._snakes[0]:
            is_insect = not _INSECTS.isdisjoint(words_in(members[0].kind))
            self._snakes = cells, self._outfitter.snakes(cells, "insect" if is_insect else "snake")
        return {entity.id: [] for entity in members} | {members[0].id: self._snakes[1]}

    def _outfit(self, frame: Frame, entity: Entity, key: Hashable) -> Outfit:
        worn = self._worn.get(entity.id)
        if self._deciding > self._seconds and worn and 0 <= frame.time - worn[1] < _MAX_STALE:
            return worn[0]
        part = self._kinds.get(entity.kind, UNCAST)
        if is_early := part.source == "look" and not self._is_decoded(part.art):
            part, self._cache.stood_in = KindArt(GAME, part.role, source="game"), True
        is_cut_out = part.source == "game" and "color" in frame.stored and "instance" in frame.stored
        is_known = entity.appearance or is_cut_out or frame.has_strokes("entities")
        drawing = frame.drawing.of(entity) if is_known else _NOTHING_DRAWN
        left, top = frame.camera.offset
        middle = complex(entity.position[0] - left, entity.position[1] - top)
        self._outfitter.ground = frame.materials[0].color if frame.materials else None
        if part.source == "library" and entity.kind not in self._outfitter.rooms:
            self._outfitter.rooms[entity.kind] = room_of(entity, frame)
        if part.source == "game" and not part.carving and not self._stage.side_on:
            if entity.kind not in self._paddles:
                self._paddles[entity.kind] = is_paddle(entity, frame, self._kinds)
            part = replace(part, carving=PADDLE) if self._paddles[entity.kind] else part
        outfit = self._outfitter.outfit(entity, part, drawing, middle)
        if (
            part.source == "game"
            and not part.carving
            and (_is_unseen(frame, drawing) or (self._stage.side_on and _is_gap(entity, frame)))
        ):
            outfit = outfit._replace(actors=[])
        if is_early:
            return outfit
        if entity.appearance and hash(key) in self._seen:  # many never recur, and would burden the collector
            self._outfits.put(key, outfit)
        self._seen.add(hash(key))
        self._worn[entity.id] = outfit, frame.time
        self._deciding += _STROKE_SECONDS * (2 + len(drawing.strokes))
        return outfit

    def _is_decoded(self, name: str) -> bool:
        def decode() -> None:
            with suppress(Exception):  # the frame that reads the sheet next will report it
                self._subjects[name].sheet  # noqa: B018
            self._decoded[name] = True

        if name not in self._decoded:
            self._decoded[name] = False
            if not (self._behind and self._behind(decode)):
                self._decoded[name] = True
        return self._decoded[name]

    def _plain(self, outfit: Outfit, x: int, y: int) -> list[Blit]:
        stamps = [
            (actor.plain(), across, down)
            for actor, across, down in self._outfitter.plain(outfit)
            if actor.plain
        ]
        return [(bitmap, (x + across + left, y + down + top)) for (bitmap, left, top), across, down in stamps]


def _is_snake(kind: str, part: KindArt, cast: Cast) -> bool:
    links = _CHAINS | _INSECTS | (_LINKS if cast.setting == "garden" else frozenset())
    is_named = not links.isdisjoint(words_in(kind)) and part.role != "pickup"
    return part.source == "game" and (is_named or part.carving == "snake")


def _is_unseen(frame: Frame, drawing: EntityDrawing) -> bool:
    """Whether it is a black box on a black window, as a puzzle's empty cell is."""
    box = drawing.strokes[0] if len(drawing.strokes) == 1 else None
    if not (isinstance(box, Shape) and box.form == "rect" and box.color == BLACK and frame.materials):
        return False
    under = [s for s in frame.drawing.layer("scenery") if isinstance(s, Shape) and is_inside(box.box, s.box)]
    return bool(under) and under[-1].color == BLACK


def _is_gap(entity: Entity, frame: Frame) -> bool:
    """Whether it is a dark pit with only the sky behind it, so that the ground shows where it is."""
    if _PITS.isdisjoint(words_in(entity.kind)) or max(entity.color) > 60 or not frame.has_strokes("scenery"):
        return False
    x, y, width, height = entity.box
    across = (max(x, 0) + min(x + width, frame.size[0])) // 2
    middle = across, min(y + height // 2, frame.size[1] - 2), 1, 1
    under = [part for part in frame.drawing.layer("scenery") if is_inside(middle, part.box)]
    is_low = y + height >= frame.size[1] - 2
    return is_low and bool(under) and isinstance(under[-1], Shape) and under[-1].box[3] > 0.8 * frame.size[1]


def _is_dark(frame: Frame, cast: Cast) -> bool:
    if not frame.materials:
        return False
    raw, art = frame.materials[0].color, cast.materials.get(frame.materials[0].name)
    return (luma(raw) + luma((art and art.color) or raw)) / 2 < _DARK


def _no_outfits() -> BoundedCache[Hashable, Outfit]:
    return BoundedCache.of_values(
        lambda outfit: 80 * len(outfit.actors) + 400 * len(outfit.strokes), 16 << 20
    )
