"""`agr record`: play a game and write its clip."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from anygame_sdk.cli._playing import FILE, GameCommand, conclude, make_plan, shell_line
from anygame_sdk.errors import ClipError


@click.command("record", cls=GameCommand)
@click.option("-o", "--output", type=FILE, required=True, metavar="CLIP", help="The clip to write (.agr).")
def command(output: Path, **options: Any) -> None:
    """Record a game as a clip, with no change to its code.

    GAME is a script, -m MODULE, or a sample: tower_defense, survivor or kart. Play in a window also saves
    its keys and clicks beside the clip, for --input.
    """
    clip = output.expanduser().absolute()
    inputs = output.parent / f"{output.stem}.input.txt"
    plan, config = make_plan(options, save_input=inputs.expanduser().absolute())
    used = [plan.game.source, options["input_path"], options["config"]]
    if clip.suffix.lower() == ".py" or clip.resolve() in [path.resolve() for path in used if path]:
        raise ClipError(f"Recording would overwrite {output}. Name a new file, such as -o run.agr.")

    from anygame_sdk.play.runner import Run
    from anygame_sdk.play.stage import Stage

    stage = Stage(config)
    stage.record(clip, game=plan.game.name)

    def summarize() -> None:
        if not stage.recorded or stage.clip_failed:
            return
        size = f", {clip.stat().st_size / 1e6:.1f} MB" if clip.is_file() else ""
        saved = f", and the input to {inputs}" if plan.save_input else ""
        click.echo(f"Recorded {stage.recorded} frames ({stage.duration:.1f} s{size}) to {output}{saved}.")
        click.echo(
            "Next: " + shell_line("agr", "restyle", output, "-o", output.parent / f"{output.stem}.mp4")
        )

    raise SystemExit(Run(plan, stage, lambda run: conclude(run, summarize)).play())
