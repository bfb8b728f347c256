"""The casts that previews remember, as one JSON file for each game in the user's cache folder."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from anygame_sdk.errors import AnygameError
from anygame_sdk.folders import cache_folder
from anygame_sdk.frame import Frame
from anygame_sdk.looks.casting.choices import Choices
from anygame_sdk.looks.casting.stored import stored_choices
from anygame_sdk.looks.casting.survey import title_words
from anygame_sdk.outputs import whole_file

VERSION = 1

_MAX_BYTES = 4 << 20
_MAX_NAMESAKES = 100  # games of one name that a clip is compared with, the newest first
_SAMPLES = 8  # frames of that clip


def file_for(name: str, source: Path) -> Path:
    """Where the cast of the game at `source` is kept. `name` is what its clips call it."""
    return cache_folder().absolute() / "casts" / f"{_hash(name)}-{_hash(os.path.realpath(source))}.json"


def remember(file: Path, choices: Choices) -> None:
    """A cache that cannot be written is no reason to fail."""
    if choices.place is not None:
        with suppress(OSError, AnygameError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(file) as scratch:
                scratch.write_text(json.dumps({"version": VERSION, **asdict(choices)}, indent=1), "utf-8")


def recall(file: Path) -> Choices | None:
    """None if the file is missing, damaged or of a later version."""
    try:
        with file.open("rb") as stream:
            stored = json.loads(stream.read(_MAX_BYTES))
        return stored_choices(stored) if stored["version"] == VERSION else None
    except (OSError, ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        return None


def recall_for_clip(name: str, frames: Sequence[Frame]) -> Choices | None:
    """The cast of a clip's game. Many games are `main.py`, so its title and kinds must match too."""
    try:
        files = sorted((cache_folder() / "casts").glob(f"{_hash(name)}-*.json"), key=os.path.getmtime)
    except OSError:
        return None
    if not (files and frames):
        return None
    samples = [frames[index] for index in range(0, len(frames), len(frames) // _SAMPLES + 1)]
    title = next(filter(None, (" ".join(title_words(frame)) for frame in samples)), "")
    colors = {(each.kind, each.team or each.color) for frame in samples for each in frame.entities}
    kinds = {kind for kind, _ in colors}
    for choices in filter(None, map(recall, reversed(files[-_MAX_NAMESAKES:]))):
        shared = kinds & choices.parts.keys()
        same = sum((kind, choices.parts[kind].color) in colors for kind in shared)
        is_titled = bool(title) and title == choices.title
        least = 0.5 if is_titled else 0.99
        if title == choices.title and same > least * max(
            len(shared), 0.7 * min(len(kinds), len(choices.parts))
        ):
            return choices
    return None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]
