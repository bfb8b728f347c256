"""Compares a kind's sightings with each other, as small pictures of the subject alone."""

from __future__ import annotations

import numpy as np
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_server.fitting.subjects.cutouts import Cutouts
from anygame_server.fitting.subjects.resampler import Resampler, tensor

_SIDE = 32


def compare(cutouts: Cutouts, flips: Array, turns: Array | None) -> tuple[Array, Array]:
    """The dot products of their differences from their mean, and how much of the subject each shows.

    Both are shares of the mean picture's own energy.
    """
    alpha, trust = cutouts.alpha, cutouts.trust
    on_grey = cutouts.target - cutouts.behind + alpha * (cutouts.behind - 0.4)
    planes = np.concatenate([on_grey * trust, 0.3 * alpha * trust, trust, np.ones_like(trust)], axis=1)
    resampler = Resampler.of(cutouts.centres, min(_SIDE, trust.shape[-1]), flips, turns)
    sums = resampler.gather(tensor(planes)).cpu()
    pictures, seen = sums[:, :4] / (sums[:, 4:5] + 1e-6), sums[:, 4:5] / (sums[:, 5:] + 1e-6)
    mean = (pictures * seen).sum(0) / (seen.sum(0) + 1e-6)
    energy = (mean**2).sum(0, keepdim=True) + 1e-6
    weights = ((seen * energy).sum((1, 2, 3)) / energy.sum()).clamp(0.01, 1)
    near = functional.avg_pool2d(energy, 7, 1, 3)
    rows = ((pictures - mean) * seen.sqrt() * near / (near + 0.03 * near.max())).flatten(1)
    rows = rows / (weights[:, None] * energy.sum()).sqrt()
    return (rows @ rows.T).double().numpy(), weights.double().numpy()
