"""`agr ship`: a game in its look, for players who have no anygame."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import anygame_sdk
from anygame_cli._options import PATH, art_option, look_option, overwrite_option, recast_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import shell_line, shown

_EXAMPLES = """\b
Examples:
  agr ship game.py -o dist
  agr ship game.py -o dist --look clay --clip run.agr --exe
  agr ship game.py -o web --web
  agr ship my_godot_project -o my_godot_project/styled
"""


@click.command("ship", epilog=_EXAMPLES)
@click.argument("game", required=False)
@click.option("-m", "module", metavar="MODULE", help="Ship a module, or module:function, as GAME.")
@click.option("-o", "--output", required=True, type=PATH, metavar="FOLDER", help="Where to write it.")
@look_option
@art_option
@click.option("--prompt", default="", metavar="TEXT", help="Words that choose the look, setting and cast.")
@click.option("--clip", type=PATH, metavar="CLIP", help="Cast from this recording, and record no take.")
@recast_option
@click.option("--config", type=PATH, metavar="FILE", help="Use this instead of the agr.toml beside the game.")
@click.option("--include", multiple=True, metavar="GLOB", help="Pack files that would be left out.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave files out.")
@click.option("--exe", is_flag=True, help="Build a program for this system, zipped for itch.io.")
@click.option("--web", is_flag=True, help="Lay it out for pygbag, to play in a browser.")
@overwrite_option
def command(game: str | None, module: str | None, output: Path, **options: Any) -> None:
    """Write GAME so that it plays in its look without anygame.

    GAME is a script, a sample, or a Godot project's folder, whose art is written as resources.
    """
    from anygame_sdk.play.game import find_module
    from anygame_sdk.shipping.contents import section

    if (game is None) == (module is None):
        raise click.UsageError("Name one game: a script, -m MODULE, a Godot project's folder, or a sample.")
    with job_progress(str(output)) as bar:
        shipment = anygame_sdk.ship(game or find_module(module or ""), output, on_progress=bar, **options)
    left_out = section("Left out", (f"{key}: {reason}" for key, reason in shipment.left_out.items()))
    lines = [shipment.report.rstrip(), *left_out, *section("Notes", shipment.notes), ""]
    lines.append(f"Wrote {output} ({shipment.size / 1e6:.1f} MB).")
    if shipment.archive:
        lines.append(
            f"Upload {output / shipment.archive.name} ({shipment.archive.stat().st_size / 1e6:.1f} MB)."
        )
    elif options["web"]:
        lines.append("Next: " + shell_line("pygbag", output))
    elif shipment.packed:
        lines.append("Next: " + shell_line("python", output / "main.py"))
    click.echo(shown("\n".join(lines)))
