"""Styled play in a Godot game's window. overlay.gd shows what this sends."""

from __future__ import annotations

import threading
import time
from collections import OrderedDict
from collections.abc import Collection, Sequence
from pathlib import Path

from anygame_sdk.client import LiveClient, Styled
from anygame_sdk.clip.corrections import Corrections
from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import over
from anygame_sdk.play.reloader import Reloader
from anygame_sdk.play.server_news import ServerNews
from anygame_sdk.play.stats import Stats
from anygame_sdk.play.trouble import note
from anygame_sdk.sources.godot.run import PASSES, Audience, Run
from anygame_sdk.sources.godot.shots import Shot

MODES = ("styled", "split", "raw")
STALE_SECONDS = 1.0  # a styled picture that has been out of date for longer gives way to the game's own

_POLL_SECONDS = 0.02
_SCREENSHOT_FRAMES = 10  # between pictures of the window, each of which costs the game a read-back
_REMEMBERED = 4096  # unanswered frames


class Preview(Audience):
    every_frame = False

    def __init__(
        self,
        client: LiveClient,
        look: str | None,
        config: Config,
        config_files: Sequence[Path],
        keep_screenshot: bool,
    ) -> None:
        super().__init__(client.submit)
        self.stats = Stats()
        self.screenshot: Array | None = None  # the window, lately
        self._client, self._config, self._keep_screenshot = client, config, keep_screenshot
        self._reloader = Reloader(client, look, config, config_files, self._reconfigure)
        self._run: Run
        self._mode = MODES[0]
        self._surveyed: set[str] = set()  # kinds and materials whose colours were asked for
        self._needs_survey = True
        self._asked = 0
        self._lock = threading.Lock()
        self._submitted: OrderedDict[int, tuple[int, float]] = (
            OrderedDict()
        )  # the game's time of each, and ours
        self._news = ServerNews(client)
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._show, name="anygame-pictures", daemon=True)

    def begin(self, run: Run) -> None:
        self._run = run
        self._reloader.start()
        self._thread.start()

    def end(self) -> None:
        self._ended.set()
        self._reloader.close()
        if self._thread.is_alive():
            self._thread.join()
            self.idle()

    def wanted(self) -> Collection[str]:
        self._asked += 1
        planes = {"material", *self._client.passes, *(("color", "instance") if self._needs_survey else ())}
        is_due = self._keep_screenshot and self._asked % _SCREENSHOT_FRAMES == 1
        return [name for name in PASSES if name in planes] + ["window"] * is_due

    def take(self, shot: Shot, frame: Frame) -> None:
        for _ in range(self._run.frames - self.stats.frames):
            self.stats.count_frame()
        for wait in shot.header.waits:
            self.stats.count_styled(time.perf_counter() - wait / 1e6)
        self.screenshot = shot.planes.get("window", self.screenshot)
        for key in shot.header.keys:
            self._press(key)
        # A look casts a newcomer by its colour, so a frame that lacks one is passed over for one that has it.
        if "color" in shot.planes and "instance" in shot.planes:
            self._surveyed |= self._run.maker.unmeasured
        self._needs_survey = bool(self._run.maker.unmeasured - self._surveyed)
        if not self._needs_survey and self._client.error is None:
            with self._lock:
                self._submitted[frame.index] = shot.header.microseconds, time.perf_counter()
                if len(self._submitted) > _REMEMBERED:
                    self._submitted.popitem(last=False)
            super().take(shot, frame)
        self.idle()

    def idle(self) -> None:
        for news in self._reloader.take_news(self._run.frames):
            note(news.line)
            self._say(news.hint)
        self._news.tell(self._run.trouble)

    def _press(self, key: str) -> None:
        if key == "F8":
            self._mode = MODES[(MODES.index(self._mode) + 1) % len(MODES)]
        elif self._mode == "raw":
            self._mode = MODES[0]
        self._say(f"F8: {self._mode}" if key == "F8" else self._reloader.next_look())

    def _say(self, hint: str) -> None:
        self._run.bridge.send({"hint": hint})

    def _reconfigure(self, config: Config) -> bool:
        if (config.layers, config.split) != (self._config.layers, self._config.split):
            note("A Godot game takes up [layers] and [split] at its next run.")
        self._run.maker.corrections = Corrections(Config(), config)
        return True

    def _show(self) -> None:
        """Sends each new picture and each change of mode, from a thread of its own."""
        styled: Styled | None = None
        shown = styled
        mode = "raw"
        while not self._ended.is_set():
            if styled is None:
                self._ended.wait(_POLL_SECONDS)
            else:
                self._client.await_picture(styled, _POLL_SECONDS)
            styled = self._client.latest()
            with self._lock:
                asked = self._submitted.get(styled.frame.index) if styled else None
                while styled and self._submitted and next(iter(self._submitted)) <= styled.frame.index:
                    self._submitted.popitem(last=False)
                waited = (
                    time.perf_counter() - next(iter(self._submitted.values()))[1] if self._submitted else 0
                )
            wanted = "raw" if styled is None or waited > STALE_SECONDS + self._client.patience else self._mode
            if styled is not None and styled is not shown and wanted != "raw":
                header: dict[str, object] = {"mode": wanted, "size": styled.picture.shape[1::-1]}
                header |= {"microseconds": asked[0]} if asked else {}
                layers = [
                    styled.frame.stored[name] for name in ("effects", "hud") if name in styled.frame.stored
                ]
                self._run.bridge.send(header, over(styled.picture, *layers).tobytes()).result()
                if shown is None and not self._run.plan.headless:
                    self._say("F8: view    F9: look")
                shown = styled
            elif wanted != mode:
                self._run.bridge.send({"mode": wanted})
            mode = wanted
