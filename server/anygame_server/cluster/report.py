"""What a batch tells its user: which jobs are running or done, and why any failed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from threading import RLock

from anygame_server.backend import Progress
from anygame_server.cluster.batch_job import BatchJob


class BatchReport:
    """Threads may share one. To the user, a job is `noun` and its number, as in "Line 3"."""

    def __init__(self, noun: str, say: Callable[[str], None]) -> None:
        self._noun, self._say = noun, say
        self._running: dict[int, tuple[str, float]] = {}  # stages and shares, the oldest first
        self._told: set[str] = set()
        self._ended = 0
        self._lock = RLock()
        self.done = 0
        self.failures: dict[int, str] = {}

    def advance(self, job: BatchJob, stage: str, share: float) -> None:
        with self._lock:
            self._running[job.number] = f"{job.title}: {stage}" if stage else job.title, share

    def finish(self, job: BatchJob, notes: Iterable[str]) -> None:
        with self._lock:
            self._end(job)
            self.done += 1
            self.tell(job.number, notes)

    def fail(self, job: BatchJob, reason: str) -> None:
        with self._lock:
            self._end(job)
            self.refuse(job.number, reason)

    def refuse(self, number: int, reason: str) -> None:
        """Count a failure that was found before the run."""
        with self._lock:
            self.failures[number] = reason
            self.tell(number, [reason])

    def postpone(self, job: BatchJob, reason: str) -> None:
        with self._lock:
            self._running.pop(job.number, None)
            self._say(f"{self._noun} {job.number}: {reason}")

    def tell(self, number: int, notes: Iterable[str]) -> None:
        for note in notes:
            self.remark(note, f"{self._noun} {number}: ")

    def remark(self, note: str, prefix: str = "") -> None:
        """What has been said once, such as the same casting, is not repeated."""
        with self._lock:
            if note not in self._told:
                self._told.add(note)
                self._say(prefix + note)

    def show_progress(self, progress: Progress, total: int, idle: str = "") -> None:
        """Show the oldest running job, or else `idle`, and the share of `total` jobs that is done."""
        with self._lock:
            running, ended = list(self._running.values()), self._ended
        others = f" (and {len(running) - 1} more)" * (len(running) > 1)
        if stage := running[0][0] + others if running else idle:
            progress(stage, (ended + sum(share for _, share in running)) / total)

    def complaints(self) -> list[str]:
        """A line for each reason, with every job that failed for it."""
        numbers: dict[str, list[int]] = {}
        for number, reason in sorted(self.failures.items()):
            numbers.setdefault(reason, []).append(number)
        return [f"{self._noun}{'s' * (len(own) > 1)} {_in_runs(own)}: {why}" for why, own in numbers.items()]

    def _end(self, job: BatchJob) -> None:
        self._running.pop(job.number, None)
        self._ended += 1


def _in_runs(numbers: Sequence[int]) -> str:
    """As in "1-3, 7"."""
    runs: dict[int, list[int]] = {}
    for place, number in enumerate(numbers):
        runs.setdefault(number - place, []).append(number)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs.values())
