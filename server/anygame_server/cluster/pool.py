"""Running jobs on workers: one thread for each GPU or core feeds its worker, and replaces it if it dies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event

from anygame_sdk.proto.render_pb2 import Job
from anygame_server.backend import Progress
from anygame_server.cluster import local
from anygame_server.cluster.batch_job import BatchJob, Place
from anygame_server.cluster.queues import ModelQueues
from anygame_server.cluster.report import BatchReport
from anygame_server.runner.attempts import IN_A_BATCH, attempt
from anygame_server.runner.work import Ended, Outcome, RequiredModel
from anygame_server.runner.workers import POLL_SECONDS, InProcessWorker, Worker

MAX_WORKERS = 256  # of each kind

#: The places for jobs with a model or without, given the number that the user asked for.
Places = Callable[[bool, int | None], list[Place]]


def run_jobs(
    jobs: Sequence[BatchJob],
    batch_report: BatchReport,
    progress: Progress,
    ray: str | None,
    workers: int | None,
) -> None:
    """Return once each job is in `batch_report`. `ray` is a cluster's address, or None for this machine."""
    if not jobs:
        return
    if ray is None:
        return run_on(local.places, jobs, batch_report, progress, workers)
    from anygame_server.cluster.connection import joined

    progress("Joining the cluster", 0.0)
    with joined(ray):
        from anygame_server.cluster import remote

        run_on(remote.places, jobs, batch_report, progress, workers)


def run_in_turn(jobs: Sequence[BatchJob], batch_report: BatchReport, progress: Progress) -> None:
    """Run each job once, in this process."""
    for job in jobs:

        def hear(change: Job, job: BatchJob = job) -> bool:
            batch_report.advance(job, change.stage, change.progress)
            batch_report.show_progress(progress, len(jobs))
            return True

        hear(Job())
        outcome = attempt(InProcessWorker(), job.work, job.receiving(), hear)
        if outcome.ended is Ended.DONE:
            batch_report.finish(job, outcome.result)
        else:
            batch_report.fail(job, outcome.error)


def run_on(
    places: Places,
    jobs: Sequence[BatchJob],
    batch_report: BatchReport,
    progress: Progress,
    workers: int | None = None,
) -> None:
    stop = Event()
    seats: list[tuple[_WorkerGroup, Place]] = []
    for has_model in (True, False):
        if own := [job for job in jobs if bool(job.model) == has_model]:
            group = _WorkerGroup(own, batch_report, stop)
            seats += [(group, place) for place in places(has_model, workers)[: min(len(own), MAX_WORKERS)]]
    groups = dict.fromkeys(group for group, _ in seats)
    with ThreadPoolExecutor(len(seats)) as threads:
        try:
            serving = {threads.submit(group.serve, place) for group, place in seats}
            while serving:
                batch_report.show_progress(
                    progress, len(jobs), next((c.awaited for c in groups if c.awaited), "")
                )
                ended, serving = wait(serving, POLL_SECONDS, FIRST_EXCEPTION)
                for each in ended:
                    each.result()
        finally:
            stop.set()
    for group in groups:
        group.give_up()


class _WorkerGroup:
    """The places of one kind, and their jobs."""

    def __init__(self, jobs: Sequence[BatchJob], batch_report: BatchReport, stop: Event) -> None:
        self._queues, self._batch_report, self._stop = ModelQueues(jobs), batch_report, stop
        self._losses = Counter[int]()  # by job
        self._troubles: dict[RequiredModel | None, str] = {}  # why a worker could not take it
        self.awaited = ""  # what a worker that is starting waits for

    def serve(self, place: Place) -> None:
        """Each model gets a new process, since only its end is sure to free a GPU's memory."""
        refused: set[RequiredModel | None] = set()
        false_starts = 0
        for model in self._queues.turns(refused):
            if self._stop.is_set():
                return
            started = self._run_model(place, model)
            if not started.error:
                false_starts = 0
                continue
            false_starts += IN_A_BATCH.is_loss(started)
            self._troubles[model] = started.error
            if not IN_A_BATCH.allows(started, false_starts):
                refused.add(model)
                self._batch_report.remark(started.error)

    def give_up(self) -> None:
        """Jobs are left only if no place could run them."""
        for job in self._queues.left():
            self._batch_report.fail(job, self._troubles[job.model])

    def _run_model(self, place: Place, model: RequiredModel | None) -> Outcome:
        """Run jobs on one new worker, and return how its start went.

        No job is taken before the worker is there: on a cluster, others may hold its GPU for hours.
        """

        def still_wanted(change: Job) -> bool:
            self.awaited = change.stage
            return not self._stop.is_set() and self._queues.has(model)

        if (started := Outcome.of(place)).error:
            return started
        with closing(started.result) as worker:
            started, self.awaited = worker.prepare(model, still_wanted), ""
            while started.ended is Ended.DONE and not self._stop.is_set():
                if not (job := self._queues.take(model)) or self._attempt(job, worker).spoils_worker:
                    break
        return started

    def _attempt(self, job: BatchJob, worker: Worker) -> Outcome:
        def hear(change: Job) -> bool:
            if change.ListFields():
                self._batch_report.advance(job, change.stage, change.progress)
            return not self._stop.is_set()

        self._batch_report.advance(job, "", 0.0)
        outcome = attempt(worker, job.work, job.receiving(), hear)
        self._losses[job.number] += IN_A_BATCH.is_loss(outcome)
        lost, most = self._losses[job.number], IN_A_BATCH.attempts
        if outcome.ended is Ended.DONE:
            self._batch_report.finish(job, outcome.result)
        elif IN_A_BATCH.allows(outcome, lost):
            self._batch_report.postpone(job, f"Attempt {lost + 1} of {most} will follow. {outcome.error}")
            self._queues.put(job)
        elif outcome.ended is not Ended.CANCELLED:
            self._batch_report.fail(job, f"It failed {most} times. " * (lost == most) + outcome.error)
        return outcome
