"""`agr fit`: a look from clips and their finished pictures."""

from __future__ import annotations

from pathlib import Path

import click

from anygame_sdk.cli._jobs import config_option, job_progress, server_option

_EXAMPLES = """\b
Examples:
  agr fit run.agr --target finished.mp4 -o mine.look
  agr fit a.agr b.agr --target a_frames --target b_frames -o mine.look
  agr fit pairs.agr -o mine.look    (a clip that has a target pass)
"""


@click.command("fit", epilog=_EXAMPLES)
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="FILE.look", help="The look to write.")
@click.option(
    "--target",
    "targets",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="VIDEO|FOLDER",
    help="The finished pictures; one for each CLIP. Without it, the clip's target pass is used.",
)
@config_option
@server_option
def command(
    clips: tuple[Path, ...],
    output: str,
    targets: tuple[Path, ...],
    config_path: Path | None,
    server: str | None,
) -> None:
    """Learn a look from CLIP and its finished pictures. Needs the 'train' extra."""
    from anygame_sdk.client import connect
    from anygame_sdk.config import load_config
    from anygame_sdk.outputs import refuse_overwrite

    refuse_overwrite(output, config_path)
    config = load_config(config_path) if config_path else None
    with job_progress(output) as report, connect(server) as client:
        notes = client.fit(clips, output, targets=targets, config=config, on_progress=report)
    click.echo("\n".join([*notes, f"Wrote {output}"]))
