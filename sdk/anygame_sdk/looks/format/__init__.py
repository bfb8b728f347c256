"""Looks as files. The bundled ones are opened by name, and any other by its path."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from anygame_sdk.errors import LookError
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.format.store import load_look, save_with_art
from anygame_sdk.looks.locating import check_look_file, name_or_file
from anygame_sdk.looks.look import Look

DEFAULT = "storybook"
FOLDER = Path(__file__).parents[1] / "bundled"


def bundled_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.look"))


def modelled_names() -> list[str]:
    """The bundled looks that have a style of their own. Pixel is made from storybook."""
    return [name for name in bundled_names() if name != "pixel"]


def open_look(look: str | Path | None) -> Look:
    """Open a `.look` file, a bundled look by name, or for None the default. Raises LookError.

    A string is only ever a bundled name, because it may come from a client.
    """
    return load_look(look) if isinstance(look, Path) else _bundled((look or DEFAULT).lower())


def find_look(look: str | Path | None) -> Look:
    """As `open_look`, for what a user typed, which may be a path."""
    check_look_file(source := name_or_file(look))
    try:
        return open_look(source)
    except LookError as error:
        raise LookError(f"{look}: {error}" if isinstance(source, Path) else error) from None


def default_first() -> list[str]:
    """The bundled looks' names."""
    return sorted(bundled_names(), key=lambda name: name != DEFAULT)


def look_path(look: str | Path | None) -> Path:
    """The file of a look that `open_look` takes. Raises LookError."""
    check_look_file(look)
    if isinstance(look, Path):
        return look
    if (name := (look or DEFAULT).lower()) not in bundled_names():
        raise LookError(
            f"There is no look named '{name}'. Use {', '.join(bundled_names())}, or a .look file."
        )
    return FOLDER / f"{name}.look"


def look_with_art(look: str | Path | None, art: UserArt, folder: Path) -> str | Path | None:
    """What to send a server: `look` itself, or a file in `folder` that has `art` too."""
    if not art:
        return look
    save_with_art(look_path(look), art, packed := folder / "art.look")
    return packed


@lru_cache(maxsize=1)  # a look keeps every sheet that it has decoded
def _bundled(name: str) -> Look:
    return load_look(look_path(name))
