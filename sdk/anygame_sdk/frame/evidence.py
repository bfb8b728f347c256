"""What capture observed of a group of strokes. `sources/classify.py` turns it into a layer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Evidence:
    """A group is the objects of one kind that one place in the game draws, or what one line draws."""

    name: str  # its kind, or the variable or function that it is known by
    names: tuple[str, ...] = ()  # those that reach it under [layers], the one that wins first
    signs: frozenset[str] = frozenset()  # keys of `classify.WEIGHTS`
    namer: str = ""  # the function or class whose name is among the signs
    hint: str | None = None  # the layer that a hint gave it


@dataclass(frozen=True, slots=True, eq=False)
class Origin:
    """Where some strokes came from, and what decided their layer. Frames share it."""

    evidence: Evidence  # of their own group, or of their figure's body, or of what they are a detail of
    names: tuple[str, ...] = ()  # of their own group; for a baked backdrop, all that is in it goes by
    functions: tuple[str, ...] = ()  # the game's that drew them, innermost first
    line: int = 0  # anonymous numbers, equal for one line of the game and for one group
    group: int = 0
    traits: frozenset[str] = frozenset()  # what making figures of them depends on; clip.proto lists them


def distinct(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(evidence))
