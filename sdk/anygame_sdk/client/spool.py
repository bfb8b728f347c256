"""Memory that the two ends of a Live stream share: a nameless temporary file, through the page cache.

It is read and written rather than mapped, so a full disk or a file cut short is an error, never a signal that
ends the game.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.frame import Array

TOKEN_BYTES = 16
_PREFIX = "anygame-spool-"
_MAX_BYTES = 1 << 30


class Spool:
    """One end writes and the other reads. What was written stays until the second write after it."""

    def __init__(self, descriptor: int) -> None:
        self._file = open(descriptor, "r+b", buffering=0)  # noqa: SIM115
        self._last = range(TOKEN_BYTES, TOKEN_BYTES)

    @classmethod
    @contextmanager
    def offered(cls, token: bytes) -> Iterator[tuple[Spool, str]]:
        """For the server: a new spool, and a name that it has only during the block."""
        named = tempfile.NamedTemporaryFile(prefix=_PREFIX, buffering=0)  # noqa: SIM115
        try:
            named.write(token)
            yield cls(os.dup(named.fileno())), os.path.basename(named.name)
        finally:
            with suppress(FileNotFoundError):
                named.close()

    @classmethod
    def accept(cls, name: str, token: bytes) -> Spool:
        """For the client. Raises OSError unless this is a file that the server has just made for `token`."""
        if not re.fullmatch(_PREFIX + r"\w+", name):
            raise FileNotFoundError(name)
        windows = getattr(os, "O_TEMPORARY", 0) | getattr(os, "O_BINARY", 0)
        path = os.path.join(tempfile.gettempdir(), name)
        spool = cls(os.open(path, os.O_RDWR | windows))
        if spool._file.read(TOKEN_BYTES) != token:
            spool.close()
            raise FileNotFoundError(name)
        with suppress(OSError):  # both ends remove the name, in case the other is killed first
            os.unlink(path)
        return spool

    def write(self, parts: Sequence[Array]) -> int | None:
        """Where the parts now lie, end to end, or None if there is no room for them."""
        arrays = [np.ascontiguousarray(part) for part in parts]
        size = sum(array.nbytes for array in arrays)
        start = TOKEN_BYTES if TOKEN_BYTES + size <= self._last.start else self._last.stop
        if start + size > _MAX_BYTES:
            return None
        try:
            self._file.seek(start)
            if sum(self._file.write(array.data) for array in arrays) < size:
                return None
        except OSError:
            return None
        self._last = range(start, start + size)
        return start

    def read(self, offset: int, size: int) -> Array:
        """A copy of `size` bytes."""
        if offset + size <= _MAX_BYTES:
            data = np.empty(size, np.uint8)
            self._file.seek(offset)
            if self._file.readinto(data.data) == size:
                return data
        raise FrameError("it lies past the end of its spool")

    def close(self) -> None:
        self._file.close()

    __del__ = close  # several threads hold a stream's spools, and the last to let go closes them
