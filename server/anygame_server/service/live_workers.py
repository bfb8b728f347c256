"""The processes that render live streams, so that a crash or a hang costs one stream.

A light backend's stream has a worker to itself. The streams of one model share one, so that it is loaded
once. They take turns there, so whatever ends that worker is the fault of one stream. The others reconnect.
"""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from anygame_sdk.errors import ServerError
from anygame_server import logs
from anygame_server.runner.work import Ended, Outcome, Unfinished
from anygame_server.runner.workers import POLL_SECONDS, ChildWorker
from anygame_server.service import registry
from anygame_server.service.limits import BusyError

_Result = TypeVar("_Result")


class Patience(NamedTuple):
    """Seconds after which a worker is taken for hung."""

    frame: float
    loading: float
    unwanted: float  # once its clients have gone


LIGHT = Patience(frame=30, loading=60, unwanted=3)
MODEL = Patience(frame=120, loading=3600, unwanted=60)  # loading may be a download, and then compiling
_REMEDY = "lower the game's window size, or close another preview"
_RENDERING = "anygame_server.service.live_rendering"


class Seat:
    """Where one stream's work runs. This one is on the caller's thread."""

    def __init__(self, patience: Patience) -> None:
        self.patience = patience

    def call(self, work: Callable[[], _Result], seconds: float) -> _Result:
        return work()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keeps other streams waiting while work goes on between calls."""
        yield

    def retire(self, failure: Exception | None = None) -> None:
        """Give its worker no more streams. With a `failure`, end it now."""


class LiveWorkers:
    """Any thread may use it. If not `separate`, streams render in this process, which serves one game."""

    def __init__(self, separate: bool) -> None:
        self._separate = separate
        self._workers: list[_Worker] = []
        self._lock, self._closed = threading.Lock(), False

    def start_one(self) -> None:
        """For the first look, which then need not wait."""
        with self._lock:
            self._workers.append(_Worker(None, registry.LOOK_MODULE))

    @contextmanager
    def seat(
        self, backend: str, settings: Mapping[str, object], is_wanted: Callable[[], bool]
    ) -> Iterator[Seat]:
        """For as long as a stream is open. `is_wanted` says whether its client is still there."""
        declared = registry.find(backend)
        if not self._separate:
            yield Seat(LIGHT if declared.light else MODEL)
            return
        loaded = sorted((k, str(v)) for k, v in settings.items() if k not in declared.client_settings)
        with self._lock:
            worker = self._worker_for(None if declared.light else (backend, *loaded))
            worker.seats.append(seat := _WorkerSeat(worker, backend, is_wanted))
        try:
            yield seat
        finally:
            with self._lock:
                worker.seats.remove(seat)
                if not worker.seats:  # it waits for the next stream, in place of any other of its sort
                    self._end_idle(lambda other: other is not worker and other.is_model == worker.is_model)

    def unload_models(self) -> bool:
        """Free the live models that no stream uses. Returns whether there were any."""
        with self._lock:
            return self._end_idle(lambda worker: worker.is_model) or registry.unload_models()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.close()

    def _worker_for(self, model: Hashable) -> _Worker:
        if self._closed:
            raise BusyError("The server is stopping.")
        self._end_idle(lambda worker: bool(model) and worker.is_model and worker.model != model)
        for worker in self._workers:
            if worker.model == model and worker.is_fit and (model or not worker.seats):
                return worker
        self._workers.append(_Worker(model))
        return self._workers[-1]

    def _end_idle(self, chosen: Callable[[_Worker], bool]) -> bool:
        """Those that are `chosen`, and any that is unfit."""
        ended = [each for each in self._workers if not each.seats and (chosen(each) or not each.is_fit)]
        for worker in ended:
            self._workers.remove(worker)
            worker.close()
        return bool(ended)


class _Worker:
    """A child process, and a thread that kills it at its `deadline`. `model` is None for a light backend."""

    def __init__(self, model: Hashable, *preload: str) -> None:
        self.model, self.is_model = model, model is not None
        self.patience = MODEL if self.is_model else LIGHT
        self.seats: list[_WorkerSeat] = []
        self.turn = threading.RLock()
        self.deadline, self.is_retired, self.has_hung = math.inf, False, False
        self._closing, started = threading.Event(), Future[ChildWorker]()
        self._watcher = threading.Thread(target=self._watch, args=(preload, started), daemon=True)
        self._watcher.start()
        self.child = started.result()

    @property
    def is_open(self) -> bool:
        return not self._closing.is_set()

    @property
    def is_fit(self) -> bool:
        return self.is_open and not self.is_retired and self.child.is_alive

    def close(self) -> None:
        self._closing.set()
        self._watcher.join()

    def _watch(self, preload: tuple[str, ...], started: Future[ChildWorker]) -> None:
        """It starts the child, which its thread must outlive. A caller may be stuck in writing to it."""
        try:
            child = ChildWorker(_REMEDY, grace=self.patience.unwanted, preload=(_RENDERING, *preload))
        except Unfinished as error:
            return started.set_exception(error)
        started.set_result(child)
        logs.event("live_worker_started", pid=child.pid)
        while not self._closing.wait(POLL_SECONDS):
            if time.monotonic() > self.deadline:
                self.has_hung = True
                self._closing.set()
        child.close()


class _WorkerSeat(Seat):
    def __init__(self, worker: _Worker, backend: str, is_wanted: Callable[[], bool]) -> None:
        super().__init__(worker.patience)
        self.is_wanted = is_wanted
        self._worker, self._backend = worker, backend
        self._failure: Exception | None = None
        self._has_called = False

    def call(self, work: Callable[[], _Result], seconds: float) -> _Result:
        worker = self._worker
        with self._turn():
            if worker.is_open:
                self._has_called, worker.deadline = True, time.monotonic() + seconds
                outcome = worker.child.call(work, lambda _: any(each.is_wanted() for each in worker.seats))
                worker.deadline = math.inf
                if outcome.ended is not Ended.CANCELLED and (worker.is_open or worker.has_hung):
                    return self._result(outcome, seconds)
                worker.close()
            raise self._failure or BusyError("The server is loading this stream's model again.")

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._turn() if self._worker.is_model else super().alone():
            yield

    def retire(self, failure: Exception | None = None) -> None:
        self._worker.is_retired = True
        if failure:
            self._failure = failure
            logs.event("live_worker_lost", logging.WARNING, backend=self._backend, error=str(failure))
            self._worker.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        while not self._worker.turn.acquire(timeout=POLL_SECONDS):
            if not (self._has_called or self.is_wanted()):  # so it has nothing to clear up there
                raise BusyError("That live stream has ended. Open another.")
        try:
            yield
        finally:
            self._worker.turn.release()

    def _result(self, outcome: Outcome, seconds: float) -> Any:
        if self._worker.has_hung:
            self.retire(failure := hung(self._backend, seconds))
        elif outcome.ended is Ended.DONE:
            return outcome.result
        elif outcome.ended is Ended.REFUSED:
            failure = ServerError(outcome.error)
        elif outcome.ended is Ended.DIED:
            self.retire(
                failure := _failure(f"The {self._backend} backend ended this stream. {outcome.error}")
            )
        else:  # after an error of CUDA's, every later call in its process fails
            failure = Unfinished(outcome)
            self.retire(failure if self._worker.is_model else None)
        raise failure


def hung(backend: str, seconds: float) -> Exception:
    return _failure(
        f"The {backend} backend gave no answer for {seconds:g} seconds, so this stream was ended. "
        "If it is only slow, lower the game's window size or the backend's settings."
    )


def _failure(message: str) -> Exception:
    return Unfinished(Outcome(Ended.DIED, error=message))
