"""Importing a blockout video as a clip: flat colours become kinds and materials, tracks become entities."""

from anygame_sdk.video.blockout.importer import Blockout, open_video

__all__ = ["Blockout", "open_video"]
