"""The scenery network in 8-bit integers, made from the stored floats when a look opens."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from anygame_sdk.frame import Array
from anygame_sdk.looks.arrays import product
from anygame_sdk.looks.look import Calibration
from anygame_sdk.looks.scenery.network import BLOCKS, CHANNELS, MARGIN, STRIDE, WIDTH
from anygame_sdk.looks.scenery.runtime import compiled, node

_LARGEST_WEIGHT = 63  # without VNNI, x86 adds products in pairs in 16 bits, which larger weights overflow
_HEADROOM = 2.0  # for activations beyond those of the sample
_GAIN_BITS = 7  # a gain of one is 1 << this
_FURTHEST_ZERO = 1000  # so that sums fit 16 bits, even for a network too wild to be run this way
_BY_PIXEL = np.arange(4 * STRIDE * STRIDE).reshape(4, -1).T  # the head's outputs for each pixel of a cell
_SKY = 0xFFFFFFFF
_BAND = 1 << 17  # pixels finished at a time, as in `terrain`


class QuantisedNetwork:
    """Pixels stay interleaved bytes: at full size, passes over floats cost more than the convolutions."""

    def __init__(self, weights: dict[str, Array], calibration: Calibration) -> None:
        self._spares_sky = calibration.spares_sky
        layers, paint, gain = _layers(weights, calibration), calibration.paint, calibration.gain
        middle = (min(gain[0], 0) + max(gain[1], 1)) / 2  # in thick haze, a gain may be negative
        self._no_gain = int(np.clip(128 - middle * (1 << _GAIN_BITS), 0, 127))
        low, high = min(paint[0], 0), max(paint[1], 0)
        self._step = 1 if (high - low) * _HEADROOM < 255 else 2
        self._zero = round(np.clip(127.5 - (low + high) / 2 / self._step, -_FURTHEST_ZERO, _FURTHEST_ZERO))
        kernel, bias = layers.pop()
        is_paint = np.arange(len(bias)) % 4 < 3
        scale = np.where(is_paint, 255 / self._step, 1 << _GAIN_BITS)
        zero = np.where(is_paint, self._zero, self._no_gain + (1 << _GAIN_BITS))
        self._run = _graph([*layers, (kernel * scale[:, None, None, None], bias * scale + zero)])

    def __call__(self, features: Array) -> Array:
        """As `SceneryNetwork`."""
        texels = features.view(np.uint64)[..., 0]
        pixels = np.empty(texels.shape, np.uint32)
        clear = _rows_of_sky(features) if self._spares_sky else 0
        if clear < len(pixels):
            top = max(clear - 2 * MARGIN, 0) // STRIDE * STRIDE
            cells = self._run(features[top:].reshape(1, len(features) - top, -1, STRIDE * CHANNELS))[0]
            # A cell's row of four pixels moves as one 16-byte number.
            rows = pixels[top:].view(np.complex128).reshape(len(cells), STRIDE, -1)
            rows[:] = cells.view(np.complex128).transpose(0, 2, 1)
            clear = max(clear - MARGIN, 0) if top else 0
            self._lay(pixels[clear:].ravel(), texels[clear:].ravel())
        pixels[:clear] = texels[:clear]
        return pixels[..., None].view(np.uint8)

    def _lay(self, layer: Array, texels: Array) -> None:
        """Turn each pixel's paint and gain into its colour."""
        lift = 2 * self._no_gain  # levels that bring a negative product, which wraps, back above zero
        for start in range(0, len(layer), _BAND):
            band = layer[start : start + _BAND]
            gain = band >> 24
            gain *= 0x010101
            color = texels[start : start + _BAND].astype(np.uint32).view(np.uint8).astype(np.uint16)
            factor = gain.view(np.uint8).astype(np.uint16)
            factor -= self._no_gain
            color *= factor
            color += (lift << _GAIN_BITS) + (1 << _GAIN_BITS - 1)
            color >>= _GAIN_BITS
            total, paint = color.view(np.int16), band.view(np.uint8)
            factor[:] = paint  # widened once, for sums that need no casting
            for _ in range(self._step):
                color += factor
            total -= self._zero * self._step + lift
            paint[:] = total.clip(np.int16(0), np.int16(255), out=total)


def _rows_of_sky(features: Array) -> int:
    """How many rows at the top hold nothing else."""
    marks = features.view(np.uint32)[..., 1::2]  # the last three features and the distance
    rows = int(np.append(marks[:, 0, 0] == _SKY, False).argmin())
    return int(np.append(marks[:rows].min(axis=(1, 2)) == _SKY, False).argmin())


def ranges(weights: dict[str, Array], sample: Array) -> Calibration:
    """The values that the network reaches on `sample`, which holds features as varied as play's."""
    cells = sliding_window_view(sample, (STRIDE, STRIDE), (0, 1))[::STRIDE, ::STRIDE]
    peaks = []
    for kernel, bias in _hidden_layers(weights):
        hidden = np.maximum(_convolved(cells, kernel) + bias, 0)
        peaks.append(tuple(hidden.max(axis=(0, 1)).tolist()))
        cells = sliding_window_view(hidden, (3, 3), (0, 1))
    head = _convolved(hidden, weights["head.weight"]) + weights["head.bias"]
    paint, gain = 255 * head[..., _BY_PIXEL[:, :3]], 1 + head[..., _BY_PIXEL[:, 3]]
    return Calibration(
        tuple(peaks), (float(paint.min()), float(paint.max())), (float(gain.min()), float(gain.max()))
    )


def _convolved(cells: Array, kernel: Array) -> Array:
    inputs = cells.reshape(-1, kernel[0].size).astype(np.float32)
    return product(kernel.reshape(len(kernel), -1), inputs.T).T.reshape(*cells.shape[:2], -1)


def _hidden_layers(weights: dict[str, Array]) -> Iterator[tuple[Array, Array]]:
    """Kernels and biases, with the scale of the input and the skip connections folded in."""
    stem = weights["stem.weight"]
    yield stem / 255, weights["stem.bias"] - 0.5 * stem.sum(axis=(1, 2, 3))
    for i in range(BLOCKS):
        kernel = weights[f"blocks.{i}.weight"].copy()
        kernel[:, :, 1, 1] += np.eye(WIDTH)
        yield kernel, weights[f"blocks.{i}.bias"]


def _layers(weights: dict[str, Array], calibration: Calibration) -> list[tuple[Array, Array]]:
    """Kernels and biases, scaled so that each hidden channel fills a byte."""
    layers, unit = [], np.ones(CHANNELS, np.float32)
    for (kernel, bias), peaks in zip(_hidden_layers(weights), np.array(calibration.peaks, "f4"), strict=True):
        before, unit = unit, np.maximum(peaks, 0.05 * peaks.max() + 1e-6) * _HEADROOM / 255
        layers.append((kernel * before[:, None, None] / unit[:, None, None, None], bias / unit))
    order = _BY_PIXEL.ravel()
    return [*layers, (weights["head.weight"][order] * unit[:, None, None], weights["head.bias"][order])]


def _rounded(kernel: Array) -> tuple[Array, Array]:
    """Whole weights and each output's scale. Taps see much the same, so each takes up the last's error."""
    scale = np.abs(kernel).max(axis=(1, 2, 3)) / (_LARGEST_WEIGHT - 1) + 1e-7
    running = (kernel / scale[:, None, None, None]).reshape(*kernel.shape[:2], -1).cumsum(axis=2).round()
    return np.diff(running, axis=2, prepend=0).reshape(kernel.shape).astype(np.int8), scale.astype(np.float32)


def _graph(layers: list[tuple[Array, Array]]) -> Callable[[Array], Array]:
    """Saturating to a byte is the ReLU. ONNX Runtime cancels the two transpositions."""
    constants: dict[str, Array] = {
        "one": np.array(1, np.float32),
        "zero": np.array(0, np.uint8),
        "centre": np.array(0, np.int8),
    }
    nodes = [node("Transpose", ["features"], "h0", perm=[0, 3, 1, 2])]
    for i, (kernel, bias) in enumerate(layers):
        whole, scale = _rounded(kernel)
        scale = np.maximum(scale, np.abs(bias) / 2**30, dtype=np.float32)  # so a dead channel's bias fits
        if not i:  # a cell's row of pixels is read as one pixel with more channels, which is quicker
            whole = whole.transpose(0, 3, 1, 2).reshape(WIDTH, -1, STRIDE, 1)
        constants |= {f"w{i}": whole, f"s{i}": scale, f"b{i}": (bias / scale).round().astype(np.int32)}
        inputs = [f"h{i}", "one", "zero", f"w{i}", f"s{i}", "centre", "one", "zero", f"b{i}"]
        shape = {"pads": [kernel.shape[2] // 2] * 4} if i else {"strides": [STRIDE, 1]}
        nodes.append(node("QLinearConv", inputs, f"h{i + 1}", **shape))
    nodes.append(node("Transpose", [f"h{len(layers)}"], "result", perm=[0, 2, 3, 1]))
    return compiled(nodes, constants, [1, "height", "width", STRIDE * CHANNELS])
