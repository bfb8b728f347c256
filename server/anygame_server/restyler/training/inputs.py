"""The pairs and the base model of a run. Whatever can be refused is refused before the download."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from anygame_server.datasets import Dataset, DatasetError, open_dataset
from anygame_server.datasets.building import from_clips
from anygame_server.devices import gpu_memory
from anygame_server.restyler.h3.layout import CHUNK, FPS, HUB_ID, REPOSITORY, TAIL, trained_at
from anygame_server.restyler.h3.licence import require_licence
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.restyler.weights import GB, Weights
from anygame_server.training import TrainingError, TrainingRun

_LEAST_GPU = 70 * GB  # each GPU holds 52 GB of text encoder while it encodes
_SIDE_MULTIPLE = 32
_MOST_FRAMES = 345


def gather(
    sources: Mapping[Path, Path | None],
    model: str | None,
    licence_accepted: bool,
    recipe: LoraRecipe,
    run: TrainingRun,
    tell: Callable[[str], None],
) -> tuple[Dataset, Path]:
    """A set and the model's folder. `sources` is one set, or clips with their finished pictures or None."""
    weights = Weights(model or HUB_ID, REPOSITORY)
    _require_gpu(weights, run)
    require_licence(weights, licence_accepted)
    with run.processes.main_process_first():
        dataset, notes = _paired_set(sources, weights, run)
        _require_trainable(dataset)
        if (steps := recipe.steps(len(dataset.pairs("train")))) <= recipe.warmup:
            notes.append(
                f"The run ends at step {steps}, within its warm-up of {recipe.warmup}, so it will learn "
                "little. Raise --epochs, or lower --warmup or --batch."
            )
        if weights.full_size and not run.accelerator().is_fsdp2:
            notes.append(
                "Without FSDP each GPU holds 77 GB of weights and optimiser, and will probably run out of "
                "memory. docs/training.md has the command that shards them."
            )
        if run.processes.is_main_process and notes:
            tell("\n".join(notes))
        return dataset, weights.fetch(lambda stage, share: run.report(f"H3: {stage}", share))


def _paired_set(
    sources: Mapping[Path, Path | None], weights: Weights, run: TrainingRun
) -> tuple[Dataset, list[str]]:
    if (first := next(iter(sources))).is_dir():
        return open_dataset(first), []
    usual = trained_at(weights)
    size = usual["canvas_max_pixels"] // usual["canvas_short_edge"], usual["canvas_short_edge"]
    return from_clips(
        run.folder / "set", sources, frames=usual["window_frames"], size=size, progress=run.report
    )


def _require_gpu(weights: Weights, run: TrainingRun) -> None:
    memory = gpu_memory(run.device)
    if weights.full_size and memory < _LEAST_GPU:
        has = f"This one has {memory / GB:.0f} GB" if memory else "PyTorch finds none here"
        raise TrainingError(
            f"Training on {weights.source} needs NVIDIA GPUs of 80 GB. {has}, so nothing was downloaded. "
            "`agr fit` learns a look on any laptop, and --preset compact checks this recipe on a CPU."
        )


def _require_trainable(dataset: Dataset) -> None:
    width, height = dataset.size
    fits = dataset.frames % CHUNK == TAIL and CHUNK < dataset.frames <= _MOST_FRAMES and dataset.fps == FPS
    if (
        not fits
        or width % _SIDE_MULTIPLE
        or height % _SIDE_MULTIPLE
        or max(width, height) > 4 * min(width, height)
    ):
        raise DatasetError(
            f"{dataset.folder} has {dataset.frames} frames of {width}x{height} at {dataset.fps} fps. "
            f"H3 takes 22, 39, 56 ... {_MOST_FRAMES} frames at {FPS} fps, with sides that are multiples of "
            f"{_SIDE_MULTIPLE} and within 4:1. Build the set again, such as with 124 frames of 1344x768."
        )
    if not dataset.pairs("train"):
        raise DatasetError(f"{dataset.folder} has no training pairs. Add some with `agr dataset`.")
