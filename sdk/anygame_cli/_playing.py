"""What `agr record` and `agr preview` share: their options, their start and their end."""

from __future__ import annotations

import dataclasses
import math
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from anygame_sdk.errors import CaptureError
from anygame_sdk.play.ending import STOP_SIGNALS, Reason
from anygame_sdk.play.libraries import import_pygame
from anygame_sdk.play.trouble import Trouble, note
from anygame_sdk.sources.godot.launch import RENDERERS
from anygame_sdk.sources.godot.project import find_project

if TYPE_CHECKING:
    from anygame_sdk.config import Config
    from anygame_sdk.play.input_file import InputFile, KeyCode
    from anygame_sdk.play.runner import Plan, Run
    from anygame_sdk.sources.godot.run import Plan as GodotPlan
    from anygame_sdk.sources.godot.run import Run as GodotRun

FILE = click.Path(dir_okay=False, path_type=Path)
_TYPED = "anygame.typed"  # in the context's meta: the subcommand's arguments as they were typed
_MAX_SEED = 2**32 - 1
_INTERRUPTED = 130
_NO_FLIP = (
    "it never called pygame.display.flip() or update(). Check that this is the script that starts it, or "
    "name its function with -m module:function."
)


class GameCommand(click.Command):
    """A command that takes GAME and the options for playing it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += [
            click.Argument(["game"], nargs=-1, metavar="GAME [-- ARGS...]"),
            click.Option(
                ["-m", "module"], metavar="MODULE", help="Run a module, or module:function, as GAME."
            ),
            click.Option(["--frames"], type=click.IntRange(min=1), metavar="N", help="Stop after N frames."),
            click.Option(["--seconds"], type=float, metavar="S", help="Stop after S seconds of game time."),
            click.Option(["--headless"], is_flag=True, help="Open no window and play no sound."),
            click.Option(
                ["--seed"],
                type=click.IntRange(0, _MAX_SEED),
                metavar="N",
                help="Play repeatably, on a virtual clock. With --headless, run flat out.",
            ),
            click.Option(
                ["--input", "input_path"], type=FILE, help="Replay the keys and clicks in this file."
            ),
            click.Option(["--config"], type=FILE, help="Use this instead of the agr.toml beside the game."),
            click.Option(
                ["--renderer"],
                type=click.Choice(list(RENDERERS), case_sensitive=False),
                help="For a Godot project: use this in place of its own.",
            ),
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_TYPED] = [str(self.name), *args]
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            raise click.UsageError(
                f"{error.format_message()} A game's own options go after --.", ctx
            ) from None


def make_godot_plan(options: dict[str, Any]) -> tuple[GodotPlan, Config] | None:
    """Check the shared options, and plan the play if GAME is a Godot project."""
    words, module, seconds = (options[name] for name in ("game", "module", "seconds"))
    if not words and module is None:
        raise click.UsageError(
            "Name a game: a script, -m MODULE, a Godot project's folder, or tower_defense, survivor or kart."
        )
    if seconds is not None and options["frames"] is not None:
        raise click.UsageError("Give --frames or --seconds, not both.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise click.UsageError(f"--seconds must be a number above 0, not {seconds}.")
    if module is not None or (project := find_project(words[0])) is None:
        if options["renderer"]:
            raise click.UsageError("--renderer is for Godot projects, and this game is not one.")
        return None

    from anygame_sdk.config import find_config, load_config
    from anygame_sdk.sources.godot.keys import key_code
    from anygame_sdk.sources.godot.run import Plan

    script, frames, seed = _scripted(options, key_code)
    args = _manual(words[1:]) if script and project.is_sample else tuple(words[1:])
    config = load_config(options["config"]) if options["config"] else find_config(project.folder)
    return Plan(
        project, args, options["headless"], frames, seconds, seed, script, options["renderer"]
    ), config


def make_plan(options: dict[str, Any], save_input: Path | None = None) -> tuple[Plan, Config]:
    """Plan the play of any other GAME. Live play in a window is saved to `save_input`, if that is given."""
    words, module, seconds, headless = (options[name] for name in ("game", "module", "seconds", "headless"))
    if save_input is not None and headless:
        raise click.UsageError(
            "--save-input saves play in a window, and --headless opens none. For a headless run that can be "
            "repeated, give --seed instead."
        )
    if save_input is not None and options["input_path"] is not None:
        raise click.UsageError("--save-input saves live play, and --input replays a file. Give one of them.")
    if options["seed"] is not None or options["input_path"] is not None or save_input is not None:
        _fix_hash_seed()

    from anygame_sdk.config import load_config
    from anygame_sdk.play.game import find_game, find_module

    game = find_game(words[0], words[1:]) if module is None else find_module(module, words)
    _prepare_pygame(headless)

    from anygame_sdk.play.runner import Plan

    script, frames, seed = _scripted(options)
    if script and game.is_sample:
        game = dataclasses.replace(game, args=_manual(game.args))
    if save_input is not None and seed is None:
        seed = secrets.randbelow(1_000_000)
    config = load_config(options["config"]) if options["config"] else game.config()
    return Plan(game, headless, frames, seconds, seed, script, save_input), config


def inputs_of(plan: Plan | GodotPlan, options: dict[str, Any]) -> list[Path | None]:
    """The files that an output must not replace."""
    return [plan.game.source, *plan.game.config_files, options["input_path"], options["config"]]


def conclude(run: Run, summarize: Callable[[], None]) -> int:
    """Say how a pygame game's run ended, and return the exit status."""
    return _conclude(run, run.stage.frames, run.stage.trouble, summarize, _NO_FLIP)


def conclude_godot(run: GodotRun, summarize: Callable[[], None]) -> int:
    return _conclude(run, run.frames, run.trouble, summarize, "check that it plays in Godot's editor.")


def _conclude(
    run: Run | GodotRun, frames: int, trouble: Trouble, summarize: Callable[[], None], advice: str
) -> int:
    plan = run.plan
    problems = [run.crash] if run.crash else []
    if frames:
        if run.stopped is Reason.STALLED:
            click.echo(
                f"The game stopped drawing after {frames} frames. If it waits for a key, give --input."
            )
        elif run.stopped is None and not run.crash and (plan.frames or plan.seconds):
            asked = f"{plan.frames} frames" if plan.frames else f"{plan.seconds:g} seconds"
            click.echo(f"The game ended by itself after {frames} frames, before the {asked} asked for.")
        summarize()
    elif (
        not run.crash
        and run.stopped is not Reason.INTERRUPTED
        and not (run.stopped is Reason.FAILED and trouble.faults)
    ):
        ending = "ended" if run.stopped is None else "was stopped"
        problems.append(f"The game {ending} without showing a frame: {advice}")
    problems += trouble.faults
    for problem in problems:
        click.echo(f"Error: {problem}", err=True)
    return 1 if problems else _INTERRUPTED if run.stopped is Reason.INTERRUPTED else 0


def _scripted(
    options: dict[str, Any], key_code: KeyCode | None = None
) -> tuple[InputFile | None, int | None, int | None]:
    """The input file, and the frames and the seed, which it may supply."""
    from anygame_sdk.play.input_file import load_input

    frames, seed = options["frames"], options["seed"]
    if options["input_path"] is None:
        return None, frames, seed
    script = load_input(options["input_path"], key_code)
    if not script.actions and not script.exact:
        note(f"{options['input_path']} has no keys or clicks, so the game gets no input.")
    limit = script.end if frames is None and options["seconds"] is None else frames
    return script, limit, script.seed if seed is None else seed


def _manual(args: Sequence[str]) -> tuple[str, ...]:
    """A headless sample would play itself."""
    return tuple(args) if "--autopilot" in args else (*args, "--manual")


def _fix_hash_seed() -> None:
    """Start again with a fixed order for sets of strings, which Python settles only at start-up."""
    if not sys.flags.hash_randomization:
        return
    typed = click.get_current_context().meta[_TYPED]
    command = [sys.executable, "-P", "-m", "anygame_cli", *typed]
    environment = os.environ | {"PYTHONHASHSEED": "0"}
    if os.name == "posix" and sys.argv[1:] == typed:  # the process is ours to replace
        os.execve(sys.executable, command, environment)
    with subprocess.Popen(command, env=environment) as child:
        keys = [number for number in STOP_SIGNALS if number != signal.SIGTERM]  # these reach the child too
        handlers = {number: signal.signal(number, signal.SIG_IGN) for number in keys}
        status = child.wait()
        for number, handler in handlers.items():
            signal.signal(number, handler)
    raise SystemExit(status)


def _prepare_pygame(headless: bool) -> None:
    if headless:
        os.environ.update(AGR_HEADLESS="1", SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    pygame = import_pygame()
    if os.environ.get("SDL_VIDEODRIVER") in ("dummy", "offscreen"):
        return
    try:
        pygame.display.init()
        visible = pygame.display.get_driver() not in (
            "dummy",
            "offscreen",
        )  # what SDL falls back on, silently
    except pygame.error:
        visible = False
    pygame.display.quit()
    if not visible:
        raise CaptureError("There is no display to open the game's window on. Add --headless.")
