"""Whether an optional part is installed, asked without the seconds that importing it would take."""

from __future__ import annotations

from importlib.util import find_spec

from anygame_sdk.errors import MissingExtraError

_MODULES = {
    "train": ("torch", "huggingface_hub", "skimage"),
    "diffusion": ("torch", "accelerate", "diffusers", "ftfy", "peft", "tensorboard", "transformers"),
    "gpu": ("torchao",),
    "openai": ("openai",),
    "cluster": ("ray",),
}


def require_extra(purpose: str, extra: str) -> None:
    if not all(find_spec(name) for name in _MODULES[extra]):
        raise MissingExtraError(purpose, extra)
