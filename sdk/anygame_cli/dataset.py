"""`agr dataset`: a paired set to train a restyler on."""

from __future__ import annotations

import re
from pathlib import Path

import click

from anygame_cli._options import PATH, overwrite_option, pair_size_option, template_option
from anygame_cli._progress import job_progress
from anygame_cli._terminal import say, shell_line
from anygame_cli._workers import raise_failures, worker_options
from anygame_sdk.outputs import claim

_EXAMPLES = """\b
Examples:
  agr dataset -o set --pairs 8 --size 448x256      (a quick look)
  agr dataset videos/ -o set --pairs 2000          (all three sources)
  agr dataset run.agr -o set --mix 100/0/0 --no-samples
  agr dataset -o set --workers 4
  agr dataset videos/ -o set --ray ray://head:10001

\b
Files beside an input are used with it:
  run.target.mp4     a clip's finished pictures (or a folder, run.target)
  street.boxes.csv   a video's boxes, in place of the detector's
  street.toml        descriptions and [caption] lines, as in agr.toml
"""


def _parse_mix(_: click.Context, __: click.Parameter, text: str) -> tuple[float, ...]:
    parts = [part.strip(" %") for part in re.split(r"[/:,]", text)]
    mix = tuple(float(part) for part in parts if re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}", part))
    if len(mix) == len(parts) == 3 and any(mix):
        return mix
    raise click.BadParameter("give three shares, for games, blockouts and footage, as in 31/38/31.")


@click.command("dataset", epilog=_EXAMPLES)
@click.argument("inputs", metavar="[CLIP|VIDEO|FOLDER]...", nargs=-1, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, metavar="FOLDER", help="The set.")
@click.option(
    "--pairs",
    type=click.IntRange(1, 999_999),
    default=100,
    show_default=True,
    metavar="N",
    help="Raise it later to grow the set.",
)
@click.option("--seed", type=int, default=0, show_default=True, metavar="N")
@click.option(
    "--mix",
    default="31/38/31",
    callback=_parse_mix,
    show_default=True,
    metavar="G/B/F",
    help="The shares of games, blockouts and footage.",
)
@pair_size_option
@click.option(
    "--frames",
    type=click.IntRange(1, 1440),
    default=124,
    show_default=True,
    metavar="N",
    help="In a pair, at 24 a second.",
)
@click.option(
    "--validation",
    type=click.IntRange(0, 50),
    default=10,
    show_default=True,
    metavar="PERCENT",
    help="The share of pairs that come from held-out games.",
)
@click.option("--hold-out", multiple=True, metavar="GAME", help="A game for validation. Repeat it for more.")
@click.option("--no-samples", is_flag=True, help="Leave the sample games out.")
@click.option("--detector", metavar="FOLDER|NAME", help="For footage.  [default: facebook/detr-resnet-50]")
@template_option
@worker_options
@overwrite_option
def command(
    inputs: tuple[Path, ...],
    output: Path,
    pairs: int,
    seed: int,
    mix: tuple[float, ...],
    size: tuple[int, int],
    frames: int,
    validation: int,
    hold_out: tuple[str, ...],
    no_samples: bool,
    detector: str | None,
    template_path: Path | None,
    ray: str | None,
    workers: int | None,
    overwrite: bool,
) -> None:
    """Build pairs of a blockout and its finished video, with captions. Run it again to resume.

    Pairs come from the sample games and your recorded clips, from scripted blockouts, and from your videos of
    real scenes.
    """
    from anygame_server.captions import read_template
    from anygame_server.cluster.pair_jobs import pair_jobs
    from anygame_server.cluster.pool import run_in_turn, run_jobs
    from anygame_server.cluster.report import BatchReport
    from anygame_server.datasets import DatasetError, building, create_dataset
    from anygame_server.datasets.inputs import find_inputs
    from anygame_server.datasets.recipe import DETECTOR, SAMPLES, DatasetRecipe, plan

    with (
        claim(output, names=()),
        job_progress(str(output), "Stopped. Finished pairs are kept: run it again to go on.") as report,
    ):
        report("Reading the inputs" if inputs else "Planning", 0)
        recipe, notes = building.as_installed(
            DatasetRecipe(
                seed,
                mix,
                validation / 100,
                tuple(sorted(set(hold_out))),
                () if no_samples else SAMPLES,
                detector=detector or DETECTOR,
                inputs=find_inputs(inputs),
                template=read_template(template_path).text or None,
            )
        )
        orders = plan(recipe, frames, pairs)
        for note in (*notes, *building.shortfalls(recipe, orders, frames, pairs)):
            click.echo(f"Note: {note}", err=True)
        if not orders:
            raise DatasetError("There is nothing to make pairs from. Give clips or videos, or change --mix.")
        dataset = create_dataset(
            output, frames=frames, size=size, recipe=recipe.settings(), among_others=overwrite
        )
        jobs, batch_report = pair_jobs(dataset, orders), BatchReport("Pair", say)
        if ray is None and workers is None:
            run_in_turn(jobs, batch_report, report)
        else:
            run_jobs(jobs, batch_report, report, ray, workers)
    click.echo("\n".join(building.account(dataset)))
    raise_failures(batch_report.complaints())
    if not dataset.pairs():
        raise DatasetError(
            "No pair could be made. Give unbroken shots with people, vehicles or animals in view."
        )
    click.echo("Next: " + shell_line("agr", "train", "restyler", output, "-o", "run"))
