"""`agr train framediffuser`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from anygame_cli._options import settings_option
from anygame_cli._terminal import shell_line
from anygame_cli.train import frames_options, paired, run_options, training_run
from anygame_sdk.looks.locating import look_file, name_or_file

_EXAMPLES = """\b
Examples:
  agr train framediffuser run.agr --target finished.mp4 -o model
  agr train framediffuser data -o model --prompt "A rainy harbour" --distil 2
  agr train framediffuser run.agr --target finished.mp4 -o model --preset compact --look clay
"""


@click.command("framediffuser", epilog=_EXAMPLES)
@frames_options
@click.option(
    "--base", metavar="FOLDER|HUB_ID", help="For sd15: a Stable Diffusion 1.5 other than the original."
)
@click.option("--prompt", metavar="TEXT", help="For sd15: one description of the whole environment.")
@click.option(
    "--look", metavar="NAME|FILE", help="Learn to light this look's unlit art, not the game's flat shapes."
)
@click.option(
    "--distil",
    type=click.IntRange(1, 2),
    metavar="STEPS",
    help="Also make a model that renders in 1 or 2 steps. It can be added to a finished run.",
)
@settings_option(
    "stage1=20000",
    "Change the recipe: a stage's steps, as in stage1=20000, or batch, noise, warp, normals and more.",
)
@run_options
def command(
    paths: tuple[Path, ...],
    targets: tuple[Path, ...],
    preset: str,
    base: str | None,
    prompt: str | None,
    look: str | None,
    size: tuple[int, int] | None,
    validation: Path | None,
    distil: int | None,
    settings: dict[str, str],
    **shared: Any,
) -> None:
    """Train the per-frame renderer on one environment.

    It learns from clips with their finished pictures, or from folders in its authors' layout.
    """
    pairs = paired(paths, targets)
    if preset == "compact" and (base or prompt):
        raise click.UsageError(
            "compact trains its own base and takes no prompt. Leave out --base and --prompt."
        )
    with training_run([*paths, *targets, validation, base, look_file(look)], **shared) as run:
        from anygame_sdk.looks.format import find_look
        from anygame_server.framediffuser.export import stated_conventions
        from anygame_server.framediffuser.training.choices import chosen
        from anygame_server.framediffuser.training.sources import FrameSource
        from anygame_server.framediffuser.training.trainer import train_framediffuser

        stated = dict(stated_conventions(paths) or {})
        shape, recipe = chosen(
            preset, stated | settings, base=base, prompt=prompt, size=size, look=name_or_file(look)
        )
        art = find_look(look) if look else None
        sources = [FrameSource(*pair, art) for pair in pairs]
        count, folders = train_framediffuser(sources, run, shape, recipe, validation, distil)
    if run.processes.is_main_process:
        click.echo(f"Trained on {count} frames. Wrote {' and '.join(map(str, folders))}")
        words = ["--model", folders[-1], *(["--look", look] if look_file(look) else [])]
        click.echo(f"Next: agr preview GAME --backend framediffuser {shell_line(*words)}")
