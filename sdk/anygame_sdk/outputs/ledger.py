"""A user's ledger: the files that we wrote, and the paths that running commands are writing.

Without it, our own files look like anyone's, so a fault in it can only cause a refusal and is never raised.
`filelock` would leave an audit hook in the game's process from Python 3.12, which runs at every `id()`.
"""

from __future__ import annotations

import hashlib
import os
import sqlite3
import unicodedata
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from anygame_sdk.outputs.scratch import start_time

VERSION = 1
FILE_NAME = "outputs.sqlite"
MAX_FILES = 100_000  # the oldest are forgotten
_BUSY_SECONDS = 2.0
_CLOCK_SLACK = 2.0  # seconds by which two readings of a process's start may differ
_TABLES = (
    "files (path BLOB PRIMARY KEY, size INTEGER, modified INTEGER, changed INTEGER, sha256 BLOB)",
    "locks (path BLOB PRIMARY KEY, pid INTEGER, started REAL)",
)
_T = TypeVar("_T")


class Stamp(NamedTuple):
    """What any edit of a file changes. Times are in nanoseconds."""

    size: int
    modified: int
    changed: int


def stamp_of(file: Path) -> Stamp | None:
    try:
        status = file.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def digest_of(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def remember(files: Mapping[Path, tuple[Stamp, bytes]]) -> None:
    """Note each file's stamp and digest."""

    def insert(db: sqlite3.Connection) -> None:
        rows = ((_key(file), *stamp, digest) for file, (stamp, digest) in files.items())
        db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", rows)
        oldest = "SELECT rowid FROM files ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM files WHERE rowid IN ({oldest})", [MAX_FILES])

    _transact(insert)


def not_ours(files: Mapping[Path, Stamp]) -> dict[Path, str]:
    """Why each file may not be replaced, if it may not. Only a file whose times have changed is read."""
    query = "SELECT size, modified, changed, sha256 FROM files WHERE path = ?"
    rows = files and _transact(lambda db: {f: db.execute(query, [_key(f)]).fetchone() for f in files})
    reasons = {}
    for file, stamp in files.items():
        if not rows or not (row := rows[file]):
            reasons[file] = "already exists, and anygame has no record of writing it"
        elif row[:3] != stamp and (row[0] != stamp.size or file.is_symlink() or row[3] != digest_of(file)):
            reasons[file] = "has been changed since anygame wrote it"
    return reasons


def lock(path: Path) -> int | None:
    """Hold `path` until `unlock` or the end of this process. Returns the id of a process that has it."""

    def take(db: sqlite3.Connection) -> int | None:
        for pid, started in db.execute("SELECT DISTINCT pid, started FROM locks").fetchall():
            if (now := start_time(pid)) is None or abs(now - started) > _CLOCK_SLACK:
                db.execute("DELETE FROM locks WHERE pid = ? AND started = ?", [pid, started])
        holder = db.execute("SELECT pid FROM locks WHERE path = ?", [_lock_key(path)]).fetchone()
        if holder and holder[0] != os.getpid():
            return int(holder[0])
        row = _lock_key(path), os.getpid(), start_time(os.getpid())
        db.execute("INSERT OR REPLACE INTO locks VALUES (?, ?, ?)", row)
        return None

    return _transact(take)


def unlock(paths: Collection[Path]) -> None:
    rows = [(_lock_key(path), os.getpid()) for path in paths]  # a forked child holds none
    if rows:
        _transact(lambda db: db.executemany("DELETE FROM locks WHERE path = ? AND pid = ?", rows))


def _key(file: Path) -> bytes:
    return os.fsencode(os.path.normcase(file))


def _lock_key(path: Path) -> bytes:
    """As a laptop's disk would match it, blind to case."""
    return os.fsencode(unicodedata.normalize("NFC", str(path)).casefold())


def _transact(work: Callable[[sqlite3.Connection], _T]) -> _T | None:
    from anygame_sdk.folders import cache_folder  # `agr doctor` writes files where packages may be broken

    path = cache_folder() / FILE_NAME
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # it names the user's files
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) == 0:
                for table in _TABLES:
                    db.execute(f"CREATE TABLE {table}")
                db.execute(f"PRAGMA user_version = {VERSION}")
            return work(db) if version <= VERSION else None
    except (OSError, sqlite3.Error) as error:
        if type(error) is sqlite3.DatabaseError:  # damaged, so the next use starts another
            with suppress(OSError):
                path.unlink()
        return None
