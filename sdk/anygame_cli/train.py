"""`agr train`. Each subcommand is the `command` of the module `train_<name>`, loaded on demand."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from anygame_cli._groups import LazyGroup
from anygame_cli._options import PATH, finite, overwrite_option, size_option, target_option, together
from anygame_cli._progress import job_progress
from anygame_sdk.extras import require_extra
from anygame_sdk.outputs import claim, refuse_inputs

if TYPE_CHECKING:
    from anygame_server.training import TrainingRun

_MODELS = ("restyler", "framediffuser", "inverse")
_EXAMPLES = """\b
Examples:
  agr train framediffuser run.agr --target finished.mp4 -o model
  agr train inverse run.agr --target finished.mp4 -o inverse
  agr train restyler --preset compact -o check
"""


#: What the per-frame models learn from.
frames_options = together(
    click.argument("paths", metavar="CLIP|FOLDER...", nargs=-1, required=True, type=PATH),
    target_option,
    click.option(
        "--validation",
        type=PATH,
        metavar="CLIP|FOLDER",
        help="Other play, with its finished pictures. By default FOLDER/validation, or else the last frames.",
    ),
    size_option("512x288", help="What frames are stretched to; multiples of 8."),
    click.option(
        "--preset",
        type=click.Choice(["sd15", "compact"]),
        default="sd15",
        show_default=True,
        help="sd15 adapts Stable Diffusion 1.5, and needs a GPU. compact is a small model, for a CPU.",
    ),
)
#: What every model shares. Take them as `**shared` and hand them to `training_run`.
run_options = together(
    click.option(
        "-o",
        "--output",
        required=True,
        type=click.Path(file_okay=False, path_type=Path),
        metavar="FOLDER",
        help="For the result, checkpoints and logs. The same command resumes what it finds there.",
    ),
    click.option(
        "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Fixes all chance."
    ),
    click.option(
        "--micro-batch",
        type=click.IntRange(min=1),
        metavar="N",
        help="The most samples in one pass. Fewer need less memory, and the result is the same.",
    ),
    click.option(
        "--precision",
        type=click.Choice(["auto", "fp32", "bf16"]),
        default="auto",
        help="What passes compute in. By default bf16 on a GPU that has it.",
    ),
    click.option(
        "--save-every",
        type=click.FloatRange(min=0),
        callback=finite,
        default=5,
        show_default=True,
        metavar="MINUTES",
        help="The time between checkpoints. Ctrl-C saves one too.",
    ),
    click.option(
        "--validations",
        type=click.IntRange(min=0),
        default=10,
        show_default=True,
        metavar="N",
        help="How many times each stage is validated.",
    ),
    overwrite_option,
)


def paired(paths: tuple[Path, ...], targets: tuple[Path, ...]) -> list[tuple[Path, Path | None]]:
    """Each clip with its --target, if any were given."""
    if targets and len(targets) != len(paths):
        raise click.UsageError(f"Give one --target for each clip: {len(paths)}, not {len(targets)}.")
    return list(zip_longest(paths, targets))


@contextmanager
def training_run(
    inputs: Sequence[str | Path | None], output: Path, save_every: float, overwrite: bool, **shared: Any
) -> Iterator[TrainingRun]:
    """The run that the options describe, with torch seeded, a progress bar and a quiet end on Ctrl-C."""
    refuse_inputs(output, *inputs)
    require_extra("Training", "diffusion")
    with job_progress(str(output), f"Stopped. The same command resumes from {output}.") as report:
        from accelerate.utils import set_seed

        from anygame_server.training.run import RESULT_FILES, TrainingRun

        run = TrainingRun(output, save_minutes=save_every, **shared)
        set_seed(run.seed)
        shown = report if sys.stderr.isatty() else partial(_report_tenths, report)
        is_main = run.processes.is_main_process
        with claim(output if is_main else None, inputs=inputs, overwrite=overwrite, names=RESULT_FILES):
            yield replace(run, report=shown) if is_main else run


def _report_tenths(report: Callable[[str, float], None], stage: str, share: float) -> None:
    """A log file gets a line for each new stage, and one stage of training may take days."""
    tenths = int(share * 10) if stage.startswith("Training") else 0
    report(f"{stage}, {tenths * 10}%" if tenths else stage, share)


@click.group("train", cls=LazyGroup, sections={"Models": _MODELS}, prefix="train_", epilog=_EXAMPLES)
def command() -> None:
    """Train one of the diffusion renderers. Needs the 'diffusion' extra."""
