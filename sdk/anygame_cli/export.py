"""`agr export`: one pass of a clip as a video or as PNGs, one frame to paint, or a training layout."""

from __future__ import annotations

from pathlib import Path

import click

from anygame_cli._options import PATH, config_option, overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._reading import read_clip
from anygame_sdk.frame.passes import PASS_NAMES
from anygame_sdk.outputs import OutputError, claim, refuse_inputs

_EXAMPLES = f"""Passes: {", ".join(PASS_NAMES)}.

\b
Examples:
  agr export run.agr -o frame.png --frame 120     # to paint over
  agr export run.agr -o raw.mp4 --pass final
  agr export run.agr -o depth --pass depth        # depth/000000.png ...
  agr export run.agr -o hud --pass hud            # RGBA PNGs
  agr export run.agr -o truth --pass target --target finished.mp4
  agr export run.agr -o data/train/run --layout framediffuser --target finished.mp4
"""


@click.command("export", epilog=_EXAMPLES)
@click.argument("path", metavar="CLIP|VIDEO", type=PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="VIDEO|FOLDER|PNG",
    help="An .mp4, a folder for PNGs, or a .png for --frame.",
)
@click.option("--frame", type=click.IntRange(min=0), metavar="N", help="Only this frame, counting from 0.")
@click.option(
    "--pass",
    "name",
    type=click.Choice(PASS_NAMES, case_sensitive=False),
    metavar="NAME",
    help="One of the passes below.  [default with --frame: color]",
)
@click.option(
    "--layout",
    type=click.Choice(["framediffuser"], case_sensitive=False),
    help="In place of one pass: a folder for each that FrameDiffuser trains on, as its authors lay them out.",
)
@click.option(
    "--target",
    type=PATH,
    metavar="VIDEO|FOLDER",
    help="Finished pictures, one a frame, to stand as the clip's target pass.",
)
@config_option
@overwrite_option
def command(
    path: Path,
    output: str,
    frame: int | None,
    name: str | None,
    layout: str | None,
    target: Path | None,
    config_path: Path | None,
    overwrite: bool,
) -> None:
    """Write passes of CLIP as pictures. For a pass's exact values, use anygame_sdk.open_clip."""
    from anygame_sdk.export import export_frame, export_pass
    from anygame_sdk.video.writing import claim_pictures, is_video_output

    inputs = [path, target, config_path]
    refuse_inputs(output, *inputs)
    if layout:
        if name is not None or frame is not None:
            raise click.UsageError("--layout writes every frame's passes. Leave out --pass and --frame.")
        if is_video_output(output):
            raise OutputError(f"Cannot write {output}: a layout is a folder of pictures. Name a folder.")
        return _export_layout(path, Path(output), target, config_path, overwrite)
    if name is None and frame is None:
        raise click.UsageError(
            "Give --pass NAME or --layout framediffuser for the whole clip, or --frame N for one to paint."
        )
    name = name or "color"
    if target is not None and name != "target":
        raise click.UsageError(f"--target has no part in the {name} pass. Drop it, or give --pass target.")
    if frame is not None and not output.lower().endswith(".png"):
        raise OutputError(f"Cannot write {output}: one frame is a PNG. End its name with .png.")
    with (
        claim_pictures(output, inputs, overwrite=overwrite)
        if frame is None
        else claim(output, overwrite=overwrite),
        read_clip(path, config_path) as clip,
        job_progress(output) as report,
    ):
        if frame is None:
            export_pass(clip, name, output, target, report)
        else:
            export_frame(clip, name, output, target, frame)
    what = f"{len(clip)} frame{'s' * (len(clip) != 1)}" if frame is None else f"frame {frame}"
    click.echo(f"Wrote the {name} pass of {what} to {output}")


def _export_layout(
    path: Path, output: Path, target: Path | None, config_path: Path | None, overwrite: bool
) -> None:
    from anygame_sdk.export import frames_with_targets
    from anygame_server.framediffuser.export import export_layout, layout_files
    from anygame_server.framediffuser.gbuffer import TARGET

    with read_clip(path, config_path) as clip, job_progress(str(output)) as report:
        frames = frames_with_targets(clip, target, report)
        names = layout_files(
            output, with_target=bool(target) or any("target" in clip[end].stored for end in (0, -1))
        )
        with claim(output, inputs=[path, target, config_path], overwrite=overwrite, names=names):
            finished = export_layout(frames, output)
    click.echo(f"Wrote the passes of {len(clip)} frame{'s' * (len(clip) != 1)} to {output}")
    if not finished and any((output / TARGET).glob("*.png")):
        click.echo(f"Warning: {output / TARGET} is yours, so it stays. It may not match this clip.", err=True)
    elif finished < len(clip):
        click.echo(
            f"{TARGET} is left out for the {len(clip) - finished} without a target pass. "
            "To train on them, give the finished pictures with --target VIDEO|FOLDER."
        )
