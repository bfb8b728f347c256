"""Flow matching by H3's conventions: time 1 is clean, and the velocity is clean minus noise."""

from __future__ import annotations

import torch
from diffusers.modular_pipelines.minimax_h3.before_denoise import (
    MiniMaxH3Ref2VAPrepareLayoutStep,
    MiniMaxH3SetTimestepsStep,
    patchify_video_latents,
)
from torch.nn.functional import mse_loss

from anygame_server.restyler.h3.pipeline import Pipeline
from anygame_server.restyler.training.cache import EncodedPair
from anygame_server.training import Draw


def flow_losses(
    pipeline: Pipeline, example: EncodedPair, level: float, draw: Draw
) -> tuple[torch.Tensor, torch.Tensor]:
    """The velocity's error on the target's rows and on the sound's. `level` runs from clean 0 to noise 1."""
    sigma, sound_sigma = (_shifted(level, s.shift) for s in (pipeline.scheduler, pipeline.audio_scheduler))
    patch = pipeline.patch_size
    references = torch.cat([patchify_video_latents(latents, patch) for latents in example.references])
    target = patchify_video_latents(example.target, patch)  # [rows, C * 4]
    noise, sound_noise = draw.noise(target.shape), draw.noise(example.sound.shape)
    rows = [
        references.lerp(draw.noise(references.shape), 1 - pipeline.keyframe_noise_aug),
        target.lerp(noise, sigma),
    ]
    inputs = {
        "hidden_states": torch.cat(rows)[None],
        "audio_hidden_states": example.sound.lerp(sound_noise, sound_sigma)[None],
        "encoder_hidden_states": example.text,
        **_layout(pipeline, example, 1 - sigma, 1 - sound_sigma),
    }
    transformer = pipeline.transformer_ref
    device = transformer.rope.inv_freq.device
    picture, sound = transformer(
        **{name: value.to(device) for name, value in inputs.items()}, return_dict=False
    )
    return (
        mse_loss(picture[0, len(references) :].float(), (target - noise).to(device)),
        mse_loss(sound[0].float(), (example.sound - sound_noise).to(device)),
    )


def _shifted(level: float, shift: float) -> float:
    return shift * level / (1 + (shift - 1) * level)


def _layout(
    pipeline: Pipeline, example: EncodedPair, time: float, sound_time: float
) -> dict[str, torch.Tensor]:
    """Where each row lies in the packed sequence, and how noisy it is."""
    frames, height, width = example.target.shape[2:]
    packed = MiniMaxH3Ref2VAPrepareLayoutStep.build_ref2va_packed_sequence(
        text_token_tags=example.text_tags,
        references=example.reference_kinds,
        condition_latents=example.references,
        audio_condition_latents=[],
        num_latent_frames=frames,
        latent_height=height,
        latent_width=width,
        num_audio_latents=len(example.sound) // pipeline.audio_channels,
        patch_size=pipeline.patch_size,
        audio_channels=pipeline.audio_channels,
        audio_tag=pipeline.audio_tag,
        video_tag=pipeline.video_tag,
    )
    positions, tags, video_rows, sound_rows, text_rows, reference_count, _ = packed
    times, time_of_row = MiniMaxH3SetTimestepsStep.build_row_timesteps(
        video_indices=video_rows,
        audio_indices=sound_rows,
        num_condition_video_rows=reference_count,
        num_condition_audio_rows=0,
        num_text_tokens=len(text_rows),
        video_timestep=time,
        audio_timestep=sound_time,
        condition_video_timestep=max(time, pipeline.keyframe_noise_aug),
        condition_audio_timestep=1.0,
    )
    return {
        "timestep": times,
        "timestep_indices": time_of_row,
        "token_tags": tags,
        "position_ids": positions.float(),
        "video_indices": video_rows,
        "audio_indices": sound_rows,
        "text_indices": text_rows,
    }
