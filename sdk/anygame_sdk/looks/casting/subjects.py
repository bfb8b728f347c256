"""Casts a look's subjects alone onto kinds, for 3D games and for fitted looks, which have no finish."""

from __future__ import annotations

import colorsys
import math
from typing import TYPE_CHECKING

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Frame, Rgb
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.casting.names import aptness, chosen, likeness, role_named
from anygame_sdk.looks.casting.notes import Notes
from anygame_sdk.looks.casting.setting import SettingFinder
from anygame_sdk.looks.casting.traits import Traits, by_kind
from anygame_sdk.looks.look import Look, Role, Subject
from anygame_sdk.names import NameTable, with_class
from anygame_sdk.sources.swatch import color_word

if TYPE_CHECKING:
    from anygame_sdk.config import Config

#: Game seconds for which a kind is watched when its name says nothing about it.
_WATCH = 0.4
#: A kind that has only stood still is watched for longer: it may be a player who has yet to move.
_STILL_WATCH = 10.0
#: On another game, painted art wins its role from borrowed art even when it has to be dyed.
_BORROWED_PENALTY = 6.5
_NEXT_BEST: dict[Role, Role] = {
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


class SubjectCasting:
    def __init__(self, look: Look, config: Config) -> None:
        self._look = look
        self._spares = [s for s in look.subjects.values() if s.spare_of]
        self._own = {name.casefold(): s for name, s in look.subjects.items() if s not in self._spares}
        answers = ((alias, s) for s in look.subjects.values() if not s.borrowed for alias in s.aliases)
        self._aliases = {alias.casefold(): s for alias, s in answers}
        self.setting = SettingFinder()
        self._chosen = NameTable(self._choices(config.casting.kinds))
        self._own_game = _OwnGame(look, self._spares)
        self._colors: dict[str, Rgb] = {}
        self._descriptions = NameTable(config.descriptions)
        self._watched: dict[str, Traits] = {}
        self._reasons: dict[str, str] = {}
        self.notes = Notes()
        self.parts: dict[str, KindArt] = {}

    def watch(self, frame: Frame) -> None:
        """Give a part to every kind in the frame. A part is final once its kind is no longer watched."""
        due = []
        self.setting.watch(frame)
        self._own_game.names.update(material.name for material in frame.materials)
        if not self._watched and self.parts.keys() >= {entity.kind for entity in frame.entities}:
            return
        for kind, entities in by_kind(frame).items():
            if kind not in self.parts:
                name = f"{kind}.{self._descriptions.get(kind) or ''}"
                self._watched[kind] = Traits(name, frame.time, entities[0].color)
                self._colors[kind] = entities[0].color
                self._own_game.names.add(kind)
            if traits := self._watched.get(kind):
                traits.watch(entities, frame)
                if kind not in self.parts or self._settled(kind, frame.time):
                    due.append(kind)
        # The surest match picks first, so that a `Goblin` gets the goblin before an `Enemy` can.
        for kind in sorted(due, key=lambda kind: (-self._best(kind)[0], kind)):
            self._cast(kind)
            if self._settled(kind, frame.time):
                del self._watched[kind]

    def _choices(self, choices: dict[str, str]) -> dict[str, str]:
        """`agr.toml`'s casting. It may date from before the look, so it yields to art fitted for a kind."""
        fitted = {part for name in self._own for part in (name, name.partition(".")[0])}
        spares = {s.spare_of: s.name for s in self._spares}
        table: dict[str, str] = {}
        for kind, name in choices.items():
            if name.casefold() in self._aliases.keys() - self._own.keys():  # it may be meant for another look
                name = self._aliases[name.casefold()].name
            try:
                table[kind] = chosen(kind, name, self._look.subjects, "subject")
            except LookError:
                if not (self._spares and kind.casefold() in fitted):
                    table[kind] = spares[chosen(kind, name, {**spares, **self._look.subjects}, "subject")]
        return table

    def _settled(self, kind: str, time: float) -> bool:
        traits = self._watched[kind]
        if self._choice(kind) or self._own_subject(kind) or role_named(traits.name):
            return True
        return time - traits.since >= (_WATCH if traits.pace else _STILL_WATCH)

    def _choice(self, kind: str) -> str | None:
        """The subject that `agr.toml` names for the kind, or for the class that it was split from."""
        return self._chosen.get(*with_class(kind))

    def _own_subject(self, kind: str) -> Subject | None:
        """Capture adds a colour's word to a kind once it has seen two colours, so try with and without."""
        return (
            self._own.get(f"{kind}.{color_word(self._colors[kind])}".casefold())
            or self._look.subjects.get(kind)
            or self._own.get(kind.casefold())
            or self._aliases.get(kind.casefold())
        )

    def _best(self, kind: str) -> tuple[float, Subject]:
        if name := self._choice(kind):
            return math.inf, self._look.subjects[name]
        if own := self._own_subject(kind):
            return math.inf, own
        # In the look's own game every other subject belongs to a kind, which may have yet to appear.
        free = self._spares if self._own_game.is_here else self._look.subjects.values()
        return max(((self._score(kind, subject), subject) for subject in free), key=lambda pair: pair[0])

    def _score(self, kind: str, subject: Subject) -> float:
        traits = self._watched[kind]
        role = self._role(kind)
        fit = 10.0 if subject.role == role else 3 if subject.role == _NEXT_BEST.get(role) else 0
        uses = len(self._wearers(subject, kind)) + (subject.name in self._chosen.entries.values())
        reuse = (1 if role == "prop" else 3) * min(uses, 1) + 0.3 * uses  # bricks may be one crate, dyed
        size = abs(math.log(max(traits.bulk, 1e-3) / subject.bulk))
        color = math.dist(traits.color, subject.color) / 255
        if role in ("shot", "enemy"):  # a slight threat is hard to see, so only its name earns it the part
            fit += 16 * min(subject.fullness, 0.2)
        names = (subject.spare_of or subject.name, *subject.aliases)
        name = 2.5 * max(likeness(traits.name, other) for other in names)
        name += 2.5 * aptness(subject, in_space=self.setting.in_space)
        if subject.borrowed and not self._own_game.is_here:
            name = name / 5 - _BORROWED_PENALTY
        return fit + name - reuse - size - color

    def _role(self, kind: str) -> Role:
        """Movement alone makes no second hero."""
        traits = self._watched[kind]
        led = any(part.role == "hero" for other, part in self.parts.items() if other != kind)
        return "enemy" if traits.role == "hero" and led and not role_named(traits.name) else traits.role

    def _wearers(self, subject: Subject, kind: str) -> dict[str, Rgb]:
        """The other kinds that wear the subject, and in which colour."""
        others = ((other, part) for other, part in self.parts.items() if other != kind)
        return {other: part.dye or subject.color for other, part in others if part.art == subject.name}

    def _cast(self, kind: str) -> None:
        bare, _, word = kind.rpartition(".")
        is_twin = bare in self.parts and word == color_word(self._colors[bare])
        if is_twin and not self._own_subject(kind) and self._choice(kind) == self._choice(bare):
            self.parts[kind], self._reasons[kind] = self.parts[bare], self._reasons[bare]
            return
        subject = self._best(kind)[1]
        wearers, is_own = self._wearers(subject, kind), subject is self._own_subject(kind)
        self._reasons[kind] = self._reason(kind, subject)
        self._dress(kind, subject, dyed=bool(wearers) and not is_own)
        if is_own:  # whoever came first and took it plain now makes way
            for other in (other for other in wearers if self.parts[other].dye is None):
                self._dress(other, subject, dyed=True)

    def _dress(self, kind: str, subject: Subject, *, dyed: bool) -> None:
        color, label = None, subject.name
        if dyed:
            worn = list(self._wearers(subject, kind).values())
            dye = max(_DYES, key=lambda name: _dye_merit(_DYES[name], worn, self._colors[kind]))
            color, label = _DYES[dye], f"{subject.name}, dyed {dye}"
        part = KindArt(subject.name, subject.role, color, reason=self._reasons[kind])
        if self.parts.get(kind) != part:
            self.parts[kind] = part
            self.notes[kind] = f"kind {kind} -> {label} ({self._reasons[kind]})"

    def _reason(self, kind: str, subject: Subject) -> str:
        named = role_named(self._watched[kind].name) or subject is self._own_subject(kind)
        role = subject.role if subject is self._own_subject(kind) else self._role(kind)
        reason = (
            "agr.toml" if self._choice(kind) else f"{role}, by {'name' if named else 'size and movement'}"
        )
        return f"{reason}; borrowed, as no painting showed it" if subject.borrowed else reason


class _OwnGame:
    """Tells from the names of kinds and materials whether this is the game that a look keeps spares for."""

    def __init__(self, look: Look, spares: list[Subject]) -> None:
        self.names: set[str] = set()  # seen so far
        kinds = {subject.name for subject in look.subjects.values() if subject not in spares}
        self._known = kinds | look.materials.keys() if spares else set()
        self._fitted = len(kinds) + sum(not texture.borrowed for texture in look.materials.values())

    @property
    def is_here(self) -> bool:
        return 2 * len(self.names & self._known) > min(len(self.names), self._fitted)


def _dye_merit(dye: Rgb, worn: list[Rgb], wanted: Rgb) -> float:
    """Being unlike the colours already worn comes first, then being like the game's own."""
    return 10 * min(80, *(math.dist(dye, other) for other in worn)) - math.dist(dye, wanted)
