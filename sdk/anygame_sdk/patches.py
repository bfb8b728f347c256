"""Replacing other modules' functions and methods for a while, in this process only."""

from __future__ import annotations

import ctypes
import gc
import os
import sys
from collections.abc import Callable, Mapping
from functools import update_wrapper
from types import ModuleType
from typing import Any

from anygame_sdk.game_code import is_game_code

Wrap = Callable[[Any], Any]

_standing: dict[Patches, None] = {}  # those with something to undo, oldest first


class Patches:
    """Replacements that are undone together. A name that this version of a library lacks is left out."""

    def __init__(self, reaches: Callable[[Mapping[str, Any]], bool] = is_game_code) -> None:
        """`reaches` picks, by their globals, the modules whose imported names are replaced too."""
        self._reaches = reaches
        self._made: list[tuple[object, str, Any, Any]] = []  # owner, name, original, replacement

    def set(self, owner: object, name: str, replacement: Any) -> None:
        """Replace an attribute of a module or a class, even one written in C."""
        if hasattr(owner, name):
            _standing[self] = None
            self._made.append((owner, name, getattr(owner, name), replacement))
            _assign(owner, name, replacement)

    def wrap(self, owner: object, name: str, wrap: Wrap) -> None:
        """Replace a function or method with what `wrap` makes of it."""
        if (original := getattr(owner, name, None)) is not None:
            self.set(owner, name, update_wrapper(wrap(original), original))

    def reach_imported_names(self) -> None:
        """Also replace what was already taken with `from pygame.draw import circle`."""
        self._rebind({id(original): replacement for _, _, original, replacement in self._made})

    def undo(self) -> None:
        _standing.pop(self, None)
        self._rebind({id(replacement): original for _, _, original, replacement in self._made})
        while self._made:
            owner, name, original, replacement = self._made.pop()
            if vars(owner).get(name) is replacement:  # else the game has put in one of its own
                _assign(owner, name, original)

    def _rebind(self, replacements: dict[int, Any]) -> None:
        """Swap globals, by the id of their value."""
        namespaces = [
            object.__getattribute__(module, "__dict__")  # vars() would make a lazy module load
            for module in list(sys.modules.values())
            if issubclass(type(module), ModuleType)
        ]
        frame: Any = sys._getframe()
        while frame is not None:  # a script run with runpy or exec may be in no module
            namespaces.append(frame.f_globals)
            frame = frame.f_back
        for namespace in namespaces:
            holds = not replacements.keys().isdisjoint(map(id, list(namespace.values())))
            for name, value in list(namespace.items()) if holds and self._reaches(namespace) else ():
                if id(value) in replacements:
                    namespace[name] = replacements[id(value)]


def after_fork(undo: Callable[[], None]) -> None:
    """Call `undo` in each child that this process forks, on systems that fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=undo)


def _assign(owner: object, name: str, value: Any) -> None:
    try:
        setattr(owner, name, value)
    except TypeError:  # a C type: write into the dict behind its read-only `__dict__`
        gc.get_referents(vars(owner))[0][name] = value
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def _undo_all() -> None:
    for patches in reversed(list(_standing)):
        patches.undo()


after_fork(_undo_all)  # a game's child process has none of the threads that the replacements feed
