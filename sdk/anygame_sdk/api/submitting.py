"""One restyle or fit as a job: what becomes of it when its caller leaves, and the way back to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from anygame_sdk.api import Receipt
from anygame_sdk.client import connect, embedded
from anygame_sdk.client.held_jobs import SHORT_ID, jobs_line
from anygame_sdk.client.jobs import JobClient, JobOptions
from anygame_sdk.errors import AnygameError
from anygame_sdk.names import printable
from anygame_sdk.proto.render_pb2 import Job


@dataclass
class Submitting:
    output: str | Path
    server: str | None
    detach: bool
    fresh: bool
    on_job: Callable[[Job], None]
    keep_job: Callable[[BaseException], bool]
    _job: Job | None = None
    _is_kept: bool = False  # its server or its folder outlasts the caller, and it has not been cancelled

    @contextmanager
    def connected(self, models: Mapping[str, object]) -> Iterator[JobClient]:
        """An error that leaves the job behind gets a note that says how to reach it."""
        options = JobOptions(fresh=self.fresh, detach=self.detach, on_job=self._see, cancels=self._cancels)
        folder = None if self.server else embedded.job_folder(self.output, models)
        self._is_kept = bool(self.server or folder)
        try:
            with connect(self.server, models, folder=folder, options=options) as self._client:
                yield self._client
        except BaseException as error:
            for note in self._way_back():
                error.add_note(note)
            raise

    def receipt(self, notes: list[str], preview: Path | None = None) -> Receipt:
        if self.detach and self._job:
            return Receipt([*notes, *self._way_back()], job_id=self._job.id)
        return Receipt(notes, [Path(self.output), *filter(None, [preview])])

    def _see(self, job: Job) -> None:
        self._job = job
        self.on_job(job)

    def _cancels(self, error: BaseException) -> bool:
        if isinstance(error, AnygameError):  # the server is out of reach
            return False
        self._is_kept = self._is_kept and self.keep_job(error)
        if self._is_kept and self._job and self._job.seconds_worked >= embedded.WORTH_SECONDS:
            self._client.leave_running()
        return not self._is_kept

    def _way_back(self) -> Iterator[str]:
        job = self._job
        if job and self._is_kept and job.state not in (job.STATE_FAILED, job.STATE_CANCELLED):
            yield f"Job {printable(job.id[:SHORT_ID])} is kept. To wait for it and save its result:"
            yield f"  {jobs_line('fetch', job, self.server, '-o', str(self.output))}"
            if job.state != job.STATE_DONE:
                yield f"To stop it:\n  {jobs_line('cancel', job, self.server)}"
