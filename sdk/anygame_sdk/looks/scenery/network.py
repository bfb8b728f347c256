"""The scenery network at play time. The graph is built here; a look supplies only its weights.

It reads each pixel's texture colour, material features and distance, and paints a layer over the
texture: borders between materials, foam, shade and haze. `fitting.network` is its torch twin.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import FEATURES
from anygame_sdk.looks.scenery.operators import TYPES
from anygame_sdk.looks.scenery.runtime import compiled, node

CHANNELS = 3 + FEATURES + 1
STRIDE = 4
WIDTH = 32
BLOCKS = 2
#: How far an output pixel can see, rounded up to the stride.
MARGIN = STRIDE * (BLOCKS + 1)

_KERNELS = {
    "stem": (WIDTH, CHANNELS, STRIDE, STRIDE),
    **{f"blocks.{i}": (WIDTH, WIDTH, 3, 3) for i in range(BLOCKS)},
    "head": (4 * STRIDE * STRIDE, WIDTH, 1, 1),
}
SHAPES = {f"{name}.weight": shape for name, shape in _KERNELS.items()} | {
    f"{name}.bias": shape[:1] for name, shape in _KERNELS.items()
}


class SceneryNetwork:
    """The network exactly as it was trained, in floats."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self._run = _graph(weights)

    def __call__(self, features: Array) -> Array:
        """uint8 (height, width, CHANNELS), sides multiples of STRIDE, to uint8 RGB and a spare byte."""
        red, green, blue = self._run(np.ascontiguousarray(features.transpose(2, 0, 1))[None])[0]
        return np.dstack([red, green, blue, blue])


def _graph(weights: dict[str, Array]) -> Callable[[Array], Array]:
    # Training sees features as value / 255 - 0.5 and adds colour from 0 to 1. Folding those scales
    # into the first and last layers saves two passes over the picture.
    constants = dict(weights)
    constants["stem.weight"] = weights["stem.weight"] / 255
    constants["stem.bias"] = weights["stem.bias"] - 0.5 * weights["stem.weight"].sum(axis=(1, 2, 3))
    colour = np.arange(4 * STRIDE * STRIDE) < 3 * STRIDE * STRIDE
    scale = np.where(colour, 255, 1)
    constants["head.weight"] = weights["head.weight"] * scale[:, None, None, None]
    constants["head.bias"] = weights["head.bias"] * scale + np.where(colour, 0.5, 1)
    constants |= {"low": np.array(0), "high": np.array(255)}
    constants = {name: value.astype(np.float32) for name, value in constants.items()}
    constants |= {f"at{place}": np.array([place], np.int64) for place in (0, 1, 3, 4)}
    nodes = [
        node("Cast", ["features"], "x", to=TYPES["float32"]),
        node("Conv", ["x", "stem.weight", "stem.bias"], "stem", strides=[STRIDE] * 2),
        node("Relu", ["stem"], "h0"),
    ]
    for i in range(BLOCKS):
        nodes += [
            node("Conv", [f"h{i}", f"blocks.{i}.weight", f"blocks.{i}.bias"], f"c{i}", pads=[1] * 4),
            node("Add", [f"c{i}", f"h{i}"], f"s{i}"),
            node("Relu", [f"s{i}"], f"h{i + 1}"),
        ]
    nodes += [
        node("Conv", [f"h{BLOCKS}", "head.weight", "head.bias"], "head"),
        node("DepthToSpace", ["head"], "layer", blocksize=STRIDE, mode="CRD"),
        node("Slice", ["x", "at0", "at3", "at1"], "texture"),
        node("Slice", ["layer", "at0", "at3", "at1"], "paint"),
        node("Slice", ["layer", "at3", "at4", "at1"], "gain"),
        node("Mul", ["texture", "gain"], "kept"),
        node("Add", ["kept", "paint"], "sum"),
        node("Clip", ["sum", "low", "high"], "clipped"),
        node("Cast", ["clipped"], "result", to=TYPES["uint8"]),
    ]
    return compiled(nodes, constants, [1, CHANNELS, "height", "width"])
