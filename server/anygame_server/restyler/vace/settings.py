"""The vace backend's published layout, settings and memory presets."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from anygame_server.restyler.hardware import MemoryPreset
from anygame_server.restyler.settings import VideoSettings
from anygame_server.restyler.weights import Repository

REPOSITORY = Repository(
    name="VACE",
    hub_id="Wan-AI/Wan2.1-VACE-1.3B-diffusers",
    index="model_index.json",
    parts={
        "tokenizer": ("transformers", "T5TokenizerFast"),
        "text_encoder": ("transformers", "UMT5EncoderModel"),
        "vae": ("diffusers", "AutoencoderKLWan"),
        "scheduler": ("diffusers", "UniPCMultistepScheduler"),
        "transformer": ("diffusers", "WanVACETransformer3DModel"),
    },
    networks=("text_encoder", "vae", "transformer"),
)

#: The text encoder is 11 GB in bfloat16, and the transformer 4.
PRESETS = {
    "resident": MemoryPreset(gpu=32, ram=16),
    "offload": MemoryPreset(gpu=12, ram=16, offloaded=("text_encoder",)),
    "minimal": MemoryPreset(gpu=8, ram=16, offloaded=("text_encoder", "transformer")),
}

# Wan's usual list also rules out paintings and bright tones, which many a style is made of.
_NEGATIVE_PROMPT = (
    "blurred, flickering, compression artefacts, deformed, subtitles, watermark, grey depth map"
)


class VaceSettings(VideoSettings):
    weights: Annotated[str, Field(min_length=1)] = REPOSITORY.hub_id
    steps: Annotated[int, Field(ge=1, le=200)] = 30
    guidance: Annotated[float, Field(ge=1, le=20)] = 5.0
    shift: Annotated[float, Field(ge=1, le=32)] = 3.0  # diffusers' choice for 480 lines
    negative_prompt: Annotated[str, Field(max_length=2000)] = _NEGATIVE_PROMPT
    memory: Literal["auto", "resident", "offload", "minimal"] = "auto"
