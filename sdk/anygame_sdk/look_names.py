"""Telling a bundled look's name from a look's file."""

from __future__ import annotations

import os
from pathlib import Path


def name_or_file(look: str | Path | None) -> str | Path | None:
    """A bundled look's name as a string, or a look's file as a path that outlasts a change of folder."""
    if look is None:
        return None
    path = Path(os.path.expanduser(look))
    is_file = isinstance(look, Path) or path.suffix or path.name != look or os.path.isfile(path)
    return path.absolute() if is_file else look
