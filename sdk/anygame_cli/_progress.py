"""The progress bar, and a quiet end on Ctrl-C."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TaskProgressColumn, TextColumn
from rich.text import Text

from anygame_cli._jobs import terminate_as_interrupt
from anygame_cli._terminal import duration, printable

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2 import Job


class Bar:
    """Takes a stage and a share. It shows a bar on a terminal, or else a line for each stage."""

    def __init__(self) -> None:
        console, self._time_left = Console(stderr=True), _TimeLeft()
        self.seconds_worked = 0.0  # by a job on a server
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        self._bar = Progress(*columns, self._time_left, console=console, transient=True)
        self._task, self._stages = self._bar.add_task("Starting", total=None), {""}
        if console.is_terminal:
            self._bar.start()

    def __call__(self, stage: str, share: float) -> None:
        stage, left = printable(stage), self._time_left.seconds
        if not self._bar.console.is_terminal and stage not in self._stages:
            self._stages.add(stage)
            click.echo(f"{stage}, {duration(left)} left..." if left else f"{stage}...", err=True)
        if share < self._bar.tasks[0].completed:  # uploading, working and saving each count from 0
            self._bar.reset(self._task)
        self._bar.update(self._task, description=stage, completed=share, total=1)

    def see(self, job: Job) -> None:
        """The server's estimate is the better one: a step may take longer than the bar remembers."""
        self.seconds_worked = job.seconds_worked
        self._time_left.seconds = job.seconds_left if job.HasField("seconds_left") else None

    def stop(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


class _TimeLeft(ProgressColumn):
    seconds: float | None = None

    def render(self, task: Task) -> Text:
        seconds = task.time_remaining if self.seconds is None else self.seconds
        return Text(f"{duration(seconds)} left" if seconds else "", style="progress.remaining")


@contextmanager
def job_progress(output: str, stopped: str = "") -> Iterator[Bar]:
    """A `Bar`. On Ctrl-C it says the interrupt's notes, or `stopped`, or that `output` was not written."""
    try:
        with terminate_as_interrupt(), ExitStack() as stack:
            stack.callback((bar := Bar()).stop)
            yield bar
    except KeyboardInterrupt as interrupt:
        notes = "\n".join(getattr(interrupt, "__notes__", ()))
        click.echo(notes or stopped or f"Cancelled. {output} was not written.", err=True)
        raise click.exceptions.Exit(130) from None
