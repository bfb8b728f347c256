"""`agr cast`: which of a look's art plays each kind and material."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

import anygame_sdk
from anygame_cli._options import PATH, art_option, config_option, look_option, recast_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import say, shown, table

if TYPE_CHECKING:
    from anygame_sdk.looks.cast import Cast

_EXAMPLES = """\b
Examples:
  agr cast run.agr
  agr cast run.agr --look clay --config agr.toml --json
  agr cast run.agr --art my_pictures
  agr cast run.agr --prompt "haunted pirate ship, in clay"
"""


@click.command("cast", epilog=_EXAMPLES)
@click.argument("clip", metavar="CLIP|VIDEO", type=PATH)
@look_option
@art_option
@click.option("--prompt", default="", metavar="TEXT", help="Words that choose the look, setting and cast.")
@recast_option
@config_option
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def command(
    clip: Path,
    look: str | None,
    art: Path | None,
    prompt: str,
    recast: bool,
    config_path: Path | None,
    as_json: bool,
) -> None:
    """Show the art that `agr restyle` gives each kind and material of CLIP, and why."""
    with job_progress("The cast") as bar:
        cast = anygame_sdk.cast(
            clip, look=look, art=art, prompt=prompt, recast=recast, config=config_path, on_progress=bar,
            on_note=say,
        )  # fmt: skip
    click.echo(json.dumps(cast.to_json(), indent=2) if as_json else _listing(cast))


def _listing(cast: Cast) -> str:
    parts = [f"Setting: {cast.setting}. View: {cast.view}."]
    for title, arts in (("KIND", cast.kinds), ("MATERIAL", cast.materials)):
        rows = [(name, art.label, art.role, art.source, art.reason) for name, art in arts.items()]
        parts.append(
            table([(title, "ART", "ROLE", "SOURCE", "REASON"), *rows]) if rows else f"No {title.lower()}s."
        )
    if cast.problems:
        parts.append(shown("\n".join(["Problems:", *cast.problems])))
    return "\n\n".join(parts)
