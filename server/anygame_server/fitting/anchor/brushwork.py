"""Makes a seamless sheet of new brushwork from some swatches of an artwork."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_server.features import Features, moments, rows
from anygame_server.fitting.colors import to_lab, to_rgb

_PATCH = 80
_OVERLAP = 24
_TRIES = 48
_CROP = 192  # each step repaints this much, from anywhere on the torus


def calmed(strokes: Array, limit: float) -> Array:
    """Oklab strokes without their rare extremes, and no deeper than `limit`. Faint ones are deepened."""
    usual = strokes.reshape(-1, 3).std(0) + 1e-5
    strokes = 2.5 * usual * np.tanh(strokes / (2.5 * usual))
    gain = min(limit / (strokes[..., 0].std() + 1e-5), 1.6)
    return strokes * np.array([gain, *[min(gain**0.5, 1.2)] * 2], np.float32)


def dragged(light: Array, reach: float) -> Array:
    """The row and column that each texel takes its paint from, when strokes drag it by up to `reach`."""
    light = ndimage.gaussian_filter(light, 1.5 * reach, mode="wrap")
    slope = np.stack([np.roll(light, 1, axis) - np.roll(light, -1, axis) for axis in (0, 1)])
    return (np.indices(light.shape) + np.tanh(slope / (slope.std() + 1e-3)) * reach).round().astype(int)


def quilt(swatches: Array, side: int, random: np.random.Generator) -> Array:
    """Patches of `swatches` (n, y, x, 3) laid round a torus, each chosen to continue those under its rim."""
    count = -(-side // (_PATCH - _OVERLAP))
    sheet, laid = np.zeros((side, side, 3), np.float32), np.zeros((side, side, 1), np.float32)
    ramp = np.minimum(np.arange(_PATCH), np.arange(_PATCH)[::-1]) / _OVERLAP
    inward = np.minimum.outer(ramp, ramp)
    for cell in random.permutation(count * count):
        at = np.ix_(*((np.arange(_PATCH) + i * side // count) % side for i in divmod(cell, count)))
        under, known = sheet[at], laid[at]
        places = random.integers(
            (len(swatches), *(n - _PATCH + 1 for n in swatches.shape[1:3])), size=(_TRIES, 3)
        )
        tries = np.stack([swatches[i, y : y + _PATCH, x : x + _PATCH] for i, y, x in places])
        ours, theirs = tries[:, ::2, ::2, 0] * known[::2, ::2, 0], under[::2, ::2, 0]
        patch = tries[((ours * theirs).sum((1, 2)) / (np.linalg.norm(ours, axis=(1, 2)) + 1e-6)).argmax()]
        # The lighter stroke lies on top, so that a seam follows strokes and is no straight line.
        lead = ndimage.gaussian_filter(patch[..., 0] - under[..., 0], 1.5)
        share = (0.5 + 5 * (inward - 0.5 + 0.3 * np.tanh(lead / (lead.std() + 1e-6)))).clip(0, 1)[..., None]
        sheet[at], laid[at] = under + (patch - under) * np.maximum(share, 1 - known), 1
    return sheet


def refine(
    sheet: Array, swatches: Array, features: Features, steps: int, tick: Callable[[float], None]
) -> Array:
    """An Oklab sheet, repainted until its features are distributed as those of `swatches` are."""
    with torch.no_grad():
        wanted = [moments(_inner(layer)) for layer in features(features.tensor(to_rgb(swatches)))]
    start = features.tensor(to_rgb(sheet)[None])
    touch = _Touch(len(sheet), features.device)
    optimizer = torch.optim.Adam(touch.parameters(), 0.006, betas=(0.8, 0.99))
    random = np.random.default_rng(0)
    for step in range(steps):
        tick(step / steps)
        shift = (
            np.array(divmod(step % 4, 2)) * len(sheet) // 2 + random.integers(len(sheet) // 4, size=2)
        ).tolist()
        crop = (start + touch()).roll(shift, (2, 3))[..., :_CROP, :_CROP]
        loss = torch.zeros((), device=features.device)
        for layer, (mean, covariance) in zip(features(crop), wanted, strict=True):
            ours = moments(_inner(layer))
            loss += ((ours[0] - mean) ** 2).sum() / (covariance.trace() + 1e-6)
            loss += ((ours[1] - covariance) ** 2).sum() / ((covariance**2).sum() + 1e-6)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return to_lab((start + touch()).detach().clamp(0, 1)[0].permute(1, 2, 0).cpu().numpy() * 255)


class _Touch(torch.nn.Module):
    """A learned change to a sheet: smooth in lightness and smoother in hue, so that no speckle grows."""

    def __init__(self, side: int, device: torch.device) -> None:
        super().__init__()
        self.light = torch.nn.Parameter(torch.zeros(1, 1, side // 2, side // 2, device=device))
        self.color = torch.nn.Parameter(torch.zeros(1, 3, side // 4, side // 4, device=device))

    def forward(self) -> Tensor:
        return _doubled(self.light + 0.7 * _doubled(self.color))


def _doubled(torus: Tensor) -> Tensor:
    wrapped = functional.pad(torus, (1, 1, 1, 1), "circular")
    return functional.interpolate(wrapped, scale_factor=2, mode="bilinear")[..., 2:-2, 2:-2]


def _inner(layer: Tensor) -> Tensor:
    """The rows that lie clear of the picture's edge."""
    edge = max(layer.shape[-1] // 24, 1)
    return rows(layer[..., edge:-edge, edge:-edge])
