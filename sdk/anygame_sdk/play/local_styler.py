"""A look that is played in the game's own process."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

# NumPy imports these at their first use, which would hold up a frame in play.
import numpy.fft
import numpy.ma
import numpy.random  # noqa: F401

from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError, LookError
from anygame_sdk.frame import Frame
from anygame_sdk.looks.casting import Caster, Choices
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.hud import HudComposer
from anygame_sdk.looks.locating import check_look_file, name_or_file
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.mending import LiveMender
from anygame_sdk.looks.painting import Composer
from anygame_sdk.play.overrun import OverrunJudge
from anygame_sdk.play.threads import start_thread
from anygame_sdk.styler import Styled

if TYPE_CHECKING:
    from anygame_sdk.looks.cast import Cast
    from anygame_sdk.looks.format.art import ArtReader

_MAX_NOTES = 1000
_HUD_SECONDS = 0.003  # a frame, for parts of the HUD and effects that are new
_WARMING = 200  # times that a new look composes its first frame, while some of its art is pending


class _CastLook:
    """A look, with what it has learnt of one game."""

    def __init__(self, look: Look, config: Config, caster: Caster, live: bool, threads: bool) -> None:
        behind = partial(start_thread, name="anygame-decode") if threads else None
        self.look, self.caster, self._composer = look, caster, Composer(look, live=live, behind=behind)
        self._mender, self._is_first = LiveMender(caster), True
        self._hud = HudComposer(look, config, _HUD_SECONDS if live else math.inf)

    def begin(self, frame: Frame, submitted_at: float = 0.0) -> Callable[[], Styled]:
        cast = self.caster.watch(frame)
        if self._is_first and self.look.prepared:  # little is left to make, so no player need see it made
            for _ in range(_WARMING):
                if not self._composer.compose(frame, cast).pending:
                    break
        finish, self._is_first = self._composer.begin(frame, cast), False
        has_hud = self._hud.skins(frame)

        def styled() -> Styled:
            bare = finish()
            self._mender.glance(frame, cast, bare)
            return Styled(frame, self._hud.compose(frame, cast, bare), submitted_at, has_hud)

        return styled


class LocalStyler:
    """A `Styler` that composes a frame when its picture is asked for: at once, or behind if that overruns.

    Behind, a thread runs the scenery network of a 3D game or a fitted look, outside the interpreter lock.
    `look` is a bundled name, a file, a Look, or None for the default, and `config` is the game's agr.toml.
    Without `threads`, each picture is whole at once and none depends on the clock, unless it is `live`:
    then, as with them, new art is made a little in each frame.
    `prompt` and `choices` are for its `Caster`, and `art` is read again at each `change`.
    """

    passes = Composer.passes
    patience = 0.0

    def __init__(
        self,
        look: str | Path | Look | None,
        config: Config,
        *,
        threads: bool = True,
        live: bool = False,
        prompt: str = "",
        choices: Choices | None = None,
        art: ArtReader | None = None,
    ) -> None:
        self._prompt, self._choices, self._art = prompt, choices, art
        self._base = look if isinstance(look, Look) else None  # what is playing, without the user's art
        self.error: str | None = None
        self.trouble: str | None = None
        self.looks = () if isinstance(look, Look) else _bundled_names()
        self._name = None if isinstance(look, Look) else name_or_file(look)
        self._config, self._live = config, live or threads
        self._playing: _CastLook | None = None
        self._newest: tuple[Frame, float] | None = None  # and when it was submitted
        self._composed: object = None  # the `_newest` that was last begun
        self._begun: deque[Callable[[], Styled]] = deque(maxlen=1)  # the newest that lacks only its sprites
        self._latest: Styled | None = None
        self._pictures = 0
        self._notes: deque[str] = deque(maxlen=_MAX_NOTES)
        self._judge = OverrunJudge() if threads else None
        self._counted: object = None  # the `_newest` that the judge last counted
        self._composing, self._changing, self._wake = threading.Lock(), threading.Lock(), threading.Event()
        self._started = self._closed = False
        try:
            self.change()
        except LookError as error:
            self.error = str(error)

    @property
    def cast(self) -> Cast | None:
        """As of the last frame that was composed."""
        return self._playing.caster.cast if self._playing else None

    @property
    def choices(self) -> Choices | None:
        """What has been cast so far, which every later look keeps."""
        with self._composing:
            return self._playing.caster.choices if self._playing else self._choices

    def wait_ready(self, timeout: float) -> None:
        if self.error:
            raise LookError(self.error)

    def submit(self, frame: Frame) -> None:
        self._newest = frame, time.perf_counter()

    def latest(self) -> Styled | None:
        began = time.perf_counter()
        if self._judge is not None and self._judge.behind and self._uses_network() and self._has_thread():
            self._wake.set()
        else:
            self._begin()
        try:
            if self._begun:
                self._latest, self._pictures = self._begun.pop()(), self._pictures + 1
                if isinstance(self._latest.picture, DrawList) and self._latest.picture.pending:
                    self._composed = None  # the game may never make another frame
        except Exception as error:
            self._latest, self.error = None, _cause(error)
        if self._judge is not None and self._counted is not self._newest:
            self._counted = self._newest
            self._judge.count(time.perf_counter() - began, self._pictures)
        return self._latest

    def take_notes(self) -> list[str]:
        return [self._notes.popleft() for _ in range(len(self._notes))]

    def change(self, *, look: str | Path | None = None, config: Config | None = None) -> bool:
        """The new look takes over once its slow first frame is behind it, and has not failed."""
        name, config = look or self._name, config or self._config
        try:
            with self._changing:
                if self._closed:
                    return False
                base = (None if look else self._base) or _open(name)  # its file may have been spoiled since
                art = base.with_art(self._art.read(config)) if self._art else base
                caster = Caster(art, config, self._prompt, self.choices)
                new = _CastLook(art, config, caster, self._live, threads=self._judge is not None)
                if newest := self._newest:
                    for _ in range(_WARMING):
                        if self._closed or not getattr(new.begin(newest[0])().picture, "pending", False):
                            break
        except Exception as error:
            raise LookError(_cause(error)) from None
        with self._composing:
            self._playing, self._base, self._name, self._config = new, base, name, config
            self._composed = self.error = None  # the game may never make another frame
        return True

    def close(self) -> None:
        self._closed, self._choices = True, self.choices
        self._wake.set()
        with self._changing, self._composing:  # so that no thread is inside ONNX Runtime as Python exits
            self._playing = self._base = None

    def _uses_network(self) -> bool:
        playing, newest = self._playing, self._newest
        return bool(playing and newest and (not playing.look.finish or newest[0].camera.is_3d))

    def _has_thread(self) -> bool:
        self._started = self._started or start_thread(self._begin_behind, "anygame-paint")
        return self._started

    def _begin_behind(self) -> None:
        while self._wake.wait() and not self._closed:
            self._wake.clear()
            self._begin()

    def _begin(self) -> None:
        with self._composing:
            newest, playing = self._newest, self._playing
            if newest is None or newest is self._composed or playing is None or self.error:
                return
            self._composed, (frame, submitted_at) = newest, newest
            try:
                self._begun.append(playing.begin(frame, submitted_at))
                self._notes += playing.caster.take_notes()
            except Exception as error:
                self._latest, self.error = None, _cause(error)


def _bundled_names() -> tuple[str, ...]:
    from anygame_sdk.looks.format import default_first

    return tuple(default_first())


def _open(look: str | Path | None) -> Look:
    from anygame_sdk.looks.format import open_look  # a shipped game has no reader of look files

    check_look_file(look)
    return open_look(look)


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, AnygameError) else f"Painting failed with {error!r}."
