"""Clearing away the temporary folders of embedded servers that were killed."""

from __future__ import annotations

import shutil
import sqlite3
import stat
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from anygame_sdk.client.embedded import FOLDER_PREFIX, LOG_FILE
from anygame_server.service.store import StoreTakenError, lock_store, port_of

_STARTING_SECONDS = 600  # a folder is made before its server can lock it


def sweep(own: Path) -> None:
    """`own` is the caller's folder, which it has locked."""
    for folder in Path(tempfile.gettempdir()).glob(FOLDER_PREFIX + "[a-z0-9_]" * 8):
        with suppress(OSError, sqlite3.Error, StoreTakenError):
            status = folder.lstat()
            is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == own.stat().st_uid
            if not is_ours or folder.samefile(own) or not (folder / LOG_FILE).exists():
                continue
            if port_of(folder) or status.st_mtime < time.time() - _STARTING_SECONDS:
                lock_store(folder, seconds=0).close()
                shutil.rmtree(folder, ignore_errors=True)
