"""The scenery network at play time. The graph is built here; a look supplies only its weights.

It reads each pixel's texture colour, material features and distance, and paints a layer over the
texture: borders between materials, foam, shade and haze. `fitting.network` is its torch twin.
"""

from __future__ import annotations

import numpy as np
import onnxruntime
from onnx import GraphProto, TensorProto, helper, numpy_helper
from PIL import Image

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import FEATURES

CPU = "CPUExecutionProvider"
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

    def __init__(self, weights: dict[str, Array], provider: str = CPU) -> None:
        self._session = session(_graph(weights), provider)

    def __call__(self, features: Array) -> Array:
        """uint8 (height, width, CHANNELS), sides multiples of STRIDE, to uint8 RGB."""
        planes = np.ascontiguousarray(features.transpose(2, 0, 1))[None]
        return np.dstack(self._session.run(None, {"features": planes})[0][0])

    def picture(self, features: Array) -> Image.Image:
        return Image.fromarray(self(features))


def session(graph: GraphProto, provider: str = CPU) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # Windows ignores ORT_DISABLE_TELEMETRY
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the game needs the other cores
    options.enable_cpu_mem_arena = False  # an arena grows with every new window size
    options.enable_mem_pattern = False  # DirectML cannot use it
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return onnxruntime.InferenceSession(model.SerializeToString(), options, [provider])


def _graph(weights: dict[str, Array]) -> GraphProto:
    # Training sees features as value / 255 - 0.5 and adds colour from 0 to 1. Folding those scales
    # into the first and last layers saves two passes over the picture.
    constants = dict(weights)
    constants["stem.weight"] = weights["stem.weight"] / 255
    constants["stem.bias"] = weights["stem.bias"] - 0.5 * weights["stem.weight"].sum(axis=(1, 2, 3))
    colour = np.arange(4 * STRIDE * STRIDE) < 3 * STRIDE * STRIDE
    scale = np.where(colour, 255, 1)
    constants["head.weight"] = weights["head.weight"] * scale[:, None, None, None]
    constants["head.bias"] = weights["head.bias"] * scale + np.where(colour, 0.5, 1)
    tensors = [numpy_helper.from_array(value.astype(np.float32), name) for name, value in constants.items()]
    tensors += [numpy_helper.from_array(np.array(v, np.float32), n) for n, v in (("low", 0), ("high", 255))]
    tensors += [numpy_helper.from_array(np.array([v], np.int64), f"at{v}") for v in (0, 1, 3, 4)]

    node = helper.make_node
    nodes = [
        node("Cast", ["features"], ["x"], to=TensorProto.FLOAT),
        node("Conv", ["x", "stem.weight", "stem.bias"], ["stem"], strides=[STRIDE] * 2),
        node("Relu", ["stem"], ["h0"]),
    ]
    for i in range(BLOCKS):
        nodes += [
            node("Conv", [f"h{i}", f"blocks.{i}.weight", f"blocks.{i}.bias"], [f"c{i}"], pads=[1] * 4),
            node("Add", [f"c{i}", f"h{i}"], [f"s{i}"]),
            node("Relu", [f"s{i}"], [f"h{i + 1}"]),
        ]
    nodes += [
        node("Conv", [f"h{BLOCKS}", "head.weight", "head.bias"], ["head"]),
        node("DepthToSpace", ["head"], ["layer"], blocksize=STRIDE, mode="CRD"),
        node("Slice", ["x", "at0", "at3", "at1"], ["texture"]),
        node("Slice", ["layer", "at0", "at3", "at1"], ["paint"]),
        node("Slice", ["layer", "at3", "at4", "at1"], ["gain"]),
        node("Mul", ["texture", "gain"], ["kept"]),
        node("Add", ["kept", "paint"], ["sum"]),
        node("Clip", ["sum", "low", "high"], ["clipped"]),
        node("Cast", ["clipped"], ["picture"], to=TensorProto.UINT8),
    ]
    return helper.make_graph(
        nodes,
        "scenery",
        [helper.make_tensor_value_info("features", TensorProto.UINT8, [1, CHANNELS, "height", "width"])],
        [helper.make_tensor_value_info("picture", TensorProto.UINT8, [1, 3, "height", "width"])],
        tensors,
    )
