"""The only values that capture reads from an object, besides its place: its kind, team and state."""

from __future__ import annotations

from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from anygame_sdk.lexicon import word_set
from anygame_sdk.sources.pygame.observe import objects
from anygame_sdk.sources.pygame.observe.vocabulary import is_generic, words

TEAMS = ("team", "faction")
_SPLITTERS = ("kind", "type", "variant", "species", *TEAMS)
_CHANGING = word_set("pygame", "changing")
_HIT_POINTS = word_set("pygame", "hit_points")
_FLAGS = word_set("pygame", "flags")
_MODES = word_set("pygame", "modes")
_MEANINGS = {word: state for state in ("die", "hurt", "attack", "jump") for word in word_set("pygame", state)}
_RANKS = ("die", "hurt", "attack", "jump", "")
_MAX_NAME = 32
_MAX_FIELDS = 200


class Probe(NamedTuple):
    name: str  # an attribute
    state: str  # what it means, or "" if it holds a word for the state
    when: bool  # it means so when it is true or above zero, or else when it is not


def read_class(obj: Any) -> tuple[tuple[Probe, ...], bool, tuple[str, ...]]:
    """What tells its state, whether it has hit points, and the attributes that may tell its kind."""
    cls: Any = type(obj)
    return _read(cls, tuple(objects.fields(obj))[:_MAX_FIELDS])


def state_of(probes: tuple[Probe, ...], values: dict[Any, Any]) -> str | None:
    for name, state, when in probes:
        value: Any = values.get(name)
        if not state:
            if found := _meaning(label(value)):
                return found
        elif type(value) in (bool, int, float) and (value > 0) is when:
            return state
    return None


def splitter(obj: Any, candidates: tuple[str, ...]) -> tuple[str, ...]:
    """The attribute, such as `enemy_type`, that tells apart the kinds of its class, if there is one."""
    for name in candidates:
        found = label(objects.peek(obj, name))
        if found and (name != "name" or found.replace(" ", "").isalpha()):
            return (name,)
    return ()


def label(value: Any) -> str:
    """A short string, an enum member's name or the `name` of a shared description; else empty."""
    if isinstance(value, Enum):
        value = value._name_
    elif value is not None and not isinstance(value, str):
        value = objects.peek(value, "name")
    if not isinstance(value, str) or len(value) > _MAX_NAME:
        return ""
    return str(value).replace("\\", "/").rpartition("/")[2]  # it names a kind, and clips hold no paths


@lru_cache(maxsize=1024)
def _read(cls: type, fields: tuple[Any, ...]) -> tuple[tuple[Probe, ...], bool, tuple[str, ...]]:
    names = [name for name in fields if isinstance(name, str)]
    own = [name for name in names if name.endswith(("_type", "_kind")) and _CHANGING.isdisjoint(words(name))]
    prefixed = [name for name in own if words(name)[:1] == words(cls.__name__)[-1:]]
    probes = sorted(filter(None, map(_probe, names)), key=lambda probe: _RANKS.index(probe.state))
    mortal = not _HIT_POINTS.isdisjoint(names)
    splitters = (*prefixed, *_SPLITTERS, *own, *["name"] * is_generic(cls.__name__))
    return tuple(probes), mortal, tuple(name for name in splitters if name in names or hasattr(cls, name))


def _probe(name: str) -> Probe | None:
    found = [word for word in words(name) if word not in _FLAGS]
    if name in _HIT_POINTS or found == ["alive"]:
        return Probe(name, "die", False)
    if found and found[-1] in _MODES and len(found) <= 2:
        return Probe(name, "", True)
    if found and all(word in _MEANINGS for word in found):
        setting = words(name) in (("damage",), ("jump",), ("attack",), ("hit",), ("fire",))  # how much
        clock = _MEANINGS[found[0]] in ("attack", "jump") and words(name)[-1] in ("timer", "frame")
        return None if setting or clock else Probe(name, _MEANINGS[found[0]], True)
    return None


@lru_cache(maxsize=1024)
def _meaning(word: str) -> str | None:
    return next((_MEANINGS[each] for each in words(word) if each in _MEANINGS), None)
