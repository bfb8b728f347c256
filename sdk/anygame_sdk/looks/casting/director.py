"""Decides, once each, a 2D game's place and its kinds' parts, as soon as enough of the game has been seen."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace

from anygame_sdk.config import Config
from anygame_sdk.frame import Frame
from anygame_sdk.looks.cast import COUNTER, GAME, HOLE, NET, SNAKE, KindArt
from anygame_sdk.looks.casting.choices import Choices, Part, Place
from anygame_sdk.looks.casting.conduct import may_be_renamed
from anygame_sdk.looks.casting.drawings import (
    SPRITE,
    Call,
    choose_drawing,
    drawings,
    is_person,
    is_plain,
    own_shape_rule,
)
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.casting.names import role_named
from anygame_sdk.looks.casting.places import PlaceFinder
from anygame_sdk.looks.casting.prompts import Prompt
from anygame_sdk.looks.casting.scoring import PROMPT, want
from anygame_sdk.looks.casting.sightings import DOWN, LEFT, RIGHT, Sighting
from anygame_sdk.looks.casting.survey import ACTORS, Survey
from anygame_sdk.looks.casting.words import stems, words_in
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.library.pictures import area
from anygame_sdk.looks.library.svg import read_artwork
from anygame_sdk.looks.look import Role
from anygame_sdk.looks.perception import difference
from anygame_sdk.names import with_class
from anygame_sdk.sources.swatch import color_word

ALIKE = 25.0  # colours that differ by less do not tell two kinds apart

_GUNS = stems("game_words", "guns")
_ABSTRACT = ("board", "arcade")  # settings in which what has no name is a shape
_COUNTER, _HOLES = 28, 20  # the least pixels across a board's disc, and the fewest holes in a board
_MASSED = 12  # entities that are there from the start stand in ranks
_SMALL = 26  # pixels, below which only a round creature can be made out
_HUGE = 0.18  # of the window's height; too large for a character, unless its name says so
_VAST = 0.33  # a figure that is larger is seen from some angle of its own
_MODELLED = 44  # pixels. A smaller subject is a blur beside the drawings, which have a line
_VIVID = 50  # levels between a colour's channels, from which its maker chose it to be told by
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("hero", "ally", "unit"), "hero"),
    **dict.fromkeys(("enemy", "boss"), "enemy"),
    **dict.fromkeys(("tower", "base", "goal"), "tower"),
    **dict.fromkeys(("shot", "ball"), "shot"),
    **dict.fromkeys(("pickup", "food"), "pickup"),
    **dict.fromkeys(("obstacle", "piece"), "prop"),
}


class Director:
    """Nothing here depends on the look. Every bundled look has a subject for each name in `modelled`."""

    def __init__(self, config: Config, prompt: Prompt, choices: Choices, modelled: Collection[str]) -> None:
        self._config, self._prompt = config, prompt
        self._asked = " ".join([config.look.setting, config.look.view, *prompt.words]).strip()
        self._modelled = () if prompt.words or config.look.setting else modelled
        drawings()  # before the game is waiting
        self._start(choices if choices.asked == self._asked else Choices())

    def _start(self, choices: Choices) -> None:
        self.survey = Survey(self._config.descriptions, choices.words)
        want(self.survey.words, self._prompt.words, PROMPT)
        self._finder = PlaceFinder(self.survey, self._config.look, self._modelled, choices.place)
        self._title, self.parts, self.mends = choices.title, dict(choices.parts), dict(choices.mends)
        self._waiting: list[str] = []

    @property
    def place(self) -> Place:
        return self._finder.place

    @property
    def settled(self) -> bool:
        return self._finder.settled

    @property
    def choices(self) -> Choices:
        place, title = self.place if self.settled else None, self._title or self.survey.title
        return Choices(title, self._asked, place, dict(self.parts), dict(self.survey.words), dict(self.mends))

    def watch(self, frame: Frame, *, deciding: bool = True) -> bool:
        """Take in the game's next frame. True if the place, a part or the kinds have changed."""
        survey, before = self.survey, (self.place, self.settled)
        news = survey.watch(
            frame, scenes=self._finder.may_move, jumps=self._finder.may_turn, turns=self._finder.may_steer
        )
        if self._title and survey.title and not {*self._title.split()} & {*survey.title.split()}:
            self._start(Choices())  # the script has become another game
            return self.watch(frame, deciding=deciding) or True
        self._waiting += news.kinds
        if not deciding:
            return False
        self._finder.weigh(news)
        return self._cast_waiting(now=False) or bool(news.kinds) or (self.place, self.settled) != before

    def conclude(self) -> None:
        """Decide everything from what has been seen."""
        self._finder.conclude()
        self._cast_waiting(now=True)

    def give_back(self, kind: str, reason: str) -> None:
        """Let a kind keep its own shapes after all."""
        part = self.parts[kind]
        art = KindArt(GAME, part.art.role, source="game", reason=reason)
        self.parts[kind] = replace(part, art=art, takes_subject=False)

    def _cast_waiting(self, *, now: bool) -> bool:
        """The surest choose first, so that a `Goblin` has the goblin before an `Enemy` can take it."""
        changed = False
        for kind in [kind for kind in self._waiting if kind in self.parts]:
            if self.parts[kind].checked or now or self.survey.kinds[kind].shown:
                changed |= not self._recall(kind)
        due = [kind for kind in self._waiting if kind not in self.parts and (now or self._is_ready(kind))]
        for kind in sorted(due, key=self._turn):
            self._waiting.remove(kind)
            self.parts[kind] = self._cast(kind)
        return changed or bool(due)

    def _recall(self, kind: str) -> bool:
        """Whether a kind keeps the part that it had. It does unless its maker has since changed it."""
        part, seen = self.parts.pop(kind), self.survey.kinds[kind]
        then, now = part.figure, seen.figure
        is_same = (then.detail == "sprite") == (now.detail == "sprite")
        is_same &= 0.5 < then.elongation / now.elongation < 2
        if part.description != seen.description or not (part.checked or is_same):
            return False
        self.parts[kind] = replace(part, checked=True)
        self._waiting.remove(kind)
        return True

    def _turn(self, kind: str) -> tuple[bool, bool, bool]:
        says_more = any(word in drawings() for word in self.survey.kinds[kind].name.words)
        return not self._is_named(kind), kind != self.survey.hero, not says_more

    def _is_named(self, kind: str) -> bool:
        return self.survey.kinds[kind].name.noun in drawings()

    def _is_abstract(self) -> bool:
        """Whether it is a game of shapes: it is set nowhere, and no kind is named for a person."""
        nouns = (seen.name.noun for seen in self.survey.kinds.values() if not seen.name.is_shape)
        return self.place.setting in _ABSTRACT and not any(map(is_person, nouns))

    def _is_ready(self, kind: str) -> bool:
        seen = self.survey.kinds[kind]
        if self.settled and self.place.modelled and kind in self._modelled:
            return True
        if not (seen.shown and (self.settled or is_plain(seen.name.noun))):
            return False
        if seen.watched and may_be_renamed(seen) and self.place.setting != "board":
            return False
        if own_shape_rule(seen.name, seen.figure, seen.name.part):
            return seen.whole or seen.name.is_shape  # something tiny may yet grow
        return bool(seen.name.part) or self._is_named(kind) or not seen.watched or len(seen.directions) > 1

    def _part(self, kind: str, seen: Sighting) -> str:
        """A name gives a part, or else motion may. What only drifts or scrolls could be anything."""
        is_named, is_abstract = self._is_named(kind), self._is_abstract()
        if not (seen.name.part or is_named) and seen.traits.bulk > _HUGE:
            return ""
        is_steered = bool(seen.directions - {DOWN}) and not is_abstract
        if kind == self.survey.hero and (seen.name.part or is_steered or is_named):
            return "hero"
        if seen.name.part or is_named or is_abstract or role_named(kind) not in (None, "hero", "enemy"):
            return seen.name.part
        if seen.traits.pace > 10 and seen.traits.bulk < 0.04:
            return "shot"
        has_towers = any(other.name.part == "tower" for other in self.survey.kinds.values())
        return "enemy" if len(seen.directions) > (not has_towers) and seen.figure.elongation < 2 else ""

    def _cast(self, kind: str) -> Part:
        seen = self.survey.kinds[kind]
        name, figure, color, part = seen.name, seen.figure, seen.traits.color, self._part(kind, seen)
        rule = SPRITE if self._has_sprite(kind) else own_shape_rule(name, figure, part)
        rule = rule or (
            "it fills much of the window" if seen.traits.bulk > _VAST and figure.detail != "bare" else ""
        )
        rule = rule or ("it is a piece of a larger figure" if self._is_piece(seen) else "")
        is_amphibious = self.place.setting == "highway" and 0.25 < seen.afloat <= 0.7
        rule = rule or ("it is both traffic and driftwood" if is_amphibious else "")
        rule = rule or ("it is a paddle" if name.part in ACTORS and self.survey.is_rally else "")
        if not rule and (mate := self._teammate(kind)):
            return Part(mate.art, figure, color, seen.description, mate.takes_subject)
        drawn = [other for other in self.parts.values() if other.art.source == "library"]
        taken = {other.art.art for other in drawn}
        barred = {other.art.art for other in drawn if _looks_alike(other, seen)}
        hero = self.parts.get(self.survey.hero or "")
        lead = LIBRARY[hero.art.art].plan if hero and hero.art.source == "library" else ""
        cases, words = (lead, *self._cases(seen)), self.survey.words
        course = self.place.ahead
        if course is None and self.place.setting == "space" and "#steered" not in self.survey.layout:
            course = -math.pi / 2
        call = Call(name, figure, part, self.place, words, taken, barred, cases, course, self._is_abstract())
        drawing, reason = (GAME, rule) if rule else choose_drawing(call)
        role = _ROLES.get(part) or ("prop" if name.is_shape else seen.traits.role)
        is_thing = reason == "by name" and bool(name.noun)
        if drawing == GAME:
            art = KindArt(GAME, role, source="game", reason=reason, carving=self._carving(seen))
        else:
            usual = LIBRARY[drawing].role
            role = usual if usual == "vehicle" or not (name.part or (part and seen.directions)) else role
            # A creature is known by its own colours, but a player knows the hero by the game's.
            is_creature = is_thing and usual in ("hero", "enemy") and part != "hero"
            is_creature &= f"is:{name.noun}" in drawings() and name.part != "obstacle"
            is_black = max(color) < _VIVID and (usual == "vehicle" or role == "enemy")  # which is as telling
            is_vivid = max(color) - min(color) > _VIVID or is_black
            is_label = "." in kind and not (role == "prop" and (name.words or max(color) < 2 * _VIVID))
            keeps_color = is_label or usual == "pickup"
            keeps_color |= is_vivid and (not is_creature or self._is_color_taken(drawing, kind))
            dye = seen.livery if part == "hero" else None
            art = KindArt(drawing, role, dye, "library", reason, keeps_color)
        is_free = not rule and "." not in kind and figure.elongation < 1.7 and bool(name.noun)
        is_free &= figure.length >= _MODELLED or role == "burst"
        takes_subject = figure.detail != "sprite" if self.place.modelled else is_free
        return Part(art, figure, color, seen.description, takes_subject)

    def _cases(self, seen: Sighting) -> list[str]:
        """What sets a kind apart, in the words of the lexicon's stock, the most telling first."""
        figure, ways = seen.figure, seen.directions
        holds = {
            "afloat": seen.afloat > 0.7 and self.place.setting == "highway",
            "armed": not _GUNS.isdisjoint(self.survey.words),
            "massed": seen.first and seen.traits.crowd >= _MASSED,
            "crossing": bool(ways) and ways <= {LEFT, RIGHT} and self.place.view == "top",
            "round": figure.is_disc and figure.boxed and figure.elongation < 1.2,
            "pointed": figure.pointed,
            "falling": ways == {DOWN},
            "flat": figure.width > 2.4 * figure.height,
            "wide": figure.width > 1.25 * figure.height,
            "still": not ways and figure.elongation < 1.2,
            "small": figure.length < _SMALL,
            color_word(seen.traits.color): True,
        }
        return [case for case, is_so in holds.items() if is_so]

    def _carving(self, seen: Sighting) -> str:
        """A board that starts full of black or white discs is empty: those are its holes."""
        figure, color = seen.figure, seen.traits.color
        if seen.name.is_link and not read_name(seen.traits.name).is_link:
            return SNAKE
        if self.place.setting == "pitch" and "goal" in words_in(seen.traits.name) and not figure.is_disc:
            return NET
        is_empty = seen.first and max(color) - min(color) < _VIVID and figure.detail == "bare"
        if self.place.setting == "board" and is_empty and not figure.is_disc and figure.elongation < 1.05:
            return HOLE if figure.length >= 2 * _COUNTER and 2 * seen.traits.crowd >= _HOLES else ""
        is_round = figure.is_disc and figure.elongation < 1.1 and figure.length >= _COUNTER
        if not (is_round and figure.detail == "bare" and self.place.setting == "board"):
            return ""
        if is_empty and seen.traits.crowd >= _HOLES:
            return HOLE
        return "" if seen.name.part == "ball" or seen.name.noun in LIBRARY else COUNTER

    def _is_color_taken(self, drawing: str, kind: str) -> bool:
        """Whether the drawing's natural colour is the game's for another kind that was there at the start."""
        entry = LIBRARY[drawing]
        tinted = [each for each in read_artwork(entry.file(entry.views[0])).contours if each.dye == "tint"]
        if not tinted:
            return False
        natural, kinds = max(tinted, key=area).color, self.survey.kinds
        others = (seen.traits.color for other, seen in kinds.items() if other != kind and seen.first)
        is_own = difference(natural, kinds[kind].traits.color) < ALIKE
        return not is_own and any(difference(natural, color) < ALIKE for color in others)

    def _has_sprite(self, kind: str) -> bool:
        """In a game that has sprites, a picture is another unless it is a plain box and unrelated to them."""
        kinds = self.survey.kinds
        name, figure = kinds[kind].name, kinds[kind].figure
        sprites = (seen for seen in kinds.values() if seen.figure.detail == "sprite")
        if not figure.pictured or all(seen.traits.role in ("shot", "burst") for seen in sprites):
            return False
        return any(
            with_class(other)[1] == with_class(kind)[1] or "" != name.noun == seen.name.noun
            for other, seen in kinds.items()
            if seen.figure.detail == "sprite" or (seen.figure.pictured and not seen.figure.boxed)
        )

    def _is_piece(self, seen: Sighting) -> bool:
        """Whether it is a bare scrap beside a figure of its own name, as a wheel that `draw_car` drew is."""
        kin = (other.figure for other in self.survey.kinds.values() if other.name.family == seen.name.family)
        return seen.is_scrap or (
            seen.figure.detail == "bare"
            and any(figure.detail != "bare" and figure.length > 3 * seen.figure.length for figure in kin)
        )

    def _teammate(self, kind: str) -> Part | None:
        """The part of a kind that differs from this one only by its side."""
        seen = self.survey.kinds[kind]
        for other, part in self.parts.items():
            name = self.survey.kinds[other].name if other in self.survey.kinds else read_name(other)
            is_family = name.family == seen.name.family and part.description == seen.description
            is_family &= name.noun == seen.name.noun and (self._is_named(kind) or name.part == seen.name.part)
            scales = part.figure.width / seen.figure.width, part.figure.height / seen.figure.height
            is_alike = all(0.75 < scale < 1.33 for scale in scales) and "afloat" not in self._cases(seen)
            is_alike &= part.art.art != "log"
            if is_family and (self._is_named(kind) or is_alike):
                return part
        return None


def _looks_alike(part: Part, seen: Sighting) -> bool:
    is_as_large = 0.75 < part.figure.length / seen.figure.length < 1.33
    return is_as_large and difference(part.color, seen.traits.color) < ALIKE
