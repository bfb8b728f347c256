"""Workers on a Ray cluster. Inputs and results travel through Ray, so no disk need be shared."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import ActorDiedError, RayError, RayTaskError

from anygame_sdk.errors import AnygameError
from anygame_server.backend import Progress
from anygame_server.cluster.actor import Actor
from anygame_server.cluster.parcels import Parcel, parcels, pickled, unpack
from anygame_server.cluster.tasks import DIED, POLL_SECONDS, Model, Place, Work, WorkerLost
from anygame_server.cluster.weights import fingerprints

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
        self._actor: Any = ray.remote(Actor).options(**options, max_concurrency=2).remote(threads)

    def prepare(self, model: Model | None, progress: Progress) -> None:
        release = version("anygame")
        try:
            weights = fingerprints(model.weights) if model else None
        except OSError as error:
            raise _unreadable(error) from None
        waiting = partial(progress, f"Waiting for a worker with a free {self._resource}", 0.0)
        try:
            ending = _answer(self._actor.prepare.remote(release, weights), waiting)
        except WorkerLost as error:
            advice = f"Every machine needs anygame {release} in the Python that runs Ray."
            raise WorkerLost(f"A worker did not start. {error} {advice}") from None
        self._answered = True
        ending.result()

    def run(self, work: Work, folder: Path, progress: Progress) -> list[str]:
        data, inputs = pickled(work)
        sending = partial(progress, "Sending", 0.0)
        try:
            for name in _answer(self._actor.lacks.remote(list(inputs)), sending):
                for parcel in parcels(inputs[name]):
                    _answer(self._actor.receive.remote(name, parcel), sending)
        except OSError as error:
            raise _unreadable(error) from None
        heard = "", 0.0

        def watch() -> None:
            nonlocal heard
            heard = _answer(self._actor.progress.remote(), lambda: progress(*heard))

        originals = {name: str(path) for name, path in inputs.items()}
        notes = _answer(self._actor.run.remote(data, originals), watch).result()
        part: Parcel | None
        while part := _answer(self._actor.result.remote(), partial(progress, "Fetching", 1.0)):
            unpack(part, folder)
        return notes

    def close(self) -> None:
        if self._answered:
            with suppress(RayError):
                ray.get(self._actor.close.remote(), timeout=_CLOSING_SECONDS)
        ray.kill(self._actor)


def _answer(call: Any, meanwhile: Callable[[], None]) -> Any:
    meanwhile()
    while not ray.wait([call], timeout=POLL_SECONDS)[0]:
        meanwhile()
    try:
        return ray.get(call)
    except RayError as error:
        raise WorkerLost(_cause(error)) from None


def _cause(error: RayError) -> str:
    """Ray's own accounts run to a page, and one of an exception ends with its traceback."""
    if isinstance(error, RayTaskError) or (isinstance(error, ActorDiedError) and error.actor_init_failed):
        return f"The worker failed with {str(error).strip().splitlines()[-1].rstrip('.')}."
    return DIED


def _unreadable(error: OSError) -> AnygameError:
    return AnygameError(f"Cannot read {error.filename}: {error.strerror}.")
