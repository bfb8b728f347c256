"""A server's jobs, from submission to their removal. `docs/jobs.md` has the rules."""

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
from anygame_sdk.proto.render_pb2 import FitRequest, Job, RestyleRequest
from anygame_server import logs
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.board import LONG, QUICK, Board, missing
from anygame_server.service.budget import Budget
from anygame_server.service.keys import blobs_in, result_key
from anygame_server.service.lanes import Lane, memory_is_low
from anygame_server.service.limits import BusyError
from anygame_server.service.store import OPEN, Record, Request, Store, summary_of, usual_store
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
    shared: bool = False  # jobs run in worker processes, and what is stored outlasts a power cut
    budget: int = _NO_BUDGET  # bytes of uploads and results
    #: The store is one output's. It has one open job at most, which runs once a client asks after it.
    sole: bool = False
    eager: bool = False  # workers start with the server, so that no first job waits for one


class Jobs:
    """Holds the store in `folder`, or else the usual one for `port`, until it is closed."""

    def __init__(self, folder: Path | None, hosting: Hosting | None = None, port: int = 0) -> None:
        self._hosting = hosting = hosting or Hosting()
        durable = hosting.shared
        self._store = Store(folder, durable=durable) if folder else usual_store(port, durable=durable)
        self.folder = self._store.folder
        self.blobs = Blobs(self.folder, durable=durable)
        self.blobs.clear_scratch()
        self._board = board = Board(self._store, self.blobs)
        self._budget = Budget(hosting.budget, self.blobs, self._store, self._needed)
        self._lanes = [Lane(name, board, self._slot(name), self.blobs, self._tidy) for name in (QUICK, LONG)]
        self._awake = False

    def start(self, port: int) -> None:
        """Once the server has its port."""
        self._store.note_port(port)
        self._tidy(None)
        for lane in self._lanes if self._hosting.eager else ():
            lane.slot.start(PRELOAD)
        with self._board.changed:
            logs.event("store_opened", folder=str(self.folder), waiting=len(self._board.open()))
            if not self._hosting.sole and (self._hosting.shared or self._board.open()):
                self._wake()

    def submit(self, request: Request, settings: Mapping[str, object]) -> Job:
        job_id = request.submission.id or uuid.uuid4().hex
        if not re.fullmatch("[0-9a-f]{32}", job_id):
            raise ServerError("A job's id must be 32 lower-case hex digits.")
        record = Record(_new_job(job_id, request), request, settings, result_key(request, settings))
        board = self._board
        with board.changed:
            self._wake()
            if known := board.find(job_id):
                return known
            if len(board.open()) >= MAX_WAITING:
                raise BusyError(f"The server already has {MAX_WAITING} jobs waiting. Try again later.")
            for blob in blobs_in(request):
                self.blobs.path(blob)
            if self._hosting.sole and (same := self._clear_for(record)):
                return same
            board.add(record)
            return board.view(record)

    def watch(self, job_id: str, still_wanted: Callable[[], bool]) -> Iterator[Job]:
        board, seen = self._board, Job()
        while seen.state in OPEN and still_wanted():
            with board.changed:
                if board.closed:
                    return
                self._wake()
                if (job := self._find(job_id)) == seen:
                    board.changed.wait(timeout=1)
                    continue
            yield (seen := job)
            if seen.state in OPEN:
                time.sleep(_REPORT_SECONDS)

    def cancel(self, job_id: str) -> Job:
        """End a job. Its work stops when it next reports progress."""
        with self._board.changed:
            for record in self._board.open():
                if record.job.id == job_id:
                    self._board.end(record, Job(state=Job.STATE_CANCELLED))
            return self._find(job_id)

    def summaries(self) -> list[Job]:
        with self._board.changed:
            jobs = self._store.summaries()
            jobs = [summary_of(self._find(job.id)) if job.state in OPEN else job for job in jobs]
        for job in jobs:
            del job.notes[:]
            if job.state in OPEN and not self._awake:
                job.stage = "Interrupted"
        return jobs

    def figures(self) -> dict[str, int]:
        with self._board.changed:
            counts, states = self._store.counts(), [record.job.state for record in self._board.open()]
        counts |= {state: states.count(state) for state in OPEN}
        figures = {name[len("STATE_") :].lower(): counts.get(state, 0) for name, state in Job.State.items()}
        workers = sum(lane.slot.is_warm for lane in self._lanes)
        return figures | {"store_bytes": self._budget.used, "workers": workers}

    def reserve(self, size: int) -> None:
        with self._board.changed:
            self._budget.reserve(size)

    @contextmanager
    def giving_way(self, backend: str) -> Iterator[None]:
        """For as long as a live stream of this backend is open."""
        lane, board = QUICK if registry.is_light(backend) else LONG, self._board
        with board.changed:
            board.streams[lane] += 1
            board.changed.notify_all()
            board.changed.wait_for(self._has_made_room, timeout=5)
        try:
            for each in self._lanes:
                each.slot.give_way()
            yield
        finally:
            with board.changed:
                board.streams[lane] -= 1
                board.changed.notify_all()

    def wait_until_idle(self) -> None:
        with self._board.changed:
            self._board.changed.wait_for(lambda: not (self._awake and self._board.open()))

    def stop(self, timeout: float) -> None:
        """End all work. Open jobs stay in the store, for the next server."""
        with self._board.changed:
            self._board.close()
        deadline = time.monotonic() + timeout
        for lane in self._lanes:
            lane.slot.close()
            if lane.thread.is_alive():
                lane.thread.join(max(deadline - time.monotonic(), 0))

    def close(self) -> None:
        """Let go of the store."""
        self.stop(timeout=0)
        with self._board.changed:
            self._store.close()

    def _clear_for(self, record: Record) -> Job | None:
        """In one output's store: the job that already does this, or else none, and none open."""
        board = self._board
        same = [board.view(other) for other in board.open() if other.key == record.key]
        if not record.request.submission.fresh and (same := same or self._store.done(record.key)):
            return same[-1]
        for other in board.open():
            if other.job.state == Job.STATE_RUNNING:
                short = other.job.id[:8]
                raise ServerError(
                    f"Job {short} is still making this output. "
                    f"Stop it with `agr jobs cancel {short}`, or choose another output."
                )
            board.end(other, Job(state=Job.STATE_CANCELLED))
        return None

    def _slot(self, lane: str) -> WorkerSlot:
        streams = self._board.streams
        return WorkerSlot(self._hosting.shared, GRACE[lane], lambda: streams[QUICK] + streams[LONG] > 0)

    def _wake(self) -> None:
        if not self._awake:
            self._awake = True
            for lane in self._lanes:
                lane.thread.start()

    def _has_made_room(self) -> bool:
        """An idle worker's model leaves the GPU before a live one loads."""
        return not (self._board.is_held(LONG) and self._lanes[1].is_idle_and_warm)

    def _find(self, job_id: str) -> Job:
        if (job := self._board.find(job_id)) is None:
            raise missing(job_id)
        return job

    def _needed(self) -> set[str]:
        return {blob.sha256 for record in self._board.open() for blob in blobs_in(record.request)}

    def _tidy(self, added: int | None) -> None:
        if added is None and self._hosting.shared and not self._board.is_held(LONG) and memory_is_low():
            registry.unload_models()
        with self._board.changed:
            try:
                if not self._board.closed:
                    self._budget.tidy(added or 0)
            except (ServerError, OSError) as error:
                logs.event("store_not_tidied", logging.ERROR, error=str(error))


def _new_job(job_id: str, request: Request) -> Job:
    if isinstance(request, FitRequest):
        title, product = "fit", Job.PRODUCT_LOOK
    else:
        title = f"restyle with {request.style.backend}"
        product = Job.PRODUCT_MP4 if request.output == RestyleRequest.OUTPUT_MP4 else Job.PRODUCT_PNGS
    label = request.submission.label[:MAX_LABEL]
    return Job(id=job_id, title=title, product=product, label=label, submitted=time.time())
