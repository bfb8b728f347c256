"""Noticing that a file has been saved, however the editor goes about it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_STILL_POLLS = 1
_STILL_POLLS_IF_BLANK = 8  # many editors delete or empty a file before they write it


class _Stamp(NamedTuple):
    path: Path
    size: int
    identity: tuple[int, ...]


class FileWatch:
    """Follows the first of `paths` that exists. With `unread`, the first polls count as a save."""

    def __init__(self, paths: Sequence[Path], *, unread: bool = False) -> None:
        self._paths = [path.absolute() for path in paths]
        self._seen = self._stamp()
        self._unread = unread
        self._still = 0

    @property
    def path(self) -> Path | None:
        return self._seen and self._seen.path

    def poll(self) -> bool:
        """Whether the file has changed and then come to rest. Each change is told once."""
        if self.moved():
            self._seen, self._unread, self._still = self._stamp(), True, 0
            return False
        self._still += 1
        rested = self._still >= (_STILL_POLLS if self._seen and self._seen.size else _STILL_POLLS_IF_BLANK)
        saved, self._unread = self._unread and rested, self._unread and not rested
        return saved

    def moved(self) -> bool:
        """Whether it differs from the last poll."""
        return self._stamp() != self._seen

    def _stamp(self) -> _Stamp | None:
        for path in self._paths:
            with suppress(OSError):
                stat = os.stat(path)
                return _Stamp(path, stat.st_size, (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino))
        return None
