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
    from anygame_sdk.clip import Clip
    from anygame_sdk.config import load_config

    config = load_config(config_path) if config_path else None
    with job_progress("The output") as report:
        clip = Clip(path, config, report)
    if warn and clip.damage:
        click.echo(f"Warning: {path} {clip.damage}", err=True)
    return clip
