"""From a caption, a primitive video and an anchor to a finished video. Training shares the encoding."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch
from diffusers.modular_pipelines import PipelineState
from diffusers.modular_pipelines.minimax_h3 import MiniMaxH3ImageReference, MiniMaxH3VideoReference
from diffusers.modular_pipelines.minimax_h3.before_denoise import patchify_video_latents
from diffusers.modular_pipelines.minimax_h3.encoders import encode_vae_condition
from PIL import Image

from anygame_sdk.frame import Array
from anygame_server.restyler.h3.layout import FPS
from anygame_server.restyler.h3.pipeline import Pipeline
from anygame_server.restyler.networks import visiting

_READING, _ENCODING = ("before_encode", "text_encoder"), "vae_encoder"
_LOOP = "denoise.denoise"


def encode(pipeline: Pipeline, caption: str, primitive: Array, anchor: Array | None = None) -> PipelineState:
    """Run the text encoder and the VAE. `primitive` is uint8 [17n+5, H, W, 3], and sets the output's shape.

    The state has `prompt_embeds`, `text_token_tags`, `normalized_references` and `condition_latents`.
    """
    frames, height, width, _ = primitive.shape
    # Left alone, diffusers scales a reference video to 768 lines, whatever the size of the output.
    pipeline.update_components(canvas_short_edge=min(height, width), canvas_max_pixels=height * width)
    references = [MiniMaxH3VideoReference(frames=primitive, fps=FPS)]
    if anchor is not None:
        # It would also enlarge a picture to 2048 lines. The LoRA's trainer only shrinks one, to the canvas.
        scale = min(math.sqrt(height * width / math.prod(anchor.shape[:2])), 1)
        pipeline.update_components(reference_image_short_edge=round(min(anchor.shape[:2]) * scale))
        references.insert(0, MiniMaxH3ImageReference(image=Image.fromarray(anchor)))  # as in H3's examples
    state = PipelineState()
    _set(state, prompt=caption, references=references, num_frames=frames, height=height, width=width)
    _run(pipeline, state, *_READING)
    with visiting(pipeline.device, pipeline.vae.encoder, pipeline.vae.quant_conv):
        _run(pipeline, state, _ENCODING)
    return state


@torch.no_grad()
def encode_video(pipeline: Pipeline, video: Array) -> torch.Tensor:
    """uint8 [17n+5, H, W, 3] as normalised latents [1, C, 5n+2, h, w] on the CPU."""
    pixels = torch.tensor(video, device=pipeline.device).permute(3, 0, 1, 2)[None]
    mean, std = pipeline.pixel_mean, pipeline.pixel_std
    with visiting(pipeline.device, pipeline.vae.encoder, pipeline.vae.quant_conv):
        latents: torch.Tensor = encode_vae_condition(
            pipeline.vae, pixels, mean, std, pipeline.keyframe_encode_seed
        )
    return latents


@torch.no_grad()
def denoise(
    pipeline: Pipeline,
    state: PipelineState,
    *,
    steps: int,
    seed: int,
    opening: torch.Tensor | None = None,
    on_step: Callable[[int], None] = lambda done: None,
) -> torch.Tensor:
    """Take Euler steps from noise to latents [1, C, T, h, w], using up `state`.

    `opening` gives the first latent frames. They are put back, noised, after every step, so that the rest
    grows as their continuation.
    """
    blocks = list(pipeline.stages)
    # diffusers counts noise levels, the final zero included.
    _set(state, num_inference_steps=steps + 1, generator=torch.Generator().manual_seed(seed))
    _run(pipeline, state, *blocks[blocks.index(_ENCODING) + 1 : blocks.index(_LOOP)])
    loop = pipeline.stages[_LOOP]
    rows = loop.get_block_state(state)
    known = rows.latents[:0] if opening is None else patchify_video_latents(opening, pipeline.patch_size)
    known = known.to(rows.latents)
    held = slice(rows.num_condition_video_rows, rows.num_condition_video_rows + len(known))
    noise = rows.latents[held].clone()
    for step, time in enumerate(rows.timesteps):
        _, rows = loop.loop_step(pipeline, rows, i=step, t=time)
        rows.latents[held] = torch.lerp(known, noise, pipeline.scheduler.sigmas[step + 1])
        on_step(step + 1)
    loop.set_block_state(state, rows)
    _run(pipeline, state, blocks[blocks.index(_LOOP) + 1])
    latents: torch.Tensor = state.get("latents")
    return latents


def decode(pipeline: Pipeline, latents: torch.Tensor) -> Array:
    """Normalised latents as uint8 [T, H, W, 3]. H3's soundtrack is never decoded: the game has its own."""
    state = PipelineState()
    _set(state, latents=latents, output_type="pt")
    with visiting(pipeline.device, pipeline.vae.post_quant_conv, pipeline.vae.decoder):
        _run(pipeline, state, "decode.video")
    video: Array = (
        state.get("videos")[0].mul(255).round().byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()
    )
    return video


def _set(state: PipelineState, **values: Any) -> None:
    for name, value in values.items():
        state.set(name, value)


def _run(pipeline: Pipeline, state: PipelineState, *blocks: str) -> None:
    for name in blocks:
        pipeline.stages[name](pipeline, state)
