"""A description of vertices that the game already has on the GPU."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import moderngl
import numpy as np

from anygame_sdk.errors import CaptureError
from anygame_sdk.frame import Array

_VEC3 = 12  # bytes


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in one of the game's buffers, which is only ever read. Make it once, not each frame.

    `stride` is the bytes in a vertex. `position` and `normal` are byte offsets within it, each of three
    float32s; without `normal`, faces are flat. `indices` holds integers of `index_size` bytes.
    """

    vertices: moderngl.Buffer
    _: KW_ONLY
    stride: int = _VEC3
    position: int = 0
    normal: int | None = None
    indices: moderngl.Buffer | None = None
    index_size: int = 4
    mode: int = moderngl.TRIANGLES

    def __post_init__(self) -> None:
        for name, offset in (("position", self.position), ("normal", self.normal)):
            if offset is not None and not 0 <= offset <= self.stride - _VEC3:
                raise CaptureError(
                    f"A {name} at byte {offset} does not fit in a vertex of {self.stride} bytes. "
                    "Give stride and offsets in bytes: '3f 3f' is stride=24, position=0, normal=12."
                )
        if self.vertices.size % self.stride:
            raise CaptureError(
                f"A buffer of {self.vertices.size} bytes is not a whole number of {self.stride}-byte "
                "vertices. Set stride to the bytes in one vertex."
            )
        if self.index_size not in (1, 2, 4):
            raise CaptureError(f"index_size is {self.index_size}. Give the bytes in one index: 1, 2 or 4.")

    @cached_property
    def _bounds(self) -> Array:
        """The lowest and the highest corner, 2x3."""
        data = self.vertices.read()
        shape = (len(data) // self.stride, 3)
        points: Array = np.ndarray(shape, np.float32, data, self.position, (self.stride, 4))
        if self.indices is not None:
            used = np.frombuffer(self.indices.read(), f"u{self.index_size}")
            points = points[used[used < len(points)]]  # larger ones restart a strip
        if not len(points) or not np.isfinite(points).all():
            raise CaptureError("A mesh has no finite positions. Check its stride, position and indices.")
        return np.array([points.min(axis=0), points.max(axis=0)], float)
