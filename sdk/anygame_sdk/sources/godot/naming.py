"""Names for the nodes that a script makes: `var coin := Area2D.new()`, or `var body` in `_spawn_coin`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from anygame_sdk.lexicon import word_set
from anygame_sdk.names import split_words
from anygame_sdk.sources.godot.gdscript import Statement

_NAMES = 'preload("res://addons/anygame/names.gd")'
_CLASSES = r"(?:Node|Area|\w+Body|Polygon|Line|Sprite|PathFollow)2D|ColorRect|TextureRect|Panel"
_MAKES = re.compile(rf"(var\s+)?(\w+)[\w\s:]*=\s*(?:{_CLASSES})\.new\(\)", re.A)
_VERBS = word_set("godot", "makers")
_FILLER = word_set("godot", "filler")


def naming_edits(found: list[Statement]) -> Iterator[tuple[int, int, str]]:
    """What to add after each statement that makes a node, so that names.gd learns its name."""
    for statement in found:
        made = _MAKES.fullmatch(statement.code)
        if made and statement.function and (made[1] or made[2] in statement.variables):
            verb, *nouns = split_words(statement.function.name) or [""]
            words = _telling(split_words(made[2])) or (_telling(nouns) if verb in _VERBS else [])
            if name := "".join(map(str.capitalize, words)):
                end = statement.start + len(statement.code)
                yield end, end, f'; {_NAMES}.give({made[2]}, "{name}")'


def _telling(words: Iterable[str]) -> list[str]:
    return [word for word in words if len(word) > 1 and word.isalpha() and word not in _FILLER]
