"""Loads H3 for playback, in the way that a memory preset says."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import diffusers
import torch
import transformers

from anygame_server.restyler.h3.lora import load_lora, read_lora
from anygame_server.restyler.h3.pipeline import Pipeline, load_pipeline
from anygame_server.restyler.hardware import MemoryPreset
from anygame_server.restyler.networks import offload_blocks, offload_layers
from anygame_server.restyler.weights import Weights

_ROWS_AT_ONCE = 8192


def load_onto(device: str, preset: MemoryPreset, weights: Weights, lora: Path | None) -> Pipeline:
    if lora:  # find a misfit now, and not after minutes of loading
        with torch.device("meta"):
            config = weights.json("transformer_ref/config.json")
            empty = diffusers.MiniMaxH3Transformer3DModel.from_config(config)
        read_lora(lora, empty)
    dtype = torch.bfloat16 if weights.full_size else torch.float32
    pipeline = load_pipeline(weights.fetch(), dtype=dtype, quantization=_int8() if preset.int8 else None)
    if lora:
        load_lora(pipeline, lora)
    pipeline.runs_on = torch.device(device)
    place_text_encoder(pipeline, offloaded="text_encoder" in preset.offloaded)
    transformer = pipeline.transformer_ref
    split_feed_forward(transformer)
    if "transformer_ref" in preset.offloaded:
        offload_blocks(transformer, device)
    else:
        transformer.to(pipeline.device)
    if "vae" not in preset.offloaded:  # or each half visits while it works. The audio VAE never runs
        pipeline.vae.to(pipeline.device)
    return pipeline


def place_text_encoder(pipeline: Pipeline, *, offloaded: bool) -> None:
    """Only one hidden state is read, so the head and the layers after it are dropped: 14 GB of 67."""
    pipeline.text_encoder.lm_head = torch.nn.Identity()
    qwen = pipeline.text_encoder.model
    del qwen.language_model.layers[pipeline.text_encoder_layer + 1 :]  # the last state would be normalised
    qwen.visual.to(pipeline.device)  # it is small
    if offloaded:
        offload_layers(qwen.language_model, str(pipeline.device))
    else:
        qwen.language_model.to(pipeline.device)


def split_feed_forward(transformer: Any) -> None:
    """Its rows are independent. All of a window's at once would take twice the memory of its attention."""
    for block in transformer.transformer_blocks:
        block.ff.forward = partial(_in_parts, block.ff.forward)


def _in_parts(layer: Callable[[torch.Tensor], torch.Tensor], rows: torch.Tensor) -> torch.Tensor:
    return torch.cat([layer(part) for part in rows.split(_ROWS_AT_ONCE, dim=1)], dim=1)


def _int8() -> dict[str, Any]:
    """Only the layers of the repeated blocks. Version 2 tensors can be pinned, which offloading needs."""
    from torchao.quantization import Int8WeightOnlyConfig

    ends = ["proj_in", "audio_proj_in", "norm_out", "proj_out", "audio_proj_out"]
    conditioning = ["context_embedder", "time_embedder", "token_refiner"]
    return {
        "transformer_ref": diffusers.TorchAoConfig(
            Int8WeightOnlyConfig(version=2), modules_to_not_convert=ends + conditioning
        ),
        "text_encoder": transformers.TorchAoConfig(
            Int8WeightOnlyConfig(version=2), modules_to_not_convert=["model.visual", "lm_head"]
        ),
    }
