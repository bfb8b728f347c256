"""The preview in a pygame window, or in the picture that a moderngl game shows."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

import numpy as np
import pygame

from anygame_sdk.frame import Array, Frame
from anygame_sdk.patches import Patches
from anygame_sdk.play.display import Flip
from anygame_sdk.play.hotkey import Hotkeys
from anygame_sdk.play.preview import Preview
from anygame_sdk.play.window_painter import WindowPainter, as_array, as_surface, paint_hint
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.passes.replayed import ReplayedPasses
from anygame_sdk.styler import Styled

_IDLE_SECONDS = 0.1  # without a flip for this long, the window is repainted between flips

_Showing = tuple[Styled | None, str, str]  # the picture, the mode and the hint


class PygameWindow:
    """Puts `preview` on the display for the length of a flip. Capture ignores drawing inside `unseen()`."""

    def __init__(self, preview: Preview, unseen: Callable[[], AbstractContextManager[object]]) -> None:
        self._preview, self._unseen = preview, unseen
        self._painter = WindowPainter()
        self._hotkeys = Hotkeys({key: partial(preview.press, key) for key in preview.keys}, self._repaint)
        self._real_flip: Flip = pygame.display.flip
        self._own: Array = np.empty(0, np.uint8)  # the game's pixels at its last flip
        self._spare = self._own
        self._flipped: tuple[Frame, int] | None = None  # that flip's frame and thread
        self._flipped_at = 0.0
        self._showing: _Showing | None = None  # None for the game's own picture
        self._counted = -1  # the index of the last styled frame shown

    def install(self, patches: Patches) -> None:
        self._hotkeys.install(patches)

    def flip(self, frame: Frame | None, display: pygame.Surface, real_flip: Flip) -> bool:
        """Show the preview for the game's flip. False leaves the flip to the game."""
        styled = self._advance(frame)
        self._real_flip, self._flipped, self._flipped_at = real_flip, None, time.perf_counter()
        if frame is not None and self._preview.working and not display.get_locked():  # or SDL cannot blit
            self._own = self._pixels_of(display, frame)
            self._flipped = frame, threading.get_ident()
            return self._show(display, styled, frame, restore=self._own)
        return self._leave_raw()

    def picture(self, frame: Frame | None, bgra: bool) -> Array | None:
        """The preview as RGB, for a game that shows its own pictures. None stands for the game's own.

        With `bgra` it is the canvas itself, which must be let go before the next call.
        """
        preview, styled = self._preview, self._advance(frame)
        if frame is None or not (styled or preview.hint or preview.keep_screenshot):
            return None
        try:
            with self._unseen():
                canvas = self._painter.canvas(frame.size)
                if "color" in frame.stored and (styled is None or preview.mode == "split"):
                    canvas.blit(as_surface(frame.passes["final"]), (0, 0))
                elif styled is None:  # the game's own picture was not yet needed when this frame was made
                    return None
                if not self._paint(canvas, styled, frame):
                    return None
                return native.channels(native.words(canvas)) if bgra else as_array(canvas)
        except Exception as error:
            preview.fail(error)
            return None

    def _pixels_of(self, display: pygame.Surface, frame: Frame) -> Array:
        """A copy of its bytes. Capture has mostly made one already."""
        if isinstance(frame.stored, ReplayedPasses) and (own := frame.stored.bytes_like(display)) is not None:
            return own
        if self._spare.size != _bytes_of(display).size:
            self._spare = np.empty_like(_bytes_of(display))
        self._spare[:] = _bytes_of(display)
        return self._spare

    def _advance(self, frame: Frame | None) -> Styled | None:
        """Take in a new frame, and return the picture for it."""
        if frame is None or not self._preview.working:
            return self._styled(frame)
        self._preview.submit(frame)
        styled = self._styled(frame)
        self._preview.stats.count_frame()  # last, so that play is timed from when its art has been read
        return styled

    def _styled(self, frame: Frame | None) -> Styled | None:
        self._hotkeys.check()
        styled = self._preview.update()
        return styled if styled and frame and styled.frame.size == frame.size else None

    def _state(self, styled: Styled | None) -> _Showing | None:
        hint = self._preview.hint
        return (styled, self._preview.mode, hint) if styled or hint else None

    def _paint(self, target: pygame.Surface, styled: Styled | None, newest: Frame) -> _Showing | None:
        preview, showing = self._preview, self._state(styled)
        if styled is not None:
            self._painter.paint(target, styled, newest, split=preview.mode == "split")
            if styled.frame.index != self._counted:
                self._counted = styled.frame.index
                preview.stats.count_styled(styled.submitted_at, same_frame=styled.frame is newest)
        if preview.keep_screenshot:
            preview.screenshot = partial(as_array, native.flatten(target))
        if showing and showing[2]:
            paint_hint(target, showing[2])
        return showing

    def _show(self, display: pygame.Surface, styled: Styled | None, frame: Frame, restore: Array) -> bool:
        """Paint over the game's picture, flip the whole window, and put the pixels in `restore` back."""
        clip = display.get_clip()
        try:
            with self._unseen():
                display.set_clip(None)
                if showing := self._paint(display, styled, frame):
                    self._showing = showing
                    self._real_flip()
                    return True
        except Exception as error:
            _bytes_of(display)[:] = self._own
            self._preview.fail(error)
        else:
            return self._leave_raw()
        finally:
            _bytes_of(display)[:] = restore
            display.set_clip(clip)
        return self._leave_raw()

    def _leave_raw(self) -> bool:
        if self._showing is None:
            return False
        self._showing = None
        self._real_flip()  # the game's own update may cover only part of our picture
        return True

    def _repaint(self) -> None:
        """Catch up while the game is not flipping: with a late picture, a new mode or a faded hint."""
        if self._flipped is None or time.perf_counter() - self._flipped_at < _IDLE_SECONDS:
            return
        (frame, thread), display = self._flipped, pygame.display.get_surface()
        if thread != threading.get_ident() or display is None or display.get_locked():
            return
        styled = self._styled(frame)
        fits = display.get_size() == frame.size and _bytes_of(display).size == self._own.size
        if fits and self._state(styled) != self._showing:
            current = _bytes_of(display).copy()  # the game may be halfway through its next picture
            _bytes_of(display)[:] = self._own
            self._show(display, styled, frame, restore=current)


def _bytes_of(surface: pygame.Surface) -> Array:
    """Its pixels in place. It stays locked for as long as the array lives."""
    return np.frombuffer(native.get_buffer(surface), np.uint8)
