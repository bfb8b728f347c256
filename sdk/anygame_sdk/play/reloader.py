"""Keeps a preview in the look, the art and the agr.toml that the user wants now."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.config import FILE_NAME, Casting, Config, load_config
from anygame_sdk.errors import AnygameError
from anygame_sdk.looks.locating import name_or_file
from anygame_sdk.play.file_watch import FileWatch
from anygame_sdk.play.threads import start_thread
from anygame_sdk.styler import Styler

if TYPE_CHECKING:
    from anygame_sdk.looks.format.art import ArtReader

POLL_SECONDS = 0.2
_LISTING = 20  # times as long as listing the art took, before it is listed again


class Reloader:
    """Has `styler` load on a thread, so that the game plays on. With no thread, it loads within `update`."""

    def __init__(
        self,
        styler: Styler,
        look: str | Path | None,
        config: Config,
        config_files: Sequence[Path],
        threads: bool,
        art: ArtReader | None = None,
    ) -> None:
        self._art, self._list_at = art, 0.0
        self._listed: object = None
        self._art_refused: object = None  # the listing that the styler last refused
        self._styler, self._threads = styler, threads
        self._reconfigure: Callable[[Config], bool] = lambda _: False
        self._polled_at = 0.0
        self._look = name_or_file(look)  # the one wanted
        self._unnamed = None if look == config.look.name else self._look  # for when agr.toml names none
        self._label = ""
        self._file = self._look if isinstance(self._look, Path) else None
        self._look_watch = FileWatch([self._file] if self._file else [])
        self._look_due = threading.Event()
        self._config = self._captured = config  # the styler's, and capture's
        self._config_watch = FileWatch(config_files, unread=bool(config_files))
        self._config_due = self._config_refused = self._recast_due = False
        self._recast_from: int | None = None  # the first frame that capture made under a new config
        self._messages: deque[tuple[str, str]] = deque(maxlen=100)
        self._wake, self._closed = threading.Event(), threading.Event()

    def start(self, reconfigure: Callable[[Config], bool]) -> None:
        """`reconfigure` gives capture a config, and says whether it took it. It is called from `update`."""
        self._reconfigure = reconfigure
        self._threads = self._threads and start_thread(self._run, "anygame-reload")

    def close(self) -> None:
        self._closed.set()
        self._wake.set()

    def next_look(self) -> str:
        """Go on to the next of the user's file and the bundled looks. Returns a hint that names it."""
        looks: list[str | Path] = [self._file, *self._styler.looks] if self._file else [*self._styler.looks]
        if len(looks) < 2:
            return "F9: no other looks"
        current = self._look.lower() if isinstance(self._look, str) else self._look or looks[0]
        place = (looks.index(current) + 1) % len(looks) if current in looks else 0
        self._look = looks[place]
        self._label = f"F9: {Path(looks[place]).name} ({place + 1}/{len(looks)})"
        self._look_due.set()
        self._wake.set()
        return self._label

    def update(self, newest: int, styled: int) -> list[tuple[str, str]]:
        """For the game's thread, with the indices of the last frame that was made, and that was styled.

        Returns what has changed: each a hint for the window and a line for the terminal.
        """
        if not self._threads and (self._wake.is_set() or time.monotonic() > self._polled_at + POLL_SECONDS):
            self._poll()
        if self._recast_from is not None and styled >= self._recast_from:
            self._recast_from, self._recast_due = None, True
        config = self._config
        if config is not self._captured:
            if _for_capture(config) != _for_capture(self._captured) and self._reconfigure(config):
                self._recast_from = newest + 1
            self._captured = config
        return [self._messages.popleft() for _ in range(len(self._messages))]

    def _run(self) -> None:
        while not self._closed.is_set():
            self._poll()
            self._wake.wait(POLL_SECONDS)

    def _poll(self) -> None:
        self._wake.clear()
        self._follow_config()
        self._follow_look()
        self._follow_art()
        self._polled_at = time.monotonic()

    def _follow_art(self) -> None:
        """Files are read once they have stayed the same for a poll. A large folder is listed less often."""
        if self._art is None or (began := time.monotonic()) < self._list_at:
            return
        before, self._listed = self._listed, self._art.list(self._config)
        self._list_at = began + _LISTING * (time.monotonic() - began)
        if self._listed == before and before not in (self._art.listing, self._art_refused):
            try:
                if self._styler.change():
                    self._tell("Reloaded your art", "Reloaded your art.")
            except AnygameError as error:
                self._art_refused = before
                self._refused("your art", error)

    def _follow_look(self) -> None:
        saved = self._look_watch.poll() and self._look is self._file
        if not saved and not self._look_due.is_set():
            return
        self._look_due.clear()
        look = self._look
        name = Path(look or "").name
        try:
            if (remark := self._change_look(look)) is None:
                self._look_due.set()
            else:
                self._tell(f"Reloaded {name}" if saved else self._label or name, f"Playing in {name}{remark}")
                self._config_due |= self._config_refused  # it may cast subjects that only this look has
        except AnygameError as error:
            if look is not self._file or not self._look_watch.moved():  # else it is being saved again
                self._refused(name, error)

    def _change_look(self, look: str | Path | None) -> str | None:
        """The end of the line that tells of it, or None if the server is out of reach."""
        config = self._config
        try:
            return "." if self._styler.change(look=look, config=config) else None
        except AnygameError as error:
            if config.casting == Casting():
                raise
            uncast = replace(config, casting=Casting())  # it may name another look's subjects
            return (
                f", which casts for itself: {error}"
                if self._styler.change(look=look, config=uncast)
                else None
            )

    def _follow_config(self) -> None:
        saved = self._config_watch.poll()
        path = self._config_watch.path
        name = path.name if path else FILE_NAME
        try:
            if saved or self._config_due:
                self._config_due = False
                self._reload_config(path, name)
                self._config_refused = False
            if self._recast_due:  # once renamed kinds have arrived, or their old names would keep their art
                self._recast_due = False
                self._styler.change()
        except AnygameError as error:
            self._config_refused = True
            if saved and not self._config_watch.moved():
                self._refused(name, error)

    def _reload_config(self, path: Path | None, name: str) -> None:
        config = load_config(path) if path else Config()
        if config == self._config and not self._config_refused:
            return
        look = self._newly_named(config)
        if self._styler.change(look=look, config=config):
            self._config, self._look = config, look or self._look
            hint = f"Reloaded {name}" if path else f"Playing without {name}"
            self._tell(hint, f"{hint}.")
        else:
            self._config_due = True

    def _newly_named(self, config: Config) -> str | Path | None:
        """The look to change to, if `[look] name` has changed. The latest choice wins, as F9's does."""
        looks, name = self._styler.looks, config.look.name
        if name == self._config.look.name or (name or self._config.look.name) not in looks:
            return None
        return name or self._unnamed or looks[0]

    def _refused(self, name: str, error: AnygameError) -> None:
        cause = str(error).replace("(uploaded file)", name)
        self._tell(
            f"Cannot use {name}: see the terminal", f"Cannot use {name}, so play goes on as it was. {cause}"
        )

    def _tell(self, hint: str, line: str) -> None:
        self._messages.append((hint, line))


def _for_capture(config: Config) -> tuple[object, ...]:
    return config.layers, config.kinds, config.split, config.materials, config.heights
