"""Runs the scenery network in the quickest way that still paints the same picture."""

from __future__ import annotations

import logging
import time

import numpy as np
import onnxruntime
from PIL import Image
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import FEATURES, Look
from anygame_sdk.looks.network import CHANNELS, MARGIN, SceneryNetwork
from anygame_sdk.looks.quantised import QuantisedNetwork

GPUS = ("CUDAExecutionProvider", "DmlExecutionProvider", "CoreMLExecutionProvider")
_TOLERANCE = 3.0  # levels of 255, root mean square, on a sample that is nearly all borders
_SKY_TOLERANCE = 0.5  # levels, on average
_LARGE = 100_000  # pixels; a smaller picture is not worth the trip to a GPU
_PATIENCE = 30  # large pictures before a GPU is tried, which may take seconds; most 2D games never get there
_SAMPLE_SIDE = 192
_PATCHES = 96

_Network = SceneryNetwork | QuantisedNetwork
_log = logging.getLogger(__name__)


class Finisher:
    def __init__(self, look: Look) -> None:
        self._weights = look.network
        sample = _sample(look)
        exact, quick = SceneryNetwork(look.network), QuantisedNetwork(look.network, sample)
        quick.spares_sky = _spares_sky(exact, look)
        self._cpu: _Network = quick if _error(quick, exact, sample) < _TOLERANCE else exact
        self._for_large = self._cpu
        self._large_ones = 0

    def __call__(self, features: Array) -> Image.Image:
        if features.size < _LARGE * CHANNELS:
            return self._cpu.picture(features)
        self._large_ones += 1
        if self._large_ones == _PATIENCE:
            self._try_gpus(features)
        return self._for_large.picture(features)

    def _try_gpus(self, features: Array) -> None:
        for provider in (name for name in GPUS if name in onnxruntime.get_available_providers()):
            try:
                gpu = SceneryNetwork(self._weights, provider)
                agrees = _error(gpu, self._cpu, features) < _TOLERANCE
                if agrees and _seconds(gpu, features) < _seconds(self._for_large, features):
                    self._for_large = gpu
            except Exception as error:  # ONNX Runtime's errors have no base of their own
                _log.warning("%s is installed but does not work, so the CPU paints: %s", provider, error)


def _spares_sky(network: SceneryNetwork, look: Look) -> bool:
    """Whether it paints next to nothing on open sky, as most do."""
    skies = [sky for sky in (look.sky, look.backdrop) if sky is not None]
    for sky in skies:
        features = np.full((_SAMPLE_SIDE // 2, _SAMPLE_SIDE // 2, CHANNELS), 255, np.uint8)
        features[..., :3] = np.asarray(
            Image.fromarray(sky).resize(features.shape[:2], Image.Resampling.NEAREST)
        )
        apart = network(features).astype(np.float32) - features[..., :3]
        if np.abs(apart[MARGIN:-MARGIN, MARGIN:-MARGIN]).mean() > _SKY_TOLERANCE:
            return False
    return bool(skies)


def _error(one: _Network, other: _Network, features: Array) -> float:
    apart = np.asarray(one.picture(features), np.float32) - np.asarray(other.picture(features))
    return float(np.sqrt(np.mean(apart[MARGIN:-MARGIN, MARGIN:-MARGIN] ** 2)))


def _seconds(network: _Network, features: Array) -> float:
    start = time.perf_counter()
    for _ in range(3):
        network.picture(features)
    return time.perf_counter() - start


def _sample(look: Look) -> Array:
    """Features for a patchwork of the look's materials and sky, light and dark, near and far."""
    random, side = np.random.default_rng(0), _SAMPLE_SIDE
    seeds = np.zeros((side, side), int)
    seeds.flat[random.choice(side * side, _PATCHES, replace=False)] = np.arange(_PATCHES) + 1
    patches = seeds[
        tuple(ndimage.distance_transform_edt(seeds == 0, return_distances=False, return_indices=True))
    ]
    arts = [(texture.tile, texture.features) for texture in look.materials.values()]
    if look.sky is not None:
        arts.append((look.sky, np.full(FEATURES, 255)))
    values = np.zeros((side, side, CHANNELS), np.uint8)
    for i in range(_PATCHES):
        (tile, features), (ys, xs) = arts[i % len(arts)], np.nonzero(patches == i + 1)
        step = max(len(tile) // look.period, 1)
        colors = tile[ys * step % len(tile), xs * step % tile.shape[1]] * random.uniform(0.7, 1.2)
        values[ys, xs, :3], values[ys, xs, 3:-1] = colors.clip(0, 255), features
        values[ys, xs, -1] = 255 if tile is look.sky else np.where(ys < side // 2, 0, 64 + xs * 191 // side)
    if look.sky is not None:  # and a horizon
        sky = look.sky[np.linspace(0, len(look.sky) - 1, side // 8, dtype=int)][
            :, np.arange(side) % look.sky.shape[1]
        ]
        values[-len(sky) - 2 * MARGIN - 2 : -2 * MARGIN - 2] = np.dstack(
            [sky, np.full((*sky.shape[:2], 5), 255)]
        )
        values[-2 * MARGIN - 2 : -2 * MARGIN + 2, :, -1] = np.array([[254], [245], [235], [225]])
    return values
