"""Which way of holding a model in memory suits this machine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from anygame_sdk.extras import require_extra
from anygame_sdk.frame import Array
from anygame_server.devices import find_device, gpu_memory
from anygame_server.restyler import ModelError
from anygame_server.restyler.settings import VideoSettings
from anygame_server.restyler.weights import GB, Weights

_WAYS_OUT = (
    "Use --server with a machine that has one (--ray, for a batch), or the default look backend, which runs "
    "on any laptop. Nothing was downloaded."
)


@dataclass(frozen=True)
class Machine:
    device: str
    gpu: float  # GB, 0 without CUDA
    ram: float


@dataclass(frozen=True)
class MemoryPreset:
    gpu: int  # GB that a published model needs
    ram: int
    offloaded: tuple[str, ...] = ()  # the networks that wait in RAM, and visit the GPU layer by layer
    int8: bool = False
    size: tuple[int, int] | None = None  # in place of the size that the model was trained at

    def fits(self, machine: Machine) -> bool:
        return self.gpu <= machine.gpu and self.ram <= machine.ram


def this_machine(device: str) -> Machine:
    import psutil

    found = find_device(device, mps=False)
    return Machine(str(found), gpu_memory(found) / GB, psutil.virtual_memory().total / GB)


def choose_preset(
    weights: Weights, presets: Mapping[str, MemoryPreset], wanted: str, settings: VideoSettings
) -> tuple[str, str]:
    """The device and the name of a preset: `wanted`, or for "auto" the first that fits."""
    machine, model = this_machine(settings.device), weights.repository.name
    names = list(presets) if wanted == "auto" else [wanted]
    fitting = [name for name in names if not weights.full_size or presets[name].fits(machine)]
    if not fitting and not settings.skip_checks:
        subject = model if wanted == "auto" else f"{model} with memory={wanted}"
        raise ModelError(_too_small(subject, presets[names[-1]], machine))
    name = fitting[0] if fitting else names[-1]
    if presets[name].int8:
        require_extra(f"{model} with memory={name} uses torchao, so it", "gpu")
    return machine.device, name


def memory_advice(presets: Mapping[str, MemoryPreset], name: str, window: Array, shorter: int) -> str:
    """What to lower after a window of this shape did not fit."""
    names, (frames, height, width, _) = list(presets), window.shape
    ways = [f"--set memory={lower}" for lower in names[names.index(name) + 1 :][:1]]
    ways.append(f"--set size={max(width * 3 // 4, 32)}x{max(height * 3 // 4, 32)}")
    ways += [f"--set window={shorter}"] * (shorter < frames)
    return f"Close other programs that use the GPU, or add {' or '.join(ways)}."


def _too_small(model: str, least: MemoryPreset, machine: Machine) -> str:
    needs = f"{model} needs an NVIDIA GPU of at least {least.gpu} GB, and {least.ram} GB of RAM."
    if not machine.gpu:
        return f"{needs} PyTorch finds no such GPU here. {_WAYS_OUT}"
    has = f"This machine has {machine.gpu:.0f} GB and {machine.ram:.0f} GB."
    return f"{needs} {has} {_WAYS_OUT} To try anyway, add --set skip_checks=true."
