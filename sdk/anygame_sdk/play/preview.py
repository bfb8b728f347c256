"""Styled play, for every engine: which picture and hint a window should show, and what to tell the user."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.art.locating import art_folders, refuse_art
from anygame_sdk.messages import Faults, note
from anygame_sdk.play.reloader import Reloader
from anygame_sdk.play.stats import Stats
from anygame_sdk.styler import Styled, Styler

if TYPE_CHECKING:
    from anygame_sdk.client.style import ArtDirection
    from anygame_sdk.looks.casting import Choices
    from anygame_sdk.looks.format.art import ArtReader

MODES = ("styled", "split", "raw")
KEYS = ("F8", "F9")
STALE_SECONDS = 1.0  # a styled picture that has been out of date for longer gives way to the game's own
HINT_SECONDS = 1.5
_POLL_SECONDS = 0.005


def art_for_game(art: str | Path | None, beside: Sequence[Path], backend: str) -> ArtReader | None:
    """For the folder `art`, or else `agr-art` beside the first of some files that has one."""
    if backend.strip().lower() != "look":
        refuse_art(art, backend)
        return None
    from anygame_sdk.looks.format.art import ArtReader

    return ArtReader(art_folders(art, beside))


def open_styler(
    look: str | Path | None,
    config: Config,
    server: str | None = None,
    backend: str = "look",
    direction: ArtDirection | None = None,
    *,
    threads: bool = True,
    choices: Choices | None = None,
    art: ArtReader | None = None,
) -> Styler:
    """A look plays in this process, and keeps `choices`. Anything else goes to `server`, or to a new one."""
    if server is None and backend.strip().lower() == "look" and (direction is None or direction.is_plain):
        from anygame_sdk.play.local_styler import LocalStyler

        prompt = direction.prompt if direction else ""
        return LocalStyler(look, config, threads=threads, prompt=prompt, choices=choices, art=art)
    if art is not None:
        from anygame_sdk.play.packing_client import PackingClient

        return PackingClient(server, look, config, direction, art)
    from anygame_sdk.client import LiveClient

    return LiveClient(server=server, look=look, backend=backend, config=config, direction=direction)


class Preview:
    """Drives `styler`, which was opened with `look` and `config`, and reports its failures to `faults`.

    The look's file, the styler's `art` and the first of `config_files` that exists are reloaded whenever they
    are saved, on a thread if `threads` allows one. Without `keys`, there is no F8, F9 or hint.
    """

    def __init__(
        self,
        styler: Styler,
        look: str | Path | None,
        config: Config,
        config_files: Sequence[Path],
        faults: Faults,
        *,
        keys: bool = True,
        threads: bool = True,
        art: ArtReader | None = None,
    ) -> None:
        self.styler, self.stats = styler, Stats()
        self.keys = KEYS if keys else ()
        self.mode = MODES[0]
        self.first_hint = "F8 or Ctrl+8: view    F9 or Ctrl+9: look"  # shown with the first picture
        self.keep_screenshot = False
        self.screenshot: Callable[[], Array] | None = None  # gives the last picture shown, as RGB
        self._faults, self._reloader = faults, Reloader(styler, look, config, config_files, threads, art)
        self._ended = False
        self._hint, self._hint_until = "", 0.0
        self._unanswered: deque[tuple[int, float]] = deque(maxlen=4096)  # each frame's index and time
        self._newest = self._styled = -1  # the indices of the last frame submitted, and styled
        self._wait = 0.0  # seconds, for the first picture
        self._casting: dict[str, str] = {}

    @property
    def working(self) -> bool:
        return not self._ended and self.styler.error is None

    @property
    def passes(self) -> Collection[str]:
        """The stored passes that the coming frame needs."""
        styled = self.mode == "styled" and self._styled >= 0 and not self._stale
        return {*self.styler.passes, "effects", "hud", *(() if styled else ("color",))}

    @property
    def hint(self) -> str:
        """The line to show in the window now, if any."""
        return self._hint if self.keys and time.perf_counter() < self._hint_until else ""

    def wait(self, seconds: float) -> None:
        """Wait for a server now, and for its first picture in `submit`: up to `seconds` in all."""
        began = time.perf_counter()
        with suppress(AnygameError):  # `update` reports a refusal, and a slow server may yet answer
            self.styler.wait_ready(seconds)
        self._wait = seconds - (time.perf_counter() - began)

    def start(self, reconfigure: Callable[[Config], bool]) -> None:
        """Begin reloading. `reconfigure` gives capture a config, and says whether it took it."""
        self._reloader.start(reconfigure)

    def close(self) -> None:
        try:
            self._tell()
        finally:
            self._ended = True
            self._reloader.close()
            self.styler.close()

    def fail(self, error: Exception) -> None:
        """The window could not show a picture, so the game's own stays from now on."""
        self._ended = True
        self._faults.report(f"The game is shown unstyled, because the preview failed: {error!r}")

    def press(self, key: str) -> None:
        """Act on one of `keys`."""
        if key == "F8":
            self.mode = MODES[(MODES.index(self.mode) + 1) % len(MODES)]
        elif self.mode == "raw":
            self.mode = MODES[0]
        self._say(f"F8: {self.mode}" if key == "F8" else self._reloader.next_look())

    def submit(self, frame: Frame) -> None:
        """Offer the game's newest frame for styling."""
        if self.working:
            self._newest, now = frame.index, time.perf_counter()
            self._unanswered.append((frame.index, now))
            self.styler.submit(frame)
            end, self._wait = now + self._wait, 0.0
            while time.perf_counter() < end and self.working and self.styler.latest() is None:
                time.sleep(_POLL_SECONDS)

    def update(self) -> Styled | None:
        """Take in saved files and notes, and return the picture to show now: None for the game's own."""
        if self._ended:
            return None
        for hint, line in self._reloader.update(self._newest, self._styled):
            note(line)
            self._say(hint)
        styled = None if self.mode == "raw" else self.styler.latest()
        self._tell()
        self._styled = -1 if styled is None else styled.frame.index
        while self._unanswered and self._unanswered[0][0] <= self._styled:
            self._unanswered.popleft()
        if styled is None or self._stale or not self.working:
            return None
        if self.first_hint and not self.hint:
            self._say(self.first_hint)
        self.first_hint = ""
        return styled

    @property
    def _stale(self) -> bool:
        waited = time.perf_counter() - self._unanswered[0][1] if self._unanswered else 0.0
        return waited > STALE_SECONDS + self.styler.patience

    def _say(self, hint: str) -> None:
        self._hint, self._hint_until = hint, time.perf_counter() + HINT_SECONDS

    def _tell(self) -> None:
        """Print the casting as it changes, and keep the faults up to date."""
        styler, faults = self.styler, self._faults
        for message in styler.take_notes():
            part, _, art = message.partition(" -> ")
            if message == styler.trouble:
                faults.report(message, once="server")
            elif not art or self._casting.get(part) != art:  # a reload tells only what it changed
                note(message)
                self._casting[part] = art
        if styler.trouble is None:
            faults.withdraw("server")
        if (error := styler.error) is None:
            faults.withdraw("refusal")
        else:
            faults.report(f"The game is shown unstyled. {error}", once="refusal")
