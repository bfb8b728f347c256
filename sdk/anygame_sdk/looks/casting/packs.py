"""Casts from a downloaded pack of art, whose files were not named for this game's kinds."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.art.index import ArtIndex
from anygame_sdk.looks.art.naming import words_of
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.casting.names import role_named
from anygame_sdk.looks.casting.words import stem, stems
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.perception import difference

#: What lies in a folder with one of these words, or is named with one, is no whole figure.
_ASIDE = {"part", "damage", "letter", "number", "font", "vector", "preview", "sample", "sheet", "spritesheet"}
_COLORS = stems("kind_words", "colors")
_ACTING = ("hero", "enemy", "shot")
_SYNONYMS = 4  # of a drawing's tags, the first are its other names
_ENOUGH = 1.0


class _Offer(NamedTuple):
    name: str  # which the index finds it by
    words: frozenset[str]
    role: str | None  # by its name
    shelf: str | None  # the role that its folder gives
    path: str  # of its first file
    states: int


class Pack:
    def __init__(self, art: UserArt, index: ArtIndex) -> None:
        self._art, self._offers = art, list[_Offer]()
        self._chosen: dict[str, tuple[object, str]] = {}
        for words, found in index.figures.items():
            if path := next((path for path, _ in found if not _is_aside(path)), ""):
                name, states = " ".join(words), len({tags.state for _, tags in found})
                own = frozenset(stem(word) for word in words if not word.isdecimal()) - _COLORS
                is_prize = any(role_named(word) == "pickup" for word in words)  # as powerup_bolt is
                shelf = (
                    "pickup"
                    if is_prize
                    else next(filter(None, map(role_named, path.split("/")[-2:-4:-1])), None)
                )
                self._offers.append(_Offer(name, own, role_named(name), shelf, path, states))

    def name_for(self, kind: str, own: KindArt, color: Rgb | None) -> str:
        """The name of the pictures that suit a kind best, or "". It stays for as long as `own` does."""
        if kind not in self._chosen or self._chosen[kind][0] != (own.art, own.role):
            self._chosen.pop(kind, None)
            self._chosen[kind] = (own.art, own.role), self._best(kind, own, color)
        return self._chosen[kind][1]

    def _best(self, kind: str, own: KindArt, color: Rgb | None) -> str:
        name, taken = read_name(kind), Counter(chosen for _, chosen in self._chosen.values())
        wanted = dict.fromkeys(name.words, 1.0)
        if own.source == "library":
            wanted |= dict.fromkeys(map(stem, LIBRARY[own.art].tags[:_SYNONYMS]), 1.6)
            wanted[stem(own.art.rpartition("_")[2])] = 2.0
        wanted |= {name.part_word: 2.5, name.noun: 4.0}

        is_thing = own.source == "library" and name.noun in LIBRARY and own.role != "hero"
        hues = set(words_of(kind)) & _COLORS

        def score(offer: _Offer) -> float:
            """A part alone is enough only for what its name leaves open: a pearl must not become a bomb."""
            role = offer.shelf or offer.role
            matched = max((wanted.get(word, 0.0) for word in offer.words), default=0.0)
            if role == own.role and (matched or (role in _ACTING and not is_thing)):
                matched += 1.6 if role in _ACTING else 0.5
            elif role in (*_ACTING, "pickup") and matched < 4:
                return 0.0
            others = len(offer.words - wanted.keys())
            has_hue = not hues.isdisjoint(offer.name.split())
            return matched and matched - 0.3 * others + 0.1 * offer.states + has_hue

        scored = sorted(((score(offer), offer) for offer in self._offers), key=lambda each: -each[0])
        fitting = [(points, offer) for points, offer in scored[:40] if points >= _ENOUGH]

        def finer(each: tuple[float, _Offer]) -> float:
            apart = difference(color, self._art.files[each[1].path].color) if color else 0.0
            return each[0] - 0.7 * taken[each[1].name] - apart / 80

        return max(fitting, key=finer)[1].name if fitting else ""


def _is_aside(path: str) -> bool:
    return any(word.removesuffix("s") in _ASIDE for part in path.split("/")[-3:] for word in words_of(part))
