"""Runs of pictures on disk: an mp4 or a folder of PNGs."""

from anygame_sdk.video.reading import VideoError, open_pictures
from anygame_sdk.video.writing import write_pictures

__all__ = ["VideoError", "open_pictures", "write_pictures"]
