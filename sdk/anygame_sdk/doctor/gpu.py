"""Which diffusion backends this machine's GPU and memory can run."""

from __future__ import annotations

import platform
import shutil
import subprocess
import sys
from importlib.util import find_spec

import psutil

from anygame_sdk.doctor import Finding
from anygame_sdk.doctor.fixes import pip
from anygame_sdk.doctor.packages import add_extra

#: The least GB on the GPU and of RAM for each backend's published model. A test holds these to the backends'.
NEEDS = {"framediffuser": (4, 8), "vace": (8, 16), "h3": (16, 90)}
#: Below these, h3 uses 8-bit weights, and so the 'gpu' extra.
H3_UNQUANTISED = (32, 160)
_GB = 1e9
_SMI_SECONDS = 15
_WAY_OUT = "Looks need no GPU, and --server uses a teammate's."
_WINDOWS_CUDA = ("--index-url", "https://download.pytorch.org/whl/cu128")  # the usual wheel has no CUDA there


def gpu() -> Finding:
    ram = psutil.virtual_memory().total / _GB
    try:
        cards = _nvidia_cards()
    except (OSError, subprocess.SubprocessError):
        return Finding(
            "optional", f"nvidia-smi fails. Install NVIDIA's driver again, and restart. {_WAY_OUT}"
        )
    if not cards:
        needs = ", ".join(f"{least} GB for {name}" for name, (least, _) in NEEDS.items())
        apple = "framediffuser can use Apple's GPU. " * _is_apple_silicon()
        return Finding("optional", f"No NVIDIA GPU was found. It takes {needs}. {apple}{_WAY_OUT}")
    name, memory = max(cards, key=lambda card: card[1])
    lines = [f"{name} with {memory:.1f} GB, and {ram:.1f} GB of RAM."]
    fitting = [backend for backend, least in NEEDS.items() if memory >= least[0] and ram >= least[1]]
    if fitting:
        lines.append(f"That is enough for {', '.join(fitting)}.")
    lines += [
        f"{backend} needs {least[0]} GB, and {least[1]} GB of RAM."
        for backend, least in NEEDS.items()
        if backend not in fitting
    ]
    if not fitting:
        return Finding("optional", "\n".join([*lines, _WAY_OUT]))
    quantised = "h3" in fitting and (memory < H3_UNQUANTISED[0] or ram < H3_UNQUANTISED[1])
    software = _software("gpu" if quantised else "diffusion")
    return software._replace(detail="\n".join([*lines, software.detail]))


def _software(extra: str) -> Finding:
    windows = _WINDOWS_CUDA if sys.platform == "win32" else ()
    commands = add_extra(extra)
    if not find_spec("torch"):
        first = [pip("install", "torch", *windows)] if windows else []
        return Finding("optional", "PyTorch is not installed.", [*first, *commands])
    import torch

    if torch.version.cuda is None:
        again = pip("install", "--force-reinstall", "torch", *windows)
        return Finding("optional", f"PyTorch {torch.__version__} is built without CUDA.", [again, *commands])
    if not torch.cuda.is_available():
        return Finding(
            "optional",
            f"PyTorch cannot use it. Update NVIDIA's driver to one for CUDA {torch.version.cuda}, "
            "and check that CUDA_VISIBLE_DEVICES does not hide it.",
        )
    if commands:
        return Finding("optional", f"It needs the '{extra}' extra.", commands)
    return Finding("ok", f"PyTorch {torch.__version__} can use it.")


def _nvidia_cards() -> list[tuple[str, float]]:
    """Names and GB, from the driver, which answers without PyTorch and whichever build that is."""
    if not (program := shutil.which("nvidia-smi")):
        return []
    query = [program, "--query-gpu=name,memory.total", "--format=csv,noheader,nounits"]
    answer = subprocess.run(query, capture_output=True, timeout=_SMI_SECONDS, check=True).stdout
    rows = (line.rpartition(",") for line in answer.decode(errors="replace").splitlines())
    return [(name, int(mib) * 2**20 / _GB) for name, _, mib in rows if mib.strip().isdigit()]


def _is_apple_silicon() -> bool:
    return (platform.system(), platform.machine()) == ("Darwin", "arm64")
