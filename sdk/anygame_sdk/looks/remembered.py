"""The casts that previews remember, as one JSON file for each game in the user's cache folder."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, get_args

from anygame_sdk.errors import AnygameError
from anygame_sdk.folders import cache_folder
from anygame_sdk.frame import Frame, Rgb
from anygame_sdk.looks.cast import GAME, KindArt
from anygame_sdk.looks.casting.choices import Choices, Mends, Part, Place
from anygame_sdk.looks.casting.figures import Figure
from anygame_sdk.looks.casting.survey import title_words
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.look import Role
from anygame_sdk.looks.settings import SETTINGS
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
        return _choices(stored) if stored["version"] == VERSION else None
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


def _choices(stored: dict[str, Any]) -> Choices:
    place = Place(**stored["place"])
    if place.setting not in SETTINGS or place.view not in ("top", "side"):
        raise ValueError(place)
    parts = {kind: _part(part) for kind, part in stored["parts"].items()}
    return Choices(
        str(stored["title"]),
        str(stored["asked"]),
        replace(place, ahead=None if place.ahead is None else float(place.ahead)),
        {kind: part for kind, part in parts.items() if part.art.art in (GAME, *LIBRARY)},
        {word: float(weight) for word, weight in stored["words"].items()},
        {look: _mends(mends) for look, mends in stored["mends"].items()},
    )


def _part(stored: dict[str, Any]) -> Part:
    art, figure = stored["art"], Figure(**stored["figure"])
    if art["role"] not in get_args(Role) or not min(figure.width, figure.height) > 0:
        raise ValueError(stored)
    kind_art = KindArt(
        str(art["art"]),
        art["role"],
        source="game" if art["art"] == GAME else "library",
        reason=str(art["reason"]),
        keeps_color=bool(art["keeps_color"]),
    )
    description, takes_subject = str(stored["description"]), bool(stored["takes_subject"])
    return Part(kind_art, figure, _color(stored["color"]), description, takes_subject, checked=False)


def _mends(stored: dict[str, Any]) -> Mends:
    outlines, colors = (
        {name: _color(color) for name, color in stored[key].items()} for key in ("outlines", "colors")
    )
    return Mends(outlines, colors, tuple(map(str, stored["calmed"])))


def _color(stored: list[int]) -> Rgb:
    red, green, blue = bytes(stored)
    return red, green, blue
