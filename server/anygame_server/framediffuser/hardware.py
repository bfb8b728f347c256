"""Whether this machine can run a model, asked before anything large is fetched."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import psutil
import torch

from anygame_sdk.errors import ConfigError, ServerError
from anygame_server.backend import NoMemoryError
from anygame_server.devices import find_device
from anygame_server.framediffuser.card import OWN_BASE
from anygame_server.framediffuser.settings import DiffuserSettings

_GB = 1e9
#: Stable Diffusion 1.5 with a ControlNet and a ControlLoRA is 5.4 GB in float32, and is loaded as such.
_LOADING_GB = 8
_HALF_GB, _FULL_GB = 4, 8


@dataclass(frozen=True)
class Tuning:
    device: torch.device
    half: bool = False
    fuse: bool = True
    compile: bool = False
    cuda_graphs: bool = False


def choose_tuning(settings: DiffuserSettings, *, large: bool) -> Tuning:
    device = choose_device(settings.device, large=large)
    if settings.cuda_graphs and device.type != "cuda":
        raise ConfigError(f"cuda_graphs needs an NVIDIA GPU, and the device is {device}. Leave it out.")
    half = large and device.type != "cpu" if settings.half is None else settings.half
    return Tuning(device, half, settings.fuse, settings.compile, settings.cuda_graphs)


def is_large(base: str) -> bool:
    """Whether a base model is of Stable Diffusion's size. One on the hub is taken to be."""
    if base == OWN_BASE or not Path(base).is_dir():
        return base != OWN_BASE
    return sum(file.stat().st_size for file in Path(base).glob("unet/*.safetensors")) > _GB


def choose_device(wanted: str, *, large: bool, cpu_flag: str = "--set device=cpu") -> torch.device:
    device = find_device(wanted, mps=large)
    if wanted != "auto" or not large or device.type != "cpu":
        return device
    raise ServerError(
        "This model is built on Stable Diffusion 1.5, which needs a GPU, and PyTorch finds none. Use a "
        f"machine with one, or a compact model. To wait minutes for each frame on the CPU, add {cpu_flag}."
    )


def require_memory(device: torch.device, *, half: bool) -> None:
    """Refuse a large model that will not fit."""
    if (free := psutil.virtual_memory().available / _GB) < _LOADING_GB:
        raise NoMemoryError(
            f"Loading Stable Diffusion 1.5 takes about {_LOADING_GB} GB of memory, and {free:.1f} GB is "
            "free. Close other programs, or use another machine."
        )
    if device.type != "cuda":
        return
    reusable = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    free, needed = (torch.cuda.mem_get_info(device)[0] + reusable) / _GB, _HALF_GB if half else _FULL_GB
    if free < needed:
        raise NoMemoryError(
            f"The model needs about {needed} GB on the GPU, and {free:.1f} GB is free. "
            "Close other programs that use it."
        )
