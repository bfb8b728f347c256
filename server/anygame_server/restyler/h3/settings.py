"""The h3 backend's settings and memory presets."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from anygame_server.restyler.h3.layout import HUB_ID
from anygame_server.restyler.hardware import MemoryPreset
from anygame_server.restyler.settings import VideoSettings

NO_LORA = "none"

_ALL = ("text_encoder", "transformer_ref", "vae")
#: tests/benchmarks/gpu_memory.py counts each one's peak. The transformer is 66 GB in bfloat16, and a window's
#: 84,000 rows add 14, so even an 80 GB card cannot hold it whole.
PRESETS = {
    "resident": MemoryPreset(gpu=170, ram=140),
    "offload": MemoryPreset(gpu=32, ram=160, offloaded=_ALL),
    "int8": MemoryPreset(gpu=24, ram=90, offloaded=_ALL, int8=True),
    "minimal": MemoryPreset(gpu=16, ram=90, offloaded=_ALL, int8=True, size=(960, 544)),
}


class H3Settings(VideoSettings):
    weights: Annotated[str, Field(min_length=1)] = HUB_ID
    lora: str | None = None  # a file, NO_LORA, or None for the published one on a full-size model
    lora_scale: Annotated[float, Field(ge=0, le=2)] | None = None
    memory: Literal["auto", "resident", "offload", "int8", "minimal"] = "auto"
    template: str = ""  # the text of the user's own, for captions
    accept_licence: bool = False
