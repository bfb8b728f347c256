"""Clips: recorded play in one file."""

from typing import TYPE_CHECKING

from anygame_sdk.clip.reader import Clip, DamagedClipWarning, Playback, check_clip, open_clip
from anygame_sdk.on_demand import on_demand

if TYPE_CHECKING:
    from anygame_sdk.clip.writer import ClipWriter

__all__ = ["Clip", "ClipWriter", "DamagedClipWarning", "Playback", "check_clip", "open_clip"]
__getattr__ = on_demand(__name__, ClipWriter="writer")
