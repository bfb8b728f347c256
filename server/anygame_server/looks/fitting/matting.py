"""Separates a subject's colour and alpha from the scenery that it was seen against.

A pixel of the target is `paint + (1 - alpha) * scenery`. Over cut-outs with different scenery behind
them that is a line to fit for each texel. Where the scenery hardly varies, a guess fills in: unchanged
scenery is clear, evenly darkened scenery is shadow, and anything else is solid.
"""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from anygame_server.looks.look import REACH

_ROUNDS = 4


def split(cutouts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """uint8 (n, side, side, 7) as target, scenery and trust, each (n, channel, side, side) from 0 to 1."""
    planes = cutouts.permute(0, 3, 1, 2).contiguous().float() / 255
    return planes[:, :3], planes[:, 3:6], planes[:, 6:]


def guess_alpha(target: Tensor, scenery: Tensor) -> Tensor:
    light = ((target * scenery).sum(1, keepdim=True) / ((scenery**2).sum(1, keepdim=True) + 1e-4)).clamp(
        0.5, 1
    )
    unexplained = ((target - light * scenery) ** 2).sum(1, keepdim=True).sqrt()
    return torch.maximum(1 - light, ((unexplained - 0.05) / 0.07).clamp(0, 1))


def matte(target: Tensor, scenery: Tensor, weights: Tensor) -> Tensor:
    """Straight RGBA (4, side, side) that best explains the cut-outs. Unhindered weights sum to 1."""
    guess, robust = guess_alpha(target, scenery), weights
    noise = torch.full_like(weights[0], 1e-4)
    for _ in range(_ROUNDS):
        share = robust / (robust.sum(0) + 1e-12)
        mean_target, mean_scenery = (share * target).sum(0), (share * scenery).sum(0)
        spread = scenery - mean_scenery
        variance = _soften((share * spread**2).sum((0, 1))[None])
        covariance = _soften((share * spread * (target - mean_target)).sum((0, 1))[None])
        doubt = 2e-4 + 0.1 * _soften(noise)
        alpha = 1 - (covariance + doubt * (1 - (share * guess).sum(0))) / (variance + doubt)
        alpha = torch.maximum(alpha, _least_alpha(mean_target, mean_scenery)).clamp(0, 1)
        paint = torch.minimum((mean_target - (1 - alpha) * mean_scenery).clamp(min=0), alpha)
        misfit = ((paint + (1 - alpha) * scenery - target) ** 2).sum(1, keepdim=True)
        noise = (share * misfit).sum(0)
        robust = weights / (1 + _soften(misfit) / (0.002 + 0.5 * _soften(noise)))
    color = paint / alpha.clamp(min=1e-3)
    alpha = ((alpha - 0.03) / 0.92).clamp(0, 1) * _vignette(alpha.shape[-1]) * _credible(weights.sum(0))
    # Faint specks are misfit scenery unless something more solid is beside them.
    alpha *= (functional.avg_pool2d(alpha, 7, 1, 3) / 0.04 - 0.5).clamp(0, 1)
    return torch.cat([color * (alpha > 0), alpha])


def _least_alpha(target: Tensor, scenery: Tensor) -> Tensor:
    """The alpha below which no paint between black and white could make this target."""
    darker = (scenery - target - 0.01) / (scenery + 0.02)
    lighter = (target - scenery - 0.01) / (1.02 - scenery)
    return torch.maximum(darker, lighter).amax(0, keepdim=True)


def _soften(planes: Tensor) -> Tensor:
    return 0.6 * planes + 0.4 * functional.avg_pool2d(planes, 3, 1, 1, count_include_pad=False)


def _credible(trust: Tensor) -> Tensor:
    """Outside the body, what was only ever seen beside a neighbour is more likely the neighbour's."""
    steps = torch.linspace(-REACH / 2, REACH / 2, trust.shape[-1])
    outside = ((torch.hypot(steps[:, None], steps) - 0.4) / 0.2).clamp(0, 1)
    return 1 - outside * (1 - trust / 0.2).clamp(0, 1)


def _vignette(side: int) -> Tensor:
    """Fades the last few texels, so that a long shadow ends softly rather than at the cell's edge."""
    steps = torch.arange(side)
    ramp = (torch.minimum(steps, side - 1 - steps) / (0.05 * side)).clamp(max=1)
    return ramp[:, None] * ramp
