"""The preview in a Godot game's window. overlay.gd shows what this sends."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Collection
from concurrent.futures import Future

from anygame_sdk.config import Config
from anygame_sdk.corrections import Corrections
from anygame_sdk.frame import Frame
from anygame_sdk.frame.passes import over
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.messages import note
from anygame_sdk.play.godot.run import PASSES, FrameSink, GodotRun
from anygame_sdk.play.preview import Preview
from anygame_sdk.sources.godot.shots import Shot
from anygame_sdk.styler import Styled

_SCREENSHOT_FRAMES = 10  # between pictures of the window, each of which costs the game a read-back
_REPAINT_SECONDS = 0.05  # between pictures of one frame, while its art is being finished


class GodotWindow(FrameSink):
    """Gives the frames of `run` to `preview`, and sends the addon each new picture, mode and hint."""

    every_frame = False

    def __init__(self, preview: Preview, run: GodotRun) -> None:
        super().__init__(preview.submit)
        self._preview, self._run, self._painter = preview, run, ArrayPainter()
        self._surveyed: set[str] = set()  # kinds and materials whose colours were asked for
        self._needs_survey = True
        self._asked = 0
        self._due = 0.0  # when the same frame may be painted again
        self._times: deque[tuple[int, int]] = deque(maxlen=4096)  # each frame's index, and the game's time
        self._shown: Styled | None = None
        self._told: dict[str, object] = {}
        self._sending: Future[None] | None = None
        if run.plan.headless:  # a screenshot is of the window, hint and all
            preview.first_hint = ""

    def begin(self) -> None:
        self._preview.start(self._reconfigure)

    def end(self) -> None:
        self._preview.close()

    def wanted(self) -> Collection[str]:
        self._asked += 1
        planes = {"material", *self._preview.styler.passes, *("color", "instance") * self._needs_survey}
        planes |= {"color"} if self._run.maker.needs_color else set()
        is_due = self._preview.keep_screenshot and self._asked % _SCREENSHOT_FRAMES == 1
        return [name for name in PASSES if name in planes] + ["window"] * is_due

    def take(self, shot: Shot, frame: Frame) -> None:
        preview = self._preview
        for _ in range(self._run.frames - preview.stats.frames):
            preview.stats.count_frame()
        for wait in shot.header.waits:
            preview.stats.count_styled(time.perf_counter() - wait / 1e6)
        if "window" in shot.planes:
            preview.screenshot = shot.planes["window"].copy
        for key in shot.header.keys:
            preview.press(key)
        # A look casts a newcomer by its colour, so a frame that lacks one is passed over for one that has it.
        if "color" in shot.planes and "instance" in shot.planes:
            self._surveyed |= self._run.maker.unmeasured
        self._needs_survey = bool(self._run.maker.unmeasured - self._surveyed)
        if not self._needs_survey:
            self._times.append((frame.index, shot.header.microseconds))
            super().take(shot, frame)
        self._due = 0.0
        self.idle()

    def idle(self) -> None:
        if time.perf_counter() < self._due or (self._sending is not None and not self._sending.done()):
            return
        preview, styled = self._preview, self._preview.update()
        state: dict[str, object] = {"mode": preview.mode if styled else "raw", "hint": preview.hint}
        try:
            if styled is not None and styled is not self._shown:
                self._sending = self._run.bridge.send(state | self._header(styled), self._pixels(styled))
                self._due = time.perf_counter() + (_REPAINT_SECONDS if _is_pending(styled) else 0.0)
            elif state != self._told:
                self._run.bridge.send(state)
            self._shown, self._told = styled or self._shown, state
        except Exception as error:
            preview.fail(error)

    def _header(self, styled: Styled) -> dict[str, object]:
        header: dict[str, object] = {"size": styled.frame.size}
        while self._times and self._times[0][0] <= styled.frame.index:
            header["microseconds"] = self._times.popleft()[1]
        return header

    def _pixels(self, styled: Styled) -> bytes | bytearray:
        """As RGB, or as BGRX if pygame has painted them."""
        picture, stored = styled.picture, styled.frame.stored
        if isinstance(picture, DrawList) and styled.has_hud and self._run.maker.takes_strokes:
            return _blitted(picture, styled.frame.size)
        rgb = self._painter.paint(picture) if isinstance(picture, DrawList) else picture
        layers = [stored[name] for name in ("effects", "hud") if name in stored and not styled.has_hud]
        return over(rgb, *layers).tobytes()

    def _reconfigure(self, config: Config) -> bool:
        if (config.layers, config.split) != (self._run.plan.config.layers, self._run.plan.config.split):
            note("A Godot game takes up [layers] and [split] at its next run.")
        self._run.maker.corrections = Corrections(Config(), config)
        return True


def _is_pending(styled: Styled) -> bool:
    return isinstance(styled.picture, DrawList) and bool(styled.picture.pending)


def _blitted(draw_list: DrawList, size: tuple[int, int]) -> bytearray:
    from anygame_sdk.looks.painting.surface import paint_surface
    from anygame_sdk.sources.pygame import native

    pixels = bytearray(4 * size[0] * size[1])
    paint_surface(native.frombuffer(pixels, size, "BGRA"), draw_list)
    return pixels
