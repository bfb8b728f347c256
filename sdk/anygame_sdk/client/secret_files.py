"""Secrets on disk: small JSON files in a folder that only their owner can open."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from anygame_sdk.errors import ServerError
from anygame_sdk.folders import config_folder
from anygame_sdk.private import private_folder, write_private

VERSION = 1
OWN_KEYS = "own.json"  # of `agr serve`
TEAM_KEYS = "server.json"  # of `agr serve --team`
Secret = TypeVar("Secret")


def folder() -> Path:
    return config_folder() / "secrets"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """For a block that writes a secret at `path`."""
    try:
        private_folder(path.parent)
        yield
    except OSError as error:
        raise ServerError(
            f"Cannot write {path}: {error.strerror}. Set ANYGAME_CONFIG to a folder of your own."
        ) from None


def store(path: Path, **fields: str) -> None:
    with writing(path):
        write_private(path, json.dumps({"version": VERSION, **fields}, indent=2) + "\n")


def load(path: Path, build: Callable[[dict[str, Any]], Secret], remedy: str) -> Secret | None:
    """What `build` makes of the file's fields, or None if there is no file. No error quotes its contents."""
    if not os.path.exists(path):  # or a home folder that is closed to us, which must not stop local play
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields["version"] > VERSION:
            raise ServerError(f"{path} has format version {fields['version']}. Upgrade anygame to read it.")
        return build(fields)
    except FileNotFoundError:  # an embedded server has just left
        return None
    except OSError as error:
        raise ServerError(f"Cannot read {path}: {error.strerror}. {remedy}") from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ServerError(f"{path} is damaged. {remedy}") from None
