"""A job's work: how it reports, and how it ends."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from anygame_sdk.errors import AnygameError
from anygame_sdk.proto.render_pb2 import Job
from anygame_server.backend import is_short_of_memory
from anygame_server.runner.failures import explain

#: Takes the fields of a job that have changed, which may be none, and says whether the job is still wanted.
Hear = Callable[[Job], bool]


class Ended(Enum):
    DONE = auto()
    CANCELLED = auto()
    REFUSED = auto()  # with an AnygameError, which the user can act on
    RAISED = auto()  # any other exception, after which the worker may be unfit for more
    DIED = auto()  # the worker's process did


@dataclass(frozen=True)
class Outcome:
    """How one attempt at a job ended, in a form that any process can unpickle."""

    ended: Ended
    result: Any = None
    error: str = ""
    short_of_memory: bool = False

    @classmethod
    def of(cls, call: Callable[[], object]) -> Outcome:
        try:
            return cls(Ended.DONE, call())
        except Unfinished as stop:
            return stop.outcome
        except (Exception, SystemExit) as error:
            ended = Ended.REFUSED if isinstance(error, AnygameError) else Ended.RAISED
            return cls(ended, error=explain(error), short_of_memory=is_short_of_memory(error))

    @property
    def spoils_worker(self) -> bool:
        return self.ended in (Ended.RAISED, Ended.DIED)

    def unwrap(self) -> Any:
        """The result. Without one, this raises an exception that `of` turns back into this outcome."""
        if self.ended is not Ended.DONE:
            raise Unfinished(self)
        return self.result


class Unfinished(Exception):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.error)
        self.outcome = outcome


def worker_died(cause: str) -> Unfinished:
    return Unfinished(Outcome(Ended.DIED, error=cause))


def report(hear: Hear, **fields: Any) -> None:
    """Pass on these fields of a `Job`, and raise to stop the job if it is no longer wanted."""
    if not hear(Job(**fields)):
        raise Unfinished(Outcome(Ended.CANCELLED))


class Reporter:
    """What a job reports to. Any call may raise to cancel it. Progress goes out every `interval` seconds."""

    def __init__(self, hear: Hear, interval: float = 0) -> None:
        self._hear, self._interval = hear, interval
        self._stage, self._next = "", 0.0

    def progress(self, stage: str, share: float) -> None:
        if stage != self._stage or time.monotonic() >= self._next:
            report(self._hear, stage=stage, progress=share)
            self._stage, self._next = stage, time.monotonic() + self._interval

    def publish(self, **fields: Any) -> None:
        """Show a `draft`, or add `notes`."""
        if any(fields.values()):
            report(self._hear, **fields)


#: Does a job in an empty scratch folder, and returns its result. It is pickled. On a cluster, each `Path` in
#: it arrives as the worker's own copy of that file or folder.
Work = Callable[[Path, Reporter], Any]


@dataclass(frozen=True)
class RequiredModel:
    """What a worker keeps loaded from job to job. It takes a GPU if there is one."""

    key: Hashable
    weights: tuple[str, ...]  # folders and hub ids, which are not sent to a cluster
