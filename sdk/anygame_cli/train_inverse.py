"""`agr train inverse`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from anygame_cli._terminal import shell_line
from anygame_cli.train import frames_options, paired, run_options, training_run

_EXAMPLES = """\b
Examples:
  agr train inverse run.agr --target finished.mp4 -o inverse
  agr train inverse run.agr --target finished.mp4 -o inverse --preset compact
  agr train inverse data -o inverse --preset compact --base compact-model
"""


@click.command("inverse", epilog=_EXAMPLES)
@frames_options
@click.option(
    "--base",
    metavar="FOLDER|HUB_ID",
    help="For sd15, another Stable Diffusion 1.5. For compact, a compact model whose autoencoder to adapt.",
)
@click.option(
    "--steps",
    type=click.IntRange(1, 10_000_000),
    metavar="N",
    help="Training steps for each pass.  [default: 10000 for sd15, 600 for compact]",
)
@click.option(
    "--normals",
    type=click.Choice(["view", "world", "z-up"]),
    default="view",
    show_default=True,
    help="The space that normals are learnt in. An exported folder names its own.",
)
@run_options
def command(
    paths: tuple[Path, ...],
    targets: tuple[Path, ...],
    preset: str,
    base: str | None,
    size: tuple[int, int] | None,
    steps: int | None,
    normals: str,
    validation: Path | None,
    **shared: Any,
) -> None:
    """Train a model for each pass, from a finished picture back to the G-buffer.

    `agr import` then turns plain footage of that game into a clip.
    """
    pairs = paired(paths, targets)
    with training_run([*paths, *targets, validation, base], **shared) as run:
        from anygame_server.framediffuser.inverse.trainer import chosen, train_inverse
        from anygame_server.framediffuser.training.sources import FrameSource

        sources = [FrameSource(*pair) for pair in pairs]
        recipe = chosen(preset, steps=steps, size=size, normals=normals)
        model = train_inverse(sources, run, recipe, base=base, validation=validation)
    if run.processes.is_main_process:
        for name in model.card.constants:
            click.echo(f"{name} never varies, so it needs no model.")
        click.echo(f"Wrote models for {', '.join(model.varying) or 'no pass'} to {run.folder}")
        click.echo(f"Next: agr import FOOTAGE.mp4 --model {shell_line(run.folder)} -o footage.agr")
