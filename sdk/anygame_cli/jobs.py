"""`agr jobs`: the restyles and fits that a server holds."""

from __future__ import annotations

import json
import time
from typing import TYPE_CHECKING

import click

from anygame_cli._options import overwrite_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import duration, printable, say, table
from anygame_sdk.client.held_jobs import SHORT_ID, find_job, follow_job, held_jobs, jobs_line

if TYPE_CHECKING:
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
    with held_jobs(server) as holders:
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
    with held_jobs(server) as holders:
        for client, job in [find_job(job_id, holders, server) for job_id in job_ids]:
            state = _state(client.cancel(job.id))
            outcome = "is cancelled" if state == "cancelled" else f"had already ended: {state}"
            click.echo(f"Job {printable(job.id[:SHORT_ID])} {outcome}.")


def _follow(job_id: str, server: str | None, output: str | None, overwrite: bool = False) -> Job:
    with job_progress("", "Stopped waiting. The job goes on.") as bar:
        job, notes = follow_job(job_id, server, output, overwrite, bar, say, bar.see)
    for note in notes:
        click.echo(printable(note))
    return job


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
    return table(rows)


def _news(job: Job) -> str:
    if job.state == job.STATE_DONE:
        return "reused" if job.reused else f"took {duration(job.seconds_worked)}"
    if job.state in (job.STATE_FAILED, job.STATE_CANCELLED):
        return job.error
    left = f", {duration(job.seconds_left)} left" * job.HasField("seconds_left")
    return f"{job.progress:.0%}{left}: {job.stage}" if job.progress else job.stage
