"""`agr record`: play a game and write its clip."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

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
from anygame_sdk.errors import ClipError
from anygame_sdk.outputs import Claim, claim
from anygame_sdk.play.trouble import note

if TYPE_CHECKING:
    from anygame_sdk.config import Config
    from anygame_sdk.frame import Frame
    from anygame_sdk.play.runner import Plan
    from anygame_sdk.sources.godot.run import Plan as GodotPlan

_PROGRESS_SECONDS = 10.0
_HEADER_BYTES = 1024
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
    godot_2d or godot_3d. An older clip is kept under a numbered name, such as run.1.agr.
    """
    from anygame_sdk.clip.writer import is_clip

    clip = output.expanduser().absolute()
    if clip.suffix.lower() == ".py":
        raise ClipError(f"Recording would overwrite {output}. Name a new file, such as -o run.agr.")
    if godot := make_godot_plan(options):
        if save_input is not None:
            raise click.UsageError("--save-input is for pygame games, and this is a Godot project.")
        with claim(
            recordings={clip: is_clip}, inputs=inputs_of(godot[0], options), overwrite=overwrite
        ) as held:
            raise SystemExit(_record_godot(*godot, output, held))
    plan, config = make_plan(options, save_input=save_input and save_input.expanduser().absolute())
    if plan.save_input == clip:
        raise click.UsageError(f"-o and --save-input both name {output}. Give each a file of its own.")
    recordings = {clip: is_clip} | ({plan.save_input: _is_saved_input} if plan.save_input else {})
    with claim(recordings=recordings, inputs=inputs_of(plan, options), overwrite=overwrite) as held:
        raise SystemExit(_record_pygame(plan, config, output, held))


def _is_saved_input(path: Path) -> bool:
    """As against a script that someone wrote, which has no need of the line `exact`."""
    with path.open("rb") as file:
        return b"exact" in file.read(_HEADER_BYTES).splitlines()


def _record_pygame(plan: Plan, config: Config, output: Path, held: Claim) -> int:
    from anygame_sdk.play.runner import Run
    from anygame_sdk.play.stage import Stage

    clip, stage = output.expanduser().absolute(), Stage(config)
    stage.record(clip, game=plan.game.name)

    def summarize() -> None:
        if stage.recorded and not stage.clip_failed:
            saved = f", and the input to {held.place_of(plan.save_input)}" if plan.save_input else ""
            _summarize(stage.recorded, stage.duration, held.place_of(clip), output, saved)

    run = Run(plan, stage, lambda run: conclude(run, summarize))
    after_frame, report = stage.after_frame, _progress(plan.headless)

    def report_and_go_on() -> None:
        report(stage.frames, stage.time)
        after_frame()

    stage.after_frame = report_and_go_on
    return run.play()


def _record_godot(plan: GodotPlan, config: Config, output: Path, held: Claim) -> int:
    from anygame_sdk.clip import ClipWriter
    from anygame_sdk.frame_limits import check_room
    from anygame_sdk.sources.godot.run import Audience, Run

    clip, report = output.expanduser().absolute(), _progress(plan.headless)
    with terminate_as_interrupt(), ClipWriter(clip, config=config, game=plan.game.name) as writer:

        def write(frame: Frame) -> None:
            check_room(frame.index)
            writer.write(frame)
            report(run.frames, run.time)

        run = Run(plan, config)
        run.play(Audience(write))
        writer.advice = run.maker.advise()
    return conclude_godot(run, lambda: _summarize(run.frames, run.duration, held.place_of(clip), output))


def _progress(headless: bool) -> Callable[[int, float], None]:
    """With no window to watch, a line now and then. A bar would cut into what the game prints."""
    due = time.monotonic() + _PROGRESS_SECONDS

    def report(frames: int, seconds: float) -> None:
        nonlocal due
        if headless and time.monotonic() > due:
            due = time.monotonic() + _PROGRESS_SECONDS
            note(f"{frames} frames so far ({seconds:.1f} s). Ctrl-C stops, and keeps them.")

    return report


def _summarize(frames: int, seconds: float, clip: Path, typed: Path, more: str = "") -> None:
    typed = typed if typed.is_symlink() else typed.with_name(clip.name)
    size = f", {clip.stat().st_size / 1e6:.1f} MB" if clip.is_file() else ""
    click.echo(f"Recorded {frames} frames ({seconds:.1f} s{size}) to {typed}{more}.")
    click.echo("Next: " + shell_line("agr", "restyle", typed, "-o", typed.parent / f"{typed.stem}.mp4"))
