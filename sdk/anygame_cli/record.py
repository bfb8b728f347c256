"""`agr record`: play a game and write its clip."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from anygame_cli._options import overwrite_option
from anygame_cli._playing import FILE, GameCommand, make_plan, print_ending, tidy_ending
from anygame_cli._terminal import shell_line
from anygame_sdk.errors import ClipError
from anygame_sdk.play.commands import SavedPlay, record_game
from anygame_sdk.play.plan import PlayResult

_EXAMPLES = """\b
Examples:
  agr record game.py -o run.agr
  agr record my_godot_project -o run.agr --seconds 20
  agr record game.py -o run.agr --save-input run.input.txt
  agr record game.py -o again.agr --headless --input run.input.txt
  agr record survivor -o run.agr --headless --seed 1 --seconds 10 -- --skip 45
"""


@click.command("record", cls=GameCommand, epilog=_EXAMPLES)
@click.option("-o", "--output", type=FILE, required=True, metavar="CLIP", help="The clip to write (.agr).")
@click.option(
    "--save-input",
    type=FILE,
    help="Save every key and click to this file, for --input. The game runs on a virtual clock.",
)
@overwrite_option
def command(output: Path, save_input: Path | None, overwrite: bool, **options: Any) -> None:
    """Record a game as a clip, with no change to its code.

    GAME is a script, -m MODULE, a Godot project's folder, or a sample: tower_defense, survivor, kart,
    crowd_runner, godot_2d or godot_3d. An older clip is kept under a numbered name, such as run.1.agr.
    """
    clip = output.expanduser().absolute()
    if clip.suffix.lower() == ".py":
        raise ClipError(f"Recording would overwrite {output}. Name a new file, such as -o run.agr.")
    plan = make_plan(options, save_input=save_input and save_input.expanduser().absolute())
    if plan.save_input == clip:
        raise click.UsageError(f"-o and --save-input both name {output}. Give each a file of its own.")

    def report(result: PlayResult, saved: SavedPlay | None) -> None:
        print_ending(result, *(_summary(saved, output) if saved else ()))

    with tidy_ending(plan):
        raise SystemExit(record_game(plan, clip, report, overwrite))


def _summary(saved: SavedPlay, typed: Path) -> tuple[str, str]:
    typed = typed if typed.is_symlink() else typed.with_name(saved.clip.name)
    size = f", {saved.clip.stat().st_size / 1e6:.1f} MB" if saved.clip.is_file() else ""
    more = f", and the input to {saved.input}" if saved.input else ""
    return (
        f"Recorded {saved.frames} frames ({saved.seconds:.1f} s{size}) to {typed}{more}.",
        "Next: " + shell_line("agr", "restyle", typed, "-o", typed.parent / f"{typed.stem}.mp4"),
    )
