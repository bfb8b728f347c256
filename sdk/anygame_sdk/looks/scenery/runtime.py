"""Runs a graph on ONNX Runtime as a guest: on the caller's thread, with no telemetry.

ONNX Runtime takes a protobuf message. The few fields that a graph needs are written here by their numbers in
onnx.proto, which spares a game the onnx and protobuf packages. A shipped 2D game has no ONNX Runtime, and
runs the same graph on NumPy.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.looks.scenery.operators import TYPES, Node, evaluate

_IR_VERSION, _OPSET = 8, 17
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"

_Value = int | str | bytes


def node(operator: str, inputs: Sequence[str], output: str, **attributes: int | str | list[int]) -> Node:
    return Node(operator, inputs, output, attributes)


def compiled(
    nodes: Sequence[Node], constants: Mapping[str, Array], shape: Sequence[int | str]
) -> Callable[[Array], Array]:
    """The graph of `nodes` as a function from its uint8 `features`, of `shape`, to its uint8 `result`."""
    if find_spec("onnxruntime") is None:
        return partial(evaluate, nodes, constants)
    tensors = [
        _field(1, *value.shape)
        + _field(2, TYPES[value.dtype.name])
        + _field(8, name)
        + _field(9, value.tobytes())
        for name, value in constants.items()
    ]
    graph = _field(1, *map(_node, nodes)) + _field(2, "scenery") + _field(5, *tensors)
    graph += _field(11, _value_info("features", shape)) + _field(12, _value_info("result", [1, *"abc"]))
    model = _field(1, _IR_VERSION) + _field(7, graph) + _field(8, _field(2, _OPSET))
    options = _runtime().SessionOptions()
    options.intra_op_num_threads = 1  # no thread pool: the game needs the other cores
    options.enable_cpu_mem_arena = False  # an arena grows with every new window size
    options.enable_mem_pattern = False  # and so do the patterns
    session = _runtime().InferenceSession(model, options, ["CPUExecutionProvider"])
    return lambda features: np.asarray(session.run(None, {"features": features})[0])


@cache
def _runtime() -> Any:
    """Unless told otherwise as it loads, it leaves an identifier on the machine and reports to its makers."""
    before = os.environ.get(_NO_TELEMETRY)
    os.environ[_NO_TELEMETRY] = "1"
    try:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
    except ImportError as error:
        raise LookError(
            f"A look needs ONNX Runtime, which does not load ({error}). On Windows, install Microsoft's "
            "Visual C++ Redistributable. Otherwise run: pip install --force-reinstall onnxruntime"
        ) from None
    finally:
        if before is None:
            os.environ.pop(_NO_TELEMETRY, None)
        else:
            os.environ[_NO_TELEMETRY] = before
    return onnxruntime


def _node(node: Node) -> bytes:
    """A NodeProto."""
    fields = [_attribute(name, value) for name, value in node.attributes.items()]
    return _field(1, *node.inputs) + _field(2, node.output) + _field(4, node.operator) + _field(5, *fields)


def _attribute(name: str, value: int | str | list[int]) -> bytes:
    """An AttributeProto: its name, its value in the field for its type, and that type."""
    if isinstance(value, list):
        return _field(1, name) + _field(8, *value) + _field(20, 7)
    number, kind = (3, 2) if isinstance(value, int) else (4, 3)
    return _field(1, name) + _field(number, value) + _field(20, kind)


def _value_info(name: str, shape: Sequence[int | str]) -> bytes:
    """A ValueInfoProto for a uint8 tensor. A side that is a name may have any length."""
    sides = _field(1, *(_field(1 if isinstance(side, int) else 2, side) for side in shape))
    return _field(1, name) + _field(2, _field(1, _field(1, TYPES["uint8"]) + _field(2, sides)))


def _field(number: int, *values: _Value) -> bytes:
    """A protobuf field, once for each value."""
    parts = []
    for value in values:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
