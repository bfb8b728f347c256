"""Finding Godot on this machine."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from anygame_sdk.errors import CaptureError

OLDEST = (4, 4)
_COMMANDS = ("godot", "godot4", "godot-mono", "org.godotengine.Godot")
_IN_BUNDLE = "Contents/MacOS/Godot"
_FOLDERS = (
    "/Applications",
    "~/Applications",
    "~/Downloads",
    "~/Desktop",
    "~/.local/share/flatpak/exports/bin",
    "/var/lib/flatpak/exports/bin",
    "~/.local/share/Steam/steamapps/common/Godot Engine",
    "~/Library/Application Support/Steam/steamapps/common/Godot Engine",
    "C:/Program Files (x86)/Steam/steamapps/common/Godot Engine",
)
_PATTERNS = ("Godot*.app", "Godot_v4*", "Godot_v4*/Godot_v4*", "godot.*.tools.*", "org.godotengine.Godot")
_ANSWER_SECONDS = 60
_ADVICE = "Install it from godotengine.org, then put it on PATH as godot or set GODOT to the program's path."


class NoEngineError(CaptureError):
    """No Godot is installed where we look."""


@dataclass(frozen=True)
class Engine:
    path: Path
    version: tuple[int, ...]  # such as (4, 6, 3)

    def __str__(self) -> str:
        return f"Godot {'.'.join(map(str, self.version))}"


def find_engine() -> Engine:
    """The Godot that GODOT names, else the first usable one on PATH or in the usual places."""
    if named := os.environ.get("GODOT", "").strip().strip('"'):
        return _examine(
            Path(shutil.which(named) or named).expanduser().absolute(), f"GODOT is {named}, which"
        )
    refusals = []
    for path in _candidates():
        try:
            return _examine(path, str(path))
        except CaptureError as error:
            refusals.append(error)
    raise refusals[0] if refusals else NoEngineError(f"Godot 4 was not found. {_ADVICE}")


def _candidates() -> Iterator[Path]:
    yield from (Path(found) for name in _COMMANDS if (found := shutil.which(name)))
    for folder in _FOLDERS:
        found_here = [path for pattern in _PATTERNS for path in Path(folder).expanduser().glob(pattern)]
        for path in sorted(found_here, reverse=True):  # the newest first
            if path.suffix == ".app" or (
                path.is_file() and path.suffix != ".zip" and os.access(path, os.X_OK)
            ):
                yield path


def _examine(path: Path, subject: str) -> Engine:
    program = path / _IN_BUNDLE if path.suffix == ".app" else path
    try:
        answer = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = getattr(error, "strerror", "it does not answer")
        raise CaptureError(f"{subject} cannot be run: {reason}. {_ADVICE}") from None
    found = re.search(rb"^\d{1,3}(\.\d{1,3})+(?=\.[a-z])", answer.stdout, re.MULTILINE)
    if found is None:
        raise CaptureError(f"{subject} is not Godot. {_ADVICE}")
    engine = Engine(program, tuple(map(int, found[0].split(b"."))))
    if engine.version < OLDEST:
        raise CaptureError(
            f"{subject} is {engine}, and anygame needs {OLDEST[0]}.{OLDEST[1]} or later. {_ADVICE}"
        )
    return engine
