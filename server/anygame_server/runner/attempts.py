"""One attempt at a job, and whether another follows it."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from anygame_server.runner.work import Ended, Hear, Outcome, Work
from anygame_server.runner.workers import Worker


def attempt(worker: Worker, work: Work, scratch: AbstractContextManager[Path], hear: Hear) -> Outcome:
    """Run `work` in the folder that `scratch` gives. Its block succeeds only if the work does.

    The folder is this process's to remove, since a worker that dies could not.
    """

    def run() -> object:
        with scratch as folder:
            return worker.run(work, folder, hear).unwrap()

    return Outcome.of(run)


@dataclass(frozen=True)
class RetryRule:
    attempts: int
    losses: tuple[Ended, ...]  # the endings that may be bad luck

    def is_loss(self, outcome: Outcome) -> bool:
        return outcome.ended in self.losses

    def allows(self, outcome: Outcome, losses: int, *, memory_was_freed: bool = False) -> bool:
        """Whether to try again. `losses` counts the job's lost attempts, this one included."""
        if self.is_loss(outcome):
            return losses < self.attempts
        return outcome.short_of_memory and memory_was_freed


#: Someone is waiting, and should hear of a backend's error at once.
ON_A_SERVER = RetryRule(2, (Ended.DIED,))
#: Nobody may be watching, and another machine may succeed.
IN_A_BATCH = RetryRule(3, (Ended.DIED, Ended.RAISED))
