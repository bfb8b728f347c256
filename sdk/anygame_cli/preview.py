"""`agr preview`: play a game in a look."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from anygame_cli._direction import direction_options, take_direction
from anygame_cli._jobs import terminate_as_interrupt
from anygame_cli._options import overwrite_option
from anygame_cli._playing import (
    FILE,
    GameCommand,
    conclude,
    conclude_godot,
    inputs_of,
    make_godot_plan,
    make_plan,
)
from anygame_cli._terminal import shell_line
from anygame_sdk.errors import ServerError
from anygame_sdk.outputs import Claim, claim, whole_file
from anygame_sdk.play.trouble import Trouble

if TYPE_CHECKING:
    from anygame_sdk.client import LiveClient
    from anygame_sdk.config import Config
    from anygame_sdk.frame import Array
    from anygame_sdk.play.stats import Stats

    Summarize = Callable[[int, Stats, Array | None, Trouble], None]

_REACH_SECONDS = 3.0
_READY_SECONDS = 3600.0  # a diffusion backend may have gigabytes to download
_EXAMPLES = """\b
Examples:
  agr preview game.py
  agr preview my_godot_project --look neon
  agr preview survivor -- --autopilot
  agr preview game.py --headless --frames 300 --stats stats.json
"""


@click.command("preview", cls=GameCommand, epilog=_EXAMPLES)
@click.option("--look", metavar="NAME|FILE", help="A bundled look or a .look file.  [default: storybook]")
@click.option("--backend", default="look", show_default=True, metavar="NAME", help="What styles the frames.")
@direction_options
@click.option("--server", metavar="HOST:PORT", help="Use a running `agr serve` instead of an embedded one.")
@click.option("--stats", type=FILE, metavar="JSON", help="Write frame rates and latency here.")
@click.option("--screenshot", type=FILE, metavar="PNG", help="Write the last picture shown here.")
@overwrite_option
def command(
    look: str | None,
    backend: str,
    server: str | None,
    stats: Path | None,
    screenshot: Path | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Play a game styled, in its own window. F8 cycles styled, split and raw; F9 cycles the looks.

    The look's file and agr.toml are reloaded whenever they are saved.

    GAME is a script, -m MODULE, a Godot project's folder, or a sample: tower_defense, survivor, kart,
    godot_2d or godot_3d.
    """
    direction = take_direction(options)
    godot = make_godot_plan(options)
    plan, config = godot or make_plan(options)
    if direction.anchor:
        from anygame_sdk.video.pictures import read_picture

        read_picture(direction.anchor)
    if screenshot is not None and screenshot.suffix.lower() != ".png":
        raise click.UsageError(f"--screenshot writes a PNG. Name it {screenshot.stem}.png.")
    used = [*inputs_of(plan, options), look and Path(look).expanduser(), direction.anchor]
    stats, screenshot = (path and path.expanduser().absolute() for path in (stats, screenshot))  # games chdir
    if stats and screenshot and os.path.realpath(stats) == os.path.realpath(screenshot):
        raise click.UsageError(f"--stats and --screenshot both name {stats}. Give each a file of its own.")
    config_files = [options["config"]] if options["config"] else plan.game.config_files
    style: dict[str, Any] = {"look": look, "server": server, "backend": backend, "direction": direction}

    def summarize(frames: int, counts: Stats, shown: Array | None, trouble: Trouble) -> None:
        figures = counts.summary()
        _write_results(figures, stats, shown, screenshot, held, trouble)
        latency = f", {figures['latency_p95_ms']:.0f} ms behind (p95)" if counts.styled else ""
        click.echo(
            f"Played {frames} frames at {figures['game_fps']:.0f} a second, "
            f"{figures['styled_fps']:.0f} a second styled{latency}."
        )
        game = ["-m", options["module"]] if options["module"] else options["game"][:1]
        click.echo("Next: " + shell_line("agr", "record", *game, "-o", "run.agr"))

    play = _play_godot if godot else _play_pygame
    with claim(stats, screenshot, inputs=used, overwrite=overwrite) as held:
        raise SystemExit(play(plan, config, config_files, style, screenshot is not None, summarize))


def _play_pygame(
    plan: Any,
    config: Config,
    config_files: list[Path],
    style: dict[str, Any],
    keep_screenshot: bool,
    summarize: Summarize,
) -> int:
    import pygame

    from anygame_sdk.play.runner import Run
    from anygame_sdk.play.stage import Stage

    stage = Stage(config)
    preview = stage.show(config_files=config_files, **style)
    preview.keep_screenshot = keep_screenshot
    try:
        _wait_for(preview.client, remote=style["server"] is not None)
    except BaseException:
        preview.client.close()
        raise

    def report() -> None:
        shown = (
            None
            if preview.screenshot is None
            else pygame.surfarray.array3d(preview.screenshot).swapaxes(0, 1)
        )
        summarize(stage.frames, preview.stats, shown, stage.trouble)

    return Run(plan, stage, lambda run: conclude(run, report)).play()


def _play_godot(
    plan: Any,
    config: Config,
    config_files: list[Path],
    style: dict[str, Any],
    keep_screenshot: bool,
    summarize: Summarize,
) -> int:
    from anygame_sdk.client import LiveClient
    from anygame_sdk.sources.godot.preview import Preview
    from anygame_sdk.sources.godot.run import Run

    with terminate_as_interrupt(), LiveClient(config=config, **style) as client:
        run = Run(plan, config)
        _wait_for(client, remote=style["server"] is not None)
        preview = Preview(client, style["look"], config, config_files, keep_screenshot)
        run.play(preview)
    return conclude_godot(run, lambda: summarize(run.frames, preview.stats, preview.screenshot, run.trouble))


def _wait_for(client: LiveClient, remote: bool) -> None:
    """A server may take a while to load its look, but a remote one that cannot be reached is refused soon.

    The wait is in short turns, because Ctrl-C does not end one on Windows.
    """
    for turn in itertools.count():
        try:
            return client.wait_ready(_REACH_SECONDS)
        except ServerError:
            if client.error or (remote and client.trouble) or turn * _REACH_SECONDS > _READY_SECONDS:
                raise
            if turn == 0:
                click.echo("Waiting for the server to load...", err=True)


def _write_results(
    figures: object,
    stats: Path | None,
    shown: Array | None,
    screenshot: Path | None,
    held: Claim,
    trouble: Trouble,
) -> None:
    from PIL import Image

    with trouble.catching("The results were not all saved."):
        if stats is not None:
            with whole_file(stats) as scratch:
                scratch.write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")
        if screenshot is not None and shown is not None:
            with whole_file(screenshot) as scratch:
                Image.fromarray(shown).save(scratch, "PNG")
        held.raise_diversions()
