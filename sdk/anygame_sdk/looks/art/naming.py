"""What a file's name says: whose picture it is, and in which state, view and frame."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from anygame_sdk.looks.art.values import PICTURE_SUFFIXES
from anygame_sdk.names import unaccented

_TAGS = {
    word: (sort, words.split()[0])
    for sort, groups in {
        "state": (
            "idle stand standing still",
            "move moving walk walking run running fly flying swim swimming spin",
            "jump jumping",
            "attack attacking shoot shooting",
            "hurt hit",
            "die dead death dying",
        ),
        "view": ("side", "top"),
        "facing": ("right east", "left west", "up north back", "down south front"),
        "fit": ("stretch", "repeat", "figure"),
        "dye": ("team",),
    }.items()
    for words in groups
    for word in words.split()
}
_PADDING = ("sheet", "spritesheet", "strip", "frame", "anim", "animation", "sprite", "x", "px")
#: `strip6`, or `4x2`: columns and rows, or else a cell's size.
GRID = re.compile(r"(?<![a-z0-9])(?:strip[ _-]?(\d{1,3})|(\d{1,4}) ?x ?(\d{1,4}))(?![a-z0-9])", re.IGNORECASE)
_MAX_WORDS = 24


class Tags(NamedTuple):
    state: str = ""
    view: str = ""
    facing: str = ""
    fit: str = ""
    dye: str = ""
    number: int | None = None


def words_of(name: str) -> list[str]:
    """A name's words and numbers, in any script, whatever its case and separators."""
    words = []
    for run in re.findall(r"\d{1,9}|[^\W\d_]+", unaccented(name)):
        cuts = [i for i in range(1, len(run)) if run[i].isupper() and run[i - 1].islower()]
        words += [run[start:stop].casefold() for start, stop in pairwise([0, *cuts, len(run)])]
    return words


def key_of(name: str) -> str:
    """Names that differ only in case and separators have the same."""
    return "".join(words_of(name))


def stem_for(name: str) -> str:
    """A file's name, less its suffix, that any system can store, for the kind or material `name`."""
    return re.sub(r"[^\w.-]+", "_", name).strip("._")[:200] or "_"


def bare(part: str) -> str:
    """One part of a path, without its suffix."""
    stem, dot, suffix = part.rpartition(".")
    return stem if dot and f".{suffix.lower()}" in PICTURE_SUFFIXES else part


def tags_of(words: Sequence[str]) -> Tags | None:
    """None unless every word is a tag, and no two are of one sort."""
    found: dict[str, str | int] = {}
    for word in words:
        if word in _PADDING:
            continue
        sort, value = ("number", int(word)) if word.isdecimal() else _TAGS.get(word, ("", ""))
        if not sort or sort in found:
            return None
        found[sort] = value
    return Tags(**found)  # type: ignore[arg-type]


def readings(path: str) -> Iterator[tuple[tuple[str, ...], Tags]]:
    """Each way to read a path as a name's words and then tags. The name may begin in a folder's."""
    parts = [words_of(GRID.sub(" ", bare(part)) or part) for part in path.split("/")]
    for first in reversed(range(max(len(parts) - 3, 0), len(parts))):
        words = [word for part in parts[first:] for word in part][:_MAX_WORDS]
        for end in reversed(range(1, len(words) + 1)):
            if (tags := tags_of(words[end:])) is None:
                break
            yield tuple(words[:end]), tags


def plainest(path: str) -> tuple[tuple[str, ...], Tags]:
    """The reading with the most tags, in which the name is more than a tag if it can be."""
    found = list(readings(path))
    named = [each for each in found if tags_of(each[0]) is None] or found or [((), Tags())]
    return min((each for each in named if each[0][:1] == named[0][0][:1]), key=lambda each: len(each[0]))
