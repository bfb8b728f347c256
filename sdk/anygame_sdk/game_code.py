"""Telling a game's own code from the libraries around it."""

from __future__ import annotations

import functools
import site
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_OURS = ("anygame_sdk", "anygame_cli")


def is_ours(namespace: Mapping[str, Any]) -> bool:
    """Whether a module's globals are anygame's own."""
    return str(namespace.get("__name__")).partition(".")[0] in _OURS


def is_game_code(namespace: Mapping[str, Any], package: str = "") -> bool:
    """Whether a module's globals are the game's: `__main__`, its installed `package`, or not installed."""
    name, file = namespace.get("__name__"), namespace.get("__file__")
    return isinstance(name, str) and _is_game_module(name, file if isinstance(file, str) else None, package)


@functools.cache
def _is_game_module(name: str, file: str | None, package: str) -> bool:
    if name == "__main__" or (package and f"{name}.".startswith(f"{package}.")):
        return True
    if file is None or name.partition(".")[0] in _OURS:
        return False
    return not any(Path(file).is_relative_to(folder) for folder in _library_folders())


@functools.cache
def _library_folders() -> set[str]:
    paths = sysconfig.get_paths()
    installed = [folder for folder in site.getsitepackages() if folder.endswith("-packages")]
    return {paths["stdlib"], paths["purelib"], paths["platlib"], site.getusersitepackages(), *installed}
