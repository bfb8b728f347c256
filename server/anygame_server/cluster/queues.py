"""A queue for each model, so that a worker loads another model only when its own has no jobs left."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from threading import Lock

from anygame_server.cluster.batch_job import BatchJob
from anygame_server.runner.work import RequiredModel


class ModelQueues:
    """Threads may share one."""

    def __init__(self, jobs: Iterable[BatchJob]) -> None:
        self._waiting: dict[RequiredModel | None, deque[BatchJob]] = {}
        self._workers = Counter[RequiredModel | None]()
        self._lock = Lock()
        for job in jobs:
            self.put(job)

    def has(self, model: RequiredModel | None) -> bool:
        return model in self._waiting

    def put(self, job: BatchJob) -> None:
        with self._lock:
            self._waiting.setdefault(job.model, deque()).append(job)

    def take(self, model: RequiredModel | None) -> BatchJob | None:
        with self._lock:
            if not (jobs := self._waiting.get(model)):
                return None
            if len(jobs) == 1:
                del self._waiting[model]
            return jobs.popleft()

    def turns(self, refused: Container[RequiredModel | None]) -> Iterator[RequiredModel | None]:
        """The models for one place to load, one after another, while any that it can run has jobs."""
        while True:
            with self._lock:
                if not (models := [model for model in self._waiting if model not in refused]):
                    return
                model = max(models, key=self._want)
                self._workers[model] += 1
            yield model
            with self._lock:
                self._workers[model] -= 1

    def left(self) -> list[BatchJob]:
        return [job for jobs in self._waiting.values() for job in jobs]

    def _want(self, model: RequiredModel | None) -> tuple[bool, float]:
        """One that nobody holds must be loaded some time. After those, the longest wait counts."""
        return not self._workers[model], len(self._waiting[model]) / (self._workers[model] + 1)
