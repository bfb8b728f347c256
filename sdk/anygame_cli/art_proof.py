"""`agr art proof`: a game's art in real frames, and what is wrong with it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

import anygame_sdk
from anygame_cli._options import PATH, art_option, config_option, look_option, overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import shown

_EXAMPLES = """\b
Examples:
  agr art proof run.agr -o proof.png
  agr art proof run.agr -o proof.png --frame 200 --json
"""


@click.command("proof", epilog=_EXAMPLES)
@click.argument("clip", type=PATH)
@click.option("-o", "--output", required=True, metavar="PNG", type=PATH, help="The picture to write.")
@click.option(
    "--frame",
    "frames",
    multiple=True,
    type=int,
    help="A frame to show. Repeat it for more.  [default: three busy ones and the title screen]",
)
@art_option
@look_option
@config_option
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@overwrite_option
def command(config_path: Path | None, as_json: bool, **options: Any) -> None:
    """Draw CLIP's art in real frames at real size, and list what is missing or hard to read."""
    with job_progress(str(options["output"])) as bar:
        proof = anygame_sdk.art_proof(config=config_path, on_progress=bar, **options)
    lines = [f"{each.sort}: {each.text}" for each in proof.findings] or ["Nothing is missing or faint."]
    text = shown("\n".join([*lines, f"Wrote {proof.picture}. Look at it: the list cannot judge the art."]))
    click.echo(json.dumps(proof.to_json(), indent=2) if as_json else text)
