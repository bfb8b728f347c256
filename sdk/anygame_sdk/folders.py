"""Where anygame keeps a user's own files."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_cache_path, user_config_path


def config_folder() -> Path:
    """For what cannot be made again, such as a team's keys. It may not exist yet."""
    return Path(os.environ.get("ANYGAME_CONFIG") or user_config_path("anygame", appauthor=False))


def cache_folder() -> Path:
    """For what can. It may not exist yet."""
    return Path(os.environ.get("ANYGAME_CACHE") or user_cache_path("anygame", appauthor=False))
