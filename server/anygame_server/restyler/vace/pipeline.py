"""Loads and calls diffusers' VACE pipeline."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from diffusers import WanVACEPipeline
from PIL import Image

from anygame_sdk.frame import Array
from anygame_server.restyler.hardware import MemoryPreset
from anygame_server.restyler.model import Window
from anygame_server.restyler.networks import load_part, offload_blocks, offload_layers
from anygame_server.restyler.vace.settings import REPOSITORY, VaceSettings
from anygame_server.restyler.weights import Weights


def load_onto(device: str, preset: MemoryPreset, weights: Weights) -> Any:
    folder = weights.fetch()
    text, video = (torch.bfloat16, _half_precision(device)) if weights.full_size else (torch.float32,) * 2
    pipeline = WanVACEPipeline(
        tokenizer=load_part(folder, REPOSITORY, "tokenizer"),
        text_encoder=load_part(folder, REPOSITORY, "text_encoder", dtype=text),
        vae=load_part(folder, REPOSITORY, "vae", dtype=torch.float32),
        scheduler=load_part(folder, REPOSITORY, "scheduler"),
        transformer=load_part(folder, REPOSITORY, "transformer", dtype=video),
    )
    pipeline.set_progress_bar_config(disable=True)
    pipeline.vae.to(device)
    for name, offload in (("text_encoder", offload_layers), ("transformer", offload_blocks)):
        if name in preset.offloaded:
            offload(getattr(pipeline, name), device)
        else:
            getattr(pipeline, name).to(device)
    if preset.offloaded:  # on such a card, the VAE's activations do not fit either
        pipeline.vae.enable_tiling()
    return pipeline


def sample(
    pipeline: Any, window: Window, prompt: str, settings: VaceSettings, on_step: Callable[[int], None]
) -> Array:
    """VACE copies the frames whose mask is black, and paints the others from their depth."""
    frames, height, width, _ = window.guide.shape
    anchor, kept = window.anchor, window.opening
    if kept is None:
        kept = anchor.picture[None] if anchor and anchor.role == "first_frame" else window.guide[:0]

    # A reference brings its subjects with it, so a frame of this very clip must not be one.
    references = [Image.fromarray(anchor.picture)] if anchor and anchor.role == "style" else None
    scheduler = pipeline.scheduler
    pipeline.scheduler = type(scheduler).from_config(dict(scheduler.config), flow_shift=settings.shift)

    def after_step(_: object, step: int, __: object, tensors: dict[str, Any]) -> dict[str, Any]:
        on_step(step + 1)
        return tensors

    video = pipeline(
        prompt=prompt,
        negative_prompt=settings.negative_prompt,
        video=[Image.fromarray(picture) for picture in (*kept, *window.guide[len(kept) :])],
        mask=[Image.new("L", (width, height), 0 if tick < len(kept) else 255) for tick in range(frames)],
        reference_images=references,
        num_frames=frames,
        height=height,
        width=width,
        num_inference_steps=settings.steps,
        guidance_scale=settings.guidance,
        generator=torch.Generator().manual_seed(window.seed),
        callback_on_step_end=after_step,
    ).frames[0]
    return np.rint(video * 255).astype(np.uint8)


def _half_precision(device: str) -> torch.dtype:
    """Before Ampere, bfloat16 has no attention kernel that fits a video in memory."""
    old = device.startswith("cuda") and torch.cuda.get_device_capability(device)[0] < 8
    return torch.float16 if old else torch.bfloat16
