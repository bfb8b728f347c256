"""What the commands that run a job share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TaskProgressColumn, TextColumn
from rich.text import Text

from anygame_cli._terminal import printable
from anygame_sdk.play.ending import raising_when_terminated

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2 import Job

anchor_option = click.option(
    "--anchor",
    type=click.Path(path_type=Path),
    metavar="IMAGE",
    help="Artwork to follow: any picture for a look, or a styled first frame for a diffusion backend.",
)
config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="An agr.toml to use in place of the clip's own.",
)
server_option = click.option(
    "--server", metavar="HOST:PORT", help="A running `agr serve`. Without it, an embedded server is started."
)


def look_file(look: str | None) -> Path | None:
    """The file that --look names, unless it is a bundled look's name."""
    from anygame_sdk.client.style import name_or_file

    return found if isinstance(found := name_or_file(look), Path) else None


def split_pair(text: str, form: str, example: str) -> tuple[str, str]:
    """The two sides of an option's NAME=VALUE. Neither may be empty."""
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise click.BadParameter(f"{text!r} is not {form}. Write it as in {example}.")
    return name, value


def duration(seconds: float) -> str:
    for unit, size, fewest in (("days", 86400, 2), ("h", 3600, 3), ("min", 60, 1.5)):
        if seconds >= fewest * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


class Terminated(KeyboardInterrupt):
    """A polite kill, as when the machine shuts down."""


def terminate_as_interrupt() -> AbstractContextManager[None]:
    """Lets a polite kill or a closed terminal tidy up as Ctrl-C does."""
    return raising_when_terminated(Terminated())


class Bar:
    """Takes a stage and a share. It shows a bar on a terminal, or else a line for each stage."""

    def __init__(self) -> None:
        console, self._time_left = Console(stderr=True), _TimeLeft()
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
def job_progress(output: str, salvage: Callable[[], str | None] = lambda: None) -> Iterator[Bar]:
    """A `Bar`, and a quiet end on Ctrl-C. Then `salvage` may save something of the output, and say what."""
    try:
        with terminate_as_interrupt(), ExitStack() as stack:
            stack.callback((bar := Bar()).stop)
            yield bar
    except KeyboardInterrupt:
        click.echo(salvage() or f"Cancelled. {output} was not written.", err=True)
        raise click.exceptions.Exit(130) from None
