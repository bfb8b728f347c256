"""The tasks that wait, by model, so that a worker changes its model only when that one has none left."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from threading import Lock

from anygame_server.cluster.tasks import Task
from anygame_server.runner.work import RequiredModel


class Backlog:
    """Threads may share one."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._waiting: dict[RequiredModel | None, deque[Task]] = {}
        self._workers = Counter[RequiredModel | None]()
        self._lock = Lock()
        for task in tasks:
            self.put(task)

    def has(self, model: RequiredModel | None) -> bool:
        return model in self._waiting

    def put(self, task: Task) -> None:
        with self._lock:
            self._waiting.setdefault(task.model, deque()).append(task)

    def take(self, model: RequiredModel | None) -> Task | None:
        with self._lock:
            if not (tasks := self._waiting.get(model)):
                return None
            if len(tasks) == 1:
                del self._waiting[model]
            return tasks.popleft()

    def turns(self, refused: Container[RequiredModel | None]) -> Iterator[RequiredModel | None]:
        """The models for one place to load, one after another, while any that it can run has tasks."""
        while True:
            with self._lock:
                if not (models := [model for model in self._waiting if model not in refused]):
                    return
                model = max(models, key=self._want)
                self._workers[model] += 1
            yield model
            with self._lock:
                self._workers[model] -= 1

    def left(self) -> list[Task]:
        return [task for tasks in self._waiting.values() for task in tasks]

    def _want(self, model: RequiredModel | None) -> tuple[bool, float]:
        """One that nobody holds must be loaded some time. After those, the longest wait counts."""
        return not self._workers[model], len(self._waiting[model]) / (self._workers[model] + 1)
