"""`agr jobs`: the restyles and fits that a server holds."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from anygame_cli._jobs import Bar, duration, job_progress
from anygame_cli._options import overwrite_option
from anygame_cli._submitting import SHORT_ID, jobs_line, say
from anygame_cli._terminal import printable
from anygame_sdk.errors import ServerError

if TYPE_CHECKING:
    from anygame_sdk.client.jobs import JobClient, JobOptions
    from anygame_sdk.proto.render_pb2 import Job

_EXAMPLES = """Without --server, these are the jobs that commands on this machine have left behind: by
--detach, a kill or a crash. An ID may be cut short.

\b
Examples:
  agr jobs
  agr jobs --server 127.0.0.1:7654
  agr jobs watch 3f9a01bc
  agr jobs fetch 3f9a01bc -o run.mp4
  agr jobs cancel 3f9a01bc
"""
_USUAL_OUTPUTS = ("styled.mp4", "styled", "mine.look")  # by product


def _inherit(context: click.Context, parameter: click.Parameter, value: object) -> object:
    """So that an option may come before a subcommand or after it."""
    return value or context.parent.params.get(parameter.name or "") if context.parent else value


_server_option = click.option(
    "--server", metavar="HOST:PORT", callback=_inherit, help="A running `agr serve`."
)
_json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_inherit, help="Print the list as JSON."
)


@click.group("jobs", epilog=_EXAMPLES, invoke_without_command=True)
@_server_option
@_json_option
@click.pass_context
def command(context: click.Context, server: str | None, as_json: bool) -> None:
    """List, watch, fetch and cancel restyles and fits."""
    if context.invoked_subcommand is None:
        context.invoke(list_jobs, server=server, as_json=as_json)


@command.command("list", epilog="\b\nExamples:\n  agr jobs list --server 127.0.0.1:7654 --json")
@_server_option
@_json_option
def list_jobs(server: str | None, as_json: bool) -> None:
    """List the jobs, oldest first. `agr jobs` alone does the same."""
    with _holders(server) as holders:
        jobs = sorted((job for _, job in holders), key=lambda job: job.submitted)
    if as_json:
        click.echo(json.dumps([_facts(job) for job in jobs], indent=2))
    elif jobs:
        click.echo(_table(jobs))
    else:
        click.echo(
            "No jobs." if server else "No jobs were left here. For a server's, add --server HOST:PORT."
        )


@command.command(epilog="\b\nExamples:\n  agr jobs watch 3f9a01bc --server 127.0.0.1:7654")
@click.argument("job_id", metavar="ID")
@_server_option
def watch(job_id: str, server: str | None) -> None:
    """Show a job's progress until it ends. Ctrl-C leaves it running."""
    job = _follow(job_id, server, None)
    output = _USUAL_OUTPUTS[job.product]
    click.echo(f"Done. Save its result with: {jobs_line('fetch', job, server, '-o', output)}")


@command.command(epilog="\b\nExamples:\n  agr jobs fetch 3f9a01bc -o run.mp4 --server 127.0.0.1:7654")
@click.argument("job_id", metavar="ID")
@click.option("-o", "--output", required=True, metavar="VIDEO|FOLDER|FILE.look", help="Where to save it.")
@_server_option
@overwrite_option
def fetch(job_id: str, output: str, server: str | None, overwrite: bool) -> None:
    """Wait for a job and save its result. Ctrl-C leaves it running."""
    _follow(job_id, server, output, overwrite)
    click.echo(f"Wrote {output}")


@command.command(epilog="\b\nExamples:\n  agr jobs cancel 3f9a01bc 77e2 --server 127.0.0.1:7654")
@click.argument("job_ids", metavar="ID...", nargs=-1, required=True)
@_server_option
def cancel(job_ids: tuple[str, ...], server: str | None) -> None:
    """Stop jobs that are waiting or running."""
    with _holders(server) as holders:
        for client, job in [_named(job_id, holders, server) for job_id in job_ids]:
            state = _state(client.cancel(job.id))
            outcome = "is cancelled" if state == "cancelled" else f"had already ended: {state}"
            click.echo(f"Job {printable(job.id[:SHORT_ID])} {outcome}.")


def _follow(job_id: str, server: str | None, output: str | None, overwrite: bool = False) -> Job:
    from anygame_sdk.client.jobs import JobOptions

    bar: Bar
    options = JobOptions(on_job=lambda job: bar.see(job), cancels=lambda error: False)
    with (
        job_progress("", lambda: "Stopped waiting. The job goes on.") as bar,
        _holders(server, options) as held,
    ):
        client, job = _named(job_id, held, server)
        try:
            notes = client.follow(job, output, overwrite=overwrite, on_progress=bar, on_note=say)
        except KeyboardInterrupt:
            client.leave_running()
            raise
    for note in notes:
        click.echo(printable(note))
    return job


@contextmanager
def _holders(server: str | None, options: JobOptions | None = None) -> Iterator[list[tuple[JobClient, Job]]]:
    """Each job, with a client of its server. A job that was left here has a server of its own."""
    from anygame_sdk.client import connect
    from anygame_sdk.client.embedded import job_folders
    from anygame_server.service.store import STORE_FILE

    with ExitStack() as stack:
        folders = [None] if server else [it for it in job_folders() if (it / STORE_FILE).exists()]
        clients = [stack.enter_context(connect(server, folder=folder, options=options)) for folder in folders]
        yield [(client, job) for client in clients for job in client.jobs()]


def _named(job_id: str, holders: list[tuple[JobClient, Job]], server: str | None) -> tuple[JobClient, Job]:
    start = job_id.strip().lower()
    found = [(client, job) for client, job in holders if start and job.id.startswith(start)]
    if len(found) > 1:
        raise ServerError(f"{len(found)} jobs have an id that starts with {job_id!r}. Give more of it.")
    if not found:
        hint = f"`agr jobs --server {server}` lists them." if server else "If it is a server's, add --server."
        raise ServerError(f"There is no job {job_id!r}. {hint}")
    return found[0]


def _state(job: Job) -> str:
    return "expired" if job.expired else str(job.State.Name(job.state)).removeprefix("STATE_").lower()


def _facts(job: Job) -> dict[str, object]:
    names = "title", "label", "stage", "progress", "submitted", "seconds_worked", "reused", "error"
    left = job.seconds_left if job.HasField("seconds_left") else None
    return {
        "id": job.id,
        "state": _state(job),
        **{name: getattr(job, name) for name in names},
        "seconds_left": left,
    }


def _table(jobs: list[Job]) -> str:
    rows = [("ID", "STATE", "AGE", "JOB", "FILES", "")]
    for job in jobs:
        age = duration(max(time.time() - job.submitted, 0))
        rows.append((job.id[:SHORT_ID], _state(job), age, job.title, job.label, _news(job)))
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _news(job: Job) -> str:
    if job.state == job.STATE_DONE:
        return "reused" if job.reused else f"took {duration(job.seconds_worked)}"
    if job.state in (job.STATE_FAILED, job.STATE_CANCELLED):
        return job.error
    left = f", {duration(job.seconds_left)} left" * job.HasField("seconds_left")
    return f"{job.progress:.0%}{left}: {job.stage}" if job.progress else job.stage
