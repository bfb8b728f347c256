"""Small untrained pipelines of H3's real classes, for the compact training preset and for tests."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import torch
from diffusers import (
    AutoencoderKLMiniMaxH3,
    AutoencoderKLMiniMaxH3Audio,
    MiniMaxH3Scheduler,
    MiniMaxH3Transformer3DModel,
)
from tokenizers.pre_tokenizers import ByteLevel
from transformers import Qwen2Tokenizer, Qwen3VLConfig, Qwen3VLForConditionalGeneration
from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import Qwen2VLImageProcessorPil

from anygame_server.restyler.h3.pipeline import Pipeline
from anygame_server.restyler.h3.processor import Processor, VideoProcessor

_VISION_TOKENS = {
    "vision_start_token_id": "<|vision_start|>",
    "vision_end_token_id": "<|vision_end|>",
    "image_token_id": "<|image_pad|>",
    "video_token_id": "<|video_pad|>",
}
_TEXT_WIDTH = 16
_TEXT_LAYERS = 51  # H3 reads hidden state 50, which must not be the last
_AUDIO_CHANNELS = 4


@dataclass(frozen=True)
class Sizes:
    width: int = 64  # of the video, a multiple of twice the product of `vae_strides`
    height: int = 32
    frames: int = 22  # 17n+5
    hidden: int = 24
    layers: int = 2
    heads: int = 2
    head_width: int = 12
    feed_forward: int = 32
    latent_channels: int = 4
    vae_widths: tuple[int, ...] = (8, 8, 8, 8)  # at least two levels, each a multiple of 4
    vae_strides: tuple[int, ...] = (2, 2, 2, 2)
    vae_decoder_layers: int = 1
    vae_decoder_heads: int = 1  # of width 16


def build_pipeline(sizes: Sizes, *, seed: int = 0, tokenizer: Any = None) -> Pipeline:
    """Random weights, all frozen. `tokenizer` is a Qwen2Tokenizer; the default has a token for each byte."""
    if tokenizer is None:
        symbols = sorted(ByteLevel.alphabet())
        tokenizer = Qwen2Tokenizer(vocab={symbol: index for index, symbol in enumerate(symbols)}, merges=[])
    tokenizer.add_tokens(list(_VISION_TOKENS.values()), special_tokens=True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        networks = {
            "text_encoder": _text_encoder(tokenizer),
            "vae": _vae(sizes),
            "audio_vae": _audio_vae(),
            "transformer_ref": _transformer(sizes),
        }
    parts = {
        **{name: network.eval().requires_grad_(False) for name, network in networks.items()},
        "tokenizer": tokenizer,
        "processor": _processor(tokenizer),
        "scheduler": MiniMaxH3Scheduler(shift=12.0),
        "audio_scheduler": MiniMaxH3Scheduler(shift=3.0),
    }
    trained_at = {
        "canvas_short_edge": min(sizes.width, sizes.height),
        "canvas_max_pixels": sizes.width * sizes.height,
        "window_frames": sizes.frames,
    }
    return Pipeline(parts, trained_at)


def _transformer(sizes: Sizes) -> Any:
    return MiniMaxH3Transformer3DModel(
        num_attention_heads=sizes.heads,
        attention_head_dim=sizes.head_width,
        hidden_size=sizes.hidden,
        num_layers=sizes.layers,
        num_refiner_layers=1,
        ffn_dim=sizes.feed_forward,
        in_channels=sizes.latent_channels,
        audio_in_channels=_AUDIO_CHANNELS,
        text_dim=_TEXT_WIDTH,
        freq_dim=32,
        time_embed_hidden_dim=sizes.hidden,
        time_embed_dim=sizes.hidden // 2,
        rope_freq_dim=sizes.head_width // 6,
    )


def _vae(sizes: Sizes) -> Any:
    levels = len(sizes.vae_widths)
    return AutoencoderKLMiniMaxH3(
        latent_channels=sizes.latent_channels,
        block_out_channels=sizes.vae_widths,
        layers_per_block=1,
        spatial_downsample_factors=sizes.vae_strides,
        temporal_downsample_factors=(2, 2, *[1] * (levels - 2)),
        norm_num_groups=4,
        decoder_num_layers=sizes.vae_decoder_layers,
        decoder_num_attention_heads=sizes.vae_decoder_heads,
        decoder_attention_head_dim=16,
        latents_mean=(0.0,) * sizes.latent_channels,
        latents_std=(1.0,) * sizes.latent_channels,
    )


def _audio_vae() -> Any:
    return AutoencoderKLMiniMaxH3Audio(
        encoder_dim=4,
        encoder_rates=(2, 2),
        latent_dim=8,
        latent_channels=_AUDIO_CHANNELS,
        num_attention_heads=2,
        decoder_dim=8,
        decoder_rates=(2, 2),
        decoder_kernel_sizes=(4, 4),
        resblock_kernel_sizes=(3,),
        resblock_dilation_sizes=((1,),),
        sampling_rate=160,
        latents_mean=[0.0] * _AUDIO_CHANNELS,
        latents_std=[1.0] * _AUDIO_CHANNELS,
    )


def _text_encoder(tokenizer: Any) -> Any:
    text = {
        "vocab_size": len(tokenizer),
        "hidden_size": _TEXT_WIDTH,
        "intermediate_size": _TEXT_WIDTH,
        "num_hidden_layers": _TEXT_LAYERS,
        "num_attention_heads": 1,
        "num_key_value_heads": 1,
        "head_dim": _TEXT_WIDTH,
        "rope_parameters": {"rope_type": "default", "rope_theta": 10000.0, "mrope_section": [4, 2, 2]},
    }
    vision = {
        "depth": 1,
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_heads": 1,
        "out_hidden_size": _TEXT_WIDTH,
        "num_position_embeddings": 16,
        "deepstack_visual_indexes": [0],
    }
    ids = {key: tokenizer.convert_tokens_to_ids(token) for key, token in _VISION_TOKENS.items()}
    return Qwen3VLForConditionalGeneration(Qwen3VLConfig(text_config=text, vision_config=vision, **ids))


def _processor(tokenizer: Any) -> Processor:
    config = {
        "patch_size": 16,
        "temporal_patch_size": 2,
        "merge_size": 2,
        "image_mean": [0.5] * 3,
        "image_std": [0.5] * 3,
        "size": {"shortest_edge": 32 * 32, "longest_edge": 1 << 24},
    }
    return Processor(Qwen2VLImageProcessorPil(**config), VideoProcessor(config), tokenizer)
