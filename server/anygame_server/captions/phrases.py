"""Words for kinds and materials: the user's own, or else what their names say."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

from anygame_sdk.config import Config
from anygame_sdk.lexicon import word_set
from anygame_sdk.looks.art.values import names_file
from anygame_sdk.names import NameTable, with_class

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_COLOR_CODE = re.compile(r"-[0-9a-f]{6}\b")
_COLORS, _EMPTY = word_set("captions", "colors"), word_set("captions", "empty")
_ROLES = {"player": "player character", "npc": "townsperson", "mob": "monster", "powerup": "power-up"}
_AFTER_THE_NOUN = re.compile(r"[,:;(]| (?:with|in|on|that|who|which|wearing|carrying|holding|made|seen) ")


def described(name: str, config: Config) -> str:
    """The user's line for a kind or a material, or for the class that a kind was split from."""
    return (NameTable(config.descriptions).get(*with_class(name)) or "").strip()


def noun(name: str) -> str:
    """`ArcherTower` is an archer tower and `Enemy.fast` a fast enemy. A colour or `Sprite2` gives ''."""
    parts = reversed(_COLOR_CODE.sub("", name).split("."))
    words = re.findall(r"[^\W\d_]+", _CASE_CHANGE.sub(" ", " ".join(parts)).lower())
    words = [word for word in dict.fromkeys(words) if word not in _EMPTY]
    if _COLORS.issuperset(words):
        return ""
    return " ".join([*words[:-1], _ROLES.get(words[-1], words[-1])])


def art_noun(art: str) -> str:
    """For a value of `[casting]`, which may be a file."""
    return noun(PureWindowsPath(art).stem if names_file(art) else art)


def kind_noun(kind: str, config: Config) -> str:
    """What the kind's name says, or else the name of the subject that is cast for it."""
    return noun(kind) or art_noun(NameTable(config.casting.kinds).get(*with_class(kind)) or "")


def with_article(words: str) -> str:
    if re.search(r"[^aisuo]s$", words):
        return words
    return f"an {words}" if re.match(r"(?!uni|ufo|use|eu|one\b)[aeiou]|hour|heir", words) else f"a {words}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final


def subject_phrases(kinds: Iterable[str], config: Config) -> dict[str, str]:
    """A short noun phrase for each kind, such as a detector takes."""
    phrases = {}
    for kind in kinds:
        head = _AFTER_THE_NOUN.split(" ".join(described(kind, config).split()))[0]
        head = re.sub(r"(?i)^(an?|the|one) ", "", head).strip(" .")
        phrases[kind] = head or kind_noun(kind, config) or "character"
    return phrases
