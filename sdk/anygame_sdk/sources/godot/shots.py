"""A frame as the addon sends it, checked and unpacked. shot.gd writes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from anygame_sdk.frame import Array
from anygame_sdk.frame.values import MAX_TITLE
from anygame_sdk.frame_limits import check_size
from anygame_sdk.sources.godot.bridge import BridgeError

MAX_NAMES = 1000  # kinds, and likewise named materials
MAX_ROWS = 200_000  # entities, with those out of view
RAMP_WIDTH = 256

#: An entity. In 2D, `rank` is its z index, its place in a y-sort, and whether its picture is flipped.
#: In 3D it begins with 1 for an imported model.
ROW = np.dtype(
    [
        ("id", "<f4"),
        ("kind", "<f4"),
        ("paint", "<f4", 4),
        ("model", "<f4", (3, 4)),
        ("bounds", "<f4", (2, 3)),
        ("rank", "<f4", 3),
    ]
)

_FORMATS = {4: (3, 1), 5: (4, 1), 14: (3, 2), 15: (4, 2)}  # Image.Format: channels, and the bytes in each
_FARTHEST = 1e9
with np.errstate(invalid="ignore"):
    _HALVES = np.nan_to_num(np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32))
    _BYTE_OF_HALF = np.rint(_HALVES.clip(0, 1) * 255).astype(np.uint8)

_Plane = Literal[
    "color", "effects", "hud", "instance", "material", "depth", "scenery_depth", "normal", "ramp", "window"
]
_Number = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST)]
_Count = Annotated[int, Field(ge=0, lt=1 << 53)]
_Side = Annotated[int, Field(ge=1, le=1 << 16)]
_Byte = Annotated[int, Field(ge=0, le=255)]
_Word = Annotated[str, Field(max_length=255)]
_Matrix = Annotated[tuple[_Number, ...], Field(min_length=16, max_length=16)]
_Names = Annotated[list[Annotated[str, Field(min_length=1, max_length=200)]], Field(max_length=MAX_NAMES)]


class Canvas(BaseModel):
    """What strokes.gd says of a frame that it sends as drawing calls."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    lengths: tuple[_Count, _Count, _Count]  # the bytes of its items, their calls, and those calls' points
    clear: tuple[_Byte, _Byte, _Byte]
    scroll: tuple[_Number, _Number] | None  # if a Camera2D gives it
    #: An item's layer if that is certain, its name, its owner's, and its material.
    roles: list[tuple[Literal["", "scenery", "entities", "effects", "hud"], _Word, _Word, _Word]]
    objects: dict[int, tuple[_Word, dict[str, bool | int | float | str | None]]]  # a class, and its values
    #: A number, a size, where it lies, whether it is premultiplied, its words and their colour.
    pictures: list[
        tuple[
            _Count, _Side, _Side, tuple[_Number, _Number, _Number, _Number], bool, str, tuple[int, int, int]
        ]
    ]
    gone: list[_Count]  # pictures that will not be named again

    @property
    def parts(self) -> list[int]:
        """The bytes in each part of its body."""
        return [*self.lengths, *(4 * width * height for _, width, height, *_ in self.pictures)]


class Header(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    index: _Count  # of the frames that the game has drawn
    microseconds: _Count  # by the game's own clock
    size: tuple[_Side, _Side]
    kinds: _Names
    materials: _Names
    row_bytes: _Count
    planes: Annotated[list[tuple[_Plane, Literal[4, 5, 14, 15], _Side, _Side]], Field(max_length=10)]
    title: Annotated[str, Field(max_length=MAX_TITLE)] = ""
    offset: tuple[_Number, _Number] = (0.0, 0.0)
    backdrop: _Count = 1  # 2D: the label of the clear colour
    view: _Matrix | None = None
    projection: _Matrix | None = None
    notes: Annotated[list[Annotated[str, Field(max_length=1000)]], Field(max_length=100)] = []
    #: Names looked up in agr.toml. For [split], also whether that worked, and the node's properties.
    asked: Annotated[
        list[tuple[Literal["layers", "split"], str, bool | None, list[str]]], Field(max_length=500)
    ] = []
    canvas: Canvas | None = None
    keys: list[Literal["F8", "F9"]] = []
    waits: list[_Count] = []  # microseconds from a frame until its styled picture was shown


@dataclass(frozen=True)
class Shot:
    header: Header
    rows: Array  # of ROW, all finite
    planes: dict[str, Array]  # uint8 RGB or RGBA
    canvas: Sequence[Array] = ()  # the bytes of each of `Canvas.parts`

    @property
    def is_3d(self) -> bool:
        return self.header.view is not None


def read_shot(text: bytes, body: Array) -> Shot:
    try:
        header = Header.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BridgeError(
            f"in its {'.'.join(map(str, problem['loc'])) or 'header'}, {problem['msg']:.100}"
        ) from None
    check_size(header.size)
    if (header.view is None) != (header.projection is None):
        raise BridgeError("it has half a camera")
    lengths = [
        width * height * _FORMATS[form][0] * _FORMATS[form][1] for _, form, width, height in header.planes
    ]
    lengths += header.canvas.parts if header.canvas else []
    if header.row_bytes + sum(lengths) != len(body) or header.row_bytes % ROW.itemsize:
        raise BridgeError("its length is not what its header says")
    rows, *parts = np.split(body, np.cumsum([header.row_bytes, *lengths])[:-1])
    planes = {}
    for (name, form, width, height), data in zip(header.planes, parts, strict=False):
        if name not in ("ramp", "window") and (width, height) != header.size:
            raise BridgeError(f"its {name} pass is not the size of the frame")
        pixels = _BYTE_OF_HALF.take(data.view("<u2")) if _FORMATS[form][1] == 2 else data
        planes[str(name)] = pixels.reshape(height, width, -1)
    if "material" not in planes and header.canvas is None:
        raise BridgeError("it has no material pass")
    return Shot(header, _usable(rows, len(header.kinds)), planes, parts[len(header.planes) :])


def codes(plane: Array) -> Array:
    """The 24-bit number in each pixel."""
    if plane.shape[2] == 4:
        return np.ascontiguousarray(plane).view("<u4")[..., 0] & np.uint32(0xFFFFFF)
    red, green, blue = (plane[..., channel].astype(np.uint32) for channel in range(3))
    return red | green << 8 | blue << 16


def ramp_misses(ramp: Array) -> int:
    """How many of the 256 byte values did not survive the renderer."""
    if ramp.shape[1] != RAMP_WIDTH:
        return RAMP_WIDTH
    return int((ramp[..., :3] != np.arange(RAMP_WIDTH)[:, None]).any(axis=(0, 2)).sum())


def _usable(data: Array, kinds: int) -> Array:
    """An entity that a game has flung to infinity is left out."""
    if len(data) > MAX_ROWS * ROW.itemsize:
        raise BridgeError(f"it has over {MAX_ROWS:,} entities")
    numbers = data.copy().view("<f4").reshape(-1, ROW.itemsize // 4)
    with np.errstate(invalid="ignore"):
        rows = numbers[(np.abs(numbers) <= _FARTHEST).all(axis=1)].view(ROW)[:, 0]
    ids = rows["id"].astype(np.int64)
    if ((ids < 1) | (rows["kind"] < 0) | (rows["kind"] >= kinds)).any() or len(np.unique(ids)) < len(ids):
        raise BridgeError("an entity has a bad id or kind")
    return rows
