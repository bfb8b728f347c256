"""How large a user's files may be. Each is held against its limit before it is read, hashed or sent."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from anygame_sdk.errors import AnygameError


class TooLargeError(AnygameError):
    """A file is over its limit."""


class FileLimit(NamedTuple):
    kind: str
    max_bytes: int
    fix: str

    def check(self, *paths: str | Path) -> None:
        """A file that is not there is left for its reader to explain."""
        for path in paths:
            if os.path.isfile(path) and os.path.getsize(path) > self.max_bytes:
                raise TooLargeError(f"{path} is over the limit of {self} for {self.kind}. {self.fix}")

    def __str__(self) -> str:
        return f"{self.max_bytes >> 30} GB" if self.max_bytes >> 30 else f"{self.max_bytes >> 20} MB"


LOOK = FileLimit("a look", 64 << 20, "Is it the right file?")
#: The most pixels that a picture may have take 512 MB, uncompressed at 16 bits with alpha.
PICTURE = FileLimit("a picture", 520 << 20, "Save it as a PNG or JPEG, without layers.")
UPLOAD = FileLimit("a clip or a video", 64 << 30, "Use a shorter one.")
