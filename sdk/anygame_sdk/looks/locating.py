"""What a user means by a look: a bundled one's name, or a file."""

from __future__ import annotations

import os
from pathlib import Path

from anygame_sdk.errors import LookError
from anygame_sdk.file_limits import LOOK


def name_or_file(look: str | Path | None) -> str | Path | None:
    """A bundled look's name as a string, or a look's file as a path that outlasts a change of folder."""
    if look is None:
        return None
    path = Path(os.path.expanduser(look))
    is_file = isinstance(look, Path) or path.suffix or path.name != look or os.path.isfile(path)
    return path.absolute() if is_file else look


def look_file(look: str | Path | None) -> Path | None:
    return found if isinstance(found := name_or_file(look), Path) else None


def check_look_file(look: str | Path | None) -> None:
    """Refuse a missing or oversized file, without reading it. `look` comes from `name_or_file`."""
    if isinstance(look, Path):
        if not os.path.isfile(look):
            raise LookError(
                f"There is no look file at {look}. Make one with `agr fit`, or name a bundled look."
            )
        LOOK.check(look)
