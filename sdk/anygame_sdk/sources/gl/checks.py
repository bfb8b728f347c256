"""Checks what a game hands to `Scene`, and copies it into the form that capture takes."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from anygame_sdk.errors import CaptureError
from anygame_sdk.frame import STATES, Array
from anygame_sdk.sources.gl.bodies import Part
from anygame_sdk.sources.gl.mesh import Mesh

_IDENTITY = np.eye(4)
_ROW_MAJOR = "Matrices are row-major, with the translation in the last column; pass matrix.T if yours is not."


class Guard:
    """Keeps a bad argument from crashing the game. The session reports it at the next `present`."""

    fault: str | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        misuse = isinstance(error, CaptureError | TypeError | ValueError | OverflowError)
        if misuse:
            self.fault = self.fault or str(error)
        return misuse


def part(mesh: Mesh, model: ArrayLike | None) -> Part:
    if not isinstance(mesh, Mesh):
        raise CaptureError(f"A mesh is a {type(mesh).__name__}. Wrap its vertex buffer: Mesh(buffer, ...).")
    return mesh, _IDENTITY if model is None else affine(model, "model")


def tint(color: Sequence[float] | None) -> tuple[int, int, int, int]:
    if color is None:
        return (0, 0, 0, 0)
    if len(color) not in (3, 4) or not (min(color) >= 0 and max(color) <= 255):
        raise CaptureError(f"A tint is {color!r}. Give three or four numbers from 0 to 255.")
    red, green, blue, strength = map(int, (*color, 255)[:4])
    return red, green, blue, strength


def share(opacity: float) -> float:
    if not -0.01 <= opacity <= 1.01:  # a fade may overshoot by rounding
        raise CaptureError(f"An opacity is {opacity}. Give a number from 0 to 1.")
    return min(max(float(opacity), 0.0), 1.0)


def state(name: str | None) -> str | None:
    if name is not None and name not in STATES:
        raise CaptureError(f"A state is {name!r:.60}. Give one of {', '.join(STATES)}.")
    return name


def lens(values: ArrayLike) -> Array:
    matrix = _matrix(values, "projection")
    if min(math.dist(matrix[3].tolist(), row) for row in ((0, 0, -1, 0), (0, 0, 0, 1))) > 2e-5:
        raise CaptureError(f"The projection is not an OpenGL one that looks down -z. {_ROW_MAJOR}")
    return matrix


def _matrix(values: ArrayLike, name: str) -> Array:
    matrix = np.array(values, float)
    if matrix.shape != (4, 4) or not math.isfinite(sum(matrix.ravel().tolist())):
        raise CaptureError(f"The {name} matrix must be 4x4 finite numbers, but is {matrix.tolist()}.")
    return matrix


def affine(values: ArrayLike, name: str) -> Array:
    matrix = _matrix(values, name)
    x, y, z, w = matrix[3].tolist()
    if abs(x) + abs(y) + abs(z) + abs(w - 1) > 1e-4:
        raise CaptureError(f"The {name} matrix's last row is {[x, y, z, w]}, not [0, 0, 0, 1]. {_ROW_MAJOR}")
    return matrix


def layer(values: ArrayLike | None, name: str, size: tuple[int, int], last: Array | None) -> Array | None:
    """A read-only copy, which is `last` if that is the same, or None if there is nothing to see."""
    if values is None:
        return None
    pixels = np.ascontiguousarray(values)
    if pixels.shape != (size[1], size[0], 4) or pixels.dtype != np.uint8:
        raise CaptureError(
            f"The {name} layer is {pixels.dtype} {pixels.shape}. Give uint8 RGBA of shape {(*size[::-1], 4)}."
        )
    words = pixels.view("<u4")  # alpha is the top byte
    if not words.max() >> 24:
        return None
    if last is not None and np.array_equal(words, last.view("<u4")):
        return last
    pixels = pixels.copy()
    pixels.flags.writeable = False
    return pixels
