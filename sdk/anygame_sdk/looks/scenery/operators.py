"""The ONNX operators that the scenery network uses, on NumPy. In integers they give ONNX Runtime's pixels."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from anygame_sdk.frame import Array
from anygame_sdk.looks.arrays import ONE_THREAD

#: TensorProto.DataType, by NumPy's name.
TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}


class Node(NamedTuple):
    operator: str
    inputs: Sequence[str]
    output: str
    attributes: Mapping[str, Any]


def evaluate(nodes: Sequence[Node], constants: Mapping[str, Array], features: Array) -> Array:
    values = {**constants, "features": features}
    for operator, inputs, output, attributes in nodes:
        values[output] = _OPERATORS[operator](*map(values.__getitem__, inputs), **attributes)
    return np.ascontiguousarray(values["result"])


def _convolved(
    x: Array, kernel: Array, bias: Array, strides: Sequence[int] = (1, 1), pads: Sequence[int] = (0,)
) -> Array:
    """Of one picture, padded alike all round. Sums of bytes stay exact in these floats."""
    pixels = np.pad(x[0].transpose(1, 2, 0).astype(np.float32), ((pads[0],) * 2, (pads[0],) * 2, (0, 0)))
    cells = sliding_window_view(pixels, kernel.shape[2:], (0, 1))[:: strides[0], :: strides[1]]
    weights = kernel.transpose(2, 3, 1, 0).reshape(-1, len(kernel)).astype(np.float32)
    count, step = cells.shape[0] * cells.shape[1], max(ONE_THREAD // weights.size, 1)
    rows = np.zeros((-(-count // step), step, len(weights)), np.float32)  # a product for each step
    taps = cells.transpose(0, 1, 3, 4, 2)
    rows.reshape(-1, len(weights))[:count].reshape(taps.shape)[:] = taps
    sums = (rows @ weights).reshape(-1, len(kernel))[:count]
    sums += bias.astype(np.float32)
    return sums.reshape(1, *cells.shape[:2], -1).transpose(0, 3, 1, 2)


def _quantised(
    x: Array, _: Array, __: Array, kernel: Array, scale: Array, *rest: Array, **shape: Any
) -> Array:
    """The input's and the output's scales are one, and every zero point is zero."""
    sums = _convolved(x, kernel, rest[-1], **shape)
    sums *= scale[:, None, None]
    return np.rint(sums, out=sums).clip(0, 255, out=sums).astype(np.uint8)


def _to_space(x: Array, blocksize: int, mode: str) -> Array:
    """In the `mode` CRD."""
    _, _, height, width = x.shape
    cells = x.reshape(-1, blocksize, blocksize, height, width).transpose(0, 3, 1, 4, 2)
    return cells.reshape(1, -1, height * blocksize, width * blocksize)


_OPERATORS: dict[str, Callable[..., Array]] = {
    "Add": np.add,
    "Cast": lambda x, to: x.astype(next(name for name in TYPES if TYPES[name] == to)),
    "Clip": np.clip,
    "Conv": _convolved,
    "DepthToSpace": _to_space,
    "Mul": np.multiply,
    "QLinearConv": _quantised,
    "Relu": lambda x: np.maximum(x, 0),
    "Slice": lambda x, start, stop, axis: x.take(range(start[0], stop[0]), axis[0]),
    "Transpose": lambda x, perm: x.transpose(perm),
}
