"""`agr fit`: a look from painted frames, a finished video or an anchor picture."""

from __future__ import annotations

import os
import re
from pathlib import Path

import click

from anygame_cli._jobs import anchor_option, config_option, look_file
from anygame_cli._options import overwrite_option
from anygame_cli._submitting import Submitting, job_options

_EXAMPLES = """`agr inspect CLIP` names the frames to paint. A preview picture appears beside the look
while it is fitted, and Ctrl-C keeps the best draft so far.

\b
Examples:
  agr fit run.agr --paint 120=painted.png -o mine.look
  agr fit run.agr --paint 120=day.png --paint 480=boss.jpg -o mine.look
  agr fit run.agr --anchor art.jpg --look clay -o mine.look
  agr fit run.agr --target finished.mp4 -o mine.look
  agr fit a.agr b.agr --target a_frames --target b_frames -o mine.look
  agr fit pairs.agr -o mine.look    (a clip that has a target pass)
"""


def _parse_paintings(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[int, Path]:
    paintings: dict[int, Path] = {}
    for value in values:
        if not (parts := re.fullmatch(r"\s*([0-9]{1,12})\s*=\s*(\S.*)", value)):
            raise click.BadParameter(
                f"{value!r} is not FRAME=IMAGE. Give the frame's number, from 0, as in 120=painted.png."
            )
        if (frame := int(parts[1])) in paintings:
            raise click.BadParameter(f"frame {frame} is given twice. Merge its paintings, or give one.")
        paintings[frame] = Path(os.path.expanduser(parts[2]))  # shells leave a ~ that follows 120=
    return paintings


@click.command("fit", epilog=_EXAMPLES)
@click.argument("clips", metavar="CLIP|VIDEO...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="FILE.look", help="The look to write.")
@click.option(
    "--paint",
    "paintings",
    multiple=True,
    callback=_parse_paintings,
    metavar="FRAME=IMAGE",
    help="A frame's number and your repaint of it. Repeat it for more frames.",
)
@click.option(
    "--target",
    "targets",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="VIDEO|FOLDER",
    help="The finished pictures; one for each CLIP.",
)
@anchor_option
@click.option(
    "--look",
    metavar="NAME|FILE",
    help="The look that --anchor alone restyles, and that lends what no picture shows.",
)
@config_option
@job_options
@overwrite_option
def command(
    clips: tuple[Path, ...],
    output: str,
    paintings: dict[int, Path],
    targets: tuple[Path, ...],
    anchor: Path | None,
    look: str | None,
    config_path: Path | None,
    server: str | None,
    detach: bool,
    fresh: bool,
    overwrite: bool,
) -> None:
    """Learn a look from paintings of CLIP, its finished pictures, or any artwork. Needs the 'train' extra."""
    from anygame_cli._drafts import Drafts
    from anygame_sdk.config import load_config
    from anygame_sdk.outputs import claim
    from anygame_sdk.video import open_pictures

    config = load_config(config_path) if config_path else None
    for target in filter(Path.exists, targets):  # such as a licence that bars training on it
        for notice in sorted(set(open_pictures(target).tagged("anygame_notice"))):
            click.echo(f"{target}: {''.join(filter(str.isprintable, notice))}", err=True)
    inputs = [*clips, *paintings.values(), *targets, anchor, look_file(look), config_path]
    drafts = Drafts(output, inputs)
    job = Submitting(output, server, detach=detach, fresh=fresh, salvage=drafts.keep)
    with claim(output, inputs=inputs, overwrite=overwrite), job.connected({}) as (client, report):
        notes = client.fit(
            clips,
            output,
            targets=targets,
            paintings=paintings,
            anchor=anchor,
            look=look,
            config=config,
            on_progress=report,
            on_draft=drafts.take,
        )
    preview = f" and {drafts.preview}" if drafts.preview else ""
    click.echo("\n".join([*notes, job.last_line(output + preview)]))
