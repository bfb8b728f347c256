"""Opening a clip for a command."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anygame_sdk.clip import Clip


def read_clip(path: Path, config_path: Path | None) -> Clip:
    """Open a clip without Python's warning about damage, which the command reports in its own way."""
    from anygame_sdk.clip.reader import DamagedClipWarning, open_clip
    from anygame_sdk.config import load_config

    config = load_config(config_path) if config_path else None
    with warnings.catch_warnings(action="ignore", category=DamagedClipWarning):
        return open_clip(path, config)
