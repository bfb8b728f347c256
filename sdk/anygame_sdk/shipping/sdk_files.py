"""The part of the SDK that plays a look, which a shipped game carries."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from anygame_sdk._pyinstaller import PACKAGE, data_files
from anygame_sdk.shipping.imports import Code, follow, module_files

#: Play imports these only to record, to reach a server, or to read what shipping has read ahead.
_NOT_PLAYED = (
    *("api", "client", "clip", "config.schema", "looks.format", "outputs", "play.packing_client"),
    *("sources.pygame.sound", "sources.mixdown"),
)


def sdk_code(imports: Iterable[str]) -> Code:
    """What `play.shipped` needs, and a game that has these `imports`."""
    names = filter(_plays, ("anygame_sdk.play.shipped", *imports))
    starts = [file for name in names for file in module_files(name, PACKAGE.parent)]
    return follow(starts, [PACKAGE.parent], _plays)


def sdk_files(code: Code) -> dict[str, Path]:
    """By their paths in a shipped game."""
    data = (file for file in data_files() if file.parent.name != "bundled")
    return {file.relative_to(PACKAGE.parent).as_posix(): file for file in sorted({*code.trees, *data})}


def _plays(module: str) -> bool:
    """The libraries that lie beside an installed SDK are for pip to bring."""
    package, _, rest = module.partition(".")
    return package == PACKAGE.name and not f"{rest}.".startswith(tuple(f"{name}." for name in _NOT_PLAYED))
