"""Opening a clip for a command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from anygame_sdk.clip import Clip


def read_clip(path: Path, config_path: Path | None, *, warn: bool = True) -> Clip:
    """Open a clip or import a video, with a progress bar and, if `warn`, a warning of any damage."""
    from anygame_cli._progress import job_progress
    from anygame_cli._terminal import say
    from anygame_sdk.api import config_in
    from anygame_sdk.api.saved import config_for_clip
    from anygame_sdk.clip import Clip

    config = config_in(config_for_clip(config_path, path, say))
    with job_progress("The output") as report:
        clip = Clip(path, config, report)
    if warn and clip.damage:
        click.echo(f"Warning: {path} {clip.damage}", err=True)
    return clip
