"""`agr.toml`: corrections to capture and casting that leave the game's code alone."""

from anygame_sdk.config.reading import MAX_BYTES, find_config, load_config, parse_config, read_text
from anygame_sdk.config.values import FILE_NAME, CaptionHints, Casting, Config, Layers, LookOptions

__all__ = [
    "FILE_NAME",
    "MAX_BYTES",
    "CaptionHints",
    "Casting",
    "Config",
    "Layers",
    "LookOptions",
    "find_config",
    "load_config",
    "parse_config",
    "read_text",
]
