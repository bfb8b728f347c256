"""`agr train restyler`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from anygame_cli._options import finite, licence_option, target_option
from anygame_cli._terminal import shell_line
from anygame_cli.train import paired, run_options, training_run

_EXAMPLES = """docs/training.md gives the hardware, and the command for several GPUs.

\b
Examples:
  agr train restyler pairs -o run --offload    (under `accelerate launch`)
  agr train restyler pairs -o run --model ./MiniMax-H3 --rank 32 --epochs 10
  agr train restyler run.agr --target finished.mp4 -o run --epochs 50
  agr train restyler --preset compact -o check    (a check of the recipe, on a CPU)
"""


def _number(name: str, kind: click.ParamType, text: str) -> Any:
    return click.option(name, type=kind, callback=finite, metavar="N", help=text)


@click.command("restyler", epilog=_EXAMPLES)
@click.argument("paths", metavar="[SET|CLIP...]", nargs=-1, type=click.Path(exists=True, path_type=Path))
@target_option
@click.option(
    "--preset",
    type=click.Choice(["h3", "compact"]),
    default="h3",
    show_default=True,
    help="compact takes no SET. It makes tiny scenes and a tiny base, trains a LoRA on it and scores that.",
)
@click.option("--model", metavar="FOLDER|HUB_ID", help="The frozen base. By default MiniMaxAI/MiniMax-H3.")
@licence_option
@_number("--rank", click.IntRange(1, 1024), "The LoRA's rank: 128 for h3.")
@_number("--rate", click.FloatRange(0, 1, min_open=True), "The peak learning rate: 2e-5 for h3.")
@_number("--warmup", click.IntRange(min=0), "The steps taken to reach it: 100.")
@_number("--batch", click.IntRange(1, 65536), "Samples in a step, over all processes: 16 for h3.")
@_number("--epochs", click.IntRange(min=1), "Passes over the training pairs: 3 for h3.")
@_number(
    "--anchor-share",
    click.FloatRange(0, 1),
    "The share of samples that are shown their first finished frame: 0.5 for h3.",
)
@click.option("--offload", is_flag=True, default=None, help="Keep activations in RAM, to spare the GPU.")
@run_options
def command(
    paths: tuple[Path, ...],
    targets: tuple[Path, ...],
    preset: str,
    model: str | None,
    accepted: bool,
    **options: Any,
) -> None:
    """Train a LoRA for the h3 backend.

    It learns from a SET that `agr dataset` made, or from clips with their finished pictures.
    """
    if preset == "compact" and (paths or model):
        raise click.UsageError("compact makes its own scenes and base. Leave out SET and --model.")
    if preset == "h3" and not paths:
        raise click.UsageError("Name a SET, which `agr dataset` makes, or try --preset compact.")
    if any(path.is_dir() for path in paths) and (len(paths) > 1 or targets):
        raise click.UsageError("A SET comes alone, with no --target. `agr dataset` can mix clips into one.")
    if len(set(paths)) < len(paths):
        raise click.UsageError("A clip is named twice. Name each once.")
    sources = dict(paired(paths, targets))
    names = ("rank", "rate", "warmup", "batch", "epochs", "anchor_share", "offload")
    changes = {name: value for name in names if (value := options.pop(name)) is not None}
    if paths:
        _train(sources, model, accepted, changes, options)
    else:
        _check(changes, options)


def _train(
    sources: dict[Path, Path | None],
    model: str | None,
    accepted: bool,
    changes: dict[str, Any],
    shared: dict[str, Any],
) -> None:
    with training_run([*sources, *sources.values(), model], **shared) as run:
        from anygame_server.restyler.training.inputs import gather
        from anygame_server.restyler.training.lora import LORA_FILE, train_lora
        from anygame_server.restyler.training.recipe import LoraRecipe

        recipe = LoraRecipe(**changes)
        dataset, weights = gather(
            sources, model, accepted, recipe, run, lambda note: click.echo(note, err=True)
        )
        train_lora(dataset, weights, recipe, replace(run, micro_batch=run.micro_batch or 1))
    if run.processes.is_main_process:
        lora, pairs = run.folder / LORA_FILE, len(dataset.pairs("train"))
        use = ["--lora", str(lora), "--set", "lora_scale=1", *(["--model", model] if model else [])]
        click.echo(f"Trained on {pairs} pairs for {recipe.steps(pairs)} steps. Wrote {lora}")
        click.echo(f"Next: agr restyle CLIP -o out.mp4 --backend h3 {shell_line(*use)}")


def _check(changes: dict[str, Any], shared: dict[str, Any]) -> None:
    with training_run([], **shared) as run:
        from anygame_server.restyler.training.compact import check

        plan = replace(check.PLAN, recipe=replace(check.PLAN.recipe, **changes))
        comparison = check.check_recipe(plan, run)
        comparison.write(run.folder)
    click.echo(f"{comparison.table()}\n\nWrote {run.folder / 'check.md'} and {run.folder / 'check.png'}")
    if not comparison.learned:
        raise click.ClickException("The LoRA did not clearly beat both the base and a shuffled reference.")
