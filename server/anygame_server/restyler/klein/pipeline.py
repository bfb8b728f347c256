"""Loads and calls diffusers' FLUX.2 klein pipeline."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from diffusers import Flux2KleinPipeline
from PIL import Image

from anygame_sdk.frame import Array
from anygame_server.backend import Canvas, Progress
from anygame_server.restyler.hardware import MemoryPreset
from anygame_server.restyler.networks import load_part, offload_blocks, offload_layers
from anygame_server.restyler.weights import Weights

#: Steps and guidance, by whether the weights are distilled.
_SAMPLING = {True: (4, 1.0), False: (50, 4.0)}


def load_onto(device: str, preset: MemoryPreset, weights: Weights) -> Any:
    folder, layout = weights.fetch(), weights.repository
    precision = {"dtype": torch.bfloat16 if weights.full_size else torch.float32}
    parts = {
        name: load_part(folder, layout, name, **(precision if name in layout.networks else {}))
        for name in layout.parts
    }
    pipeline = Flux2KleinPipeline(**parts, is_distilled=bool(weights.json(layout.index).get("is_distilled")))
    pipeline.set_progress_bar_config(disable=True)
    offloads = {"text_encoder": offload_layers, "transformer": offload_blocks}
    for name in layout.networks:
        if name in preset.offloaded:
            offloads[name](parts[name], device)
        else:
            parts[name].to(device)
    return pipeline


def sample(pipeline: Any, prompt: str, canvas: Canvas, steps: int | None, progress: Progress) -> Array:
    usual_steps, guidance = _SAMPLING[pipeline.config.is_distilled]
    count = steps or usual_steps

    def after_step(_: object, step: int, __: object, tensors: dict[str, Any]) -> dict[str, Any]:
        progress("drawing", (step + 1) / count)
        return tensors

    picture = pipeline(
        image=[Image.fromarray(reference) for reference in canvas.references] or None,
        prompt=prompt,
        width=canvas.size[0],
        height=canvas.size[1],
        num_inference_steps=count,
        guidance_scale=guidance,
        generator=torch.Generator().manual_seed(canvas.seed),
        callback_on_step_end=after_step,
    ).images[0]
    return np.asarray(picture)
