"""H3's published folder layout and fixed rules. Reading them needs no torch."""

from __future__ import annotations

import math

from anygame_server.restyler.weights import Repository, Weights

HUB_ID = "MiniMaxAI/MiniMax-H3"
INDEX = "modular_model_index.json"
#: The folder of each part that ref2va uses, with its library and class.
PARTS = {
    "tokenizer": ("transformers", "Qwen2TokenizerFast"),
    "processor": ("transformers", "Qwen3VLProcessor"),
    "text_encoder": ("transformers", "Qwen3VLForConditionalGeneration"),
    "vae": ("diffusers", "AutoencoderKLMiniMaxH3"),
    "audio_vae": ("diffusers", "AutoencoderKLMiniMaxH3Audio"),
    "scheduler": ("diffusers", "MiniMaxH3Scheduler"),
    "audio_scheduler": ("diffusers", "MiniMaxH3Scheduler"),
    "transformer_ref": ("diffusers", "MiniMaxH3Transformer3DModel"),
}
REPOSITORY = Repository("H3", HUB_ID, INDEX, PARTS, ("text_encoder", "vae", "audio_vae", "transformer_ref"))
#: What the published model was trained at. A model's index may say otherwise.
_TRAINED_AT = {"canvas_short_edge": 768, "canvas_max_pixels": 768 * 1344, "window_frames": 124}
FPS = 24
#: A video has CHUNK * n + TAIL frames, where n is at least 1.
CHUNK, TAIL = 17, 5


def trained_at(weights: Weights) -> dict[str, int]:
    index = weights.json(INDEX)
    return {key: index.get(key, value) for key, value in _TRAINED_AT.items()}


def canvas_multiple(weights: Weights) -> int:
    strides = weights.json("vae/config.json")["spatial_downsample_factors"]
    return math.prod(strides) * weights.json("transformer_ref/config.json")["patch_size"][-1]
