"""Styled play in the game's own window."""

from __future__ import annotations

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager

import numpy as np
import pygame

from anygame_sdk.client import LiveClient, Styled
from anygame_sdk.frame import Array, Frame
from anygame_sdk.patches import Patches
from anygame_sdk.play.display import Flip
from anygame_sdk.play.hotkey import Hotkeys
from anygame_sdk.play.pacing import Pacing
from anygame_sdk.play.painter import Painter, as_surface, paint_hint
from anygame_sdk.play.reloader import Reloader
from anygame_sdk.play.server_news import ServerNews
from anygame_sdk.play.slack import Slack
from anygame_sdk.play.stats import Stats
from anygame_sdk.play.trouble import Trouble, note

MODES = ("styled", "split", "raw")
STALE_SECONDS = 1.0  # a styled picture that has been out of date for longer gives way to the game's own
HINT_SECONDS = 1.5
_IDLE_SECONDS = 0.1  # without a flip for this long, the window is repainted between flips
#: A frame's round trip takes the interpreter lock from a busy game a dozen times, by default after 5 ms each.
_SWITCH_SECONDS = 0.0001

_State = tuple[Styled | None, str, str]  # what the window shows: the picture, the mode and the hint


class Preview:
    """Sends frames to the server, and puts what comes back on the display for the length of a flip."""

    def __init__(
        self,
        client: LiveClient,
        reloader: Reloader,
        unseen: Callable[[], AbstractContextManager[object]],
        trouble: Trouble,
    ) -> None:
        self.client = client
        self.stats = Stats()
        self.keep_screenshot = False
        self.screenshot: pygame.Surface | None = None  # the last picture shown, without the hint
        self._reloader, self._unseen, self._trouble = reloader, unseen, trouble
        self._ended = False
        self._switch_seconds = sys.getswitchinterval()
        self._painter = Painter()
        self._pacing = Pacing()
        self._slack = Slack()
        self._due: Styled | None = None
        self._hotkeys = Hotkeys({"F8": self._next_mode, "F9": self._next_look}, self._repaint)
        self._real_flip: Flip = pygame.display.flip
        self._mode = MODES[0]
        self._hint, self._hint_until = "", 0.0
        self._submitted: deque[tuple[int, float]] = deque(maxlen=4096)  # index and time, of the unanswered
        self._next_index = 0
        self._news = ServerNews(client)
        self._counted = -1  # the index of the last styled frame shown
        self._flipped: tuple[Frame, bytes, int] | None = None  # the last frame, its pixels, and its thread
        self._flipped_at = 0.0
        self._showing: _State | None = None  # None for the game's own picture

    @property
    def working(self) -> bool:
        return not self._ended and self.client.error is None

    @property
    def passes(self) -> Collection[str]:
        """The stored passes that the coming frame needs."""
        styled = self._mode == "styled" and self._due is not None and not self._stale
        return {*self.client.passes, "effects", "hud", *(() if styled else ("color",))}

    def install(self, patches: Patches) -> None:
        self._hotkeys.install(patches)
        self._slack.install()
        self._reloader.start()
        sys.setswitchinterval(min(self._switch_seconds, _SWITCH_SECONDS))

    def close(self) -> None:
        try:
            self._news.tell(self._trouble)
        finally:
            self._ended = True
            self._slack.uninstall()
            sys.setswitchinterval(self._switch_seconds)
            self._reloader.close()
            self.client.close()

    def submit(self, frame: Frame) -> None:
        if self.working:
            self.stats.count_frame()
            self._submitted.append((frame.index, time.perf_counter()))
            self._next_index = frame.index + 1
            self.client.submit(frame)
            self._await_late_picture()

    def listen(self) -> None:
        """Take in keys, pictures and news. Call it once for each of the game's frames, submitted or not."""
        if not self._ended:
            self._hotkeys.check()
            for news in self._reloader.take_news(self._next_index):
                note(news.line)
                self._say(news.hint)
            self._news.tell(self._trouble)
            self._due = self._pacing.pick(self.client.recent())
            while self._due and self._submitted and self._submitted[0][0] <= self._due.frame.index:
                self._submitted.popleft()

    def flip(self, frame: Frame | None, display: pygame.Surface, real_flip: Flip) -> bool:
        """Show the preview for the game's flip. False leaves the flip to the game."""
        self._real_flip = real_flip
        self._flipped, self._flipped_at = None, time.perf_counter()
        if frame is None or not self.working or display.get_locked():  # SDL cannot blit to a locked surface
            if self._showing is not None:
                self._showing = None
                self._real_flip()  # the game's own update may cover only part of our picture
            return False
        with self._unseen():
            self._flipped = (frame, display.get_buffer().raw, threading.get_ident())
            return self._show(display, frame, restore=self._flipped[1])

    def picture(self, frame: Frame) -> Array | None:
        """The preview as RGB, for a game that shows its own pictures. None stands for the game's own."""
        styled = self._styled(frame) if self.working else None
        if styled is None and not self._hinting and not self.keep_screenshot:
            return None
        try:
            with self._unseen():
                return self._composed(styled, frame)
        except Exception as error:
            self._fail(error)
            return None

    def _await_late_picture(self) -> None:
        """With nothing new to show, do the game's sleeping now: a picture that just misses a flip is lost."""
        if self._due is not None and self._mode != "raw" and (seconds := self._slack.seconds()):
            self.client.await_picture(self._due, seconds)
        self._slack.resume()

    def _composed(self, styled: Styled | None, frame: Frame) -> Array | None:
        canvas = pygame.Surface(frame.size, 0, 32)
        if "color" in frame.stored and (styled is None or self._mode == "split"):
            canvas.blit(as_surface(frame.passes["final"]), (0, 0))
        elif styled is None:  # the game's own picture was not yet needed when this frame was made
            return None
        self._paint(canvas, styled, frame)
        if styled is None and not self._hinting:
            return None
        picture = np.empty((frame.size[1], frame.size[0], 3), np.uint8)
        as_surface(picture).blit(canvas, (0, 0))
        return picture

    def _fail(self, error: Exception) -> None:
        self._ended = True
        self._trouble.report(f"The game is shown unstyled, because the preview failed: {error!r}")

    @property
    def _hinting(self) -> bool:
        return time.perf_counter() < self._hint_until

    @property
    def _stale(self) -> bool:
        waited = time.perf_counter() - self._submitted[0][1] if self._submitted else 0.0
        return waited > STALE_SECONDS + self.client.patience

    def _say(self, hint: str) -> None:
        self._hint, self._hint_until = hint, time.perf_counter() + HINT_SECONDS

    def _next_mode(self) -> None:
        self._mode = MODES[(MODES.index(self._mode) + 1) % len(MODES)]
        self._say(f"F8: {self._mode}")

    def _next_look(self) -> None:
        self._mode = MODES[0] if self._mode == "raw" else self._mode
        self._say(self._reloader.next_look())

    def _styled(self, newest: Frame) -> Styled | None:
        """The styled picture to show now, if there is one fit to show."""
        styled = self._due
        if styled is None or self._mode == "raw" or styled.frame.size != newest.size or self._stale:
            return None
        return styled

    def _paint(self, target: pygame.Surface, styled: Styled | None, newest: Frame) -> None:
        if styled is not None:
            self._painter.paint(target, styled.picture, styled.frame, newest, split=self._mode == "split")
            if self._counted < 0 and not self._hinting:
                self._say("F8: view    F9: look")
            if styled.frame.index != self._counted:
                self._counted = styled.frame.index
                self.stats.count_styled(styled.submitted_at)
        if self.keep_screenshot:
            self.screenshot = target.copy()
        if self._hinting:
            paint_hint(target, self._hint)

    def _state(self, styled: Styled | None) -> _State | None:
        if styled is None and not self._hinting:
            return None
        return styled, self._mode, self._hint if self._hinting else ""

    def _show(self, display: pygame.Surface, frame: Frame, restore: bytes) -> bool:
        """Paint over the game's picture, flip the whole window, and put the pixels in `restore` back."""
        styled = self._styled(frame) if display.get_size() == frame.size else None
        was, clip = self._showing, display.get_clip()
        try:
            display.set_clip(None)
            self._paint(display, styled, frame)
            self._showing = self._state(styled)
            if was is None and self._showing is None:
                return False
            self._real_flip()
        except Exception as error:
            self._fail(error)
            return False
        finally:
            display.get_buffer().write(restore)
            display.set_clip(clip)
        return True

    def _repaint(self) -> None:
        """Catch up while the game is not flipping: with a late styled picture, a new mode or a faded hint."""
        if (
            self._flipped is None
            or not self.working
            or time.perf_counter() - self._flipped_at < _IDLE_SECONDS
        ):
            return
        frame, pixels, thread = self._flipped
        display = pygame.display.get_surface()
        if thread != threading.get_ident() or display is None or display.get_locked():
            return
        self.listen()
        if display.get_size() != frame.size or self._state(self._styled(frame)) == self._showing:
            return
        with self._unseen():
            current = display.get_buffer().raw  # the game may be halfway through its next picture
            if len(current) == len(pixels):
                display.get_buffer().write(pixels)
                self._show(display, frame, restore=current)
