"""Keeping a store's uploads and results within its disk budget."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress

from anygame_sdk.client.embedded import KEPT_SECONDS
from anygame_sdk.errors import ServerError
from anygame_server import logs
from anygame_server.service.blobs import Blobs, StoredBlob
from anygame_server.service.limits import BusyError
from anygame_server.service.store import JobStore

MAX_REMEMBERED = 1000  # ended jobs
GRACE_SECONDS = 600  # for an upload to reach its job, and a result its client
_RESULT_SECONDS = 24 * 3600  # a result counts as this much newer: an upload is quick to send again
_SLACK = 0.9  # trimming to this share spares the next upload a look at every file
_BLOCK = 4096  # the least that a file costs
_TIDY_SECONDS = 60


class Budget:
    """Call it under the store's lock. `needed` gives the hashes of the open jobs' inputs."""

    def __init__(self, limit: int, blobs: Blobs, store: JobStore, needed: Callable[[], set[str]]) -> None:
        self._limit, self._blobs, self._store, self._needed = limit, blobs, store, needed
        self.used = 0
        self._next_tidy = 0.0

    def reserve(self, size: int) -> None:
        """Make room for an upload, or refuse it."""
        size, budget = max(size, _BLOCK), f"disk budget of {self._limit / (1 << 30):.3g} GB"
        if size > self._limit:
            raise ServerError(
                f"An upload of {size >> 20} MB is over the server's {budget}. "
                "Use a shorter clip, or raise `agr serve --disk-budget`."
            )
        if self.used + size > self._limit:
            self._trim(size)
        if self.used + size > self._limit:
            raise BusyError(
                f"Waiting jobs and the last {GRACE_SECONDS // 60} minutes' files fill the server's {budget}. "
                "Try again later, or raise `agr serve --disk-budget`."
            )
        self.used += size

    def tidy(self, added: int = 0) -> None:
        """Cheap to call often. `added` is the size of new results."""
        self.used += added
        if time.monotonic() >= self._next_tidy or (added and self.used > self._limit):
            self._trim(0)

    def _trim(self, room: int) -> None:
        now, self._next_tidy = time.time(), time.monotonic() + _TIDY_SECONDS
        self._store.forget(before=now - KEPT_SECONDS, beyond=MAX_REMEMBERED)
        done, needed, files = self._store.done(), self._needed(), list(self._blobs.stored())
        results = {blob.sha256 for job in done for blob in job.results}
        self.used = sum(map(_cost, files))
        target = self._limit if self.used + room <= self._limit else _SLACK * self._limit
        for file in sorted(files, key=lambda it: it.used + _RESULT_SECONDS * (it.path.name in results)):
            unwanted = self.used + room > target or file.used < now - KEPT_SECONDS
            if unwanted and file.path.name not in needed:
                with suppress(OSError):  # Windows, while it is open
                    if file.path.stat().st_mtime < now - GRACE_SECONDS:
                        file.path.unlink()
                        self.used -= _cost(file)
                        results.discard(file.path.name)
        for job in done:
            if not results.issuperset(blob.sha256 for blob in job.results):
                self._store.expire(job)
                logs.event("job_expired", job=job.id)


def _cost(file: StoredBlob) -> int:
    return max(file.size, _BLOCK)
