"""Loads H3 for playback, in the way that a memory preset says."""

from __future__ import annotations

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
    # diffusers may run the language head, but reads only hidden states.
    pipeline.text_encoder.lm_head = torch.nn.Identity()
    # The vision tower is small. The audio VAE never runs.
    qwen = pipeline.text_encoder.model
    qwen.visual.to(device)
    for name, network, offload in (
        ("text_encoder", qwen.language_model, offload_layers),
        ("transformer_ref", pipeline.transformer_ref, offload_blocks),
        ("vae", pipeline.vae, offload_layers),
    ):
        if name in preset.offloaded:
            offload(network, device)
        else:
            network.to(device)
    return pipeline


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
