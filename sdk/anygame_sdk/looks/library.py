"""Finds looks: the bundled ones by name, and any other by its file."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from anygame_sdk.errors import LookError
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.store import load_look

DEFAULT = "storybook"
FOLDER = Path(__file__).parent / "bundled"


def bundled_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.look"))


def open_look(look: str | Path | None) -> Look:
    """A string is only ever a bundled name, because it may come from a client."""
    return load_look(look) if isinstance(look, Path) else _bundled((look or DEFAULT).lower())


@lru_cache(maxsize=1)  # a look keeps every sheet that it has decoded
def _bundled(name: str) -> Look:
    if name not in bundled_names():
        raise LookError(
            f"There is no look named '{name}'. Use {', '.join(bundled_names())}, or a .look file."
        )
    return load_look(FOLDER / f"{name}.look")
