"""`agr demo`: the whole path on a sample, ending in a side-by-side video."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

import click

from anygame_cli._options import overwrite_option
from anygame_cli._progress import job_progress
from anygame_sdk.errors import CaptureError

#: Seconds of play to skip in each sample, so that the demo opens on a busy scene.
_SKIP = {"tower_defense": 110, "survivor": 45, "kart": 4, "crowd_runner": 20}
_SECONDS = 6
_SEED = 7
_EXAMPLES = """\b
Examples:
  agr demo
  agr demo survivor -o demo
"""


@click.command("demo", epilog=_EXAMPLES)
@click.argument("sample", type=click.Choice(list(_SKIP)), default="tower_defense")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="agr-demo",
    show_default=True,
    metavar="FOLDER",
    help="Where to write the clip, the video and a still.",
)
@overwrite_option
def command(sample: str, output: Path, overwrite: bool) -> None:
    """Record a sample, restyle it, and write both side by side. Only kart needs OpenGL."""
    from anygame_sdk.client import connect
    from anygame_sdk.outputs import claim, scratch_in, whole_file
    from anygame_sdk.share.side_by_side import write_side_by_side

    clip_path, video, still = (output / f"{sample}{suffix}" for suffix in (".agr", ".mp4", ".png"))
    with claim(clip_path, video, still, overwrite=overwrite), scratch_in(output) as folder:
        click.echo(f"Recording {_SECONDS} seconds of {sample} ...")
        _record(sample, take := folder / clip_path.name)
        with whole_file(clip_path) as scratch:  # unlike a user's play, it can be made again
            shutil.copyfile(take, scratch)
        with job_progress(str(video)) as report:
            with connect() as client:  # over gRPC, so that the demo also tries the server
                notes = client.restyle(take, folder / "styled", on_progress=report)
            write_side_by_side(take, folder / "styled", video, still, report)
    click.echo("\n".join([*notes, f"Wrote {video}: the game on the left, restyled on the right."]))
    click.echo(f"Next, play it yourself: agr preview {sample}")


def _record(sample: str, path: Path) -> None:
    """In a process of its own, because a game takes over the one that it runs in."""
    options = f"--headless --seed {_SEED} --seconds {_SECONDS} -- --autopilot --skip {_SKIP[sample]}"
    record = [sys.executable, "-P", "-m", "anygame_cli", "record", sample, f"--output={path}"]
    if subprocess.run([*record, *options.split()], stdout=subprocess.DEVNULL).returncode:
        raise CaptureError(f"The {sample} sample could not be recorded; the cause is above.")
