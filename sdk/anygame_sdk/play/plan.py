"""How a command is to play a game, and how that went."""

from __future__ import annotations

import dataclasses
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from anygame_sdk.config import Config, load_config
from anygame_sdk.errors import CaptureError
from anygame_sdk.messages import note
from anygame_sdk.play.ending import Reason
from anygame_sdk.play.game import Game
from anygame_sdk.play.godot_input import key_code
from anygame_sdk.play.input_file import InputFile, load_input
from anygame_sdk.sources.godot.project import Project
from anygame_sdk.sources.pygame import import_pygame

_Game = TypeVar("_Game", Game, Project)
_UNSEEN = ("dummy", "offscreen")  # SDL's drivers that open no window
_INTERRUPTED = 130
_NO_FLIP = (
    "it never called pygame.display.flip() or update(). Check that this is the script that starts it, or "
    "name its function with -m module:function."
)


@dataclass(frozen=True)
class PlayPlan(Generic[_Game]):
    """How to play a pygame game or a Godot project."""

    game: _Game
    headless: bool = False
    frames: int | None = None
    seconds: float | None = None  # of game time
    seed: int | None = None  # with a seed, the game runs on the virtual clock
    script: InputFile | None = None
    save_input: Path | None = None  # for live play of a pygame game, with a seed
    renderer: str | None = None  # for Godot: one of launch.RENDERERS, in place of the project's
    config: Config = field(default_factory=Config)
    config_files: Sequence[Path] = ()  # where `config` is read from: the first that exists
    inputs: Sequence[Path | None] = ()  # the files that an output must not replace


@dataclass(frozen=True)
class PlayResult:
    """How a run ended."""

    plan: PlayPlan[Any]
    frames: int
    stopped: Reason | None  # why we stopped the game; None if it ended by itself
    crash: str | None  # how the game itself failed
    faults: list[str]

    @property
    def remark(self) -> str | None:
        """A sentence on an ending that was early, but no error."""
        plan = self.plan
        if self.frames and self.stopped is Reason.STALLED:
            return (
                f"The game stopped drawing after {self.frames} frames. If it waits for a key, give --input."
            )
        if self.frames and self.stopped is None and not self.crash and (plan.frames or plan.seconds):
            asked = f"{plan.frames} frames" if plan.frames else f"{plan.seconds:g} seconds"
            return f"The game ended by itself after {self.frames} frames, before the {asked} asked for."
        return None

    @property
    def errors(self) -> list[str]:
        if self.crash:
            return [self.crash, *self.faults]
        if (
            self.frames
            or self.stopped is Reason.INTERRUPTED
            or (self.stopped is Reason.FAILED and self.faults)
        ):
            return self.faults
        ending = "ended" if self.stopped is None else "was stopped"
        advice = _NO_FLIP if isinstance(self.plan.game, Game) else "check that it plays in Godot's editor."
        return [f"The game {ending} without showing a frame: {advice}", *self.faults]

    @property
    def status(self) -> int:
        """For the process to exit with."""
        return 1 if self.errors else _INTERRUPTED if self.stopped is Reason.INTERRUPTED else 0


def complete(plan: PlayPlan[Any], input_path: Path | None, config_path: Path | None) -> PlayPlan[Any]:
    """`plan` with its files read, and for a pygame game, with pygame ready.

    `input_path` is an input file to replay, which may supply the frames and the seed. `config_path` takes the
    place of the game's own agr.toml.
    """
    game: Game | Project = plan.game
    frames, seed, script = plan.frames, plan.seed, None
    if isinstance(game, Game):
        _prepare_pygame(plan.headless)
    if input_path is not None:
        script = load_input(input_path, None if isinstance(game, Game) else key_code)
        if not script.actions and not script.exact:
            note(f"{input_path} has no keys or clicks, so the game gets no input.")
        frames = script.end if frames is None and plan.seconds is None else frames
        seed = script.seed if seed is None else seed
        if game.is_sample and "--autopilot" not in game.args:  # a headless sample would play itself
            game = dataclasses.replace(game, args=(*game.args, "--manual"))
    if plan.save_input is not None and seed is None:
        seed = secrets.randbelow(1_000_000)
    found = config_path or next((file for file in game.config_files if file.exists()), None)
    return dataclasses.replace(
        plan,
        game=game,
        frames=frames,
        seed=seed,
        script=script,
        config=load_config(found) if found else Config(),
        config_files=[config_path] if config_path else game.config_files,
        inputs=[game.source, *game.config_files, input_path, config_path],
    )


def _prepare_pygame(headless: bool) -> None:
    if headless:
        os.environ.update(AGR_HEADLESS="1", SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    pygame = import_pygame()
    if os.environ.get("SDL_VIDEODRIVER") in _UNSEEN:
        return
    try:
        pygame.display.init()
        visible = pygame.display.get_driver() not in _UNSEEN  # SDL falls back on those silently
    except pygame.error:
        visible = False
    pygame.display.quit()
    if not visible:
        raise CaptureError("There is no display to open the game's window on. Add --headless.")
