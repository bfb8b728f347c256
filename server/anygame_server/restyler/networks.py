"""Loading a diffusers model part by part, and keeping it between jobs."""

from __future__ import annotations

import gc
import importlib
import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import diffusers
import torch
import transformers
from diffusers.hooks import apply_group_offloading

from anygame_server.backend import is_short_of_memory
from anygame_server.restyler import ModelError
from anygame_server.restyler.weights import Repository

_Loaded = TypeVar("_Loaded")
_kept: dict[Hashable, Any] = {}

# Jobs report their own progress.
diffusers.logging.disable_progress_bar()
transformers.logging.disable_progress_bar()
warnings.filterwarnings("ignore", ".*torch.nn.utils.weight_norm", FutureWarning)


def load_part(folder: Path, repository: Repository, name: str, **options: Any) -> Any:
    """A network comes frozen, and with every tensor: the libraries would fill a missing one with noise."""
    library, class_name = repository.parts[name]
    load = getattr(importlib.import_module(library), class_name).from_pretrained
    with reading(folder / name):
        if name not in repository.networks:
            return load(folder / name, **options)
        network, report = load(folder / name, use_safetensors=True, output_loading_info=True, **options)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("lm_head.")):
        raise ModelError(
            f"{folder / name} lacks {len(missing)} of {class_name}'s tensors, such as {missing[0]}."
        )
    return network.requires_grad_(False)


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(f"Cannot load {folder}. Copy or download it again. The cause: {error}") from error


def offload_blocks(transformer: Any, device: str) -> None:
    """Each block is sent to the GPU while the one before it runs."""
    apply_group_offloading(
        transformer,
        device,
        offload_type="block_level",
        num_blocks_per_group=1,
        use_stream=device.startswith("cuda"),
        low_cpu_mem_usage=True,  # or the whole network is copied into pinned memory
    )


def offload_layers(network: Any, device: str) -> None:
    """For a network that runs once a window, or is entered through its parts."""
    # Otherwise each layer is copied back after it has run, which takes longer than sending it.
    apply_group_offloading(network, device, offload_type="leaf_level", low_cpu_mem_usage=True)


@contextmanager
def visiting(device: torch.device, *networks: torch.nn.Module) -> Iterator[None]:
    """For networks that run many times in a row, and then not for minutes."""
    homes = [next(network.parameters()).device for network in networks]
    try:
        for network in networks:
            network.to(device)
        yield
    finally:
        for network, home in zip(networks, homes, strict=True):
            network.to(home)


def kept(key: Hashable, load: Callable[[], _Loaded]) -> _Loaded:
    """The last model stays loaded for the next job, since loading one takes minutes."""
    if key not in _kept:
        release()
        _kept[key] = load()
    return _kept[key]


def release() -> None:
    if _kept:
        _kept.clear()
        gc.collect()
        torch.cuda.empty_cache()


def within_memory(work: Callable[[], _Loaded], advice: str) -> _Loaded:
    """Run `work`. If memory runs out, free the model so that the next job can run, and say what to lower."""
    try:
        return work()
    except (MemoryError, RuntimeError) as error:
        if not is_short_of_memory(error) and not isinstance(error, torch.cuda.OutOfMemoryError):
            raise
    release()  # only now, since the error's frames hold the tensors
    raise ModelError(f"The model ran out of memory. {advice}")
