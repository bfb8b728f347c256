"""A command's job: what becomes of it when the command leaves, and what the user is told then."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from anygame_cli._jobs import Bar, Terminated, duration, job_progress, server_option
from anygame_cli._options import together
from anygame_cli._terminal import printable, shell_line
from anygame_sdk.errors import AnygameError

if TYPE_CHECKING:
    from anygame_sdk.client.jobs import JobClient
    from anygame_sdk.proto.render_pb2 import Job

SHORT_ID = 8

job_options = together(
    server_option,
    click.option("--detach", is_flag=True, help="Submit the job and leave. `agr jobs` fetches it later."),
    click.option(
        "--fresh", is_flag=True, help="Do the work even if the server has an identical job's result."
    ),
)


def jobs_line(verb: str, job: Job, server: str | None, *words: str) -> str:
    place = ["--server", server] if server else []
    return printable(shell_line("agr", "jobs", verb, job.id[:SHORT_ID], *words, *place))


def say(note: str) -> None:
    print(note, file=sys.stderr)  # the bar makes room for print alone


class Submitting:
    """Only Ctrl-C cancels the job. Then `salvage` may save something of the output, and say what."""

    def __init__(
        self,
        output: str,
        server: str | None,
        *,
        detach: bool,
        fresh: bool,
        salvage: Callable[[], str | None] | None = None,
    ) -> None:
        self._output, self._server, self._detach, self._fresh = output, server, detach, fresh
        self._salvage = salvage
        self._job: Job | None = None
        self._cancelled = False

    @contextmanager
    def connected(self, models: Mapping[str, object]) -> Iterator[tuple[JobClient, Bar]]:
        from anygame_sdk.client import connect
        from anygame_sdk.client.embedded import job_folder
        from anygame_sdk.client.jobs import JobOptions

        options = JobOptions(fresh=self._fresh, detach=self._detach, on_job=self._see, cancels=self._cancels)
        folder = None if self._server else job_folder(self._output, models)
        self._outlasts = bool(self._server or folder)
        try:
            with (
                job_progress(self._output, self._parting_words) as self._bar,
                connect(self._server, models, folder=folder, options=options) as self._client,
            ):
                yield self._client, self._bar
        except AnygameError as error:
            raise click.ClickException("\n".join(filter(None, [str(error), self._way_back()]))) from None

    def last_line(self, written: str) -> str:
        return (self._detach and self._way_back()) or f"Wrote {written}"

    def _see(self, job: Job) -> None:
        self._job = job
        self._bar.see(job)

    def _cancels(self, error: BaseException) -> bool:
        from anygame_sdk.client.embedded import WORTH_SECONDS

        if not isinstance(error, KeyboardInterrupt) or isinstance(error, Terminated):
            return False
        worked = self._job.seconds_worked if self._job else 0
        can_ask = self._outlasts and not self._salvage and sys.stdin.isatty() and sys.stderr.isatty()
        if worked >= WORTH_SECONDS and can_ask and self._is_to_go_on(worked):
            self._client.leave_running()
            return False
        self._cancelled = True
        return True

    def _is_to_go_on(self, worked: float) -> bool:
        self._bar.stop()
        question = f"This job has run for {duration(worked)}. Let it finish in the background?"
        try:
            return click.confirm(f"{question} (Ctrl-C cancels it)", default=True, err=True)
        except click.Abort:
            return False

    def _parting_words(self) -> str | None:
        words = [self._salvage and self._salvage(), self._way_back()]
        return "\n".join(filter(None, words)) or None

    def _way_back(self) -> str | None:
        """How to reach a job that is not lost."""
        job = self._job
        if not job or job.state in (job.STATE_FAILED, job.STATE_CANCELLED):
            return None
        if self._cancelled or not self._outlasts:
            return None
        lines = [
            f"Job {printable(job.id[:SHORT_ID])} is kept. To wait for it and save its result:",
            f"  {jobs_line('fetch', job, self._server, '-o', self._output)}",
        ]
        if job.state != job.STATE_DONE:
            lines += ["To stop it:", f"  {jobs_line('cancel', job, self._server)}"]
        return "\n".join(lines)
