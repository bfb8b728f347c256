"""Resamples a subject's cells onto the pixels of its sightings, as playback would, and the transpose."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_sdk.looks.painting.sampling import coverage
from anygame_server.devices import best_device


@dataclass(frozen=True)
class Resampler:
    """Cells are (n, channel, side, side)."""

    across: Tensor  # (n, pixels, side)
    down: Tensor
    turns: Tensor | None

    @classmethod
    def of(cls, centres: Array, side: int, flips: Array, turns: Array | None) -> Resampler:
        """Each cell is turned or mirrored, then laid under `Cutouts.centres`."""
        pitch = centres[..., 1] - centres[..., 0]
        weights = coverage(centres / pitch[..., None], 2 / pitch, side)
        weights[flips, 0] = weights[flips, 0, :, ::-1]
        return cls(tensor(weights[:, 0]), tensor(weights[:, 1]), None if turns is None else tensor(turns))

    def __getitem__(self, part: slice) -> Resampler:
        return Resampler(self.across[part], self.down[part], None if self.turns is None else self.turns[part])

    def draw(self, cells: Tensor) -> Tensor:
        return _between(self.down, cells if self.turns is None else _turned(cells, self.turns), self.across)

    def gather(self, pixels: Tensor) -> Tensor:
        cells = _between(self.down.mT, pixels, self.across.mT)
        return cells if self.turns is None else _turned(cells, -self.turns)


def tensor(array: Array) -> Tensor:
    return torch.as_tensor(np.ascontiguousarray(array, np.float32), device=best_device())


def _turned(cells: Tensor, angles: Tensor) -> Tensor:
    cos, sin, zero = angles.cos(), angles.sin(), torch.zeros_like(angles)
    matrices = torch.stack([cos, sin, zero, -sin, cos, zero], dim=1).view(-1, 2, 3)
    grid = functional.affine_grid(matrices, list(cells.shape), align_corners=False)
    return functional.grid_sample(cells, grid, align_corners=False)


def _between(left: Tensor, planes: Tensor, right: Tensor) -> Tensor:
    count, channels, height, _ = planes.shape
    narrow = (planes.flatten(1, 2) @ right.mT).view(count, channels, height, -1)
    return left[:, None] @ narrow
