"""A task's weights and optimiser during one stage, whole or sharded over processes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any, TypeVar

import torch

from anygame_server.training.checkpoint import Checkpoint
from anygame_server.training.draws import Draw
from anygame_server.training.run import TrainingRun
from anygame_server.training.task import Task, TrainingError, TrainingStage

T = TypeVar("T")


class _Root(torch.nn.Module):
    """DDP and FSDP act on one module's `forward`, so all of a task's work goes through this one."""

    def __init__(self, model: torch.nn.Module, run: TrainingRun) -> None:
        super().__init__()
        self.model = model
        self._device, self._half = run.device.type, run.dtype == torch.bfloat16

    def forward(self, work: Callable[[], Any]) -> Any:
        with torch.autocast(self._device, torch.bfloat16) if self._half else nullcontext():
            return work()


class StageLearner:
    def __init__(self, task: Task, stage: TrainingStage, run: TrainingRun) -> None:
        self._task, self._stage, self._run = task, stage, run
        self._accelerator = run.accelerator()
        groups = _unfreeze(task, stage)
        self._root = _Root(task.model, run).train()
        self._optimizer = torch.optim.AdamW(
            [{"params": parameters} for parameters in groups],
            betas=stage.betas,
            weight_decay=stage.weight_decay,
            fused=True,
        )
        self._prepared, _ = self._accelerator.prepare(self._root, self._optimizer)
        self._trained = {name: p for name, p in task.model.named_parameters() if p.requires_grad}

    def gradients(self, step: int) -> tuple[float, float]:
        """Accumulate and clip the batch's gradients. Returns this process's mean loss, and their norm."""
        accelerator, stage = self._accelerator, self._stage
        mine = range(accelerator.process_index, stage.batch, accelerator.num_processes)
        size = self._run.micro_batch or len(mine)
        total = 0.0
        self._optimizer.zero_grad()
        for start in range(0, len(mine), size):
            draws = [Draw(self._run.seed, stage.name, step, n, stage.batch) for n in mine[start:][:size]]
            with accelerator.no_sync(self._prepared) if start + size < len(mine) else nullcontext():
                loss = self._prepared(lambda draws=draws: self._task.loss(draws)) * (len(draws) / len(mine))
                loss.backward()
            total += loss.item()
        norm = torch.nn.utils.clip_grad_norm_(self._trained.values(), stage.max_grad_norm)
        return total, _whole(norm).item()

    def update(self, step: int) -> dict[str, float]:
        """Apply the gradients. Returns each group's rate."""
        rates = {name: peak * self._stage.rate_share(step) for name, peak in self._stage.rates.items()}
        for group, rate in zip(self._optimizer.param_groups, rates.values(), strict=True):
            group["lr"] = rate
        self._optimizer.step()
        return rates

    def evaluate(self, work: Callable[[], T]) -> T:
        with torch.no_grad():
            result: T = self._root.eval()(work)
        self._root.train()
        return result

    def checkpoint(self, step: int, settings: Mapping[str, Any]) -> Checkpoint:
        """Every process must call this, since shards are gathered."""
        weights = {name: _whole(tensor).cpu() for name, tensor in self._weights().items()}
        if step == self._stage.steps:
            return Checkpoint(step, settings, weights, {}, {})
        moments = {
            f"{key}/{name}": _whole(tensor).cpu()
            for name, parameter in self._trained.items()
            for key, tensor in self._optimizer.state[parameter].items()
        }
        return Checkpoint(step, settings, weights, moments, self._task.state())

    @torch.no_grad()
    def restore(self, saved: Checkpoint) -> None:
        weights = self._weights()
        if {n: t.shape for n, t in weights.items()} != {n: t.shape for n, t in saved.weights.items()}:
            raise TrainingError(
                f"{self._run.folder / self._stage.name} holds another model's weights. "
                "Choose another output folder."
            )
        for name, tensor in weights.items():
            tensor.copy_(_placed_like(saved.weights[name], tensor))
        for key, tensor in saved.optimizer.items():
            moment, _, name = key.partition("/")
            parameter = self._trained[name]
            placed = tensor.to(parameter.device) if moment == "step" else _placed_like(tensor, parameter)
            self._optimizer.state[parameter][moment] = placed
        if saved.task:
            self._task.restore(saved.task)

    def close(self) -> None:
        self._optimizer.zero_grad()
        self._root.eval()
        if self._accelerator.num_processes > 1:  # DDP's hooks stay on the parameters until it is collected
            del self._prepared
            self._accelerator.free_memory()

    def _weights(self) -> dict[str, torch.Tensor]:
        return {**self._trained, **dict(self._task.model.named_buffers())}


def _unfreeze(task: Task, stage: TrainingStage) -> list[list[torch.nn.Parameter]]:
    """Let only the stage's groups train, in float32."""
    named = task.groups()
    groups = [list(named[name]) for name in stage.rates]
    task.model.requires_grad_(False)
    for group in groups:
        for parameter in group:
            parameter.data = parameter.data.float()
            parameter.requires_grad_(True)
    return groups


def _whole(tensor: torch.Tensor) -> torch.Tensor:
    tensor = tensor.detach()
    return tensor.full_tensor() if hasattr(tensor, "full_tensor") else tensor


def _placed_like(whole: torch.Tensor, model: torch.Tensor) -> torch.Tensor:
    """`whole` with the device, memory layout and sharding of `model`."""
    if not hasattr(model, "device_mesh"):
        return torch.empty_like(model).copy_(whole)
    from torch.distributed.tensor import distribute_tensor

    return distribute_tensor(whole, model.device_mesh, model.placements)  # type: ignore[attr-defined]
