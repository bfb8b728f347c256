"""`agr export`: one pass of a clip as a video or as PNGs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from anygame_sdk.cli._jobs import config_option, job_progress
from anygame_sdk.cli._reading import read_clip
from anygame_sdk.clip import Clip
from anygame_sdk.errors import ClipError
from anygame_sdk.frame import Array
from anygame_sdk.outputs import refuse_overwrite
from anygame_sdk.passes import PASS_NAMES, view

_LAYERS = ("effects", "hud")

_EXAMPLES = f"""Passes: {", ".join(PASS_NAMES)}.

\b
Examples:
  agr export run.agr -o raw.mp4 --pass final
  agr export run.agr -o depth --pass depth        # depth/000000.png ...
  agr export run.agr -o hud --pass hud            # RGBA PNGs
  agr export run.agr -o truth --pass target --target finished.mp4
"""


@click.command("export", epilog=_EXAMPLES)
@click.argument("path", metavar="CLIP", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="VIDEO|FOLDER", help="An .mp4, or a folder for PNGs.")
@click.option(
    "--pass",
    "name",
    required=True,
    type=click.Choice(PASS_NAMES, case_sensitive=False),
    metavar="NAME",
    help="One of the passes below.",
)
@click.option(
    "--target",
    type=click.Path(path_type=Path),
    metavar="VIDEO|FOLDER",
    help="Finished pictures, one a frame, to stand as the clip's target pass.",
)
@config_option
def command(path: Path, output: str, name: str, target: Path | None, config_path: Path | None) -> None:
    """Write one pass of CLIP as pictures. For a pass's exact values, use anygame_sdk.open_clip."""
    from anygame_sdk.video.writing import is_video_output, write_pictures

    refuse_overwrite(output, path, target, config_path)
    if target is not None and name != "target":
        raise click.UsageError(f"--target has no part in the {name} pass. Drop it, or give --pass target.")
    keep_alpha = not is_video_output(output) and name in _LAYERS
    with read_clip(path, config_path) as clip, job_progress(output) as report:
        if clip.damage:
            click.echo(f"Warning: {path} {clip.damage}", err=True)
        pictures = iter(_targets(clip, target)) if target else _pictures(clip, name, keep_alpha)
        size = None if name == "target" else clip.size
        write_pictures(output, _reported(pictures, len(clip), report), clip.times, size=size)
    click.echo(f"Wrote the {name} pass of {len(clip)} frame{'s' * (len(clip) != 1)} to {output}")


def _pictures(clip: Clip, name: str, keep_alpha: bool) -> Iterator[Array]:
    for frame in clip:
        if name not in frame.passes:
            raise ClipError(
                f"Frame {frame.index} of {clip.path} has no {name} pass. "
                "Give the finished pictures with --target VIDEO|FOLDER."
            )
        yield frame.passes[name] if keep_alpha else view(frame, name)


def _targets(clip: Clip, target: Path) -> Sequence[Array]:
    from anygame_sdk.video import VideoError, open_pictures

    pictures = open_pictures(target)
    if len(pictures) != len(clip):
        raise VideoError(
            f"{target} has {len(pictures)} pictures, but {clip.path} has {len(clip)} frames. "
            "Give one picture for each frame."
        )
    return pictures


def _reported(pictures: Iterator[Array], count: int, report: Callable[[str, float], None]) -> Iterator[Array]:
    for done, picture in enumerate(pictures):
        report("Exporting", done / count)
        yield picture
