"""Pieces of work that depend on no other, and what is asked of a worker that runs them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from anygame_sdk.errors import AnygameError
from anygame_server.backend import Progress
from anygame_server.service.failures import explain

POLL_SECONDS = 0.25
DIED = "The worker died. If memory ran out, use fewer --workers or smaller frames."

#: Fills an empty folder, and returns notes for the user. It is pickled. On a cluster, each `Path` in it
#: arrives as the worker's own copy of that file or folder.
Work = Callable[[Path, Progress], list[str]]


@dataclass(frozen=True)
class Model:
    """What a worker keeps loaded from task to task. It takes a GPU if there is one."""

    key: Hashable
    weights: tuple[str, ...]  # folders and hub ids, which are not sent to a cluster


@dataclass(frozen=True)
class Task:
    number: int
    title: str
    model: Model | None
    work: Work
    #: Gives the empty folder, and puts what is then in it where it belongs if the block succeeds.
    receiving: Callable[[], AbstractContextManager[Path]]


class WorkerLost(Exception):
    """The worker died, or failed in a way that is not the user's doing. A new one may succeed."""


class Worker(Protocol):
    """A process of its own. While a method waits, it keeps calling `progress`, which raises to stop it."""

    def prepare(self, model: Model | None, progress: Progress) -> None:
        """Wait for the process. An `AnygameError` means that its machine cannot run this model."""

    def run(self, work: Work, folder: Path, progress: Progress) -> list[str]: ...

    def close(self) -> None: ...


#: A GPU or a core. Each call starts a worker there.
Place = Callable[[], Worker]


@dataclass(frozen=True)
class Ending:
    """How a piece of work ended, in a form that any process can unpickle."""

    notes: list[str] = field(default_factory=list)
    error: str = ""
    unexpected: bool = False

    @classmethod
    def of(cls, call: Callable[[], list[str] | None]) -> Ending:
        try:
            return cls(call() or [])
        except Exception as error:
            return cls(error=explain(error), unexpected=not isinstance(error, AnygameError))

    def result(self) -> list[str]:
        if self.error:
            raise (WorkerLost if self.unexpected else AnygameError)(self.error)
        return self.notes
