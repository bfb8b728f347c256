"""Blurs that skip what nobody saw. Pictures are (height, width, channels), weights (height, width)."""

from __future__ import annotations

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array


def blurred(picture: Array, weights: Array, sigma: float) -> Array:
    """The weighted mean within a few pixels, and zero where there is none."""
    weights = weights[..., None].astype(np.float32)
    total, count = (
        ndimage.gaussian_filter(p, (sigma, sigma, 0), truncate=2.5) for p in (picture * weights, weights)
    )
    return total / np.maximum(count, 1e-6)


def local_mean(picture: Array, weights: Array, radius: int) -> Array:
    """The weighted mean within about `radius` pixels, carried smoothly across gaps of any size."""
    weights = weights[..., None].astype(np.float32)
    sums = torch.from_numpy(np.concatenate([picture * weights, weights], axis=-1, dtype=np.float32))
    means = _pulled(_pooled(sums.permute(2, 0, 1)[None], radius))
    return _grown(means, radius, picture.shape)[0].permute(1, 2, 0).numpy()


def mean_by_label(picture: Array, known: Array, labels: Array, radius: int) -> Array:
    """Each pixel's local mean over known pixels of its own label, and zero for a label that has none."""
    means = np.zeros(picture.shape, np.float32)
    for label, box in enumerate(ndimage.find_objects(labels + 1)):
        if box is not None:
            inside = labels[box] == label
            mean = local_mean(picture[box], known[box] * inside, radius)
            np.copyto(means[box], mean, where=inside[..., None])
    return means


def near_border(labels: Array, reach: int) -> Array:
    """Where another label lies within `reach` pixels."""
    return ndimage.maximum_filter(labels, 2 * reach + 1) != ndimage.minimum_filter(labels, 2 * reach + 1)


def as_bytes(picture: Array) -> Array:
    return np.rint(picture).clip(0, 255).astype(np.uint8)


def _pulled(sums: Tensor) -> Tensor:
    """Means at this level of a pyramid, which lean on the coarser level where there is little weight."""
    if max(sums.shape[2:]) == 1:
        return sums[:, :-1] / sums[:, -1:].clamp(min=1e-12)
    coarser = _grown(_pulled(_pooled(sums, 2)), 2, sums.shape[2:])
    for _ in range(2):
        sums = functional.avg_pool2d(functional.pad(sums, (1, 0, 1, 0), "replicate"), 2, 1).flip(2, 3)
    return (sums[:, :-1] + 0.03 * coarser) / (sums[:, -1:] + 0.03)


def _pooled(planes: Tensor, factor: int) -> Tensor:
    height, width = planes.shape[2:]
    return functional.avg_pool2d(functional.pad(planes, (0, -width % factor, 0, -height % factor)), factor)


def _grown(planes: Tensor, factor: int, shape: tuple[int, ...]) -> Tensor:
    return functional.interpolate(planes, scale_factor=factor, mode="bilinear")[..., : shape[0], : shape[1]]
