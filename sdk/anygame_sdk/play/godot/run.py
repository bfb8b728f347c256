"""One play of a Godot project under capture."""

from __future__ import annotations

import signal
import subprocess
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Frame
from anygame_sdk.frame_limits import check_room
from anygame_sdk.messages import Faults, note
from anygame_sdk.names import printable
from anygame_sdk.play.ending import Reason, heeded_signals
from anygame_sdk.play.godot_input import actions_for_addon
from anygame_sdk.play.plan import PlayPlan, PlayResult
from anygame_sdk.sources.godot.bridge import VERSION, Bridge
from anygame_sdk.sources.godot.engine import find_engine
from anygame_sdk.sources.godot.frames import FrameMaker
from anygame_sdk.sources.godot.launch import FPS, running, screen_for
from anygame_sdk.sources.godot.project import Project, keep_saves, private_copy, rewrite_scripts
from anygame_sdk.sources.godot.shots import Shot, read_shot
from anygame_sdk.sources.godot.sound import SoundMixer, is_sound

PASSES = ("color", "instance", "material", "depth", "scenery_depth", "normal")

_AHEAD = 2  # frames that the game may send before we have dealt with one
_POLL_SECONDS = 0.005  # a picture that comes between two frames waits no longer than this
_STALL_SECONDS = 300.0  # for a headless game's next frame: a software renderer is slow to compile shaders


class FrameSink:
    """What a run's frames are for. This one hands each to `receive`, whole, while the game waits."""

    every_frame = True

    def __init__(self, receive: Callable[[Frame], None]) -> None:
        self._receive = receive

    def begin(self) -> None:
        """The game is about to start."""

    def wanted(self) -> Collection[str]:
        """The planes that the next frame should have."""
        return PASSES

    def take(self, shot: Shot, frame: Frame) -> None:
        self._receive(frame)

    def idle(self) -> None:
        """No frame has come for a moment."""

    def end(self) -> None:
        """No more frames will come."""


class GodotRun:
    def __init__(self, plan: PlayPlan[Project], faults: Faults) -> None:
        """Finds the engine and imports the project."""
        config = plan.config
        self.plan, self.faults, self.maker = plan, faults, FrameMaker(config)
        faults.silent = True  # the command prints them at the end
        self.frames = 0  # that the game has drawn
        self.time = 0.0  # game seconds from the first frame to the newest
        self.stopped: Reason | None = None  # None if the game ended by itself
        self.crash: str | None = None
        self.bridge: Bridge
        self._rules = {
            "layers": dict(config.layers),
            "kinds": config.kinds,
            "split": config.split,
            "materials": config.materials,
        }
        self._actions = actions_for_addon(plan.script) if plan.script else []
        self._began = 0
        self._sound: SoundMixer | None = None
        plan.game.check()
        screen_for(plan.headless)
        self._engine = find_engine()
        self._copy = private_copy(plan.game, self._engine)
        lines = rewrite_scripts(plan.game, self._copy, wanted=self.maker.takes_strokes)
        self._draws_by_script = any(not line.script.startswith("addons/") for line in lines)
        self.maker.follow(lines, faults.report)
        self.maker.needs_color = self.maker.takes_strokes and plan.game.draws_without_nodes()
        if plan.seed is not None and (scripts := plan.game.scripts_with_own_chance()):
            note(f"{printable(scripts[0])} seeds its own random numbers, so runs may differ despite --seed.")

    @property
    def duration(self) -> float:
        """Game seconds so far, with the newest frame lasting as long as the average one."""
        return self.time * self.frames / max(self.frames - 1, 1)

    @property
    def result(self) -> PlayResult:
        return PlayResult(self.plan, self.frames, self.stopped, self.crash, self.faults.messages)

    def record(self, clip: Path, progress: Callable[[int, float], None]) -> None:
        """Play, and write each frame to `clip`. `progress` gets the frames and game seconds so far."""
        from anygame_sdk.clip import ClipWriter

        with ClipWriter(clip, config=self.plan.config, game=self.plan.game.name) as writer:
            sound = self._sound = SoundMixer(writer.write_sound)

            def write(frame: Frame) -> None:
                check_room(frame.index)
                writer.write(frame)
                sound.reach(frame.time)
                progress(self.frames, self.time)

            self.play(FrameSink(write))
            sound.finish(self.duration)
            writer.advice = self.maker.advise()

    def play(self, sink: FrameSink) -> None:
        """Until the game ends, the plan's limit or Ctrl-C."""
        plan, self.bridge = self.plan, Bridge()
        options: dict[str, Any] = {
            "headless": plan.headless,
            "renderer": plan.renderer,
            "args": plan.game.args,
        }
        with (
            running(
                self._engine, self._copy, self.bridge.environment, fixed_step=plan.seed is not None, **options
            ) as game,
            self.bridge,
        ):
            try:
                with self._interruptible():
                    self._converse(game, sink)
            except EOFError:
                pass
            except AnygameError as error:
                self.stopped = Reason.FAILED
                self.faults.report(f"Capture stopped at frame {self.frames}. {error}")
            finally:
                sink.end()
        try:
            keep_saves(plan.game, self._copy)
        except OSError as error:
            self.faults.report(f"What the game wrote to res:// is only in {self._copy}: {error}.")
        if self.stopped is None and game.returncode:
            self.crash = f"Godot ended with status {game.returncode}; the cause is above."
        if advice := self.maker.advise():
            note(advice)
        if self.frames and not self.maker.kinds:
            note(
                "No entity was seen. If the game waits at a menu, give --input. "
                'Else name its actors in agr.toml, under [layers]: entities = ["Player"]'
            )
        if self.maker.wants_pygame:
            note(
                "Without pygame, a 2D game is not taken apart into shapes, and is styled less well. "
                "To have that, run: pip install pygame-ce"
            )
        if strays := self.maker.labels.strays:
            note(f"{strays:,} pixels had no valid id, and were left as scenery. See Limits in docs/godot.md.")

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        """Ctrl-C ends the run between frames. Raised at any line, it could strand the clip's threads."""

        def stop(*_: object) -> None:
            self.stopped = Reason.INTERRUPTED

        handlers = {number: signal.signal(number, stop) for number in heeded_signals()}
        try:
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def _converse(self, game: subprocess.Popen[bytes], sink: FrameSink) -> None:
        while not self.bridge.accept(_POLL_SECONDS):
            if self.stopped or game.poll() is not None:
                return
        settings = {
            "version": VERSION,
            "rules": self._rules,
            "actions": self._actions,
            "seed": self.plan.seed,
            "sound": self._sound is not None,
            "draws_by_script": self._draws_by_script,
            "telling": self.maker.telling,
        }
        self.bridge.send(settings | {"headless": self.plan.headless, "every_frame": sink.every_frame})
        sink.begin()
        for _ in range(_AHEAD):
            self.bridge.send({"want": list(sink.wanted())})
        heard = time.monotonic()
        while self.stopped is None:
            message = self.bridge.receive(_POLL_SECONDS)
            if message and self._sound and is_sound(message[0]):
                self._sound.add(*message)
            elif message:
                self._take(read_shot(*message), sink)
                heard = time.monotonic()
            elif self.plan.headless and time.monotonic() - heard > _STALL_SECONDS:
                self.stopped = Reason.STALLED
            else:
                sink.idle()

    def _take(self, shot: Shot, sink: FrameSink) -> None:
        plan, header = self.plan, shot.header
        self._began = self._began if self.frames else header.microseconds
        self.frames = min(header.index + 1, plan.frames or header.index + 1)  # a preview may skip the last
        self.time = (header.microseconds - self._began) / 1e6 if plan.seed is None else header.index / FPS
        for text in header.notes:
            note(printable(text))
        sink.take(shot, self.maker.make(shot, header.index, self.time))
        if self.frames == plan.frames or (plan.seconds and self.duration >= plan.seconds - 1e-9):
            self.stopped = Reason.LIMIT
        else:
            self.bridge.send({"want": list(sink.wanted())})
