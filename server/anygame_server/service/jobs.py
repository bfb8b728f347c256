"""A server's jobs, from submission to their removal. `docs/server.md` has the rules."""

from __future__ import annotations

import logging
import re
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import DrawRequest, FitRequest, Job, RestyleRequest
from anygame_server import logs
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.budget import Budget
from anygame_server.service.limits import BusyError
from anygame_server.service.live_workers import LiveWorkers
from anygame_server.service.open_jobs import LONG, QUICK, OpenJobs, missing
from anygame_server.service.queues import JobQueue, memory_is_low
from anygame_server.service.result_keys import blobs_in, result_key
from anygame_server.service.store import OPEN, JobRecord, JobStore, Request, summary_of, usual_store
from anygame_server.service.work import PRELOAD
from anygame_server.service.worker_slot import WorkerSlot

MAX_WAITING = 64
MAX_LABEL = 200  # characters; the rest is cut
#: Seconds that a cancelled job has to stop by itself, which spares loading its model again.
GRACE = {QUICK: 3.0, LONG: 60.0}
_REPORT_SECONDS = 0.1
_NO_BUDGET = 1 << 62


@dataclass(frozen=True)
class Hosting:
    shared: bool = False  # jobs and streams run in worker processes, and the store outlasts a power cut
    budget: int = _NO_BUDGET  # bytes of uploads and results
    #: The store is one output's. It has one open job at most, which runs once a client asks after it.
    sole: bool = False
    eager: bool = False  # workers start with the server, so that no first job waits for one


class Jobs:
    """Holds the store in `folder`, or else the usual one for `port`, until it is closed."""

    def __init__(self, folder: Path | None, hosting: Hosting | None = None, port: int = 0) -> None:
        self._hosting = hosting = hosting or Hosting()
        durable = hosting.shared
        self._store = JobStore(folder, durable=durable) if folder else usual_store(port, durable=durable)
        self.folder = self._store.folder
        self.blobs = Blobs(self.folder, durable=durable)
        self.blobs.clear_scratch()
        self._open_jobs = open_jobs = OpenJobs(self._store, self.blobs)
        self._budget = Budget(hosting.budget, self.blobs, self._store, self._needed)
        self.live_workers = LiveWorkers(separate=hosting.shared)
        unload = self.live_workers.unload_models
        self._queues = [
            JobQueue(name, open_jobs, self._slot(name), self.blobs, self._tidy, unload)
            for name in (QUICK, LONG)
        ]
        self._awake = False

    def start(self, port: int) -> None:
        """Once the server has its port."""
        self._store.note_port(port)
        self._tidy(None)
        for queue in self._queues if self._hosting.eager else ():
            queue.slot.start(PRELOAD)
        if self._hosting.eager:
            self.live_workers.start_one()
        with self._open_jobs.changed:
            logs.event("store_opened", folder=str(self.folder), waiting=len(self._open_jobs.open()))
            if not self._hosting.sole and (self._hosting.shared or self._open_jobs.open()):
                self._wake()

    def submit(self, request: Request, settings: Mapping[str, object]) -> Job:
        job_id = request.submission.id or uuid.uuid4().hex
        if not re.fullmatch("[0-9a-f]{32}", job_id):
            raise ServerError("A job's id must be 32 lower-case hex digits.")
        record = JobRecord(_new_job(job_id, request), request, settings, result_key(request, settings))
        open_jobs = self._open_jobs
        with open_jobs.changed:
            self._wake()
            if known := open_jobs.find(job_id):
                return known
            if len(open_jobs.open()) >= MAX_WAITING:
                raise BusyError(f"The server already has {MAX_WAITING} jobs waiting. Try again later.")
            for blob in blobs_in(request):
                self.blobs.path(blob)
            if self._hosting.sole and (same := self._clear_for(record)):
                return same
            open_jobs.add(record)
            return open_jobs.view(record)

    def watch(self, job_id: str, still_wanted: Callable[[], bool]) -> Iterator[Job]:
        open_jobs, seen = self._open_jobs, Job()
        while seen.state in OPEN and still_wanted():
            with open_jobs.changed:
                if open_jobs.closed:
                    return
                self._wake()
                if (job := self._find(job_id)) == seen:
                    open_jobs.changed.wait(timeout=1)
                    continue
            yield (seen := job)
            if seen.state in OPEN:
                time.sleep(_REPORT_SECONDS)

    def cancel(self, job_id: str) -> Job:
        """End a job. Its work stops when it next reports progress."""
        with self._open_jobs.changed:
            for record in self._open_jobs.open():
                if record.job.id == job_id:
                    self._open_jobs.end(record, Job(state=Job.STATE_CANCELLED))
            return self._find(job_id)

    def summaries(self) -> list[Job]:
        with self._open_jobs.changed:
            jobs = self._store.summaries()
            jobs = [summary_of(self._find(job.id)) if job.state in OPEN else job for job in jobs]
        for job in jobs:
            del job.notes[:]
            if job.state in OPEN and not self._awake:
                job.stage = "Interrupted"
        return jobs

    def figures(self) -> dict[str, int]:
        with self._open_jobs.changed:
            counts, states = self._store.counts(), [record.job.state for record in self._open_jobs.open()]
        counts |= {state: states.count(state) for state in OPEN}
        figures = {name[len("STATE_") :].lower(): counts.get(state, 0) for name, state in Job.State.items()}
        workers = sum(queue.slot.is_warm for queue in self._queues)
        return figures | {"store_bytes": self._budget.used, "workers": workers}

    def reserve(self, size: int) -> None:
        with self._open_jobs.changed:
            self._budget.reserve(size)

    @contextmanager
    def giving_way(self, backend: str) -> Iterator[None]:
        """For as long as a live stream of this backend is open."""
        queue, open_jobs = QUICK if registry.is_light(backend) else LONG, self._open_jobs
        with open_jobs.changed:
            open_jobs.streams[queue] += 1
            open_jobs.changed.notify_all()
            open_jobs.changed.wait_for(self._has_made_room, timeout=5)
        try:
            for each in self._queues:
                each.slot.give_way()
            yield
        finally:
            with open_jobs.changed:
                open_jobs.streams[queue] -= 1
                open_jobs.changed.notify_all()

    def wait_until_idle(self) -> None:
        with self._open_jobs.changed:
            self._open_jobs.changed.wait_for(lambda: not (self._awake and self._open_jobs.open()))

    def stop(self, timeout: float) -> None:
        """End all work. Open jobs stay in the store, for the next server."""
        with self._open_jobs.changed:
            self._open_jobs.close()
        self.live_workers.close()
        deadline = time.monotonic() + timeout
        for queue in self._queues:
            queue.slot.close()
            if queue.thread.is_alive():
                queue.thread.join(max(deadline - time.monotonic(), 0))

    def close(self) -> None:
        """Let go of the store."""
        self.stop(timeout=0)
        with self._open_jobs.changed:
            self._store.close()

    def _clear_for(self, record: JobRecord) -> Job | None:
        """In one output's store: the job that already does this, or else none, and none open."""
        open_jobs = self._open_jobs
        same = [open_jobs.view(other) for other in open_jobs.open() if other.key == record.key]
        if not record.request.submission.fresh and (same := same or self._store.done(record.key)):
            return same[-1]
        for other in open_jobs.open():
            if other.job.state == Job.STATE_RUNNING:
                short = other.job.id[:8]
                raise ServerError(
                    f"Job {short} is still making this output. "
                    f"Stop it with `agr jobs cancel {short}`, or choose another output."
                )
            open_jobs.end(other, Job(state=Job.STATE_CANCELLED))
        return None

    def _slot(self, queue: str) -> WorkerSlot:
        streams = self._open_jobs.streams
        return WorkerSlot(self._hosting.shared, GRACE[queue], lambda: streams[QUICK] + streams[LONG] > 0)

    def _wake(self) -> None:
        if not self._awake:
            self._awake = True
            for queue in self._queues:
                queue.thread.start()

    def _has_made_room(self) -> bool:
        """An idle worker's model leaves the GPU before a live one loads."""
        return not (self._open_jobs.is_held(LONG) and self._queues[1].is_idle_and_warm)

    def _find(self, job_id: str) -> Job:
        if (job := self._open_jobs.find(job_id)) is None:
            raise missing(job_id)
        return job

    def _needed(self) -> set[str]:
        return {blob.sha256 for record in self._open_jobs.open() for blob in blobs_in(record.request)}

    def _tidy(self, added: int | None) -> None:
        if added is None and self._hosting.shared and not self._open_jobs.is_held(LONG) and memory_is_low():
            self.live_workers.unload_models()
        with self._open_jobs.changed:
            try:
                if not self._open_jobs.closed:
                    self._budget.tidy(added or 0)
            except (ServerError, OSError) as error:
                logs.event("store_not_tidied", logging.ERROR, error=str(error))


def _new_job(job_id: str, request: Request) -> Job:
    if isinstance(request, FitRequest):
        title, product = "fit", Job.PRODUCT_LOOK
    elif isinstance(request, DrawRequest):
        title, product = f"draw with {request.style.backend}", Job.PRODUCT_PICTURE
    else:
        title = f"restyle with {request.style.backend}"
        product = Job.PRODUCT_MP4 if request.output == RestyleRequest.OUTPUT_MP4 else Job.PRODUCT_PNGS
    label = request.submission.label[:MAX_LABEL]
    return Job(id=job_id, title=title, product=product, label=label, submitted=time.time())
