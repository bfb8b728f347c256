"""Workers on a Ray cluster. Inputs and results travel through Ray, so no disk need be shared."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import ActorDiedError, RayError, RayTaskError

from anygame_sdk.errors import AnygameError, first_line
from anygame_server.cluster.actor import WorkerActor
from anygame_server.cluster.batch_job import REMEDY, Place
from anygame_server.cluster.file_chunks import chunks_of, pickled, unpack
from anygame_server.cluster.weights import fingerprints
from anygame_server.runner.work import Hear, Outcome, RequiredModel, Unfinished, Work, report, worker_died
from anygame_server.runner.workers import POLL_SECONDS

_CLOSING_SECONDS = 5


def places(has_model: bool, wanted: int | None) -> list[Place]:
    """More may be `wanted` than the cluster has. Those wait, and make an autoscaler add machines."""
    resources = ray.cluster_resources()
    gpus, cores = int(resources.get("GPU", 0)), max(int(resources.get("CPU", 0)), 1)
    if has_model and gpus:
        return [partial(RayWorker, "GPU", max(cores // gpus, 1))] * (wanted or gpus)
    return [partial(RayWorker, "CPU", 1)] * (wanted or cores)


class RayWorker:
    """An actor that holds one of `resource`."""

    def __init__(self, resource: str, threads: int) -> None:
        self._resource, self._answered = resource, False
        options = {"num_gpus": int(resource == "GPU"), "num_cpus": int(resource == "CPU")}
        with _as_loss():
            self._actor: Any = ray.remote(WorkerActor).options(**options, max_concurrency=2).remote(threads)

    def prepare(self, model: RequiredModel | None, hear: Hear) -> Outcome:
        return Outcome.of(partial(self._prepare, model, hear))

    def run(self, work: Work, folder: Path, hear: Hear) -> Outcome:
        return Outcome.of(partial(self._run, work, folder, hear))

    def _prepare(self, model: RequiredModel | None, hear: Hear) -> None:
        with _reading():
            weights = fingerprints(model.weights) if model else None
        waiting = partial(report, hear, stage=f"Waiting for a worker with a free {self._resource}")
        outcome = self._ask(waiting, "prepare", version("anygame"), weights)
        self._answered = True
        outcome.unwrap()

    def _run(self, work: Work, folder: Path, hear: Hear) -> list[str]:
        data, inputs = pickled(work)
        sending = partial(report, hear, stage="Sending")
        with _reading():
            for name in self._ask(sending, "lacks", list(inputs)):
                for chunk in chunks_of(inputs[name]):
                    self._ask(sending, "receive", name, chunk)
        heard = "", 0.0

        def watch() -> None:
            nonlocal heard
            heard = self._ask(partial(report, hear, stage=heard[0], progress=heard[1]), "progress")

        notes = self._ask(watch, "run", data, {name: str(path) for name, path in inputs.items()}).unwrap()
        while part := self._ask(partial(report, hear, stage="Fetching", progress=1), "result"):
            unpack(part, folder)
        return notes

    def close(self) -> None:
        with suppress(Unfinished), _as_loss():
            if self._answered:
                ray.wait([self._actor.close.remote()], timeout=_CLOSING_SECONDS)
            ray.kill(self._actor)

    def _ask(self, meanwhile: Callable[[], None], method: str, *arguments: object) -> Any:
        with _as_loss():
            call = getattr(self._actor, method).remote(*arguments)
        while True:
            meanwhile()
            with _as_loss():
                if ray.wait([call], timeout=POLL_SECONDS)[0]:
                    return ray.get(call)


@contextmanager
def _as_loss() -> Iterator[None]:
    try:
        yield
    except RayError as error:
        raise worker_died(_cause(error)) from None
    except Exception as error:  # over ray://, a broken connection raises several kinds, and this one too
        raise worker_died(f"Ray failed: {first_line(error).partition('. ')[0].rstrip('.')}.") from None


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AnygameError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _cause(error: RayError) -> str:
    """Ray's own accounts run to a page, and one of an exception ends with its traceback."""
    cause = str(error).strip().rpartition("\n")[2].rstrip(".") + "."
    if isinstance(error, ActorDiedError) and error.actor_init_failed:
        advice = f"Every machine needs anygame {version('anygame')} in the Python that runs Ray."
        return f"A worker did not start: {cause} {advice}"
    if isinstance(error, RayTaskError):
        return f"The worker failed with {cause}"
    return f"The worker died. If memory ran out, {REMEDY}."
