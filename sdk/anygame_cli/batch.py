"""`agr batch`: many restyles from one file, on this machine or on a Ray cluster."""

from __future__ import annotations

from pathlib import Path

import click

from anygame_cli._options import PATH, licence_option, overwrite_option, settings_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import say
from anygame_cli._workers import raise_failures, worker_options

_EXAMPLES = """\b
Examples:
  agr batch jobs.jsonl
  agr batch jobs.jsonl --check
  agr batch jobs.jsonl --backend vace --set steps=20 --ray ray://head:10001

\b
Each line is a job. Its keys are the options of agr restyle:
  {"clip": "run.agr", "out": "neon.mp4", "look": "neon"}
  {"clip": "run.agr", "out": "oil.mp4", "backend": "vace", "prompt": "oil paint"}
"""


@click.command("batch", epilog=_EXAMPLES)
@click.argument("path", metavar="jobs.jsonl", type=PATH)
@click.option("--check", is_flag=True, help="Check every job, and run none.")
@click.option("--again", is_flag=True, help="Also make the outputs that are already there.")
@click.option(
    "--backend",
    default="",
    metavar="NAME",
    help="For lines that name no backend and no look.  [default: h3 with a caption, else look]",
)
@click.option("--model", default="", metavar="FOLDER|NAME", help="Weights, for lines that name none.")
@settings_option("steps=20", "A setting for lines that lack it, such as steps=20. Repeat it for more.")
@licence_option
@worker_options
@overwrite_option
def command(
    path: Path,
    check: bool,
    again: bool,
    backend: str,
    model: str,
    settings: dict[str, str],
    accepted: bool,
    ray: str | None,
    workers: int | None,
    overwrite: bool,
) -> None:
    """Restyle many clips from a jobs file. Run it again to resume."""
    from anygame_sdk.client.style import located
    from anygame_server.cluster.batch import Defaults, plan_batch
    from anygame_server.cluster.pool import run_jobs
    from anygame_server.cluster.report import BatchReport
    from anygame_server.cluster.restyle_jobs import restyle_job

    shared = located(({"weights": model} if model else {}) | settings, Path.cwd())
    batch_report = BatchReport("Line", say)
    with job_progress(str(path), "Stopped. Finished outputs are kept: run it again to go on.") as report:
        plan = plan_batch(path, Defaults(backend, shared, accepted), report, again=again, overwrite=overwrite)
        for line, note in plan.notes.items():
            batch_report.tell(line, [note])
        for line, reason in plan.hopeless.items():
            batch_report.refuse(line, reason)
        if not check:
            jobs = [
                restyle_job(job, lambda out: say(f"Wrote {out}"), overwrite=overwrite) for job in plan.waiting
            ]
            run_jobs(jobs, batch_report, report, ray, workers)
    made = f"{len(plan.waiting)} to make" if check else f"{batch_report.done} made"
    click.echo(f"{made}, {len(plan.finished)} already there, {len(batch_report.failures)} failed.")
    raise_failures(batch_report.complaints())
