"""`agr import`: finished footage as a clip, with passes from inverse models."""

from __future__ import annotations

from pathlib import Path

import click

from anygame_cli._options import PATH, overwrite_option
from anygame_cli._progress import job_progress
from anygame_sdk.extras import require_extra
from anygame_sdk.outputs import OutputError, claim, refuse_inputs, whole_file

_EXAMPLES = """\b
Examples:
  agr import footage.mp4 --model inverse -o footage.agr
  agr export footage.agr -o depth --pass depth
"""


@click.command("import", epilog=_EXAMPLES)
@click.argument("path", metavar="VIDEO|FOLDER", type=PATH)
@click.option(
    "--model",
    "folder",
    required=True,
    type=PATH,
    metavar="FOLDER",
    help="What `agr train inverse` made from the same game.",
)
@click.option("-o", "--output", required=True, metavar="CLIP", help="The clip to write, such as footage.agr.")
@click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    help="Where the models run.",
)
@overwrite_option
def command(path: Path, folder: Path, output: str, device: str, overwrite: bool) -> None:
    """Find base colour, normals, depth, roughness and metallic in finished footage, and save it as a clip.

    A blockout video needs none of this: other commands read it as it is.
    """
    from anygame_sdk.video import open_pictures
    from anygame_server.framediffuser.inverse.card import read_inverse_card

    refuse_inputs(output, path, folder)
    if not output.lower().endswith(".agr"):
        raise OutputError(f"Cannot write {output}: the result is a clip. End its name with .agr.")
    with claim(output, overwrite=overwrite):
        require_extra("Importing footage", "diffusion")
        card, pictures = read_inverse_card(folder), open_pictures(path)
        with job_progress(output) as report, whole_file(output) as scratch:
            report("Loading the models", 0)
            from anygame_server.framediffuser.inverse.footage import open_inverter, write_clip

            write_clip(scratch, open_inverter(folder, card, device), pictures, path.name, report)
    click.echo(f"Wrote {len(pictures)} frame{'s' * (len(pictures) != 1)} with passes to {output}")
