"""`agr restyle`: a clip in finished art."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from anygame_cli._direction import direction_options, take_direction
from anygame_cli._jobs import config_option, look_file
from anygame_cli._options import licence_option, overwrite_option
from anygame_cli._submitting import Submitting, job_options, say
from anygame_cli.caption import describe_option

_EXAMPLES = """\b
Examples:
  agr restyle run.agr -o run.mp4
  agr restyle run.agr -o frames --look mine.look
  agr restyle run.agr -o run.mp4 --anchor art.jpg
  agr restyle blockout.mp4 -o run.mp4      (a plain video of flat colours)
  agr restyle run.agr -o run.mp4 --config agr.toml --server 127.0.0.1:7654
  agr restyle run.agr -o run.mp4 --backend h3 --prompt "stop-motion clay"
  agr restyle run.agr -o run.mp4 --backend h3 --prompt "ink" --detach
  agr restyle run.agr -o keys --backend vace --prompt "oil paint" --keyframes 2
"""


@click.command("restyle", epilog=_EXAMPLES)
@click.argument("clip", metavar="CLIP|VIDEO", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="VIDEO|FOLDER", help="An .mp4, or a folder for PNGs.")
@click.option("--look", metavar="NAME|FILE", help="A bundled look or a .look file.  [default: storybook]")
@click.option(
    "--backend",
    default="look",
    show_default=True,
    metavar="NAME",
    help="look, h3, vace, framediffuser or passthrough.",
)
@direction_options
@describe_option
@click.option("--lora", metavar="FILE", help="Your own LoRA for h3, in place of the published one.")
@click.option(
    "--caption",
    "caption_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A ready-made caption or a spec.json, in place of the one that `agr caption` prints.",
)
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
    clip: Path,
    output: str,
    look: str | None,
    backend: str,
    lora: str | None,
    caption_path: Path | None,
    keyframes: int | None,
    accepted: bool,
    config_path: Path | None,
    server: str | None,
    detach: bool,
    fresh: bool,
    overwrite: bool,
    **options: Any,
) -> None:
    """Render CLIP in finished art, with its effects and HUD on top."""
    from anygame_sdk.config import load_config
    from anygame_sdk.video.writing import claim_pictures
    from anygame_server.captions import read_caption

    config = load_config(config_path) if config_path else None
    caption = read_caption(caption_path) if caption_path else ""
    direction = take_direction(options, caption, lora=lora, accept_licence="true" if accepted else None)
    direction, models = (direction, {}) if server else direction.as_operator(backend)
    inputs = [clip, look_file(look), direction.anchor, config_path, caption_path, lora]
    job = Submitting(output, server, detach=detach, fresh=fresh)
    with claim_pictures(output, inputs, overwrite=overwrite), job.connected(models) as (client, report):
        notes = client.restyle(
            clip,
            output,
            look=look,
            backend=backend,
            direction=direction,
            keyframes=keyframes or 0,
            config=config,
            on_progress=report,
            on_note=say,
        )
    click.echo("\n".join([*notes, job.last_line(output)]))
