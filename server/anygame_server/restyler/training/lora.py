"""From a paired set and a frozen H3 to a LoRA file."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig
from peft.helpers import disable_input_dtype_casting

from anygame_server.datasets import Dataset
from anygame_server.devices import gpu_memory
from anygame_server.restyler.h3.pipeline import Pipeline, load_pipeline
from anygame_server.restyler.training.cache import EncodedPairs, fingerprint
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.restyler.training.task import RestyleTask
from anygame_server.training import TrainingRun, TrainingStage, train
from anygame_server.training.checkpoint import Checkpoint, write_tensors

LORA_FILE = "lora.safetensors"
_LAYERS = r"transformer_blocks\.\d+\.(attn\.(to_q|to_k|to_v|to_out\.0)|ff\.net\.(0\.proj|2))"
_BLOCK_AT_WORK = 33  # times its input, as tests/benchmarks/gpu_memory.py counts
_USABLE = 0.85  # of a GPU's memory


def train_lora(dataset: Dataset, weights: Path, recipe: LoraRecipe, run: TrainingRun) -> list[float]:
    """Write `LORA_FILE` into the run's folder. Returns the loss of each step taken now."""
    cache = EncodedPairs(dataset, weights, recipe.anchor_share, run)
    pipeline = prepare(cache, weights, run)
    add_lora(pipeline.transformer_ref, recipe, run)
    offload = recipe.offload or _needs_offload(pipeline, cache, run)
    task = RestyleTask(pipeline, cache, fingerprint(weights, ["transformer_ref"]), run, offload=offload)
    steps = recipe.steps(len(task.pairs))
    stage = TrainingStage(
        "lora", steps, {"lora": recipe.rate}, recipe.batch, recipe.warmup, recipe.weight_decay
    )
    with disable_input_dtype_casting(task.model):  # or peft would copy every input to float32
        losses = train(task, stage, run)
    if run.processes.is_main_process:  # the checkpoint has whole tensors, where the model may have shards
        _write_lora(Checkpoint.read(run.checkpoint(stage)), run.folder / LORA_FILE)
    return losses


def prepare(cache: EncodedPairs, weights: Path, run: TrainingRun) -> Pipeline:
    """Fill the cache, and only then load the transformer: it and the encoders do not fit one GPU."""
    cache.fill()
    run.processes.wait_for_everyone()
    run.report("Loading the transformer", 0)
    return load_pipeline(weights, dtype=run.dtype, without=["text_encoder"])


def add_lora(transformer: Any, recipe: LoraRecipe, run: TrainingRun) -> None:
    # Loading left some layers in float32. They compute in it, as when sampling, which has no autocast.
    for layer in transformer.children():
        if all(tensor.dtype == torch.float32 for tensor in layer.parameters()):
            layer.forward = torch.autocast(run.device.type, enabled=False)(layer.forward)
    torch.manual_seed(run.seed)
    transformer.add_adapter(LoraConfig(r=recipe.rank, lora_alpha=recipe.rank, target_modules=_LAYERS))
    if recipe.gradient_checkpointing:
        transformer.enable_gradient_checkpointing()


def _needs_offload(pipeline: Pipeline, cache: EncodedPairs, run: TrainingRun) -> bool:
    """Whether the GPU lacks room for every block's input, beside its weights and one block at work."""
    if not (memory := gpu_memory(run.device)):
        return False
    example, transformer = cache.example(cache.pairs[0], cache.anchor_share > 0), pipeline.transformer_ref
    latents = sum(each[0, 0].numel() for each in (example.target, *example.references))
    rows = latents // math.prod(pipeline.patch_size) + len(example.text_tags) + len(example.sound)
    inputs = rows * transformer.config.hidden_size * run.dtype.itemsize
    weights = sum(  # those that learn are float32, with a gradient and two moments
        16 * each.numel() if each.requires_grad else each.nbytes for each in transformer.parameters()
    )
    shards = run.processes.num_processes if run.accelerator().is_fsdp2 else 1
    return inputs * (transformer.config.num_layers + _BLOCK_AT_WORK) + weights / shards > _USABLE * memory


def _write_lora(checkpoint: Checkpoint, path: Path) -> None:
    """In diffusers' keys. With no alpha recorded, loaders take it to be the rank, which it is."""
    tensors = {
        f"transformer_ref.{name.replace('.default.', '.')}": tensor
        for name, tensor in checkpoint.weights.items()
        if ".lora_" in name
    }
    write_tensors(path, tensors, {"format": "pt"})
