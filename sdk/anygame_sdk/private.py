"""Folders and files that other users of the machine cannot open. On Windows, a user's profile does that."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path


def private_folder(path: Path) -> Path:
    """Make it, or close it if it is there. Raises OSError if it is another user's."""
    path.mkdir(0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    return path


def private_file(path: Path) -> Path:
    """The same, for a file that something else will fill."""
    path.touch(0o600)
    path.chmod(0o600)
    return path


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, and at no moment open to others."""
    descriptor, scratch = tempfile.mkstemp(".part", ".", path.parent)
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(scratch, path)
    finally:
        Path(scratch).unlink(missing_ok=True)
