"""The user's art as two tensors of a `.look`: a JSON index, and every picture's pixels in one zlib stream."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from anygame_sdk.frame import Array
from anygame_sdk.looks.art.stored import INDEX, PIXELS, byte_count
from anygame_sdk.looks.art.values import Style, UserArt
from anygame_sdk.looks.format.art import limits
from anygame_sdk.looks.format.art.svg_document import LIMBS
from anygame_sdk.looks.library.plans import PLANS

_MAX_INDEX_BYTES = 16 << 20
_MAX_BYTES = 4 * (limits.MAX_TOTAL_PIXELS + limits.MAX_PIXELS)
_Text = Annotated[str, Field(max_length=4096)]
_Side = Annotated[int, Field(ge=1, le=limits.SCENERY_SIDE)]
_Place = Annotated[int, Field(ge=0, lt=limits.SCENERY_SIDE)]
_Near = Annotated[int, Field(ge=-1024, le=1024)]
_Far = Annotated[int, Field(gt=-100_000, lt=100_000)]
_Level = Annotated[int, Field(ge=0, le=255)]
_Pivot = Annotated[float, Field(ge=-1e4, le=1e4)]


class _Entry(BaseModel):
    model_config = ConfigDict(from_attributes=True, allow_inf_nan=False, defer_build=True)


class _LayerEntry(_Entry):
    size: tuple[_Side, _Side]
    corner: tuple[_Place, _Place]
    flat: bool = False
    glow: bool = False
    dye: Literal["", "team", "tint"] = ""
    limb: int | None = Field(None, ge=0)


class _CelEntry(_Entry):
    layers: list[_LayerEntry] = Field(min_length=1, max_length=limits.MAX_SHAPES)
    seconds: float = Field(ge=0.01, le=60)


class _JointEntry(_Entry):
    name: _Text
    x: _Pivot
    y: _Pivot


class _FileEntry(_Entry):
    size: tuple[_Side, _Side]
    cels: list[_CelEntry] = Field(min_length=1, max_length=limits.MAX_CELS)
    style: Style
    unit: float = Field(ge=1e-6, le=1e7)
    plan: _Text = ""
    role: _Text = ""
    limbs: list[_JointEntry] = Field([], max_length=limits.MAX_SHAPES)
    replaces: list[tuple[tuple[_Level, _Level, _Level] | None, tuple[_Far, _Far, _Far, _Far]]] = Field(
        [], max_length=limits.MAX_REPLACED
    )


class _GlyphEntry(_Entry):
    size: tuple[_Side, _Side]
    corner: tuple[_Near, _Near]
    advance: float = Field(ge=0, le=1024)


class _Index(_Entry):
    files: dict[_Text, _FileEntry] = Field(max_length=4 * limits.MAX_FILES)
    named: dict[_Text, tuple[_Text, ...]] = {}
    font: dict[Annotated[str, Field(max_length=1)], _GlyphEntry] = Field({}, max_length=1024)
    problems: tuple[_Text, ...] = ()


def packed(art: UserArt) -> dict[str, Array]:
    pictures = [layer.pixels for file in art.files.values() for cel in file.cels for layer in cel.layers]
    pixels = b"".join(each.tobytes() for each in [*pictures, *(glyph.mask for glyph in art.font.values())])
    return {
        INDEX: _as_tensor(_Index.model_validate(art)),
        PIXELS: np.frombuffer(zlib.compress(pixels, 3), np.uint8),
    }


def checked_index(tensors: Mapping[str, Array]) -> Array:
    """The index as `packed` would write it, and as `stored_art` needs it. Raises ValueError for damage."""
    if tensors[INDEX].nbytes > _MAX_INDEX_BYTES:
        raise ValueError("the index of its art is too large")
    index = _Index.model_validate_json(tensors[INDEX].tobytes())
    if byte_count(index.model_dump()) > _MAX_BYTES:
        raise ValueError("its art has too many pixels")
    for file in index.files.values():
        _check(file)
    if not all(path in index.files for paths in index.named.values() for path in paths):
        raise ValueError("its art lacks a file that it names")
    return _as_tensor(index)


def _as_tensor(index: _Index) -> Array:
    return np.frombuffer(index.model_dump_json(exclude_defaults=True).encode(), np.uint8)


def _check(file: _FileEntry) -> None:
    if file.plan not in ("", *PLANS) or any(limb.name not in LIMBS for limb in file.limbs):
        raise ValueError("its art has an unknown plan or limb")
    for cel in file.cels:
        is_within = all(e.corner[i] + e.size[i] <= file.size[i] for e in cel.layers for i in (0, 1))
        if not is_within or {e.limb for e in cel.layers} - {None} != set(range(len(file.limbs))):
            raise ValueError("its art's layers do not match their files")
