"""`agr fit`: a look from painted frames, a finished video or an anchor picture."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path
from typing import Any

import click

import anygame_sdk
from anygame_cli._jobs import job_options, keep_job, print_receipt
from anygame_cli._options import PATH, anchor_option, config_option, overwrite_option, target_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import say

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
@click.argument("clips", metavar="CLIP|VIDEO...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, metavar="FILE.look", help="The look to write.")
@click.option(
    "--paint",
    "paintings",
    multiple=True,
    callback=_parse_paintings,
    metavar="FRAME=IMAGE",
    help="A frame's number and your repaint of it. Repeat it for more frames.",
)
@target_option
@anchor_option
@click.option(
    "--look",
    metavar="NAME|FILE",
    help="The look that --anchor alone restyles, and that lends what no picture shows.",
)
@config_option
@job_options
@overwrite_option
def command(output: str, config_path: Path | None, **options: Any) -> None:
    """Learn a look from paintings of CLIP, its finished pictures, or any artwork. Needs the 'train' extra."""
    with job_progress(output) as bar:
        options |= {
            "on_progress": bar,
            "on_note": say,
            "on_job": bar.see,
            "keep_job": partial(keep_job, None),
        }
        receipt = anygame_sdk.fit(output=output, config=config_path, **options)
    print_receipt(receipt)
