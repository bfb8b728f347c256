"""MiniMax H3 as a backend of the service. Every check comes before a large download or a slow import."""

from __future__ import annotations

from pathlib import Path

from anygame_sdk.extras import require_extra
from anygame_server.backend import Options
from anygame_server.captions import Template
from anygame_server.restyler import ModelError
from anygame_server.restyler.h3.layout import REPOSITORY
from anygame_server.restyler.h3.licence import require_licence
from anygame_server.restyler.h3.model import H3
from anygame_server.restyler.h3.settings import NO_LORA, PRESETS, H3Settings
from anygame_server.restyler.hardware import choose_preset
from anygame_server.restyler.renderer import WindowRenderer
from anygame_server.restyler.weights import Weights, is_safetensors


def check_options(options: Options) -> H3Settings:
    settings = H3Settings.of(options)
    Template(settings.template)
    if settings.lora not in (None, NO_LORA):
        _check_lora(Path(settings.lora))
    return settings


def open_offline(options: Options) -> WindowRenderer:
    settings = check_options(options)
    require_extra("The h3 backend", "diffusion")
    weights = Weights(settings.weights, REPOSITORY)
    device, preset = choose_preset(weights, PRESETS, settings.memory, settings)
    require_licence(weights, settings.accept_licence)
    return WindowRenderer(options, settings, H3(options, settings, weights, device, preset))


def _check_lora(path: Path) -> None:
    if not path.is_file():
        raise ModelError(f"There is no LoRA file at {path}. Name a .safetensors file, or {NO_LORA}.")
    if path.suffix != ".safetensors" or not is_safetensors(path):
        raise ModelError(f"The LoRA {path} is not a whole .safetensors file. Copy or export it again.")
