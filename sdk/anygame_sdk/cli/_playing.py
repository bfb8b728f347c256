"""What `agr record` and `agr preview` share: their options, their start and their end."""

from __future__ import annotations

import dataclasses
import math
import os
import secrets
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from anygame_sdk.errors import CaptureError
from anygame_sdk.play.ending import Reason
from anygame_sdk.play.libraries import import_pygame
from anygame_sdk.play.trouble import note

if TYPE_CHECKING:
    from anygame_sdk.config import Config
    from anygame_sdk.play.runner import Plan, Run

FILE = click.Path(dir_okay=False, path_type=Path)
_TYPED = "anygame.typed"  # in the context's meta: the subcommand's arguments as they were typed
_MAX_SEED = 2**32 - 1
_INTERRUPTED = 130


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
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_TYPED] = [str(self.name), *args]
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            raise click.UsageError(
                f"{error.format_message()} A game's own options go after --.", ctx
            ) from None


def make_plan(options: dict[str, Any], save_input: Path | None = None) -> tuple[Plan, Config]:
    """Check the shared options. Live play in a window is saved to `save_input`, if that is given."""
    words, module, seconds, headless = (options[name] for name in ("game", "module", "seconds", "headless"))
    if not words and module is None:
        raise click.UsageError("Name a game: a script, -m MODULE, or tower_defense, survivor or kart.")
    if seconds is not None and options["frames"] is not None:
        raise click.UsageError("Give --frames or --seconds, not both.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise click.UsageError(f"--seconds must be a number above 0, not {seconds}.")
    if headless or options["input_path"] is not None:
        save_input = None
    if options["seed"] is not None or options["input_path"] is not None or save_input is not None:
        _fix_hash_seed()
    _prepare_pygame(headless)

    from anygame_sdk.config import load_config
    from anygame_sdk.play.game import find_game, find_module
    from anygame_sdk.play.input_file import load_input
    from anygame_sdk.play.runner import Plan

    game = find_game(words[0], words[1:]) if module is None else find_module(module, words)
    script = load_input(options["input_path"]) if options["input_path"] else None
    frames, seed = options["frames"], options["seed"]
    if script is not None:
        if not script.actions and not script.exact:
            note(f"{options['input_path']} has no keys or clicks, so the game gets no input.")
        if game.is_sample and "--autopilot" not in game.args:  # a headless sample would play itself
            game = dataclasses.replace(game, args=(*game.args, "--manual"))
        seed = script.seed if seed is None else seed
        frames = script.end if frames is None and seconds is None else frames
    if save_input is not None and seed is None:
        seed = secrets.randbelow(1_000_000)
    config = load_config(options["config"]) if options["config"] else game.config()
    return Plan(game, headless, frames, seconds, seed, script, save_input), config


def conclude(run: Run, summarize: Callable[[], None]) -> int:
    """Say how the run ended, and return the exit status."""
    plan, frames = run.plan, run.stage.frames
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
    elif not run.crash and run.stopped is not Reason.INTERRUPTED:
        problems.append(
            f"The game {'ended' if run.stopped is None else 'was stopped'} without showing a frame: it never "
            "called pygame.display.flip() or update(). Check that this is the script that starts it, or name "
            "its function with -m module:function."
        )
    problems += run.stage.trouble.faults
    for problem in problems:
        click.echo(f"Error: {problem}", err=True)
    return 1 if problems else _INTERRUPTED if run.stopped is Reason.INTERRUPTED else 0


def shell_line(*words: object) -> str:
    """A command as the user can paste it."""
    join: Callable[[Sequence[str]], str] = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([str(word) for word in words])


def _fix_hash_seed() -> None:
    """Start again with a fixed order for sets of strings, which Python settles only at start-up."""
    if not sys.flags.hash_randomization:
        return
    typed = click.get_current_context().meta[_TYPED]
    command = [sys.executable, "-P", "-m", "anygame_sdk.cli", *typed]
    environment = os.environ | {"PYTHONHASHSEED": "0"}
    if os.name == "posix" and sys.argv[1:] == typed:  # the process is ours to replace
        os.execve(sys.executable, command, environment)
    with subprocess.Popen(command, env=environment) as child:
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the child too
        status = child.wait()
        signal.signal(signal.SIGINT, handler)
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
