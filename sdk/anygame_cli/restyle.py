"""`agr restyle`: a clip in finished art."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import click

import anygame_sdk
from anygame_cli._direction import direction_options
from anygame_cli._groups import collect_rarely
from anygame_cli._jobs import job_options, keep_job, print_receipt
from anygame_cli._options import (
    PATH,
    art_option,
    config_option,
    describe_option,
    licence_option,
    look_option,
    overwrite_option,
    recast_option,
    template_option,
)
from anygame_cli._progress import job_progress
from anygame_cli._terminal import say

_EXAMPLES = """\b
Examples:
  agr restyle run.agr -o run.mp4
  agr restyle run.agr -o frames --look mine.look
  agr restyle run.agr -o run.mp4 --prompt "haunted pirate ship, in clay"
  agr restyle run.agr -o run.mp4 --anchor art.jpg
  agr restyle blockout.mp4 -o run.mp4      (a plain video of flat colours)
  agr restyle run.agr -o run.mp4 --config agr.toml --server 127.0.0.1:7654
  agr restyle run.agr -o run.mp4 --backend h3 --prompt "stop-motion clay"
  agr restyle run.agr -o run.mp4 --backend h3 --prompt "ink" --detach
  agr restyle run.agr -o keys --backend vace --prompt "oil paint" --keyframes 2
"""


@click.command("restyle", epilog=_EXAMPLES)
@click.argument("clip", metavar="CLIP|VIDEO", type=PATH)
@click.option("-o", "--output", required=True, metavar="VIDEO|FOLDER", help="An .mp4, or a folder for PNGs.")
@look_option
@art_option
@click.option(
    "--backend",
    default="look",
    show_default=True,
    metavar="NAME",
    help="look, h3, vace, framediffuser or passthrough.",
)
@direction_options
@recast_option
@describe_option
@click.option("--lora", metavar="FILE", help="Your own LoRA for h3, in place of the published one.")
@click.option(
    "--caption",
    "caption_path",
    type=PATH,
    metavar="FILE",
    help="A ready-made caption or a spec.json, in place of the one that `agr caption` prints.",
)
@template_option
@click.option(
    "--keyframes",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="Restyle only N stretches that show every kind, for `agr fit --target`.",
)
@licence_option
@config_option
@job_options
@overwrite_option
def command(
    output: str,
    caption_path: Path | None,
    template_path: Path | None,
    accepted: bool,
    config_path: Path | None,
    **options: Any,
) -> None:
    """Render CLIP in finished art, with its effects and HUD on top."""
    collect_rarely()
    if template_path and (options["backend"].strip().lower() != "h3" or _is_worded(caption_path)):
        raise click.UsageError("--template is for --backend h3, with a clip's own caption or a spec.json.")
    if caption_path or template_path:
        from anygame_sdk.outputs import refuse_inputs
        from anygame_server.captions import read_caption, read_template

        refuse_inputs(output, caption_path, template_path)
        template = read_template(template_path)
        if caption_path:
            options["caption"] = read_caption(caption_path, template)
        else:
            options["settings"] = {**options["settings"], "template": template.text}
    with job_progress(output) as bar:
        options |= {"on_progress": bar, "on_note": say, "on_job": bar.see, "keep_job": partial(keep_job, bar)}
        receipt = anygame_sdk.restyle(output=output, accept_licence=accepted, config=config_path, **options)
    print_receipt(receipt)


def _is_worded(caption_path: Path | None) -> bool:
    return caption_path is not None and caption_path.suffix.lower() != ".json"
