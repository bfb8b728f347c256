"""What happens at each flip: capture the frame, record it, and show it styled."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import pygame

from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError, CaptureError
from anygame_sdk.frame import STORED_PASSES, Array, Camera, Frame
from anygame_sdk.frame_limits import check_frame, check_room
from anygame_sdk.messages import Faults, note
from anygame_sdk.patches import Patches
from anygame_sdk.play.display import Flip, caption, draws_with_opengl, hook_flips
from anygame_sdk.sources.pygame import PygameCapture, advice
from anygame_sdk.sources.states import StateTracker

if TYPE_CHECKING:
    from anygame_sdk.clip import ClipWriter
    from anygame_sdk.corrections import Corrections
    from anygame_sdk.play.preview import Preview
    from anygame_sdk.play.window import PygameWindow
    from anygame_sdk.sources.pygame.sound.recording import Stretches
    from anygame_sdk.sources.pygame.sound.watch import MixerWatch

_T = TypeVar("_T")


class _Moment(NamedTuple):
    number: int
    time: float
    step: float  # seconds since the frame before
    title: str
    sound: list[Stretches]  # what has been played, and is not yet in the clip


class FramePipeline:
    """One game's capture, with the clip and the preview that it feeds.

    A part that fails is reported to `faults` and switched off. The others, and the game, go on.
    """

    def __init__(self, config: Config, faults: Faults) -> None:
        self.capture = PygameCapture(config)
        self.faults = faults
        self.preview: Preview | None = None
        self.now: Callable[[], float] = time.perf_counter  # the game's clock, in seconds
        self.after_frame: Callable[[], None] = lambda: None  # may raise, to stop the game
        self.finished = False  # once set, flips are no longer frames
        self.quiet = False  # no advice is printed, since a player cannot act on it
        self.frames = 0
        self.recorded = 0
        self.clip_failed = False
        self.time = 0.0  # game seconds from the first frame to the newest
        self._config = config
        self._patches = Patches()
        self._window: PygameWindow | None = None
        self._corrections: Corrections | None = None  # for presented frames; capture makes its own
        self._states = StateTracker()  # for presented frames that give no ages
        self._camera = Camera()  # of the newest frame
        self._writer: ClipWriter | None = None
        self._mixer: MixerWatch | None = None
        self._claim = ExitStack()  # on the clip
        self._began = 0.0
        self._presented = False  # `present` has made the frame of the coming flip
        self._broken = False
        self._unreported: list[str] = []  # faults that came up on any thread

    @property
    def active(self) -> bool:
        showing = self.preview is not None and self.preview.working
        return (self._writer is not None or showing) and not (self._broken or self.finished)

    @property
    def wanted(self) -> Collection[str]:
        """The stored passes of the coming frame that anything will read."""
        return STORED_PASSES if self._writer is not None or self.preview is None else self.preview.passes

    @property
    def duration(self) -> float:
        """Game seconds so far, with the newest frame lasting as long as the average one."""
        return self.time * self.frames / max(self.frames - 1, 1)

    def record(self, path: Path, game: str, *, overwrite: bool = False) -> None:
        """Write frames to `path`. At the first, a clip already there gets a numbered name, or is replaced."""
        from anygame_sdk.clip.writer import ClipWriter, is_clip
        from anygame_sdk.outputs import claim

        with ExitStack() as stack:
            stack.enter_context(claim(recordings={path: is_clip}, overwrite=overwrite))
            self._writer = ClipWriter(path, config=self._config, game=game)
            self._claim = stack.pop_all()

    def watch_mixer(self) -> MixerWatch:
        """Follow what the game plays, from now until the pipeline is closed."""
        from anygame_sdk.sources.pygame.sound.watch import MixerWatch

        if self._mixer is None:
            self._mixer = MixerWatch(lambda: self.now())
            self._mixer.install(self._patches)
        return self._mixer

    def show(self, preview: Preview) -> None:
        """Show frames as `preview` styles them, and close it at the end."""
        from anygame_sdk.play.window import PygameWindow

        self.preview, self._window = preview, PygameWindow(preview, self.capture.paused)

    def open(self) -> None:
        try:
            self.capture.install()
        except BaseException:
            self.close()
            raise
        if self.preview is not None and self._window is not None:
            self._window.install(self._patches)
            self.preview.start(self._reconfigure)
        if self._writer is not None:
            self.watch_mixer()
        hook_flips(self._patches, self._flip)
        self._patches.reach_imported_names()

    def close(self) -> None:
        self.finished = True
        self._patches.undo()
        self.capture.uninstall()
        try:
            advised = self.capture.advise(self._corrections.rules if self._corrections else None)
            if self._writer is not None:
                self._writer.advice = advised
            self._close_clip()
            self._tell()
        finally:
            self._claim.close()
            if self.preview is not None:
                self.preview.close()

    def present(self, make_frame: Callable[[int, float], Frame], *, bgra: bool = False) -> Array | None:
        if self._presented:  # the game shows its pictures without pygame's flip
            self.after_frame()
        self._presented = True
        frame = self._take(lambda index, game_time: self._corrected(make_frame(index, game_time)))
        return None if self._window is None or self.finished else self._window.picture(frame, bgra)

    def _reconfigure(self, config: Config) -> bool:
        if self._writer is not None:  # a clip has one config, and its kinds keep their places
            note("A clip is being recorded, so only the casting and descriptions change until the next run.")
            return False
        self.capture.reconfigure(config)
        self._config, self._corrections = config, None
        return True

    def _flip(self, surface: pygame.Surface, own: Flip, whole: Flip) -> None:
        presented, self._presented = self._presented, False
        if presented:
            own()
        elif self._window is None:
            self._flip_unstyled(own)
        elif not self._window.flip(
            self._take(lambda index, time: self._begin_frame(index, time)()), surface, whole
        ):
            own()
        self.after_frame()

    def _flip_unstyled(self, own: Flip) -> None:
        """Nobody waits to see this frame, so the game goes on while it is taken apart."""
        moment = None if self.finished else self._count()
        finish = moment and self._attempt(moment, partial(self._begin_frame, moment.number, moment.time))
        try:
            own()  # first, or it would let the worker have the interpreter
        finally:
            if moment and finish:
                self.capture.later(partial(self._pass_on, moment, finish))

    def _begin_frame(self, index: int, game_time: float) -> Callable[[], Frame]:
        surface = pygame.display.get_surface()
        if surface is not None and draws_with_opengl(surface):
            raise CaptureError(advice.OPENGL)
        return self.capture.begin_frame(index, game_time, self.wanted)

    def _corrected(self, frame: object) -> Frame:
        if not isinstance(frame, Frame):
            raise CaptureError(f"session.present() needs a function that returns a Frame, not {frame!r:.60}.")
        check_frame(frame)
        if not any(entity.age for entity in frame.entities):
            frame.entities = tuple(map(copy, frame.entities))  # the game may present its own again
            given = {entity.id: entity.state for entity in frame.entities if entity.state != "idle"}
            self._states.fill(frame.entities, frame.time, given, is_3d=frame.camera.is_3d)
        if self._corrections is None:
            from anygame_sdk.corrections import Corrections

            self._corrections = Corrections(Config(), self._config)
        return self._corrections.apply(frame)

    def _take(self, make_frame: Callable[[int, float], Frame]) -> Frame | None:
        """Count a frame, and if anything wants it, make it and record it."""
        moment = None if self.finished else self._count()
        frame = moment and self._pass_on(moment, partial(make_frame, moment.number, moment.time))
        self._tell()
        return frame

    def _count(self) -> _Moment | None:
        """The coming frame's place in the game, or None if nothing wants it."""
        if self.frames == 0:
            self._began = self.now()
            if self._mixer is not None and self._writer is not None:
                self._mixer.begin(self._began)
        index, earlier = self.frames, self.time
        self.time = self.now() - self._began if index else 0.0
        self.frames += 1
        self._tell()
        sound = self._mixer.take(self.time) if self._mixer else []
        return _Moment(index, self.time, self.time - earlier, caption(), sound) if self.active else None

    def _pass_on(self, moment: _Moment, make: Callable[[], Frame]) -> Frame | None:
        """Make the frame and record it, on any thread."""

        def finish() -> Frame:
            frame = make()
            frame.title = frame.title or moment.title
            frame.camera = self._camera = frame.camera.after(self._camera, moment.step)
            self._write(frame, moment.sound)
            return frame

        return self._attempt(moment, finish)

    def _attempt(self, moment: _Moment, step: Callable[[], _T]) -> _T | None:
        try:
            return step()
        except Exception as error:
            self._broken = True
            cause = str(error) if isinstance(error, AnygameError) else repr(error)
            self._unreported.append(f"Capture stopped at frame {moment.number}. {cause}")
            return None

    def _tell(self) -> None:
        """Say what has come up on the game's thread, so that a warning names the game's line."""
        self.capture.wait()
        for message in self.capture.take_notes():
            if not self.quiet:
                note(message)
        while self._unreported:
            self.faults.report(self._unreported.pop(0))

    def _write(self, frame: Frame, sound: list[Stretches]) -> None:
        if self._writer is not None:
            try:
                check_room(self.recorded)
                self._writer.write(frame)
                self.recorded += 1
                for stretches in sound:
                    self._writer.write_sound(stretches)
            except AnygameError as error:
                self._close_clip(error)

    def _close_clip(self, failure: AnygameError | None = None) -> None:
        writer, self._writer = self._writer, None
        try:
            if writer is not None:
                for stretches in self._mixer.finish(self.duration) if self._mixer else ():
                    writer.write_sound(stretches)
                writer.close()
        except AnygameError as error:
            failure = failure or error
        if failure is not None:
            self.clip_failed = True
            self._unreported.append(f"Recording stopped. {failure}")
