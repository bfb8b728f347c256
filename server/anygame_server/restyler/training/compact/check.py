"""The whole check: scenes, a base, a LoRA on a new style, and scores on scenes that none of them saw."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from anygame_server.datasets import Dataset, Pair, create_dataset
from anygame_server.datasets.store import Split
from anygame_server.restyler.training.compact.base import train_base
from anygame_server.restyler.training.compact.scenes import (
    BASE_STYLES,
    FRAMES,
    NEW_STYLE,
    PRIMITIVE,
    SIDE,
    ShapeScene,
    ShapeStyle,
)
from anygame_server.restyler.training.compact.scoring import Comparison, compare
from anygame_server.restyler.training.lora import LORA_FILE, train_lora
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.training import Draw, TrainingError, TrainingRun, TrainingStage

_VALIDATION_PAIRS = 4


@dataclass(frozen=True)
class CheckPlan:
    vae_steps: int
    base_pairs: int
    base_steps: int
    lora_pairs: int
    recipe: LoraRecipe
    scored_clips: int


PLAN = CheckPlan(
    vae_steps=1200,
    base_pairs=192,
    base_steps=2400,
    lora_pairs=96,
    recipe=LoraRecipe(rank=16, rate=6e-3, batch=4, epochs=40, anchor_share=0, gradient_checkpointing=False),
    scored_clips=24,
)


def check_recipe(plan: CheckPlan, run: TrainingRun) -> Comparison:
    if run.processes.num_processes > 1:
        raise TrainingError("The compact preset runs in one process. Start it without a launcher.")
    run = replace(run, precision="fp32")  # the solved encoder needs it
    stage = partial(TrainingStage, warmup=50, weight_decay=0.0, betas=(0.9, 0.95))
    base = train_base(
        _paired_set("base", BASE_STYLES, plan.base_pairs, run),
        stage("vae", plan.vae_steps, {"decoder": 4e-3}, batch=1),
        stage("base", plan.base_steps, {"transformer": 4e-3}, batch=3),
        run,
    )
    new_pairs = _paired_set("lora", NEW_STYLE, plan.lora_pairs, run)
    train_lora(new_pairs, base, plan.recipe, run)
    scenes = [ShapeScene(Draw(run.seed, "scored scenes", n).rng) for n in range(plan.scored_clips)]
    return compare(base, run.folder / LORA_FILE, new_pairs, scenes, run)


def _paired_set(stage: str, styles: Mapping[str, ShapeStyle], count: int, run: TrainingRun) -> Dataset:
    """A caption here is one word, the style's name."""
    folder = run.folder / stage / "pairs"
    dataset = create_dataset(
        folder, frames=FRAMES, size=(SIDE, SIDE), recipe={"seed": run.seed, "pairs": count}
    )
    names, total = list(styles), count + _VALIDATION_PAIRS
    for index in range(total):
        run.report("Drawing scenes", index / total)
        if not dataset.has(index):
            scene, name = ShapeScene(Draw(run.seed, f"{stage} scenes", index).rng), names[index % len(names)]
            split: Split = "train" if index < count else "validation"
            pair = Pair(index=index, source="blockouts", game=f"scene {index}", split=split, caption=name)
            videos = {"primitive": scene.draw(PRIMITIVE), "target": scene.draw(styles[name])}
            dataset.add(pair, videos, lossless=True)
    return dataset
