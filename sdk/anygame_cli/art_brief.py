"""`agr art brief`: what to draw for a game, and how."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import anygame_sdk
from anygame_cli._options import PATH, art_option, config_option, look_option
from anygame_cli._progress import job_progress

_EXAMPLES = """\b
Examples:
  agr art brief run.agr --prompt "a bakery at war"
  agr art brief run.agr --art my_pictures > brief.md
"""


@click.command("brief", epilog=_EXAMPLES)
@click.argument("clip", type=PATH)
@click.option("--prompt", default="", metavar="TEXT", help="The theme, in any words.")
@art_option
@look_option
@config_option
def command(config_path: Path | None, **options: Any) -> None:
    """Print all that an artist or a coding agent needs to draw CLIP's art as SVG."""
    with job_progress("The brief") as bar:
        text = anygame_sdk.art_brief(config=config_path, on_progress=bar, **options)
    click.echo(text, nl=False)
