"""FLUX.2 klein as a backend of the service. Every check comes before a large download or a slow import."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from anygame_sdk.extras import require_extra
from anygame_sdk.frame import Array
from anygame_server.backend import Canvas, Options, Settings
from anygame_server.devices import DeviceName
from anygame_server.restyler.hardware import MemoryPreset, choose_preset
from anygame_server.restyler.settings import VideoSettings
from anygame_server.restyler.weights import Repository, Weights

REPOSITORY = Repository(
    name="FLUX.2 klein",
    hub_id="black-forest-labs/FLUX.2-klein-4B",
    index="model_index.json",
    parts={
        "tokenizer": ("transformers", "Qwen2TokenizerFast"),
        "text_encoder": ("transformers", "Qwen3ForCausalLM"),
        "vae": ("diffusers", "AutoencoderKLFlux2"),
        "scheduler": ("diffusers", "FlowMatchEulerDiscreteScheduler"),
        "transformer": ("diffusers", "Flux2Transformer2DModel"),
    },
    networks=("text_encoder", "vae", "transformer"),
)
#: The text encoder and the transformer are each 8 GB in bfloat16.
PRESETS = {
    "resident": MemoryPreset(gpu=24, ram=16),
    "offload": MemoryPreset(gpu=16, ram=16, offloaded=("text_encoder",)),
    "minimal": MemoryPreset(gpu=8, ram=24, offloaded=("text_encoder", "transformer")),
}


class KleinSettings(Settings):
    weights: Annotated[str, Field(min_length=1)] = REPOSITORY.hub_id
    steps: Annotated[int, Field(ge=1, le=100)] | None = None  # by default, those that suit the weights
    memory: Literal["auto", "resident", "offload", "minimal"] = "auto"
    device: DeviceName = "auto"
    skip_checks: bool = False


check_options = KleinSettings.of


def draw(options: Options, canvas: Canvas) -> Array:
    settings = KleinSettings.of(options)
    require_extra("The klein backend", "diffusion")
    weights = Weights(settings.weights, REPOSITORY)
    machine = VideoSettings(device=settings.device, skip_checks=settings.skip_checks)
    device, preset = choose_preset(weights, PRESETS, settings.memory, machine)
    weights.fetch(options.progress)
    options.progress("loading the model", 0.0)

    from anygame_server.restyler.klein.pipeline import load_onto, sample
    from anygame_server.restyler.networks import kept, within_memory

    def work() -> Array:
        pipeline = kept(
            (weights.version(), device, preset), lambda: load_onto(device, PRESETS[preset], weights)
        )
        return sample(pipeline, options.prompt, canvas, settings.steps, options.progress)

    return within_memory(work, "Close other programs that use the GPU, or add --set memory=minimal.")
