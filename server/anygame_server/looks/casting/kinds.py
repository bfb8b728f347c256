"""Casts subjects onto kinds, from their names, sizes and movement."""

from __future__ import annotations

import colorsys
import math
from typing import NamedTuple

from anygame_sdk.config import Config
from anygame_sdk.frame import Frame, Rgb
from anygame_server.looks.casting.lexicon import chosen, likeness, role_named
from anygame_server.looks.casting.traits import Traits, by_kind
from anygame_server.looks.look import Look, Role, Subject

#: Game seconds for which a kind is watched when its name says nothing about it.
_AUDITION = 0.4
#: A kind that has only stood still is watched for longer: it may be a player who has yet to move.
_STILL_AUDITION = 10.0
_UNDERSTUDIES: dict[Role, Role] = {
    "hero": "vehicle",
    "vehicle": "hero",
    "tower": "prop",
    "burst": "shot",
    "pickup": "prop",
    "enemy": "hero",
}
_HUES = {
    "red": 0,
    "orange": 28,
    "yellow": 54,
    "green": 115,
    "teal": 165,
    "blue": 215,
    "violet": 270,
    "pink": 320,
}
_DYES: dict[str, Rgb] = {"white": (235, 235, 240), "black": (60, 55, 70)}
for _prefix, _saturation, _value in (("", 0.8, 0.95), ("dark ", 0.85, 0.5), ("pale ", 0.35, 1.0)):
    for _name, _hue in _HUES.items():
        _r, _g, _b = colorsys.hsv_to_rgb(_hue / 360, _saturation, _value * 255)
        _DYES[_prefix + _name] = (int(_r), int(_g), int(_b))


class Part(NamedTuple):
    """A subject as one kind plays it. The dye tells apart kinds that share a subject."""

    subject: Subject
    dye: Rgb | None = None


class KindCasting:
    def __init__(self, look: Look, config: Config) -> None:
        self._look = look
        self._chosen = chosen(config.casting.kinds, look.subjects, "subject")
        self._descriptions = {kind.casefold(): text for kind, text in config.descriptions.items()}
        self._watched: dict[str, Traits] = {}
        self._notes: dict[str, str] = {}
        self.parts: dict[str, Part] = {}

    def watch(self, frame: Frame) -> None:
        """Give a part to every kind in the frame. A part is final once its kind's audition is over."""
        due = []
        for kind, entities in by_kind(frame).items():
            if kind not in self.parts:
                name = f"{kind}.{self._descriptions.get(kind.casefold(), '')}"
                self._watched[kind] = Traits(name, frame.time, entities[0].color)
            if traits := self._watched.get(kind):
                traits.watch(entities, frame)
                if kind not in self.parts or self._settled(kind, frame.time):
                    due.append(kind)
        # The surest match picks first, so that a `Goblin` gets the goblin before an `Enemy` can.
        for kind in sorted(due, key=lambda kind: (-self._best(kind)[0], kind)):
            self._cast(kind)
            if self._settled(kind, frame.time):
                del self._watched[kind]

    def take_notes(self) -> list[str]:
        notes, self._notes = list(self._notes.values()), {}
        return notes

    def _settled(self, kind: str, time: float) -> bool:
        traits = self._watched[kind]
        if self._choice(kind) or role_named(traits.name):
            return True
        return time - traits.since >= (_AUDITION if traits.pace else _STILL_AUDITION)

    def _choice(self, kind: str) -> str | None:
        """The subject that `agr.toml` names for the kind, or for the class that it was split from."""
        return self._chosen.get(kind.casefold()) or self._chosen.get(kind.casefold().partition(".")[0])

    def _best(self, kind: str) -> tuple[float, Subject]:
        if name := self._choice(kind):
            return math.inf, self._look.subjects[name]
        scores = ((self._score(kind, subject), subject) for subject in self._look.subjects.values())
        return max(scores, key=lambda pair: pair[0])

    def _score(self, kind: str, subject: Subject) -> float:
        traits = self._watched[kind]
        if kind.casefold() == subject.name.casefold():
            return 100.0
        role = self._role(kind)
        fit = 10.0 if subject.role == role else 3 if subject.role == _UNDERSTUDIES.get(role) else 0
        uses = len(self._dyes_on(subject, kind)) + (subject.name in self._chosen.values())
        reuse = (1 if role == "prop" else 3) * min(
            uses, 1
        ) + 0.3 * uses  # bricks may be one crate in many dyes
        size = abs(math.log(max(traits.bulk, 1e-3) / subject.bulk))
        color = math.dist(traits.color, subject.color) / 255
        if role in ("shot", "enemy"):  # a slight threat is hard to see, so only its name earns it the part
            fit += 16 * min(subject.fullness, 0.2)
        return fit + 2.5 * likeness(traits.name, subject.name) - reuse - size - color

    def _role(self, kind: str) -> Role:
        """Movement alone makes no second hero."""
        traits = self._watched[kind]
        led = any(part.subject.role == "hero" for other, part in self.parts.items() if other != kind)
        return "enemy" if traits.role == "hero" and led and not role_named(traits.name) else traits.role

    def _dyes_on(self, subject: Subject, kind: str) -> list[Rgb]:
        """The colours in which other kinds wear the subject."""
        others = (part for other, part in self.parts.items() if other != kind and part.subject is subject)
        return [part.dye or subject.color for part in others]

    def _cast(self, kind: str) -> None:
        traits, subject = self._watched[kind], self._best(kind)[1]
        part, label = Part(subject), subject.name
        if worn := self._dyes_on(subject, kind):
            dye = max(_DYES, key=lambda name: _dye_merit(_DYES[name], worn, traits.color))
            part, label = Part(subject, _DYES[dye]), f"{subject.name}, dyed {dye}"
        if self.parts.get(kind) != part:
            self.parts[kind] = part
            self._notes[kind] = f"kind {kind} -> {label} ({self._reason(kind)})"

    def _reason(self, kind: str) -> str:
        traits = self._watched[kind]
        if self._choice(kind):
            return "agr.toml"
        return f"{self._role(kind)}, by {'name' if role_named(traits.name) else 'size and movement'}"


def _dye_merit(dye: Rgb, worn: list[Rgb], wanted: Rgb) -> float:
    """Being unlike the colours already worn comes first, then being like the game's own."""
    return 10 * min(80, *(math.dist(dye, other) for other in worn)) - math.dist(dye, wanted)
