"""Finding jobs again: a server's, or those that commands on this machine have left behind."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from anygame_sdk.client import connect
from anygame_sdk.client.embedded import STORE_FILE, job_folders
from anygame_sdk.client.jobs import JobClient, JobOptions
from anygame_sdk.errors import ServerError
from anygame_sdk.names import printable
from anygame_sdk.proto.render_pb2 import Job
from anygame_sdk.shell import shell_line

SHORT_ID = 8


@contextmanager
def held_jobs(server: str | None, options: JobOptions | None = None) -> Iterator[list[tuple[JobClient, Job]]]:
    """Each job, with a client of its server. A job that was left here has a server of its own."""
    with ExitStack() as stack:
        folders = [None] if server else [it for it in job_folders() if (it / STORE_FILE).exists()]
        clients = [stack.enter_context(connect(server, folder=folder, options=options)) for folder in folders]
        yield [(client, job) for client in clients for job in client.jobs()]


def find_job(job_id: str, held: list[tuple[JobClient, Job]], server: str | None) -> tuple[JobClient, Job]:
    start = job_id.strip().lower()
    found = [(client, job) for client, job in held if start and job.id.startswith(start)]
    if len(found) > 1:
        raise ServerError(f"{len(found)} jobs have an id that starts with {job_id!r}. Give more of it.")
    if not found:
        hint = f"`agr jobs --server {server}` lists them." if server else "If it is a server's, add --server."
        raise ServerError(f"There is no job {job_id!r}. {hint}")
    return found[0]


def follow_job(
    job_id: str,
    server: str | None,
    output: str | None,
    overwrite: bool,
    on_progress: Callable[[str, float], None],
    on_note: Callable[[str], None],
    on_job: Callable[[Job], None],
) -> tuple[Job, list[str]]:
    """Wait for a job, and save its result if there is an `output`. Ctrl-C leaves it running."""
    with held_jobs(server, JobOptions(on_job=on_job, cancels=lambda error: False)) as held:
        client, job = find_job(job_id, held, server)
        try:
            return job, client.follow(
                job, output, overwrite=overwrite, on_progress=on_progress, on_note=on_note
            )
        except KeyboardInterrupt:
            client.leave_running()
            raise


def jobs_line(verb: str, job: Job, server: str | None, *words: str) -> str:
    place = ["--server", server] if server else []
    return printable(shell_line("agr", "jobs", verb, job.id[:SHORT_ID], *words, *place))
