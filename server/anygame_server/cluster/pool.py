"""Running tasks on workers: a thread here feeds each place, and replaces its worker when that is lost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from threading import Event

from anygame_sdk.errors import AnygameError
from anygame_server.backend import Progress
from anygame_server.cluster import local
from anygame_server.cluster.backlog import Backlog
from anygame_server.cluster.tally import Tally
from anygame_server.cluster.tasks import POLL_SECONDS, Ending, Model, Place, Task, Worker, WorkerLost

ATTEMPTS = 3  # at a task whose worker is lost, and at starting a worker
MAX_WORKERS = 256  # of each kind

#: The places for tasks with a model or without, given the number that the user asked for.
Places = Callable[[bool, int | None], list[Place]]


class _Dismissed(Exception):
    """The run was stopped, or has no more use for this worker."""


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

        def hear(stage: str, share: float, task: Task = task) -> None:
            tally.advance(task, stage, share)
            tally.report(progress, len(tasks))

        def run(task: Task = task) -> list[str]:
            hear("", 0.0)
            with task.receiving() as folder:
                return task.work(folder, hear)

        if (ending := Ending.of(run)).error:
            tally.fail(task, ending.error)
        else:
            tally.finish(task, ending.notes)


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
        self._troubles: dict[Model | None, str] = {}  # why a worker could not take it
        self.awaited = ""  # what a worker that is starting waits for

    def serve(self, place: Place) -> None:
        """Each model gets a new process, since only its end is sure to free a GPU's memory."""
        refused: set[Model | None] = set()
        false_starts = 0
        for model in self._backlog.turns(refused):
            if self._stop.is_set():
                return
            try:
                with suppress(_Dismissed), closing(place()) as worker:
                    self._prepare(worker, model)
                    false_starts = 0
                    while (task := self._backlog.take(model)) and self._attempt(task, worker):
                        pass
            except (WorkerLost, AnygameError) as error:
                false_starts += isinstance(error, WorkerLost)
                self._troubles[model] = str(error)
                if isinstance(error, AnygameError) or false_starts >= ATTEMPTS:
                    refused.add(model)
                    self._tally.remark(str(error))

    def give_up(self) -> None:
        """Tasks are left only if no place could run them."""
        for task in self._backlog.left():
            self._tally.fail(task, self._troubles[task.model])

    def _prepare(self, worker: Worker, model: Model | None) -> None:
        """No task is taken before the worker is there: on a cluster, others may hold its GPU for hours."""

        def wait_on(stage: str, share: float) -> None:
            if self._stop.is_set() or not self._backlog.has(model):
                raise _Dismissed
            self.awaited = stage

        try:
            worker.prepare(model, wait_on)
        finally:
            self.awaited = ""

    def _attempt(self, task: Task, worker: Worker) -> bool:
        """Whether the worker is fit for another."""

        def hear(stage: str, share: float) -> None:
            if self._stop.is_set():
                raise _Dismissed
            self._tally.advance(task, stage, share)

        try:
            hear("", 0.0)
            with task.receiving() as folder:
                notes = worker.run(task.work, folder, hear)
        except AnygameError as error:
            self._tally.fail(task, str(error))
        except WorkerLost as error:
            self._losses[task.number] += 1
            if (made := self._losses[task.number]) < ATTEMPTS:
                self._tally.postpone(task, f"Attempt {made + 1} of {ATTEMPTS} will follow. {error}")
                self._backlog.put(task)
            else:
                self._tally.fail(task, f"It failed {ATTEMPTS} times. {error}")
            return False
        else:
            self._tally.finish(task, notes)
        return True
