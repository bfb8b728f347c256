"""Where and how training runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal

import torch
from accelerate import Accelerator, PartialState

from anygame_server.devices import best_device
from anygame_server.training.task import TrainingStage

_PATIENCE = timedelta(hours=2)  # for the slowest process, which may be loading or encoding
# What a run leaves for the user. A stage's folder is our own, and a checkpoint there is resumed or refused.
RESULT_FILES = [
    f"{folder}{name}"
    for folder in ("", "[12]-step/")
    for name in (
        *("anygame.json", "inverse.json", "check.md", "check.png", "*.safetensors"),
        *(f"{part}/*.{kind}" for part in ("controlnet", "base/*") for kind in ("json", "safetensors")),
    )
]


@dataclass(frozen=True)
class TrainingRun:
    """A folder with a subfolder for each stage. Only the seed has to stay the same for a resume."""

    folder: Path
    seed: int = 0
    micro_batch: int | None = None  # the most samples in one forward pass; None for a process's whole share
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    save_minutes: float = 5.0
    validations: int = 10  # in each stage, evenly spaced, the last at its end
    report: Callable[[str, float], None] = lambda stage, share: None

    @property
    def processes(self) -> PartialState:
        """This process among the others: `device`, `is_main_process`, `wait_for_everyone` and so on."""
        return PartialState(cpu=_cpu_only(), timeout=_PATIENCE)

    @property
    def device(self) -> torch.device:
        return self.processes.device

    @property
    def dtype(self) -> torch.dtype:
        """What forward passes compute in. Weights that train stay in float32."""
        native = self.device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        half = native if self.precision == "auto" else self.precision == "bf16"
        return torch.bfloat16 if half else torch.float32

    def checkpoint(self, stage: TrainingStage) -> Path:
        return self.folder / stage.name / "checkpoint.safetensors"

    def accelerator(self) -> Accelerator:
        # The loop autocasts by itself: Accelerate's choice is once for a process, and under FSDP it would
        # also round the layers that a model keeps in float32.
        return Accelerator(cpu=_cpu_only(), mixed_precision="no")


def _cpu_only() -> bool:
    return best_device().type == "cpu"
