"""Short recordings of a game. `agr record` makes each, in a process of its own."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from anygame_cli._terminal import say
from anygame_sdk.config import FILE_NAME
from anygame_sdk.errors import CaptureError
from anygame_sdk.folders import cache_folder
from anygame_sdk.looks.art.locating import art_folders
from anygame_sdk.looks.art.naming import stem_for
from anygame_sdk.outputs import explained
from anygame_sdk.play.game import find_game
from anygame_sdk.shipping.take import INPUT
from anygame_sdk.sources.godot.project import find_project

_SECONDS = 15.0
_KEPT = 3  # takes of one game, since a brief names its clip


def is_clip(target: str) -> bool:
    path = Path(target).expanduser()
    return (
        path.suffix.lower() not in ("", ".py", ".pyw", ".pyz", ".godot", ".gd", ".tscn") and not path.is_dir()
    )


class Takes:
    """They are kept in the cache. A sample's changes go to a new folder, and not into the package."""

    def __init__(
        self,
        target: str,
        config: Path | None,
        args: tuple[str, ...],
        seconds: float | None,
        script: Path | None,
        headless: bool,
    ) -> None:
        game = find_project(target) or find_game(target)
        files = [Path(f"{game.name}-studio", FILE_NAME)] if game.is_sample else game.config_files
        self.target, self._name, self._args = target, game.name, args
        self.config = (config or next(filter(os.path.exists, files), files[0])).absolute()
        folders = art_folders(None, files)
        self.art = next(filter(os.path.isdir, folders), folders[0])  # where a preview looks
        self._folder = cache_folder() / "takes" / hashlib.sha256(os.fsencode(game.source)).hexdigest()[:16]
        has_screen = sys.platform != "linux" or any(map(os.getenv, ["DISPLAY", "WAYLAND_DISPLAY"]))
        self._is_played = has_screen and not (headless or script or game.is_sample)
        self._needs_keys = not (self._is_played or script or game.is_sample)
        self._options = ["--input", str(script)] if script else [] if self._is_played else ["--seed", "1"]
        self._options += ["--seconds", f"{seconds or _SECONDS:g}"] if seconds or not script else []
        self._options += [] if self._is_played else ["--headless"]

    def record(self) -> Path:
        """A game that crashes still gives the frames that it drew."""
        clip = self._folder.absolute() / str(time.time_ns()) / f"{stem_for(self._name)}.agr"
        say(
            "Play for a moment, and close the game when it has shown everything."
            if self._is_played
            else "Recording a take..."
        )
        config = ["--config", str(self.config)] if self.config.exists() else []
        keys = ["--input", str(clip.with_name("keys.txt"))] if self._needs_keys else []
        with explained(clip):
            clip.parent.mkdir(parents=True)
            if keys:
                Path(keys[1]).write_text(INPUT, "utf-8")
        words = ["record", "-o", str(clip), *self._options, *keys, *config, "--", self.target, *self._args]
        subprocess.run([sys.executable, "-P", "-m", "anygame_cli", *words], stdout=subprocess.DEVNULL)
        if not clip.exists():
            raise CaptureError("The game gave no frames to show. The terminal says why.")
        for older in sorted(self._folder.iterdir())[:-_KEPT]:
            shutil.rmtree(older, ignore_errors=True)
        return clip
