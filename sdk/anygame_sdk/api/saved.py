"""What was saved for a clip after it was recorded, and the look that follows from that."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from anygame_sdk.client.clip_limits import recorded_config, recorded_header
from anygame_sdk.config import FILE_NAME, Config, load_config
from anygame_sdk.errors import ConfigError


def config_for_clip(
    config: str | Path | None, clip: str | Path, tell: Callable[[str], object] = lambda note: None
) -> Path | None:
    """The file that takes the place of a clip's own agr.toml: `config`, or else the one beside the clip.

    That one must name the clip's game, or name none and have been saved since the recording. Otherwise the
    recording would have had it, if it were meant to. `tell` is given a sentence when it is used.
    """
    clip = Path(clip)
    if config is not None or not (os.path.isfile(clip) and os.path.isfile(file := clip.with_name(FILE_NAME))):
        return None if config is None else Path(config)
    is_newer = file.stat().st_mtime >= clip.stat().st_mtime
    try:
        saved = load_config(file)
    except ConfigError:
        if is_newer:
            raise
        return None
    is_meant = saved.game == recorded_header(clip).game if saved.game else is_newer
    if not is_meant or saved == recorded_config(clip):
        return None
    tell(f"Using {file}, which is beside the clip, in place of the clip's own.")
    return file


def look_for_clip(
    look: str | Path | None, prompt: str, config: Config | None, clip: str | Path
) -> str | Path | None:
    """`look`, or else the one that `prompt` names, or else the one that `config` or the clip's own does."""
    from anygame_sdk.looks.casting import Prompt

    return Prompt(prompt).look(look) or (config or recorded_config(Path(clip))).look.name or None
