"""Where a network runs. Importing this does not load torch, so settings can be checked without it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from anygame_sdk.errors import ServerError

if TYPE_CHECKING:
    import torch

DeviceName = Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:[0-9]+)?)$")]


def best_device(*, mps: bool = False) -> torch.device:
    """The one that ANYGAME_DEVICE names, or else an NVIDIA GPU, or else Apple's if `mps`, or else the CPU."""
    import torch

    if (name := os.environ.get("ANYGAME_DEVICE", "").strip().lower()) not in ("", "auto"):
        if name not in ("cpu", "cuda", "mps"):
            raise ServerError(f"ANYGAME_DEVICE is {name!r:.40}. Set it to cpu, cuda or mps, or unset it.")
        return find_device(name, mps=mps)
    if torch.cuda.is_available():
        return torch.device("cuda", 0)
    return torch.device("mps" if mps and torch.backends.mps.is_available() else "cpu")


def find_device(name: str, *, mps: bool) -> torch.device:
    """The device of a `DeviceName`. `mps` is whether "auto" may choose Apple's GPU."""
    import torch

    if name == "auto":
        return best_device(mps=mps)
    kind, _, index = name.partition(":")
    if kind == "cuda" and int(index or 0) >= (count := torch.cuda.device_count()):
        lack = f"It finds {count} NVIDIA GPUs"
    elif kind == "mps" and not torch.backends.mps.is_available():
        lack = "It finds no Apple GPU"
    else:
        return torch.device(kind, int(index or 0)) if kind == "cuda" else torch.device(kind)
    raise ServerError(f"PyTorch {torch.__version__} has no device {name}. {lack}. Leave that setting out.")


def gpu_memory(device: torch.device) -> int:
    """All the bytes of an NVIDIA GPU, or 0 for any other device."""
    import torch

    return torch.cuda.get_device_properties(device).total_memory if device.type == "cuda" else 0
