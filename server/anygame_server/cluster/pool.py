"""Running tasks on workers: a thread here feeds each place, and replaces its worker when that is lost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event

from anygame_sdk.proto.render_pb2 import Job
from anygame_server.backend import Progress
from anygame_server.cluster import local
from anygame_server.cluster.backlog import Backlog
from anygame_server.cluster.tally import Tally
from anygame_server.cluster.tasks import Place, Task
from anygame_server.runner.attempts import IN_A_BATCH, attempt
from anygame_server.runner.work import Ended, Outcome, RequiredModel
from anygame_server.runner.workers import POLL_SECONDS, InProcessWorker, Worker

MAX_WORKERS = 256  # of each kind

#: The places for tasks with a model or without, given the number that the user asked for.
Places = Callable[[bool, int | None], list[Place]]


def run_tasks(
    tasks: Sequence[Task], tally: Tally, progress: Progress, ray: str | None, workers: int | None
) -> None:
    """Return once each task is in `tally`. `ray` is a cluster's address, or None for this machine."""
    if not tasks:
        return
    if ray is None:
        return run_on(local.places, tasks, tally, progress, workers)
    from anygame_server.cluster.connection import joined

    progress("Joining the cluster", 0.0)
    with joined(ray):
        from anygame_server.cluster import remote

        run_on(remote.places, tasks, tally, progress, workers)


def run_in_turn(tasks: Sequence[Task], tally: Tally, progress: Progress) -> None:
    """With no worker: in this process, once each."""
    for task in tasks:

        def hear(change: Job, task: Task = task) -> bool:
            tally.advance(task, change.stage, change.progress)
            tally.report(progress, len(tasks))
            return True

        hear(Job())
        outcome = attempt(InProcessWorker(), task.work, task.receiving(), hear)
        if outcome.ended is Ended.DONE:
            tally.finish(task, outcome.result)
        else:
            tally.fail(task, outcome.error)


def run_on(
    places: Places, tasks: Sequence[Task], tally: Tally, progress: Progress, workers: int | None = None
) -> None:
    stop = Event()
    seats: list[tuple[_Crew, Place]] = []
    for has_model in (True, False):
        if own := [task for task in tasks if bool(task.model) == has_model]:
            crew = _Crew(own, tally, stop)
            seats += [(crew, place) for place in places(has_model, workers)[: min(len(own), MAX_WORKERS)]]
    crews = dict.fromkeys(crew for crew, _ in seats)
    with ThreadPoolExecutor(len(seats)) as threads:
        try:
            serving = {threads.submit(crew.serve, place) for crew, place in seats}
            while serving:
                tally.report(progress, len(tasks), next((c.awaited for c in crews if c.awaited), ""))
                ended, serving = wait(serving, POLL_SECONDS, FIRST_EXCEPTION)
                for each in ended:
                    each.result()
        finally:
            stop.set()
    for crew in crews:
        crew.give_up()


class _Crew:
    """The places of one kind, and their tasks."""

    def __init__(self, tasks: Sequence[Task], tally: Tally, stop: Event) -> None:
        self._backlog, self._tally, self._stop = Backlog(tasks), tally, stop
        self._losses = Counter[int]()  # by task
        self._troubles: dict[RequiredModel | None, str] = {}  # why a worker could not take it
        self.awaited = ""  # what a worker that is starting waits for

    def serve(self, place: Place) -> None:
        """Each model gets a new process, since only its end is sure to free a GPU's memory."""
        refused: set[RequiredModel | None] = set()
        false_starts = 0
        for model in self._backlog.turns(refused):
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
                self._tally.remark(started.error)

    def give_up(self) -> None:
        """Tasks are left only if no place could run them."""
        for task in self._backlog.left():
            self._tally.fail(task, self._troubles[task.model])

    def _run_model(self, place: Place, model: RequiredModel | None) -> Outcome:
        """Run tasks on one new worker, and return how its start went.

        No task is taken before the worker is there: on a cluster, others may hold its GPU for hours.
        """

        def still_wanted(change: Job) -> bool:
            self.awaited = change.stage
            return not self._stop.is_set() and self._backlog.has(model)

        if (started := Outcome.of(place)).error:
            return started
        with closing(started.result) as worker:
            started, self.awaited = worker.prepare(model, still_wanted), ""
            while started.ended is Ended.DONE and not self._stop.is_set():
                if not (task := self._backlog.take(model)) or self._attempt(task, worker).spoils_worker:
                    break
        return started

    def _attempt(self, task: Task, worker: Worker) -> Outcome:
        def hear(change: Job) -> bool:
            if change.ListFields():
                self._tally.advance(task, change.stage, change.progress)
            return not self._stop.is_set()

        self._tally.advance(task, "", 0.0)
        outcome = attempt(worker, task.work, task.receiving(), hear)
        self._losses[task.number] += IN_A_BATCH.is_loss(outcome)
        lost, most = self._losses[task.number], IN_A_BATCH.attempts
        if outcome.ended is Ended.DONE:
            self._tally.finish(task, outcome.result)
        elif IN_A_BATCH.allows(outcome, lost):
            self._tally.postpone(task, f"Attempt {lost + 1} of {most} will follow. {outcome.error}")
            self._backlog.put(task)
        elif outcome.ended is not Ended.CANCELLED:
            self._tally.fail(task, f"It failed {most} times. " * (lost == most) + outcome.error)
        return outcome
