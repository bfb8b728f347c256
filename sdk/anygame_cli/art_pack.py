"""`agr art pack`: a folder of art as one `.look` file."""

from __future__ import annotations

from pathlib import Path

import click

import anygame_sdk
from anygame_cli._jobs import print_receipt
from anygame_cli._options import PATH, look_option, overwrite_option

_EXAMPLES = """\b
Examples:
  agr art pack agr-art -o mine.look
  agr art pack agr-art -o mine.look --look clay
"""


@click.command("pack", epilog=_EXAMPLES)
@click.argument("folder", type=PATH)
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="The .look file to write.")
@look_option
@click.option("--config", type=PATH, metavar="FILE", help="Use this instead of the agr.toml beside FOLDER.")
@overwrite_option
def command(folder: Path, output: Path, look: str | None, config: Path | None, overwrite: bool) -> None:
    """Pack FOLDER, and the files that agr.toml names, into a look for a teammate or a shipped game."""
    print_receipt(anygame_sdk.pack_art(folder, output, look=look, config=config, overwrite=overwrite))
