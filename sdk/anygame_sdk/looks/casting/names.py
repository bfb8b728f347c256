"""Compares the names of a game's kinds and materials with the lexicon, and with a look's names."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import get_args

from anygame_sdk.errors import LookError
from anygame_sdk.lexicon import LEXICON
from anygame_sdk.looks.look import Role, Subject
from anygame_sdk.names import split_words

_ROLE_OF: dict[str, Role] = {word: role for role in get_args(Role) for word in LEXICON["roles"][role]}
_AKIN = [frozenset(words) for words in LEXICON["akin"].values()]


def vocabulary(name: str) -> list[str]:
    """A name's words in the singular, with neighbours joined too, so that `PowerUps` gives `powerup`."""
    name = re.sub(r"-[0-9a-f]{6}$", "", name)  # capture ends a material's name with its colour
    parts = [
        word.removesuffix("s") if len(word) > 3 and word[-2:] != "ss" else word for word in split_words(name)
    ]
    return parts + [a + b for a, b in pairwise(parts) if a + b in _ROLE_OF]


def role_named(name: str) -> Role | None:
    """The role that a name gives away. The last noun decides: an `EnemyBullet` is a shot."""
    nouns = [word for piece in name.split(".") for word in reversed(vocabulary(piece)) if word in _ROLE_OF]
    if not nouns:
        return None
    return "enemy" if _ROLE_OF[nouns[0]] == "hero" and "enemy" in nouns else _ROLE_OF[nouns[0]]


def likeness(name: str, other: str) -> float:
    """4 for one name, 3 for the same words, else a mean over `other`'s words: 2 if shared, 1 if akin."""
    ours, theirs = vocabulary(name), vocabulary(other)
    if name.casefold() == other.casefold():
        return 4.0
    if ours and ours == theirs:
        return 3.0
    akin = set().union(*(group for group in _AKIN if not group.isdisjoint(ours)))
    return sum(2 if word in ours else word in akin for word in theirs) / max(len(theirs), 1)


def aptness(subject: Subject, *, in_space: bool) -> float:
    """How well a subject suits the setting, on the scale of `likeness`."""
    if "spacecraft" in subject.tags:
        return 2.0 if in_space else -1.0
    return -0.8 if "niche" in subject.tags else 0.0


def chosen(key: str, value: str, names: Iterable[str], what: str) -> str:
    """The `value` that `agr.toml` casts `key` as, spelled as it is among the look's `names`."""
    known = {"".join(split_words(name)) or name: name for name in names} | {name: name for name in names}
    found = known.get(value) or known.get("".join(split_words(value)))
    if found is None:
        options = list(dict.fromkeys(known.values()))
        near = difflib.get_close_matches(value, options, n=1)
        advice = f"Did you mean '{near[0]}'? " if near else ""
        raise LookError(
            f"agr.toml casts '{key}' as '{value}', but the look has no such {what}. "
            f"{advice}It has: {', '.join(options)}."
        )
    return found
