"""What a model tells the loop."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch

from anygame_sdk.errors import AnygameError
from anygame_server.training.draws import Draw


class TrainingError(AnygameError):
    """Training cannot start, resume or go on."""


@dataclass(frozen=True)
class TrainingStage:
    """A stretch of training with one schedule. All of it shapes the weights, so a resume must repeat it."""

    name: str
    steps: int
    rates: Mapping[str, float]  # the peak rate of each group that trains; all else is frozen
    batch: int  # samples in a step, over all processes
    warmup: int = 0
    weight_decay: float = 0.01
    betas: tuple[float, float] = (0.9, 0.999)
    max_grad_norm: float = 1.0
    refresh_every: int = 0  # steps between calls of `Task.refresh`; 0 for none

    def rate_share(self, step: int) -> float:
        """The share of the peak rate at `step`, from 0: a straight climb, then half a cosine."""
        if step < self.warmup:
            return (step + 1) / self.warmup
        return (1 + math.cos(math.pi * (step - self.warmup) / (self.steps - self.warmup))) / 2


@dataclass(frozen=True)
class Validation:
    scores: Mapping[str, float] = field(default_factory=dict)
    pictures: Mapping[str, np.ndarray] = field(default_factory=dict)  # uint8, height x width x 3


class Task(ABC):
    """A model and its loss. Take all chance from the draws: torch's own generator is not saved."""

    model: torch.nn.Module  # every network that the loss calls, frozen ones too; moved to the run's device

    @abstractmethod
    def groups(self) -> Mapping[str, Iterable[torch.nn.Parameter]]:
        """The parameters of `model` that can train, under the names that `Stage.rates` uses."""

    @abstractmethod
    def loss(self, draws: Sequence[Draw]) -> torch.Tensor:
        """The mean loss of one sample for each draw."""

    def settings(self) -> Mapping[str, object]:
        """What else a resume must repeat, as JSON values: the preset, a digest of the data."""
        return {}

    def validate(self) -> Validation:
        """Called on every process, in evaluation mode and without gradients."""
        return Validation()

    def refresh(self, draw: Draw) -> None:  # noqa: B027
        """Called like `validate`, before each `Stage.refresh_every`th step but the first."""

    def state(self) -> Mapping[str, torch.Tensor]:
        """What `refresh` made, for the checkpoint."""
        return {}

    def restore(self, state: Mapping[str, torch.Tensor]) -> None:  # noqa: B027
        """Take back a `state` that was not empty. Its tensors are on the CPU."""
