"""Solves for the cells that, drawn as playback draws them, best make a kind's cut-outs.

A pixel is `paint + (1 - alpha) * behind`, which is linear in the premultiplied cell, and a cell is linear in
the kernel's features. So this is least squares, by conjugate gradients. Sightings fall on different
fractions of a pixel, which lets a cell be finer than any of them.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_server.fitting.subjects.cutouts import Cutouts
from anygame_server.fitting.subjects.resampler import Resampler, tensor

_GUESS = 0.15  # how much a miss of the guessed alpha counts beside a miss of colour, in a few sightings
_BLUR = 0.24  # pixels; the prior's smoothness
_BATCH_TEXELS = 1 << 18  # sightings go through in batches that stay in the processor's cache


class Regression:
    """Cells are held as their difference from the usual background, with alpha last."""

    def __init__(self, cutouts: Cutouts, resampler: Resampler, tick: Callable[[], None]) -> None:
        self._resampler, self._tick, self._trust = resampler, tick, tensor(cutouts.trust)
        self._side = resampler.across.shape[-1]
        behind = tensor(cutouts.behind)
        self._usual = ((behind * self._trust).sum((0, 2, 3)) / (self._trust.sum() + 1e-9))[:, None, None]
        self._guess = _GUESS * min((30 / len(behind)) ** 0.35, 1)
        variety = float(((behind - self._usual) ** 2 * self._trust).sum() / (self._trust.sum() + 1e-9))
        self._scale = 1.2 * math.sqrt(variety + self._guess**2)  # suits alpha to the same steps as colour
        self._unusual = (behind - self._usual) / self._scale
        self._left = torch.cat([tensor(cutouts.target) - behind, self._guess * tensor(cutouts.alpha)], dim=1)
        pixel = float((cutouts.centres[..., 1] - cutouts.centres[..., 0]).min()) * self._side / 2
        self._blur = _blur(self._side, _BLUR * max(pixel, 1))
        self._seen = resampler.gather(self._trust)
        size = max(_BATCH_TEXELS // self._side**2, 16)
        self._batches = [slice(start, start + size) for start in range(0, len(behind), size)]

    def explain(self, features: Array, noise: float, steps: int, reach: Tensor | float = 1.0) -> Tensor:
        """A cell for each of the sightings' features (n, k), fitted to what earlier calls left unexplained.

        `reach` (side, side) is how freely each texel may be used, from 0 to 1.
        """
        basis, blur = tensor(features), self._blur
        density = (basis.T**2 @ self._seen.flatten(1)).view(-1, 1, self._side, self._side) * reach**2
        ridge = noise * float(self._seen.max())
        easing = 1 / (functional.max_pool2d(density, 3, 1, 1) + ridge)

        def cells(values: Tensor) -> Tensor:
            return blur @ values @ blur * reach

        def pull(misses: Callable[[slice], Tensor]) -> Tensor:
            total = basis.new_zeros(basis.shape[1], 4 * self._side**2)
            for batch in self._batches:
                self._tick()
                total.addmm_(basis[batch].T, self._gathered(misses(batch), batch).flatten(1))
            return blur @ (total.view(-1, 4, self._side, self._side) * reach) @ blur

        def drawn(values: Tensor) -> Callable[[slice], Tensor]:
            flat = cells(values).flatten(1)
            return lambda batch: self._drawn((basis[batch] @ flat).view(-1, *values.shape[1:]), batch)

        residual = pull(lambda batch: self._left[batch])
        solution, direction = torch.zeros_like(residual), easing * residual
        progress = _dot(residual, direction)
        for _ in range(steps):
            pushed = pull(drawn(direction)).add_(direction, alpha=ridge)
            length = progress / _dot(direction, pushed)
            solution.add_(direction, alpha=length)
            eased = easing * residual.sub_(pushed, alpha=length)
            progress, before = _dot(residual, eased), progress
            direction = eased.add_(direction, alpha=progress / before)
        explained = drawn(solution)
        for batch in self._batches:
            self._left[batch] -= explained(batch)
        return cells(solution)

    def doubt(self) -> Array:
        """The squared error that is left at each texel, (side, side)."""
        misses = self._resampler.gather(self._trust * (self._left[:, :3] ** 2).mean(1, keepdim=True))
        return (misses.sum(0) / (self._seen.sum(0) + 1e-6))[0].cpu().numpy()

    def premultiplied(self, cells: Tensor) -> Tensor:
        """RGBA that looks the same on the usual background, and that real paint could make."""
        change, usual = cells[:, :3], self._usual
        least = torch.maximum((-change - 0.02) / (usual + 0.05), (change - 0.02) / (1.05 - usual))
        alpha = torch.maximum(cells[:, 3:] / self._scale, least.amax(1, keepdim=True)).clamp(0, 1)
        return torch.cat([torch.minimum((change + alpha * usual).clamp(min=0), alpha), alpha], dim=1)

    def _drawn(self, cells: Tensor, batch: slice) -> Tensor:
        pixels = self._resampler[batch].draw(cells)
        pixels[:, :3] -= pixels[:, 3:] * self._unusual[batch]
        pixels[:, 3] *= self._guess / self._scale
        return pixels

    def _gathered(self, misses: Tensor, batch: slice) -> Tensor:
        misses = misses * self._trust[batch]
        misses[:, 3] = self._guess / self._scale * misses[:, 3] - (misses[:, :3] * self._unusual[batch]).sum(
            1
        )
        return self._resampler[batch].gather(misses)


def _dot(a: Tensor, b: Tensor) -> float:
    return float(a.flatten() @ b.flatten()) + 1e-20


def _blur(side: int, texels: float) -> Tensor:
    weights = np.exp(-0.5 * ((np.arange(side)[:, None] - np.arange(side)) / texels) ** 2)
    return tensor(np.where(weights > 1e-4, weights, 0) / weights[side // 2].sum())
