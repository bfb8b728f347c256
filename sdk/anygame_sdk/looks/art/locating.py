"""Where a game's or a clip's folder of art is."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from anygame_sdk.errors import LookError
from anygame_sdk.looks.art.values import FOLDER_NAME


def art_folders(art: str | Path | None, beside: Sequence[Path]) -> list[Path]:
    """Where to look, the first that exists winning: `art`, or else `agr-art` beside each of some files."""
    if art is None:
        return [file.absolute().parent / FOLDER_NAME for file in beside]
    folder = Path(os.path.expanduser(art)).absolute()
    if not os.path.isdir(folder):
        raise LookError(f"There is no folder of art at {folder}. Name a folder, such as {FOLDER_NAME}.")
    return [folder]


def refuse_art(art: str | Path | None, backend: str) -> None:
    """For a `backend` that is not a look."""
    if art is not None:
        raise LookError(f"Only a look plays a folder of art, and the backend is {backend}. Leave one out.")
