"""The poses that a subject's sheet holds, and the last tidying of its cells."""

from __future__ import annotations

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_server.fitting.subjects.poses import Kernel, SightedPoses

_TEXELS = 6 << 20
_GRIDS = ((64, 32), (48, 24), (32, 24), (32, 16), (24, 16), (16, 12), (16, 8), (8, 6), (4, 4))
_MAX_GAP = 1.2  # radians; between facings further apart, a blend is a ghost


def sheet_poses(kernel: Kernel, seen: SightedPoses, weights: Array, side: int) -> SightedPoses:
    """(facings, phases). A facing far from any that was seen reuses the nearest."""
    most = min(_TEXELS // side**2, max(16 * len(weights), 128))
    grids = [(f if kernel.faces else 1, p if kernel.stride else 1) for f, p in _GRIDS]
    facings, phases = next((g for g in grids if math.prod(g) <= most), grids[-1])
    facing = np.arange(facings) * math.tau / facings
    known = seen.facing[weights > 0.3 * np.quantile(weights, 0.8)]
    ahead, behind = (((way * (known - facing[:, None])) % math.tau).min(axis=1) for way in (1, -1))
    facing = np.where(ahead + behind < _MAX_GAP, facing, facing + np.where(ahead < behind, ahead, -behind))
    return SightedPoses(*np.meshgrid(facing, np.arange(phases) * kernel.stride / phases, indexing="ij"))


def straightened(cells: Tensor) -> Array:
    """Premultiplied (n, 4, side, side) as uint8 straight RGBA (n, side, side, 4), without faint specks."""
    alpha, side = cells[:, 3:], cells.shape[-1]
    around = functional.interpolate(functional.avg_pool2d(alpha, side // 8), (side, side), mode="bilinear")
    color = cells[:, :3] / alpha.clamp(min=1e-3)
    alpha = (alpha * (around / 0.03 - 0.5).clamp(0, 1) * 1.03 - 0.015).clamp(0, 1)
    pixels = torch.cat([color * (alpha > 0), alpha], dim=1)
    return (pixels * 255).round().to(torch.uint8).permute(0, 2, 3, 1).cpu().numpy()
