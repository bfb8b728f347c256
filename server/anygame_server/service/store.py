"""Jobs in SQLite, in a folder that one server holds at a time."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from anygame_sdk.client.embedded import STORE_FILE
from anygame_sdk.errors import ServerError
from anygame_sdk.folders import cache_folder
from anygame_sdk.private import private_file, private_folder
from anygame_sdk.proto.render_pb2 import DrawRequest, FitRequest, Job, RestyleRequest

VERSION = 1
OPEN = (Job.STATE_QUEUED, Job.STATE_RUNNING)
Request = RestyleRequest | FitRequest | DrawRequest

_REQUESTS: Mapping[int, type[Request]] = {Job.PRODUCT_LOOK: FitRequest, Job.PRODUCT_PICTURE: DrawRequest}
_PORT_FILE = "port"
_SCHEMA = f"""
BEGIN;
CREATE TABLE jobs (
    number INTEGER PRIMARY KEY,  -- in the order that they came
    id TEXT NOT NULL UNIQUE,
    state INTEGER NOT NULL,      -- Job.State
    key TEXT NOT NULL,           -- the same for jobs that would give the same result
    starts INTEGER NOT NULL,
    crashes INTEGER NOT NULL,
    changed REAL NOT NULL,       -- Unix time
    summary BLOB NOT NULL,       -- a Job, without the fields of `results`
    results BLOB NOT NULL,       -- a Job with only `results` and `frames`
    request BLOB NOT NULL,       -- of the type that makes the job's product; empty once ended
    settings TEXT NOT NULL       -- the model's, as JSON
);
CREATE INDEX jobs_by_key ON jobs (key);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class StoreTakenError(ServerError):
    """Another server holds the folder."""


@dataclass(eq=False)
class JobRecord:
    job: Job
    request: Request
    settings: Mapping[str, object]
    key: str
    starts: int = 0  # that ended with the server's death, or have not ended
    crashes: int = 0  # of its worker


class JobStore:
    """Threads may share one, under a lock of their own. With `durable`, a write outlasts a power cut."""

    def __init__(self, folder: Path, *, durable: bool = False) -> None:
        self.folder, self._path = folder, folder / STORE_FILE
        try:
            with ExitStack() as stack:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(closing(lock_store(folder)))
                private_file(self._path)  # the folder may be one that others use too
                self._db = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
                stack.enter_context(closing(self._db))
                self._db.execute(f"PRAGMA synchronous = {'EXTRA' if durable else 'OFF'}")
                self._check_version()
                self.close = stack.pop_all().close
        except (OSError, sqlite3.OperationalError) as error:
            raise ServerError(f"Cannot keep jobs in {folder}: {error}. Name another --store.") from None
        except sqlite3.DatabaseError as error:
            raise ServerError(f"{self._path} is damaged: {error}. Remove it to start without jobs.") from None

    def note_port(self, port: int) -> None:
        (self.folder / _PORT_FILE).write_text(str(port), "ascii")

    def save(self, record: JobRecord) -> None:
        job = record.job
        results = Job(results=job.results, frames=job.frames)
        self._run(
            "INSERT INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
            "(state, key, starts, crashes, changed, summary, results, request) = (excluded.state, "
            "excluded.key, excluded.starts, excluded.crashes, excluded.changed, excluded.summary, "
            "excluded.results, excluded.request)",
            *(job.id, job.state, record.key, record.starts, record.crashes, time.time()),
            summary_of(job).SerializeToString(),
            results.SerializeToString(),
            record.request.SerializeToString() if job.state in OPEN else b"",
            json.dumps(record.settings, default=str),
        )

    def unfinished(self) -> list[JobRecord]:
        records = []
        columns = "summary, request, settings, key, starts, crashes"
        for summary, request, settings, *rest in self._select(columns, "state IN (?, ?)", *OPEN):
            job = Job.FromString(summary)
            kind = _REQUESTS.get(job.product, RestyleRequest)
            records.append(JobRecord(job, kind.FromString(request), json.loads(settings), *rest))
        return records

    def find(self, job_id: str) -> Job | None:
        return next(iter(self._whole("id = ?", job_id)), None)

    def done(self, key: str | None = None) -> list[Job]:
        """The jobs whose results are kept, or those of them with this key."""
        done = f"state = {Job.STATE_DONE} AND length(results)"
        return self._whole(f"key = ? AND {done}", key) if key else self._whole(done)

    def summaries(self) -> list[Job]:
        return [Job.FromString(summary) for (summary,) in self._select("summary", "true")]

    def counts(self) -> dict[int, int]:
        return dict(self._run("SELECT state, count(*) FROM jobs GROUP BY state"))

    def expire(self, job: Job) -> None:
        summary = summary_of(job)
        summary.expired = True
        self._run(
            "UPDATE jobs SET summary = ?, results = x'' WHERE id = ?", summary.SerializeToString(), job.id
        )

    def forget(self, *, before: float, beyond: int) -> None:
        """Remove the ended jobs that are older than a time, or than so many others."""
        ended = "FROM jobs WHERE state NOT IN (?1, ?2)"
        recent = f"SELECT number {ended} AND changed >= ?3 ORDER BY changed DESC LIMIT ?4"
        self._run(f"DELETE {ended} AND number NOT IN ({recent})", *OPEN, before, beyond)

    def _whole(self, condition: str, *values: object) -> list[Job]:
        return [Job.FromString(b"".join(row)) for row in self._select("summary, results", condition, *values)]

    def _select(self, columns: str, condition: str, *values: object) -> Sequence[Any]:
        return self._run(f"SELECT {columns} FROM jobs WHERE {condition} ORDER BY number", *values)

    def _run(self, statement: str, *values: object) -> Sequence[Any]:
        try:
            return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise ServerError(f"The server cannot keep its jobs: {error}. Check its disk.") from None

    def _check_version(self) -> None:
        ((version,),) = self._db.execute("PRAGMA user_version")
        if not version:
            self._db.executescript(_SCHEMA)
        elif version != VERSION:
            raise ServerError(
                f"{self._path} has version {version}, and this anygame reads version {VERSION}. "
                "Upgrade anygame, or name another --store."
            )


def summary_of(job: Job) -> Job:
    summary = deepcopy(job)
    summary.ClearField("results")
    summary.ClearField("frames")
    return summary


def port_of(folder: Path) -> int | None:
    """Where the server that holds this folder, or last did, listens."""
    with suppress(OSError, ValueError):
        return int((folder / _PORT_FILE).read_text("ascii"))
    return None


def usual_store(port: int, *, durable: bool) -> JobStore:
    """In the user's cache: the store that was last served on this port, or else the first that is free."""
    root = cache_folder() / "servers"
    with suppress(OSError):  # the store says why
        private_folder(root)
    own = [folder for folder in sorted(root.glob("*")) if port_of(folder) == port]
    folders = chain(own, (root / str(number) for number in count(1)))
    while True:
        with suppress(StoreTakenError):
            return JobStore(next(folders), durable=durable)


def lock_store(folder: Path, seconds: float = 0.2) -> sqlite3.Connection:
    """SQLite's lock works on every system, and ends with its process however that dies."""
    lock = sqlite3.connect(
        private_file(folder / "lock"), timeout=seconds, isolation_level=None, check_same_thread=False
    )
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise StoreTakenError(
            f"The server on port {port_of(folder)} keeps its jobs in {folder}. "
            "Stop it, or name another --store."
        ) from None
    return lock
