"""What a `.look` file says in JSON, and the range of each value."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from anygame_sdk.looks.look import FEATURES, MAX_REACH, REACH, FinishName, Origin, Role, Tag
from anygame_sdk.looks.scenery.network import BLOCKS, WIDTH

VERSION = 4
MAX_SUBJECTS = 256
MAX_MATERIALS = 64
MAX_MURALS = 32
_SHORTEST_STRIDE = 1e-6

_Name = Annotated[str, Field(max_length=1000)]
_Byte = Annotated[int, Field(ge=0, le=255)]
_Level = Annotated[float, Field(ge=-1e20, le=1e20)]
_Peaks = Annotated[
    tuple[Annotated[float, Field(ge=0, le=1e20)], ...], Field(min_length=WIDTH, max_length=WIDTH)
]
_Stride = Annotated[
    float,
    Field(ge=0, allow_inf_nan=False),
    AfterValidator(lambda stride: stride * (stride > _SHORTEST_STRIDE)),
]


class SubjectEntry(BaseModel):
    name: _Name
    role: Role
    bulk: float = Field(gt=0, allow_inf_nan=False)
    facings: int = Field(ge=1, le=64)
    phases: int = Field(ge=1, le=32)
    stride: _Stride
    turns: bool
    solid: bool
    stretched: bool = False
    borrowed: bool = False
    aliases: tuple[_Name, ...] = Field((), max_length=64)
    origin: Origin
    tags: tuple[Tag, ...] = Field((), max_length=16)
    spare_of: _Name = ""
    reach: float = Field(REACH, ge=REACH, le=MAX_REACH)
    aspect: float = Field(1.0, gt=0, allow_inf_nan=False)
    columns: int | None = Field(None, ge=1, le=2048)  # cells in a row of its picture, if not `phases`
    color: tuple[_Byte, _Byte, _Byte] | None = None  # these two let casting choose without decoding
    fullness: float | None = Field(None, ge=0, le=1)


class MaterialEntry(BaseModel):
    name: _Name
    features: list[_Byte] = Field(min_length=FEATURES, max_length=FEATURES)
    borrowed: bool = False


class MuralEntry(BaseModel):
    corner: tuple[int, int]
    names: tuple[_Name, ...] = Field(min_length=1, max_length=256)


class CalibrationEntry(BaseModel):
    peaks: tuple[_Peaks, ...] = Field(min_length=BLOCKS + 1, max_length=BLOCKS + 1)
    paint: tuple[_Level, _Level]
    gain: tuple[_Level, _Level]
    spares_sky: bool
    accurate: bool


class Manifest(BaseModel):
    version: int
    name: _Name
    origin: Origin
    finish: FinishName | None = None
    period: int = Field(ge=8, le=512)
    subjects: list[SubjectEntry] = Field(min_length=1, max_length=MAX_SUBJECTS)
    materials: list[MaterialEntry] = Field(min_length=1, max_length=MAX_MATERIALS)
    murals: list[MuralEntry] = Field([], max_length=MAX_MURALS)
    calibration: CalibrationEntry | None = None  # without it, the network is measured when the look plays
    checksum: int | None = None  # CRC-32 of the tensors in order of name
