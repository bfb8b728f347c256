"""Loads a LoRA whole or not at all. diffusers only logs the tensors that it could not place."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open

from anygame_server.restyler import ModelError
from anygame_server.restyler.h3.pipeline import Pipeline

_ADAPTER = "anygame"
_PARTITIONS = ("transformer.", "transformer_ref.")  # both mean the one transformer that ref2va has


def load_lora(pipeline: Pipeline, path: Path) -> None:
    """`path` is a .safetensors file with the published (musubi-tuner) keys, or with diffusers' own."""
    transformer = pipeline.transformer_ref
    tensors, config = read_lora(path, transformer)
    dtype = transformer.context_embedder.weight.dtype  # the published file is twice the size it needs to be
    tensors = {f"transformer.{key}": tensor.to(dtype) for key, tensor in tensors.items()}
    transformer.load_lora_adapter(tensors, adapter_name=_ADAPTER, metadata=config, low_cpu_mem_usage=True)
    scale_lora(pipeline, 1.0)


def scale_lora(pipeline: Pipeline, scale: float) -> None:
    pipeline.transformer_ref.set_adapters(_ADAPTER, scale)
    pipeline.transformer_ref.requires_grad_(False)


def read_lora(path: Path, transformer: Any) -> tuple[dict[str, torch.Tensor], dict[str, Any] | None]:
    """The tensors by the layer that each fits, and the saved peft config. `transformer` may be empty."""
    refusal = f"The LoRA {path.name} does not fit this model"
    with safe_open(path, "pt") as file:
        if any("dora_scale" in key for key in list(file.keys())):
            raise ModelError(f"{refusal}: it is a DoRA, which diffusers cannot load for H3.")
    try:
        tensors, config = Pipeline.lora_state_dict(
            str(path.parent), weight_name=path.name, use_safetensors=True, return_lora_metadata=True
        )
    except (ValueError, KeyError) as error:
        raise ModelError(f"{refusal}: {str(error)[:300]}") from error
    by_layer = {_unprefixed(key): tensor for key, tensor in tensors.items()}
    if len(by_layer) < len(tensors) or not tensors:
        raise ModelError(f"{refusal}: it must hold the tensors of one transformer.")
    layers = {name: m for name, m in transformer.named_modules() if isinstance(m, torch.nn.Linear)}
    if left := [key for key in by_layer if not _fits(key, by_layer, layers)]:
        raise ModelError(
            f"{refusal}: {len(left)} of its {len(tensors)} tensors are left over, such as {left[0]} of shape "
            f"{list(by_layer[left[0]].shape)}. Use it with the model that it was trained on."
        )
    return by_layer, config and {f"transformer.{_unprefixed(key)}": value for key, value in config.items()}


def _unprefixed(key: str) -> str:
    return key.partition(".")[2] if key.startswith(_PARTITIONS) else key


def _fits(key: str, tensors: dict[str, torch.Tensor], layers: dict[str, torch.nn.Linear]) -> bool:
    name = key.removesuffix(".lora_A.weight").removesuffix(".lora_B.weight")
    layer = layers.get(name)
    down, up = tensors.get(f"{name}.lora_A.weight"), tensors.get(f"{name}.lora_B.weight")
    if name == key or layer is None or down is None or up is None or down.ndim != 2:
        return False
    return (*down.shape, *up.shape) == (len(down), layer.in_features, layer.out_features, len(down))
