"""`agr preview`: play a game in a look."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from anygame_cli._direction import direction_options, take_direction
from anygame_cli._options import art_option, overwrite_option, recast_option
from anygame_cli._playing import FILE, GameCommand, make_plan, print_ending, tidy_ending
from anygame_cli._terminal import shell_line
from anygame_sdk.play.commands import preview_game
from anygame_sdk.play.plan import PlayResult
from anygame_sdk.play.stats import Stats

_EXAMPLES = """\b
Examples:
  agr preview game.py
  agr preview my_godot_project --look neon
  agr preview game.py --prompt "haunted pirate ship, in clay"
  agr preview survivor -- --autopilot
  agr preview game.py --headless --frames 300 --stats stats.json
"""


@click.command("preview", cls=GameCommand, epilog=_EXAMPLES)
@click.option("--look", metavar="NAME|FILE", help="A bundled look or a .look file.  [default: storybook]")
@art_option
@click.option("--backend", default="look", show_default=True, metavar="NAME", help="What styles the frames.")
@direction_options
@recast_option
@click.option("--server", metavar="HOST:PORT", help="Have a running `agr serve` style the frames.")
@click.option("--stats", type=FILE, metavar="JSON", help="Write frame rates and latency here.")
@click.option("--screenshot", type=FILE, metavar="PNG", help="Write the last picture shown here.")
@overwrite_option
def command(
    look: str | None,
    art: Path | None,
    backend: str,
    server: str | None,
    stats: Path | None,
    screenshot: Path | None,
    overwrite: bool,
    recast: bool,
    **options: Any,
) -> None:
    """Play a game styled, in its own window. F8 cycles styled, split and raw; F9 cycles the looks.

    Ctrl+8 and Ctrl+9 do the same, and need no fn key.

    Your art, the look's file and agr.toml are reloaded whenever they are saved.

    GAME is a script, -m MODULE, a Godot project's folder, or a sample: tower_defense, survivor, kart,
    crowd_runner, godot_2d or godot_3d.
    """
    directed = any(options[name] for name in ("prompt", "anchor", "model", "settings"))
    direction = take_direction(options) if directed else None
    plan = make_plan(options)
    if direction and direction.anchor:
        from anygame_sdk.video.pictures import read_picture

        read_picture(direction.anchor)
    if screenshot is not None and screenshot.suffix.lower() != ".png":
        raise click.UsageError(f"--screenshot writes a PNG. Name it {screenshot.stem}.png.")
    stats, screenshot = (path and path.expanduser().absolute() for path in (stats, screenshot))  # games chdir
    if stats and screenshot and os.path.realpath(stats) == os.path.realpath(screenshot):
        raise click.UsageError(f"--stats and --screenshot both name {stats}. Give each a file of its own.")

    def report(result: PlayResult, counts: Stats) -> None:
        figures, game = (
            counts.summary(),
            ["-m", options["module"]] if options["module"] else options["game"][:1],
        )
        late = counts.same_frame < 0.95 * counts.styled
        latency = f", {figures['latency_p95_ms']:.0f} ms behind (p95)" if late else ""
        print_ending(
            result,
            f"Played {result.frames} frames at {figures['game_fps']:.0f} a second, "
            f"{figures['styled_fps']:.0f} a second styled{latency}.",
            "Next: " + shell_line("agr", "record", *game, "-o", "run.agr"),
        )

    with tidy_ending(plan):
        status = preview_game(
            plan, report, look=look, art=art, server=server, backend=backend, direction=direction,
            stats=stats, screenshot=screenshot, overwrite=overwrite, recast=recast,
        )  # fmt: skip
    raise SystemExit(status)
