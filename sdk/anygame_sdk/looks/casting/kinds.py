"""Gives a 2D game's kinds their art in one look: `agr.toml`'s, a subject, or the director's part."""

from __future__ import annotations

import difflib
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from anygame_sdk.config import Config
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Rgb
from anygame_sdk.looks.cast import GAME, KindArt
from anygame_sdk.looks.casting.choices import Choices
from anygame_sdk.looks.casting.director import ALIKE, Director
from anygame_sdk.looks.casting.prompts import Prompt
from anygame_sdk.looks.casting.words import stem
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.look import Look, Subject
from anygame_sdk.looks.perception import difference
from anygame_sdk.names import NameTable, printable, split_words, with_class


class KindCasting:
    """Raises LookError if `config` names art that does not exist."""

    def __init__(self, look: Look, config: Config, prompt: Prompt, choices: Choices) -> None:
        self._look = look
        subjects = look.subjects.values()
        #: A bundled subject's first alias is its counterpart's name in storybook, and may be another thing.
        self._counterparts = {subject.aliases[0]: subject for subject in subjects if subject.aliases}
        self._named = {_key(name): s for s in subjects for name in (*s.aliases[1:], s.name)}
        self._ordered = NameTable(
            {kind: self._order(kind, art) for kind, art in config.casting.kinds.items()}
        )
        self.director = Director(config, prompt, choices, self._counterparts.keys())

    def arts(self, outlines: Mapping[str, Rgb]) -> dict[str, KindArt]:
        """The art of every kind that has been seen."""
        director = self.director
        arts = {kind: self._art(kind) for kind in director.survey.kinds}
        colors = {kind: seen.traits.color for kind, seen in director.survey.kinds.items()}
        uses = Counter((art.source, art.art) for art in arts.values())
        hero = director.survey.hero
        for kind, art in arts.items():
            if art.source != "game" and uses[art.source, art.art] > 1:
                others = [other for other, its in arts.items() if its.art == art.art and other != kind]
                gaps = [difference(colors[kind], colors[other]) for other in others]
                art = replace(art, keeps_color=True, marked=kind == hero and min(gaps) < ALIKE)
                if art.source == "look" and max(gaps) >= ALIKE:
                    art = replace(art, dye=colors[kind])
            arts[kind] = replace(art, outline=outlines.get(kind), facing=self._facing(kind, art))
        return arts

    def is_ordered(self, kind: str) -> bool:
        return self._ordered.get(*with_class(kind)) is not None

    def _art(self, kind: str) -> KindArt:
        part, seen = self.director.parts.get(kind), self.director.survey.kinds[kind]
        role = "prop" if seen.name.is_shape else seen.traits.role
        own = part.art if part else KindArt(GAME, role, source="game", reason="not cast yet")
        if order := self._ordered.get(*with_class(kind)):
            return replace(
                order,
                role=own.role
                if order.art == GAME or (order.source == "library" and seen.name.part and part)
                else order.role,
                keeps_color="." in kind and order.source == "library",
            )
        subject = self._subject(kind) if part and part.takes_subject else None
        return KindArt(subject.name, subject.role, reason=f"{subject.role}, by name") if subject else own

    def _facing(self, kind: str, art: KindArt) -> float | None:
        """Where play goes one way, traffic points that way, and craft point at their enemies."""
        ahead = self.director.place.ahead
        if ahead is None or art.source == "game" or art.role == "shot":
            return None
        is_subject = art.source == "look"
        plan = (
            "craft" * ("points_up" in self._look.subjects[art.art].tags)
            if is_subject
            else LIBRARY[art.art].plan
        )
        if plan == "wheeled" and self.director.place.setting not in ("highway", "racetrack"):
            return None  # off a road, it goes its own way
        seen = self.director.survey.kinds[kind]
        is_crossing = kind != self.director.survey.hero and seen.figure.width > 1.3 * seen.figure.height
        if plan == "wheeled" and ahead and is_crossing and seen.directions <= {0, 4}:
            return None  # its lanes run across the player's way
        is_oncoming = plan == "craft" and seen.name.hostile
        return ahead + math.pi * is_oncoming if plan in ("wheeled", "craft") else None

    def _subject(self, kind: str) -> Subject | None:
        """The look's model of the very thing that a kind is named for."""
        place, name = self.director.place, with_class(kind)[1]
        if place.modelled and name in self._counterparts:
            return self._counterparts[name]
        if place.modelled and kind == self.director.survey.hero:
            return next((subject for subject in self._look.subjects.values() if subject.role == "hero"), None)
        subject = self._named.get(_key(name))
        if subject is None or _key(subject.name) != _key(name):
            return None
        return subject if ("spacecraft" in subject.tags) <= (place.setting == "space") else None

    def _order(self, kind: str, name: str) -> KindArt:
        """A drawing's name is in lower case, so `goblin` is the library's and `Goblin` is the look's."""
        subjects = {_key(alias): subject for alias, subject in self._counterparts.items()} | self._named
        drawing = name if name in LIBRARY else {_key(each): each for each in LIBRARY}.get(_key(name))
        if name.strip().casefold() == GAME:
            return KindArt(GAME, "prop", source="game", reason="agr.toml")
        if name not in LIBRARY and (subject := subjects.get(_key(name))):
            return KindArt(subject.name, subject.role, reason="agr.toml")
        if drawing:
            return KindArt(drawing, LIBRARY[drawing].role, source="library", reason="agr.toml")
        raise LookError(
            f"agr.toml casts '{printable(kind)}' as '{printable(name)}', but there is no such drawing, "
            f"and the look has no such subject. {suggestion(name, [*self._look.subjects, *LIBRARY])}"
            '`agr art list` names the drawings, and "game" keeps its own shapes. '
            f"The look has: {', '.join(self._look.subjects)}."
        )


def suggestion(name: str, names: Iterable[str]) -> str:
    near = difflib.get_close_matches(name, list(names), n=1)
    return f"Did you mean '{near[0]}'? " if near else ""


def _key(name: str) -> str:
    return stem("".join(split_words(name))) or name
