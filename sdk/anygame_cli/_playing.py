"""What `agr record` and `agr preview` share: their options, their start and their end."""

from __future__ import annotations

import dataclasses
import math
import os
import signal
import subprocess
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import click

from anygame_cli._jobs import terminate_as_interrupt
from anygame_sdk.play.ending import STOP_SIGNALS
from anygame_sdk.play.game import Game, find_game, find_module
from anygame_sdk.play.plan import PlayPlan, PlayResult, complete
from anygame_sdk.sources.godot.launch import RENDERERS
from anygame_sdk.sources.godot.project import find_project

FILE = click.Path(dir_okay=False, path_type=Path)
_TYPED = "anygame.typed"  # in the context's meta: the subcommand's arguments as they were typed
_MAX_SEED = 2**32 - 1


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


def make_plan(options: dict[str, Any], save_input: Path | None = None) -> PlayPlan[Any]:
    """Check the shared options, and plan the play. Live play is saved to `save_input`, if that is given."""
    words, module, seconds = (options[name] for name in ("game", "module", "seconds"))
    if not words and module is None:
        raise click.UsageError(
            "Name a game: a script, -m MODULE, a Godot project's folder, or a sample such as tower_defense."
        )
    if seconds is not None and options["frames"] is not None:
        raise click.UsageError("Give --frames or --seconds, not both.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise click.UsageError(f"--seconds must be a number above 0, not {seconds}.")
    game: Any = find_project(words[0]) if module is None else None
    if game is None:
        _check_pygame_options(options, save_input)
        game = find_game(words[0], words[1:]) if module is None else find_module(module, words)
    elif save_input is not None:
        raise click.UsageError("--save-input is for pygame games, and this is a Godot project.")
    else:
        game = dataclasses.replace(game, args=tuple(words[1:]))
    chosen = {name: options[name] for name in ("headless", "frames", "seconds", "seed", "renderer")}
    return complete(PlayPlan(game, save_input=save_input, **chosen), options["input_path"], options["config"])


def tidy_ending(plan: PlayPlan[Any]) -> AbstractContextManager[None]:
    """Lets a polite kill tidy up while Godot imports or quits. A pygame game's run heeds signals itself."""
    return nullcontext() if isinstance(plan.game, Game) else terminate_as_interrupt()


def print_ending(result: PlayResult, *summary: str) -> None:
    """Say how the run ended. The `summary` is printed if it had any frames."""
    for line in filter(None, [result.remark, *summary] if result.frames else []):
        click.echo(line)
    for error in result.errors:
        click.echo(f"Error: {error}", err=True)


def _check_pygame_options(options: dict[str, Any], save_input: Path | None) -> None:
    if options["renderer"]:
        raise click.UsageError("--renderer is for Godot projects, and this game is not one.")
    if save_input is not None and options["headless"]:
        raise click.UsageError(
            "--save-input saves play in a window, and --headless opens none. For a headless run that can be "
            "repeated, give --seed instead."
        )
    if save_input is not None and options["input_path"] is not None:
        raise click.UsageError("--save-input saves live play, and --input replays a file. Give one of them.")
    if options["seed"] is not None or options["input_path"] is not None or save_input is not None:
        _fix_hash_seed()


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
