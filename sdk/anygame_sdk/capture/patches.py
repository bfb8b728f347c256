"""Putting wrappers into pygame, and taking them out again."""

from __future__ import annotations

import ctypes
import gc
import sys
from collections.abc import Callable
from functools import update_wrapper
from types import ModuleType
from typing import Any

Wrap = Callable[[Any], Any]


class Patches:
    """A set of replaced functions and methods."""

    def __init__(self) -> None:
        self._methods: list[tuple[type, str, Any, Any]] = []
        self._functions: list[tuple[Any, Any]] = []

    def method(self, cls: type, name: str, wrap: Wrap) -> None:
        """Wrap a method of a C type, if this pygame has it."""
        if (original := vars(cls).get(name)) is not None:
            wrapper = update_wrapper(wrap(original), original)
            self._methods.append((cls, name, original, wrapper))
            _set_method(cls, name, wrapper)

    def function(self, module: ModuleType, name: str, wrap: Wrap) -> None:
        """Prepare a wrapper for a module's function, if this pygame has it. `spread` puts it in."""
        if (original := getattr(module, name, None)) is not None:
            self._functions.append((original, update_wrapper(wrap(original), original)))

    def spread(self) -> None:
        """Replace the functions in every module, which reaches `from pygame.draw import circle` too."""
        _swap({id(original): wrapper for original, wrapper in self._functions})

    def undo(self) -> None:
        for cls, name, original, wrapper in reversed(self._methods):
            if vars(cls).get(name) is wrapper:
                _set_method(cls, name, original)
        _swap({id(wrapper): original for original, wrapper in self._functions})
        self._methods, self._functions = [], []


def _set_method(cls: type, name: str, value: Any) -> None:
    """C types refuse setattr, so write into the dict behind their read-only `__dict__`."""
    gc.get_referents(vars(cls))[0][name] = value
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(cls))


def _swap(replacements: dict[int, Any]) -> None:
    namespaces = [
        object.__getattribute__(module, "__dict__")  # vars() would make a lazy module load
        for name, module in list(sys.modules.items())
        if issubclass(type(module), ModuleType) and not name.startswith("anygame_sdk.capture")
    ]
    frame: Any = sys._getframe()
    while frame is not None:  # a script run with runpy or exec may be in no module
        namespaces.append(frame.f_globals)
        frame = frame.f_back
    for namespace in namespaces:
        if not replacements.keys().isdisjoint(map(id, list(namespace.values()))):
            for name, value in list(namespace.items()):
                if id(value) in replacements:
                    namespace[name] = replacements[id(value)]
