"""What capture observed of a group of strokes. `sources/classify.py` turns it into a layer."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Evidence:
    """A group is the objects of one kind that one place in the game draws, or what one line draws."""

    name: str  # its kind, or the variable or function that it is known by
    names: tuple[str, ...] = ()  # those that reach it under [layers], the one that wins first
    signs: frozenset[str] = frozenset()  # keys of `classify.WEIGHTS`
    namer: str = ""  # the function or class whose name is among the signs
    hint: str | None = None  # the layer that a hint gave it
