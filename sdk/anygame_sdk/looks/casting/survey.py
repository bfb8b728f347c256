"""Gathers what a 2D game says about itself: its names, title, words, figures, layout and motion."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Entity, Frame
from anygame_sdk.frame.strokes import Text
from anygame_sdk.looks.casting.conduct import is_vague, renamed
from anygame_sdk.looks.casting.drawings import drawings
from anygame_sdk.looks.casting.figures import Figure, size_of, turn_of
from anygame_sdk.looks.casting.kind_names import read_name, things_in
from anygame_sdk.looks.casting.layout import STARTS, afloat, layout_of
from anygame_sdk.looks.casting.names import role_named
from anygame_sdk.looks.casting.scoring import KIND, NAME, SCREEN, TITLE, Tags, want
from anygame_sdk.looks.casting.sightings import Sighting
from anygame_sdk.looks.casting.traits import Traits, by_kind
from anygame_sdk.looks.casting.words import all_words_in, stems, words_in
from anygame_sdk.names import NameTable, with_class

ACTORS = ("hero", "enemy", "boss", "ally", "unit")

_ROUTINE = stems("game_words", "routine")  # any game may show these
_GENRES = stems("game_words", "genres")
_DEFAULT_TITLE = "pygame window"
_MAX_WORDS = 2000
_HERO_SEARCH = 400  # entities
_MAX_TEXTS = 60  # that are read of one frame
_MAX_SCRAPS = 16  # entities in one figure
_HUB = 3  # a screen that names so many sorts of game is a menu of them
_MAX_LAYOUTS = 8  # that are read of one game
#: In game seconds:
_WATCH = 3.0  # for which a kind's motion is followed
_CLOSELY = 0.5  # in every frame, at first
_GLANCES = 0.1  # and then this far apart
_PATIENCE = 30.0  # or while it may be a player who has yet to move
_JUMPS = 120.0  # in which a jump is looked for
_TURNS = 0.2  # between looks at whether the hero has turned
_TURNED = 0.7  # radians; less is only banking


class News(NamedTuple):
    """What one frame brought."""

    kinds: list[str]  # new ones
    scene: bool  # its layout was read
    cut: bool  # and it has only new kinds
    learnt: bool  # anything at all was added


class Survey:
    def __init__(self, descriptions: Mapping[str, str], words: Mapping[str, float]) -> None:
        self.title = ""
        self.words: Tags = dict(words)
        self.layout: Tags = {}
        self.kinds: dict[str, Sighting] = {}
        self.hero: str | None = None  # the kind that the player steers
        self.played = 0.0  # game seconds since the first entity
        self._descriptions = NameTable(descriptions)
        self._watched: list[str] = []
        self._began, self._materials, self._layouts = 0.0, 0, 0
        self._read_at, self._interval = -math.inf, 0.25
        self._has_level = False  # `layout` is of a scene with the hero in it
        self._turn: float | None = None  # of the hero, as first drawn
        self._turn_at = self._followed_at = self._follow_at = -math.inf

    def watch(self, frame: Frame, *, scenes: bool, jumps: bool, turns: bool) -> News:
        """Take in the game's next frame. The flags ask for layouts, and for the hero's jumps and turns."""
        known, begins = len(self.words) + len(self.layout), bool(frame.entities) and not self.kinds
        self._began = self._began if self.kinds else frame.time
        self.played = frame.time - self._began
        are_known = self.kinds.keys() >= set(frame.kinds or (entity.kind for entity in frame.entities))
        is_due = bool(self._watched) and not self._followed_at <= frame.time < self._follow_at
        new, is_cut = self._follow(frame) if is_due or not are_known else ([], False)
        has_changed = (
            is_cut
            or len(frame.materials) > self._materials
            or (not self._has_level and self._shows_hero(frame))
        )
        is_scene = scenes and (begins or (has_changed and self._layouts < _MAX_LAYOUTS))
        if is_scene:
            self._read_layout(frame)
        if is_scene or new or (scenes and frame.time - self._read_at >= self._interval):
            self._read_words(frame)
        jumps = jumps and self.played < _JUMPS and "#jump" not in self.layout
        turns = turns and abs(frame.time - self._turn_at) >= _TURNS
        if (jumps or turns) and (hero := self._hero_in(frame)):
            if jumps and hero.state == "jump":
                self.layout["#jump"] = 1.0
            if turns:
                self._look_for_turn(frame, hero)
        learnt = is_scene or bool(new) or len(self.words) + len(self.layout) != known
        return News(new, is_scene, is_scene and is_cut, learnt)

    @property
    def is_rally(self) -> bool:
        """Whether its only actors are plain bars, with a ball between them: they are paddles."""
        actors = [seen for seen in self.kinds.values() if seen.name.part in ACTORS]
        bars = [seen.figure for seen in actors if seen.figure.detail == "bare" and not seen.name.noun]
        is_flat = all(not bar.is_disc and bar.elongation >= 2 for bar in bars)
        has_ball = any(seen.name.part == "ball" for seen in self.kinds.values())
        is_thin = any(bar.elongation >= 3 for bar in bars)
        return has_ball and is_flat and is_thin and len(bars) == len(actors) and "#jump" not in self.layout

    def _shows_hero(self, frame: Frame) -> bool:
        return self.hero is not None and self.kinds[self.hero].shown and self._hero_in(frame) is not None

    def _hero_in(self, frame: Frame) -> Entity | None:
        """Games draw their hero first or last, so it is soon found from the two ends of a crowd."""
        ends = chain.from_iterable(zip(frame.entities, reversed(frame.entities), strict=True))
        return next((each for each in islice(ends, _HERO_SEARCH) if each.kind == self.hero), None)

    def _look_for_turn(self, frame: Frame, hero: Entity) -> None:
        turn = turn_of(frame, hero)
        self._turn_at, self._turn = frame.time, turn if self._turn is None else self._turn
        if turn is not None and self._turn is not None and math.cos(turn - self._turn) < math.cos(_TURNED):
            self.layout["#steered"] = 1.0

    def _follow(self, frame: Frame) -> tuple[list[str], bool]:
        """The new kinds, and whether the frame has no others."""
        groups = by_kind(frame)
        new = [kind for kind in groups if kind not in self.kinds]
        for kind in new:
            self._meet(kind, groups[kind][0], frame)
        for kind in self._watched:
            seen = self.kinds[kind]
            if entities := groups.get(kind):
                seen.look_at(entities, frame)
            may_be_hero = kind == self.hero or (seen.first and seen.traits.crowd == 1 and is_vague(seen))
            since = seen.stirred if may_be_hero and seen.stirred is not None else seen.appeared
            waited = 0.0 if since is None or not seen.shown else frame.time - since
            seen.watched = 0 <= waited < (_PATIENCE if may_be_hero and not seen.directions else _WATCH)
        self._watched = [kind for kind in self._watched if self.kinds[kind].watched]
        names = renamed(self.kinds, self.words)
        for kind, name in names.items():
            self.kinds[kind].name = name
            self._hear([name.noun], TITLE if name.is_link else KIND)
        if new or names or self.hero is None or self.kinds[self.hero].name.part != "hero":
            self.hero = self._find_hero()
        is_close = any(frame.time - self.kinds[kind].traits.since < _CLOSELY for kind in self._watched)
        self._followed_at, self._follow_at = frame.time, frame.time + (0 if is_close else _GLANCES)
        return new, 0 < len(new) == len(groups)

    def _find_hero(self) -> str | None:
        """The kind that is so named, or else a lone one that was there at the start."""
        lone = []
        for kind, seen in self.kinds.items():
            if seen.name.part == "hero":
                return kind
            is_lone = seen.first and seen.traits.crowd == 1 and seen.name.part in ("", "unit")
            if is_lone and not seen.name.is_shape and role_named(kind) in (None, "hero", "vehicle", "enemy"):
                lone.append(kind)
        return max(lone, key=lambda kind: bool(self.kinds[kind].directions), default=None)

    def _meet(self, kind: str, entity: Entity, frame: Frame) -> None:
        description = self._descriptions.get(*with_class(kind)) or ""
        name, traits = read_name(kind, description), Traits(kind, frame.time, entity.team or entity.color)
        if name.part and not (name.noun or name.words):  # `draw_car` may draw it, or a label name it
            own = (each.names for each in frame.evidence if each.name == with_class(kind)[1])
            labels = frame.drawing.of(entity).effects if frame.has_strokes("effects") else ()
            said = [*next(own, ()), *(each.words for each in labels if isinstance(each, Text))]
            name = replace(name, words=tuple(things_in(" ".join(said))))
        (x, y, width, height), first = entity.box, self.played < 0.5
        start = (x + width / 2) / frame.size[0], (y + height / 2) / frame.size[1]
        self.kinds[kind] = Sighting(
            name, description, traits, Figure(*size_of(entity)), first, start, is_scrap=_is_scrap(kind, frame)
        )
        self._watched.append(kind)
        self._hear([name.noun or name.part_word], KIND)
        self._hear(name.words, NAME if name.part in ("", *ACTORS) else SCREEN / 2)

    def _read_layout(self, frame: Frame) -> None:
        hero = next((each for each in frame.entities if each.kind == self.hero), None)
        actors = [
            each for each in frame.entities if each is hero or self.kinds[each.kind].name.part in ACTORS
        ]
        found = layout_of(frame, hero, actors[:50])
        if (
            frame.entities and self._has_level and hero and self.kinds[hero.kind].traits.since < frame.time
        ):  # a later level, or more of this one
            self.layout = {tag: found[tag] for tag in found if tag not in STARTS} | self.layout
        elif (
            hero or not self.kinds or (frame.entities and not self._has_level)
        ):  # a menu that comes after play says nothing of its place
            moves = {tag: 1.0 for tag in ("#jump", "#steered") if tag in self.layout}
            self.layout, self._has_level = found | moves, self._shows_hero(frame)
        for kind, entities in by_kind(frame).items() if "material" in frame.stored else ():
            if self.kinds[kind].name.part in ("obstacle", "enemy"):
                self.kinds[kind].afloat = afloat(frame, entities[:_MAX_SCRAPS])
        self._materials, self._layouts = len(frame.materials), self._layouts + 1
        named = (material.name for material in frame.materials if "-" not in material.name)
        self._hear((word for name in named for word in words_in(name)), NAME)

    def _read_words(self, frame: Frame) -> None:
        """Ever more rarely. Before play begins, the largest words on screen count as a title."""
        self._read_at, self._interval = frame.time, self._interval * 2
        title = title_words(frame)
        self.title = self.title or " ".join(title)
        self._hear(title, TITLE)
        names = {name for each in frame.evidence[:_MAX_TEXTS] for name in (each.name, *each.names)}
        coded = (word for name in sorted(names - self.kinds.keys()) for word in words_in(name))
        self._hear((word for word in coded if word not in _ROUTINE), SCREEN)
        strokes = frame.drawing.layer("hud") if frame.has_strokes("hud") else ()
        texts = [stroke for stroke in strokes if isinstance(stroke, Text)][:_MAX_TEXTS]
        tallest = max((text.box[3] for text in texts), default=0)
        headings = [text for text in texts if text.box[3] == tallest]
        if len(_GENRES.intersection(word for text in texts for word in words_in(text.words))) >= _HUB:
            return
        for text in texts:
            is_title = not self.kinds and text in headings and len(headings) < min(3, len(texts))
            words = (word for word in words_in(text.words) if word not in _ROUTINE)
            self._hear(words, TITLE if is_title else SCREEN)

    def _hear(self, words: Iterable[str], weight: float) -> None:
        if len(self.words) < _MAX_WORDS:
            want(self.words, filter(None, words), weight)


def title_words(frame: Frame) -> tuple[str, ...]:
    return all_words_in(frame.title) if frame.title != _DEFAULT_TITLE else ()


def _is_scrap(kind: str, frame: Frame) -> bool:
    """Whether all that goes by its name is one heap of unlike boxes, as a figure drawn limb by limb is."""
    name = read_name(kind)
    word = name.noun or name.part_word
    if name.part not in ("", "hero") or name.is_shape or not word or name.noun in drawings():
        return False
    kin = {
        other
        for other in {entity.kind for entity in frame.entities}
        if word in (read_name(other).noun, read_name(other).part_word)
    }
    boxes = [entity.box for entity in frame.entities if entity.kind in kin]
    if not 3 <= len(boxes) <= _MAX_SCRAPS or len({box[2:] for box in boxes}) < 2:
        return False
    lows, sizes = np.hsplit(np.array(boxes), 2)
    return bool(((lows + sizes).max(axis=0) - lows.min(axis=0)).prod() < 2 * sizes.prod(axis=1).sum())
