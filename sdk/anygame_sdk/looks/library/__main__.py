"""Rewrites the library's index. Run it after changing a drawing."""

from anygame_sdk.looks.library.index import write_index

write_index()
