"""What the commands that run a job share: their options, and what each way of stopping them means."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING

import click

from anygame_cli._options import together
from anygame_cli._terminal import duration
from anygame_sdk.play.ending import raising_when_terminated

if TYPE_CHECKING:
    from anygame_cli._progress import Bar
    from anygame_sdk.api import Receipt

server_option = click.option("--server", metavar="HOST:PORT", help="A running `agr serve` to use.")
job_options = together(
    server_option,
    click.option("--detach", is_flag=True, help="Submit the job and leave. `agr jobs` fetches it later."),
    click.option(
        "--fresh", is_flag=True, help="Do the work even if the server has an identical job's result."
    ),
)


class Terminated(KeyboardInterrupt):
    """A polite kill, as when the machine shuts down."""


def terminate_as_interrupt() -> AbstractContextManager[None]:
    """Lets a polite kill or a closed terminal tidy up as Ctrl-C does."""
    return raising_when_terminated(Terminated())


def keep_job(bar: Bar | None, error: BaseException) -> bool:
    """Only Ctrl-C cancels a job. With its `bar`, a user at a terminal is asked before long work is lost."""
    from anygame_sdk.client.embedded import WORTH_SECONDS

    if not isinstance(error, KeyboardInterrupt) or isinstance(error, Terminated):
        return True
    if bar and bar.seconds_worked >= WORTH_SECONDS and sys.stdin.isatty() and sys.stderr.isatty():
        bar.stop()
        question = f"This job has run for {duration(bar.seconds_worked)}. Let it finish in the background?"
        with suppress(click.Abort):
            return click.confirm(f"{question} (Ctrl-C cancels it)", default=True, err=True)
    return False


def print_receipt(receipt: Receipt) -> None:
    written = [f"Wrote {' and '.join(map(str, receipt.written))}"] if receipt.written else []
    click.echo("\n".join([*receipt.notes, *written]))
