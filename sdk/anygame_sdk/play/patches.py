"""Replacing other modules' functions for a while."""

from __future__ import annotations

import sys
from typing import Any

from anygame_sdk.play.libraries import is_game_code


class Patches:
    """Replacements that are undone together."""

    def __init__(self) -> None:
        self._made: list[tuple[object, str, Any, Any]] = []  # owner, name, original, replacement

    def set(self, owner: object, name: str, replacement: Any) -> None:
        """Replace `owner.name`. A name that this version of the library lacks is left out."""
        if hasattr(owner, name):
            self._made.append((owner, name, getattr(owner, name), replacement))
            setattr(owner, name, replacement)

    def reach_imported_names(self) -> None:
        """Also replace what the game already took with `from pygame.display import flip`."""
        _rebind({id(original): replacement for _, _, original, replacement in self._made})

    def undo(self) -> None:
        _rebind({id(replacement): original for _, _, original, replacement in self._made})
        while self._made:
            owner, name, original, _ = self._made.pop()
            setattr(owner, name, original)


def _rebind(replacements: dict[int, Any]) -> None:
    """Swap globals in the game's modules, by the id of their value."""
    for module in list(sys.modules.values()):
        namespace = vars(module) if type(module) is type(sys) else {}  # reading a lazy module would load it
        if is_game_code(namespace):
            for name, value in list(namespace.items()):
                if id(value) in replacements:
                    namespace[name] = replacements[id(value)]
