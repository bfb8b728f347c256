"""A frame's passes as FrameDiffuser reads them, in NumPy, for training and export.

Play derives the same values on the model's device: see `device_passes`.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from types import ModuleType
from typing import Any, Literal

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.camera import matrices
from anygame_sdk.frame.passes.geometry import GROUND_DEPTH

#: The authors' name for each pass, with its channels, in the order that the ControlNet takes them.
PASSES: Mapping[str, int] = {"BaseColor": 3, "Normals": 3, "Depth": 1, "Roughness": 1, "Metallic": 1}
TARGET = "FinalImage"
#: A G-buffer array is those nine channels with the sky filled, then base colour again with the sky black.
CHANNELS = 12

_BLACK = 10  # of 255: below this in base colour and depth, the authors take a pixel for sky


class Conventions(BaseModel):
    """How normals and depth become 8-bit pictures. The authors do not say how theirs did."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    normals: Literal["world", "view", "z-up"] = "world"  # z-up is the world with Unreal's axes
    depth: Literal["inverse", "linear", "log"] = "inverse"  # inverse is bright nearby, the others far away
    depth_scale: float = Field(default=10.0, gt=0)  # the distance that is mid-grey, in the game's units


def frame_passes(frame: Frame, conventions: Conventions) -> dict[str, Array]:
    """`PASSES` at the frame's size, uint8 (height, width, channels). Sky is black in every one."""
    passes = {
        "BaseColor": frame.passes["basecolor"],
        "Normals": _normals(frame, conventions),
        "Depth": depth_levels(frame.passes["depth"], frame, conventions).astype(np.uint8)[..., None],
        "Roughness": frame.passes["roughness"],
        "Metallic": frame.passes["metallic"],
    }
    solid = frame.passes["depth_valid"][..., None]
    return {name: values * solid for name, values in passes.items()}


def frame_gbuffer(
    frame: Frame, size: tuple[int, int], conventions: Conventions, *, sky: bool = True
) -> Array:
    """A frame's G-buffer, whose sky is the game's own picture wherever there is no depth."""
    where = ~frame.passes["depth_valid"] & sky
    return _stacked(frame_passes(frame, conventions), where, frame.passes["color"], size)


def stored_gbuffer(passes: Mapping[str, Array], target: Array, size: tuple[int, int]) -> Array:
    """The G-buffer of `PASSES` from the authors' folders, whose sky is the finished picture."""
    where = (passes["BaseColor"] < _BLACK).all(axis=-1) & (passes["Depth"][..., 0] < _BLACK)
    return _stacked(passes, where, target, size)


def frame_motion(frame: Frame, size: tuple[int, int]) -> Array:
    """float32 (2, height, width): how fast each pixel moves right and down, in pictures a second."""
    motion = np.nan_to_num(frame.passes["motion"] / np.array(frame.size, np.float32)).clip(-1000, 1000)
    return np.stack([stretched(motion[..., axis], size) for axis in range(2)])


def stretched(
    values: Array, size: tuple[int, int], resample: Image.Resampling = Image.Resampling.BILINEAR
) -> Array:
    """A picture of one or three channels at `size`, which is (width, height)."""
    if values.shape[1::-1] == size:
        return values
    image = Image.fromarray(values[..., 0] if values.shape[2:] == (1,) else values)
    return np.asarray(image.resize(size, resample)).reshape(*size[::-1], *values.shape[2:])


def _stacked(passes: Mapping[str, Array], where: Array, sky: Array, size: tuple[int, int]) -> Array:
    """uint8 (CHANNELS, height, width)."""
    base, *others = (passes[name] for name in PASSES)
    layers = (np.where(where[..., None], sky, base), *others, base)
    return np.concatenate([stretched(layer, size).transpose(2, 0, 1) for layer in layers])


def normal_axes(frame: Frame, conventions: Conventions) -> Array | None:
    """The float32 3x3 matrix from the frame's normals to the model's, or None if they are the same."""
    if conventions.normals == "world" or not frame.camera.is_3d:  # in 2D they face the viewer already
        return None
    axes = np.eye(3)[[0, 2, 1]] if conventions.normals == "z-up" else matrices(frame.camera)[0][:3, :3]
    return axes.astype(np.float32)


def depth_levels(depth: Any, frame: Frame, conventions: Conventions, library: ModuleType = np) -> Any:
    """Whole numbers up to 255, in float32. `library` is NumPy or PyTorch, whichever `depth` belongs to."""
    if not frame.camera.is_3d:
        return ((1 - 0.8 * library.exp((depth - GROUND_DEPTH) / 30)).clip(0, 1) * 255).round()
    distance = depth.clip(min=0) / conventions.depth_scale
    match conventions.depth:
        case "inverse":
            grey = 1 / (1 + distance)
        case "linear":
            grey = distance / 2
        case "log":
            grey = library.log1p(15 * distance) / math.log(256)
    # Dark things must stay above the level that the authors' layout reads as sky.
    return (grey * 255).round().clip(_BLACK, 255)


def _normals(frame: Frame, conventions: Conventions) -> Array:
    normals = frame.passes["normal"]
    if (axes := normal_axes(frame, conventions)) is None:
        return normals
    turned = (normals.reshape(-1, 3) - np.float32(127.5)) @ axes.T + 128
    return turned.clip(0, 255).astype(np.uint8).reshape(normals.shape)
