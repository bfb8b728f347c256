"""Where a job keeps its unfinished work, so that the same request can take it up after any failure."""

from __future__ import annotations

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from anygame_sdk.client.embedded import KEPT_SECONDS
from anygame_sdk.folders import cache_folder
from anygame_sdk.private import private_folder

MAX_BYTES = 20 << 30  # of other requests' work
_BUSY_SECONDS = 24 * 3600  # work newer than this may be another server's, or a queued job's


@contextmanager
def workspace(key: str) -> Iterator[Path]:
    """A folder for the backend to make if it needs one. It is removed once the block succeeds."""
    folder = cache_folder() / "unfinished" / key[:32]
    with suppress(OSError):
        private_folder(folder.parent)
        _trim([other for other in folder.parent.iterdir() if other != folder])
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def _trim(folders: list[Path]) -> None:
    total = 0
    for age, folder in sorted((time.time() - folder.stat().st_mtime, folder) for folder in folders):
        total += sum(file.stat().st_size for file in folder.rglob("*"))
        if age > (_BUSY_SECONDS if total > MAX_BYTES else KEPT_SECONDS):
            shutil.rmtree(folder, ignore_errors=True)
