"""Reads the user's files. A file that cannot be read becomes a sentence, and the rest are still used."""

from anygame_sdk.looks.format.art.folder import ArtReader

__all__ = ["ArtReader"]
