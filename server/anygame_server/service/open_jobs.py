"""The jobs that are waiting or running, with their progress. Each change of state is saved first."""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter
from copy import deepcopy

from anygame_sdk.client.embedded import KEPT_SECONDS
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import FitRequest, Job
from anygame_server import logs
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.store import OPEN, JobRecord, JobStore
from anygame_server.service.time_left import TimeLeft

QUICK, LONG = "quick", "long"


def queue_of(record: JobRecord) -> str:
    """A look takes seconds, and should not wait behind a model that takes an hour."""
    request = record.request
    if isinstance(request, FitRequest) or request.style.HasField("anchor"):
        return LONG
    return QUICK if registry.is_light(request.style.backend) else LONG


class OpenJobs:
    """Hold `changed` to use one. Waiting on it ends at every change."""

    def __init__(self, store: JobStore, blobs: Blobs) -> None:
        self.changed = threading.Condition()
        self.closed = False
        self.streams: Counter[str] = Counter()  # live ones, by the queue that their backend would take
        self._store, self._blobs = store, blobs
        self._records = {record.job.id: record for record in store.unfinished()}
        self._running: dict[JobRecord, tuple[float, TimeLeft]] = {}  # since when
        for record in self._records.values():
            record.job.state = Job.STATE_QUEUED

    def open(self) -> list[JobRecord]:
        return [record for record in self._records.values() if record.job.state in OPEN]

    def add(self, record: JobRecord) -> None:
        self._store.save(record)
        self._records[record.job.id] = record
        logs.event("job_submitted", job=record.job.id, title=record.job.title, label=record.job.label)
        self.reuse(record)
        self.changed.notify_all()

    def find(self, job_id: str) -> Job | None:
        record = self._records.get(job_id)
        return self.view(record) if record else self._store.find(job_id)

    def view(self, record: JobRecord) -> Job:
        """The job as a client sees it. One that waits for an identical job shows that one's progress."""
        job, now = deepcopy(record.job), time.monotonic()
        if job.state not in OPEN:
            return job
        if leader := next((it for it in self._running if it is record or _follows(record, it)), None):
            since, time_left = self._running[leader]
            job.stage, job.progress = leader.job.stage, leader.job.progress
            job.seconds_worked = leader.job.seconds_worked + int(now - since)
            if self.is_held(queue_of(leader)):
                job.stage = "Giving way to a live stream"
            elif (left := time_left.seconds_left(now)) is not None:
                job.seconds_left = round(left)
        else:
            job.stage, job.progress = self._why_waiting(record), 0
        return job

    def is_held(self, queue: str) -> bool:
        """A live model and a long job would share one GPU."""
        return queue == LONG and self.streams[LONG] > 0

    def next_in(self, queue: str) -> JobRecord | None:
        return None if self.is_held(queue) else next(iter(self._waiting_in(queue)), None)

    def start(self, record: JobRecord) -> None:
        record.starts += 1
        self._store.save(record)
        del record.job.notes[:]
        self._running[record] = time.monotonic(), TimeLeft()
        logs.event("job_started", job=record.job.id, starts=record.starts)
        self.update(record, Job(state=Job.STATE_RUNNING, stage="Starting"))

    def is_running(self, record: JobRecord) -> bool:
        return record in self._running

    def update(self, record: JobRecord, change: Job) -> None:
        record.job.MergeFrom(change)
        if change.stage:
            record.job.progress = change.progress
            self._running[record][1].advance(change.progress, time.monotonic())
        self.changed.notify_all()

    def put_back(self, record: JobRecord) -> None:
        """It keeps its place, and this start is not held against it."""
        self._stop(record)
        record.job.state, record.starts = Job.STATE_QUEUED, record.starts - 1
        self._save(record)

    def end(self, record: JobRecord, ending: Job) -> None:
        job = record.job
        if job.state not in OPEN:
            return
        self._stop(record)
        job.ClearField("draft")
        job.MergeFrom(ending)
        if self._save(record):  # or it is done again after a restart, and known only here until then
            del self._records[job.id]
        name = Job.State.Name(job.state).removeprefix("STATE_").lower()
        logs.event(f"job_{name}", job=job.id, seconds=job.seconds_worked, reused=job.reused, error=job.error)
        if job.state == Job.STATE_DONE and not job.reused:
            for follower in self.open():
                if _follows(follower, record):
                    self.reuse(follower)

    def reuse(self, record: JobRecord) -> bool:
        """End a job with an identical one's results, if they are at hand."""
        earlier = [] if record.request.submission.fresh else self._store.done(record.key)[-1:]
        for job in earlier:
            if all(self._blobs.has(blob) for blob in job.results):
                del record.job.notes[:]
                kept = {name: getattr(job, name) for name in ("results", "frames", "notes", "draft")}
                self.end(record, Job(state=Job.STATE_DONE, progress=1, reused=True, **kept))
        return record.job.state == Job.STATE_DONE

    def close(self) -> None:
        for record in list(self._running):
            self.put_back(record)
        self.closed = True
        self.changed.notify_all()

    def _waiting_in(self, queue: str) -> list[JobRecord]:
        return [record for record in self.open() if queue_of(record) == queue]

    def _why_waiting(self, record: JobRecord) -> str:
        if ahead := self._waiting_in(queue := queue_of(record)).index(record):
            return f"Waiting behind {ahead} job{'s' * (ahead > 1)}"
        return "Waiting for a live stream to end" if self.is_held(queue) else "Waiting for the server"

    def _stop(self, record: JobRecord) -> None:
        if run := self._running.pop(record, None):
            record.job.seconds_worked += round(time.monotonic() - run[0], 2)
        self.changed.notify_all()

    def _save(self, record: JobRecord) -> bool:
        try:
            self._store.save(record)
        except ServerError as error:
            logs.event("job_not_saved", logging.ERROR, job=record.job.id, error=str(error))
            return False
        return True


def missing(job_id: str) -> ServerError:
    return ServerError(
        f"The server has no job {job_id[:8]!r}. It forgets one {KEPT_SECONDS // 86400} days after its end, "
        "or when it is started with another store. Submit it again."
    )


def _follows(record: JobRecord, leader: JobRecord) -> bool:
    return record.key == leader.key and not record.request.submission.fresh
