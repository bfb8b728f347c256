"""One of a server's two queues: a thread that runs its jobs in order on one worker."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from functools import partial

import psutil

from anygame_sdk.proto.render_pb2 import Job
from anygame_server import logs
from anygame_server.runner.attempts import ON_A_SERVER, attempt
from anygame_server.runner.failures import explain
from anygame_server.runner.work import Ended, Outcome, Unfinished
from anygame_server.service.blobs import Blobs
from anygame_server.service.open_jobs import LONG, OpenJobs
from anygame_server.service.result_keys import result_key
from anygame_server.service.store import JobRecord
from anygame_server.service.work import RequestWork
from anygame_server.service.worker_slot import WorkerSlot

MAX_STARTS = 25  # that the server did not outlive, in case the job is what brings the machine down
LOW_MEMORY = 0.1  # the share of RAM left, below which idle models are unloaded
_IDLE_SECONDS = 2
_AFTER_CRASH_SECONDS = 0.5  # whatever kills a server's processes one by one is done by then
_TOO_MANY_STARTS = (
    f"The server died {MAX_STARTS} times while it ran this job, so the job was given up. "
    "If memory ran out, lower the game's window size or use a shorter clip."
)


class JobQueue:
    """`tidy` is called after each job with the size of its results, and with None now and then when idle.

    `unload_live` frees the live models that no stream uses, and says whether there were any.
    """

    def __init__(
        self,
        name: str,
        open_jobs: OpenJobs,
        slot: WorkerSlot,
        blobs: Blobs,
        tidy: Callable[[int | None], None],
        unload_live: Callable[[], bool],
    ) -> None:
        self.slot, self._blobs = slot, blobs
        self.thread = threading.Thread(target=self._run_all, name=f"anygame-{name}-jobs", daemon=True)
        self._name, self._open_jobs, self._tidy = name, open_jobs, tidy
        self._unload_live, self._busy = unload_live, False

    @property
    def is_idle_and_warm(self) -> bool:
        return self.slot.is_warm and not self._busy

    def _run_all(self) -> None:
        open_jobs = self._open_jobs
        while not open_jobs.closed:
            with open_jobs.changed:
                if not (record := open_jobs.next_in(self._name)):
                    open_jobs.changed.wait_for(self._is_called, _IDLE_SECONDS)
                self._busy = record is not None
            try:
                if record:
                    self._run(record)
                else:
                    self._unload_if_pressed()
            except Exception as error:
                with open_jobs.changed:
                    message = explain(error)
                    if record and not open_jobs.closed:
                        open_jobs.end(record, Job(state=Job.STATE_FAILED, error=message))
            job = record.job if record else None
            self._tidy(None if job is None else 0 if job.reused else sum(blob.size for blob in job.results))

    def _is_called(self) -> bool:
        held = self._open_jobs.is_held(self._name) and self.slot.is_warm
        return self._open_jobs.closed or held or self._open_jobs.next_in(self._name) is not None

    def _unload_if_pressed(self) -> None:
        if self.slot.is_warm and (self._open_jobs.is_held(self._name) or memory_is_low()):
            logs.event("models_unloaded", queue=self._name)
            self.slot.unload()
            with self._open_jobs.changed:
                self._open_jobs.changed.notify_all()

    def _run(self, record: JobRecord) -> None:
        open_jobs = self._open_jobs
        key = result_key(record.request, record.settings)  # the model may have changed while it waited
        with open_jobs.changed:
            if open_jobs.closed or open_jobs.next_in(self._name) is not record:
                return
            record.key = key
            if open_jobs.reuse(record):
                return
            if record.starts >= MAX_STARTS:
                open_jobs.end(record, Job(state=Job.STATE_FAILED, error=_TOO_MANY_STARTS))
                return
            open_jobs.start(record)
        was_warm = self.slot.is_warm
        work = RequestWork(record.request, record.settings, self._blobs.store, self._blobs.durable)
        try:
            outcome = attempt(self.slot.worker(), work, self._blobs.scratch(), partial(self._hear, record))
        except Unfinished as no_worker:
            outcome = no_worker.outcome
        self.slot.unload(only_if_dead=not (outcome.spoils_worker or outcome.short_of_memory))
        self._settle(record, outcome, was_warm)

    def _hear(self, record: JobRecord, change: Job) -> bool:
        """Whether to go on. A job that reports waits here while a live stream needs the GPU."""
        open_jobs = self._open_jobs
        if not change.ListFields():
            return open_jobs.is_running(record)
        with open_jobs.changed:
            if open_jobs.is_running(record):
                open_jobs.update(record, change)
            open_jobs.changed.wait_for(
                lambda: not (open_jobs.is_running(record) and open_jobs.is_held(self._name))
            )
            return open_jobs.is_running(record)

    def _settle(self, record: JobRecord, outcome: Outcome, was_warm: bool) -> None:
        open_jobs = self._open_jobs
        freed = outcome.short_of_memory and self._name == LONG and self._unload_live()
        with open_jobs.changed:
            if is_loss := ON_A_SERVER.is_loss(outcome):
                open_jobs.changed.wait_for(lambda: not open_jobs.is_running(record), _AFTER_CRASH_SECONDS)
            if not open_jobs.is_running(record):
                return
            record.crashes += is_loss
            if ON_A_SERVER.allows(outcome, record.crashes, memory_was_freed=was_warm or freed):
                logs.event("job_retried", logging.WARNING, job=record.job.id, error=outcome.error)
                open_jobs.put_back(record)
            elif outcome.ended is Ended.DONE:
                open_jobs.end(record, outcome.result)
            else:
                state = Job.STATE_CANCELLED if outcome.ended is Ended.CANCELLED else Job.STATE_FAILED
                open_jobs.end(record, Job(state=state, error=outcome.error))


def memory_is_low() -> bool:
    memory = psutil.virtual_memory()
    return bool(memory.available < LOW_MEMORY * memory.total)
