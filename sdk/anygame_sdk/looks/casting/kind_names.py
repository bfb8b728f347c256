"""What a kind's name says: the part that it plays, the thing that it is, and whose side it is on."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from anygame_sdk.lexicon import LEXICON
from anygame_sdk.looks.casting.words import stem, stems, words_in
from anygame_sdk.looks.library import LIBRARY

_PART_OF = {stem(word): part for part, words in LEXICON["parts"].items() for word in words}
_FILLER, _SHAPES = stems("kind_words", "filler"), stems("kind_words", "shapes")
_COLORS = stems("kind_words", "colors")
_PIPES, _CHAINS = stems("kind_words", "pipes"), stems("kind_words", "chains")
_SIDES = _COLORS | stems("kind_words", "teams")
_ACTORS = ("hero", "boss", "enemy", "ally")


@dataclass(frozen=True, slots=True)
class KindName:
    noun: str  # the last word of its class, or "" if that only names a part, as `Enemy` does
    words: tuple[str, ...]  # the others that say what it is
    part: str  # a key of the lexicon's `parts`, or "" if the name gives none
    part_word: str  # the word that gave it
    hostile: bool
    is_shape: bool  # its shape is the rule, as a wall's is
    family: str  # kinds that differ only by colour or team have the same

    @property
    def is_link(self) -> bool:
        """Whether it may be one cell of the player's snake."""
        return (self.noun in _CHAINS or self.noun == "segment") and not self.hostile

    @property
    def is_pipe(self) -> bool:
        return self.noun in _PIPES or (self.part == "obstacle" and not _PIPES.isdisjoint(self.words))


@lru_cache(maxsize=1024)
def read_name(kind: str, description: str = "") -> KindName:
    """The last noun of its class decides: an `EnemyBullet` is a shot, and so is `Bullet.enemy`."""
    own, _, variants = kind.partition(".")
    first = [word for word in words_in(own) if word not in _FILLER and word not in _COLORS and word[1:]]
    rest = [word for word in words_in(variants) if word not in _FILLER and word not in _COLORS and word[1:]]
    described = [word for word in words_in(description) if word not in _FILLER and word not in _COLORS]
    if not first:
        first, rest = rest, []
    last, everything = first[-1] if first else "", [*first, *rest, *described]
    parts = [word for word in (last, *reversed(rest), *reversed(first), *described) if word in _PART_OF]
    if last not in _PART_OF:  # a `PowerupShip` is a ship, but a `PlayerShip` is the hero
        parts = [word for word in parts if _PART_OF[word] in _ACTORS or word in rest] or parts
    sides = {_PART_OF[word] for word in everything if word in _PART_OF}
    part = _PART_OF[parts[0]] if parts else ""
    if part in ("unit", "enemy", "ally", "hero"):
        part = next((each for each in ("boss", "enemy", "ally", "hero") if each in sides), part)
    noun = "" if last in _PART_OF or described else last
    labels = [piece for piece in variants.split(".") if piece and not _is_side(piece)]
    return KindName(
        noun,
        tuple(dict.fromkeys(word for word in everything if word != noun and word not in _PART_OF)),
        part,
        parts[0] if parts else "",
        hostile=not sides.isdisjoint(("enemy", "boss")),
        is_shape=noun in _SHAPES,
        family=".".join([" ".join(word for word in words_in(own) if word not in _SIDES) or own, *labels]),
    )


def things_in(text: str) -> list[str]:
    """The words of a text that name one of the library's drawings outright."""
    return [word for word in words_in(text) if word in LIBRARY and word not in _PART_OF]


def _is_side(label: str) -> bool:
    return _SIDES.issuperset(words_in(label)) and bool(re.search("[A-Za-z]", label))
