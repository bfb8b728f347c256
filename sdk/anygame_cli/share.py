"""`agr share`: a web page and a GIF that compare a game with its looks."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import anygame_sdk
from anygame_cli._groups import collect_rarely
from anygame_cli._options import config_option, finite, overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import printable, say
from anygame_sdk.frame.passes import PASS_NAMES

_USUAL_PASSES = ("primitive", "depth", "normal")
_NO_PASS = "none"
_EXAMPLES = f"""Passes: {", ".join(PASS_NAMES)}.

\b
Examples:
  agr share run.agr run.mp4 -o preview
  agr share run.agr neon.mp4 ink.mp4 -o preview --title "Goblin Gate"
  agr share run.agr a.mp4 b.mp4 -o preview --name Day --name Night
  agr share run.agr run.mp4 -o preview --start 40 --seconds 15 --pass none
"""


@click.command("share", epilog=_EXAMPLES)
@click.argument("path", metavar="CLIP", type=click.Path(path_type=Path))
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="A new or empty folder, or an earlier preview to replace.",
)
@click.option("--title", metavar="TEXT", help="The page's heading.  [default: the game's name]")
@click.option(
    "--name",
    "names",
    multiple=True,
    metavar="TEXT",
    help="What to call each VIDEO, in order.  [default: its look, or its file's name]",
)
@click.option(
    "--pass",
    "passes",
    multiple=True,
    default=_USUAL_PASSES,
    show_default=True,
    type=click.Choice([*PASS_NAMES, _NO_PASS], case_sensitive=False),
    metavar="NAME",
    help=f"A pass to offer, or {_NO_PASS}. Repeat it for more.",
)
@click.option(
    "--start",
    type=click.FloatRange(min=0),
    default=0,
    callback=finite,
    metavar="S",
    help="Leave out the first S seconds.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(min=0, min_open=True),
    callback=finite,
    metavar="S",
    help="Show only S seconds.",
)
@click.option(
    "--gif-mb",
    type=click.FloatRange(1, 100),
    default=8,
    show_default=True,
    callback=finite,
    metavar="MB",
    help="The most that the GIF may take.",
)
@click.option("--force", is_flag=True, help="Accept a video that was restyled from another recording.")
@config_option
@overwrite_option
def command(
    path: Path,
    videos: tuple[Path, ...],
    output: Path,
    names: tuple[str, ...],
    passes: tuple[str, ...],
    config_path: Path | None,
    **options: Any,
) -> None:
    """Write a before/after web page and a GIF of CLIP, ready to post.

    Each VIDEO is an output of `agr restyle`, or any video or folder with a picture for each frame.
    """
    collect_rarely()
    if len(names) > len(videos):
        raise click.UsageError(f"--name is given {len(names)} times. Give it at most once for each VIDEO.")
    with job_progress(str(output)) as report:
        receipt = anygame_sdk.share_page(
            path, videos, output, names=names, passes=[name for name in passes if name != _NO_PASS],
            config=config_path, on_progress=report, on_note=say, **options,
        )  # fmt: skip
    click.echo("\n".join(map(printable, receipt.notes)))
