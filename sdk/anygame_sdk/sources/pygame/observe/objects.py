"""Reading the game's objects without running any of the game's code."""

from __future__ import annotations

import inspect
import sys
from enum import Enum
from types import FrameType, MemberDescriptorType, ModuleType
from typing import Any

import pygame

from anygame_sdk.sources.pygame.observe.bytecode import Chain, Item
from anygame_sdk.sources.pygame.observe.vocabulary import PLACES, STAGES, words

RECTS = (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))
INERT = (*RECTS, pygame.Vector2)  # they refer to nothing
VALUES = (*INERT, list, tuple, dict)
_PAIRS, _NUMBERS = VALUES[:-1], (int, float)
_GAME_METHODS = ("run", "main_loop", "game_loop", "handle_events")
_SPACES = ("", "grid", "world", "screen", "pixel", "tile", "cell")
_PLACE_NAMES = PLACES - {"y"} | {"px", "cx", "gx", "col", "pos_x", "x_pos"}
_PLACE_NAMES |= {f"{space}_{name}" for space in _SPACES for name in ("x", "pos", "position")}
_UNSHARED = 4  # references: the frame's, the caller's, a parameter and getrefcount's own


def fields(obj: Any) -> dict[Any, Any]:
    """A dict's items, or what an object stores in its `__dict__` and slots."""
    if isinstance(obj, dict):
        return obj
    if isinstance(obj, tuple):
        return dict(zip(getattr(type(obj), "_fields", ()), obj, strict=False))
    try:
        return object.__getattribute__(obj, "__dict__")
    except AttributeError:
        members = (item for cls in type(obj).__mro__ for item in vars(cls).items())
        return {name: peek(obj, name) for name, member in members if type(member) is MemberDescriptorType}


def peek(obj: Any, name: str) -> Any:
    """A stored attribute or dict item, or None. Properties are left unread: they could do anything."""
    if isinstance(obj, dict):
        return dict.get(obj, name)
    try:
        if type(obj).__dictoffset__ and name in (stored := object.__getattribute__(obj, "__dict__")):
            return stored[name]
        member = getattr(type(obj), name, None)
        if type(member) is MemberDescriptorType:
            return member.__get__(obj)
        return object.__getattribute__(obj, "__dict__").get(name, member)
    except AttributeError:
        return fields(obj).get(name) if isinstance(obj, tuple) else None


def release(frame: FrameType, local: Any) -> None:
    """Empty the copy of a function's variables that reading `f_locals` makes before Python 3.13.

    It would keep alive what the game goes on to delete, such as a pixel array that locks a surface.
    """
    copied = type(local) is dict and frame.f_code.co_flags & inspect.CO_OPTIMIZED
    if copied and sys.getrefcount(local) <= _UNSHARED:
        local.clear()


def follow(chain: Chain, local: Any, module: dict[str, Any]) -> Any:
    """The value of a chain, or None."""
    value = local.get(chain[0])
    if value is None:
        value = module.get(chain[0])
    for step in chain[1:]:
        if type(step) is not Item:
            value = peek(value, step)
            continue
        key = local.get(step.key) if step.variable else step.key
        if type(value) is dict and type(key) in (int, str):
            value = value.get(key)
        elif type(value) in (list, tuple) and type(key) is int and -len(value) <= key < len(value):
            value = value[key]
        else:
            return None
    return value


def is_instance(obj: Any) -> bool:
    """Whether this is an instance of one of the game's classes, other than one that holds the game."""
    cls = type(obj)
    if issubclass(cls, pygame.sprite.Sprite):
        return True
    if issubclass(cls, type | Enum | ModuleType | pygame.Surface | pygame.sprite.AbstractGroup):
        return False
    library = str(cls.__module__).partition(".")[0] in (
        "builtins",
        "pygame",
        "numpy",
        "collections",
        "random",
    )
    return not library and STAGES.isdisjoint(words(cls.__name__)[-1:])


def runs(cls: Any) -> bool:
    """Whether a class has the methods of a whole game, whatever it is called."""
    return isinstance(cls, type) and any(hasattr(cls, name) for name in _GAME_METHODS)


def has_place(obj: Any) -> bool:
    """Whether it says where it is."""
    if not _PLACE_NAMES.isdisjoint(fields(obj)):
        return True
    return not isinstance(obj, dict) and any(hasattr(type(obj), name) for name in _PLACE_NAMES)


def place(obj: Any) -> tuple[float, float] | None:
    """Where it says it is, in the game's own coordinates."""
    if isinstance(obj, _PAIRS):
        return _pair(obj)
    get = fields(obj).get
    if isinstance(x := get("x"), _NUMBERS):
        return (x, get("y", 0))
    for name in ("pos", "position", "rect", "_Sprite__rect"):
        if (where := get(name)) is not None and isinstance(where, _PAIRS) and (pair := _pair(where)):
            return pair
    return None


def _pair(where: Any) -> tuple[float, float] | None:
    return (where[0], where[1]) if len(where) > 1 and isinstance(where[0], _NUMBERS) else None


def sprite_part(sprite: Any, name: str) -> Any:
    """A sprite's `rect` or `image`, which pygame-ce keeps behind a property."""
    stored = fields(sprite)
    return stored.get(name) if name in stored else stored.get(f"_Sprite__{name}")
