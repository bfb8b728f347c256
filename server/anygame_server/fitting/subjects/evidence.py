"""Chooses the simplest pose kernel that explains a kind's pictures, and finds the length of its walk cycle.

So a kind that was painted twice stays simple, and one with hundreds of sightings gets every pose.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from anygame_sdk.frame import Array
from anygame_server.fitting.subjects.poses import Kernel, SightedPoses, likeness

_STRIDES = (0.6, 8.0)  # the shortest and longest cycles looked for, in body lengths
_USUAL_STRIDE = 2.0
_CANDIDATES = 6
_FEW = 6  # fewer sightings than this cannot show a cycle
_LUCK = 0.1  # the fall in `surprise` that the best of all strides may bring by chance
_FAINT = 0.004  # a miss that nobody would see


@dataclass(frozen=True)
class PoseEvidence:
    poses: SightedPoses
    gram: Array  # the dot products of the sightings' pictures, less their mean
    weights: Array

    def choose(self, *, faces: bool, walks: bool) -> Kernel:
        best = Kernel()
        if faces:
            trial = self._tuned(Kernel(by_facing=0.3), "noise", "facing_width")
            best = trial if self.miss(trial) + _FAINT < 0.97 * self.miss(best) else best
        if not walks or len(self.weights) < _FEW or self.miss(best) < 2 * _FAINT:
            return best
        noise = min(max(best.noise, 0.02), 0.2)
        start = replace(best, by_phase=0.4 * noise, by_both=noise * best.faces, noise=0.3 * noise)
        trials = [self._sharpened(replace(start, stride=s), (0.08,)) for s in self._likely_strides(best)]
        if not trials:
            return best
        trial = min(trials, key=lambda k: self.surprise(k) + 0.03 * math.log(k.stride / _USUAL_STRIDE) ** 2)
        if self.surprise(trial) > self.surprise(best) - _LUCK:
            return best
        fields = ("by_both", "facing_width") if best.faces else ()
        return self._tuned(
            self._sharpened(trial, (0.04, 0.02, 0.01)), "noise", "phase_width", "by_phase", *fields
        )

    def miss(self, kernel: Kernel) -> float:
        """The leave-one-out mean squared error of predicting each picture from the rest."""
        inverse = np.linalg.inv(self._covariance(kernel))
        errors = ((inverse @ self.gram) * inverse).sum(axis=1) / np.diag(inverse) ** 2
        return float(np.average(errors, weights=self.weights))

    def surprise(self, kernel: Kernel) -> float:
        """The negative log marginal likelihood of a picture. It tells strides apart better than `miss`."""
        covariance = self._covariance(kernel) + 30
        misfit = (np.linalg.inv(covariance) * self.gram).sum()
        return math.log(misfit + 1e-12) + np.linalg.slogdet(covariance)[1] / (len(covariance) - 1)

    def _covariance(self, kernel: Kernel) -> Array:
        return kernel(self.poses, self.poses) + np.diag(kernel.noise / self.weights)

    def _tuned(self, kernel: Kernel, *fields: str) -> Kernel:
        least = self.miss(kernel)
        for factor in (2.5, 1.6):
            for name in fields:
                for step in (factor, 1 / factor):
                    trial = replace(kernel, **{name: getattr(kernel, name) * step})
                    if (miss := self.miss(trial)) < 0.995 * least:
                        kernel, least = trial, miss
                        break
        return kernel

    def _likely_strides(self, kernel: Kernel) -> Iterator[float]:
        """The peaks of a periodogram of what facing leaves unexplained, and twice each: a walk bobs twice."""
        facing, travel = self.poses.facing, self.poses.travel
        if np.ptp(travel) < _STRIDES[0]:
            return
        inverse = np.linalg.inv(self._covariance(kernel))
        left = inverse @ self.gram @ inverse
        left -= inverse * (inverse * self.gram).sum() / len(travel)  # what chance alone would leave
        if kernel.faces:
            left *= 0.4 + likeness(facing, facing, kernel.facing_width)
        rates = np.linspace(1 / _STRIDES[1], 1 / _STRIDES[0], min(max(int(np.ptp(travel) * 20), 200), 8000))
        power = np.zeros(len(rates))
        for harmonic, weight in ((1, 1.0), (2, 0.6)):
            angles = math.tau * harmonic * rates[:, None] * travel
            for wave in (np.cos(angles), np.sin(angles)):
                power += weight * ((wave @ left) * wave).sum(axis=1)
        peaks = np.flatnonzero((power >= np.roll(power, 1)) & (power >= np.roll(power, -1)))
        for peak in peaks[np.argsort(-power[peaks])][:_CANDIDATES]:
            yield from (float(s) for s in (1 / rates[peak], 2 / rates[peak]) if s <= _STRIDES[1])

    def _sharpened(self, kernel: Kernel, cycles: tuple[float, ...]) -> Kernel:
        """With its stride nudged by each of these shares of a cycle over the longest walk."""
        for step in np.divide(cycles, np.ptp(self.poses.travel)).tolist():
            rates = (1 / kernel.stride + change for change in (0, -step, step))
            kernel = min((replace(kernel, stride=1 / rate) for rate in rates if rate > 0), key=self.surprise)
        return kernel
