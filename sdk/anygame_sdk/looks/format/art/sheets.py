"""Reads the JSON that Aseprite and TexturePacker write beside a sprite sheet."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from anygame_sdk.errors import first_line
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.naming import key_of, tags_of, words_of
from anygame_sdk.looks.art.values import ArtFile
from anygame_sdk.looks.format.art import limits
from anygame_sdk.looks.format.art.bitmaps import SECONDS, Timed, bitmap_file
from anygame_sdk.looks.format.art.limits import ArtError
from anygame_sdk.names import printable

_Place = Annotated[int, Field(ge=0, le=1 << 15)]
_Side = Annotated[int, Field(ge=1, le=1 << 15)]
_Name = Annotated[str, Field(max_length=300)]


class _Exact(BaseModel):
    """Other keys are ignored, but for one that is a known key in another spelling."""

    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _spelled(cls, given: Any) -> Any:
        known = {key_of(each.alias or name): each.alias or name for name, each in cls.model_fields.items()}
        for key in given if isinstance(given, dict) else ():
            if known.get(key_of(key[:40]), key) != key:
                raise ValueError(f"'{key}' must be spelled '{known[key_of(key[:40])]}'")
        return given


class _Size(_Exact):
    w: _Side
    h: _Side


class _Box(_Size):
    x: _Place
    y: _Place


class _Frame(_Exact):
    filename: _Name = ""
    frame: _Box  # its width and height are those before any rotation
    rotated: bool = False  # a quarter turn clockwise
    within: _Box | None = Field(None, alias="spriteSourceSize")
    whole: _Size | None = Field(None, alias="sourceSize")
    duration: float = Field(1000 * SECONDS, gt=0)  # milliseconds


class _Tag(_Exact):
    name: _Name
    first: _Place = Field(alias="from")
    last: _Place = Field(alias="to")
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"


class _Meta(_Exact):
    image: _Name = ""
    size: _Size | None = None
    tags: list[_Tag] = Field([], alias="frameTags", max_length=limits.MAX_CELS)


class _Sheet(_Exact):
    frames: list[_Frame] = Field(min_length=1, max_length=limits.MAX_FILES)
    meta: _Meta = _Meta.model_construct()


def read_sheet(data: bytes, open_picture: Callable[[str], Array]) -> dict[str, ArtFile]:
    """Its animations, each by what follows the sheet's path in its key: nothing if there is only one.

    `open_picture` is given the name that the sheet states, or "".
    """
    sheet = _parsed(data)
    pixels, stated = open_picture(sheet.meta.image), sheet.meta.size
    if stated and (stated.h, stated.w) != pixels.shape[:2]:
        raise ArtError(
            f"is for a picture of {stated.w}x{stated.h} pixels, but its picture is "
            f"{pixels.shape[1]}x{len(pixels)}. Export both again."
        )
    runs = _runs(sheet)
    sizes = {name: _canvas(run) for name, run in runs.items()}
    if max(map(len, runs.values())) > limits.MAX_CELS:
        raise ArtError(f"has an animation of over the limit of {limits.MAX_CELS} frames. Tag shorter ones.")
    if sum(len(runs[name]) * width * height for name, (width, height) in sizes.items()) > limits.MAX_PIXELS:
        raise ArtError(f"is over the limit of {limits.MAX_PIXELS >> 20} million pixels in its frames.")
    frames = {name: [_cut(pixels, each, sizes[name]) for each in run] for name, run in runs.items()}
    shown = {name: run for name, run in frames.items() if any(cut[..., 3].any() for cut, _ in run)} or frames
    return {name: bitmap_file(run, "sprite") for name, run in shown.items()}


def _parsed(data: bytes) -> _Sheet:
    try:
        found = json.loads(data, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise ArtError(f"is not valid JSON, or is half written ({printable(first_line(error))}).") from None
    if not isinstance(found, dict) or not isinstance(frames := found.get("frames"), dict | list):
        raise NoSheetError("is not a sprite sheet: it has no frames. Export it as a JSON hash or array.")
    if isinstance(frames, dict):
        found["frames"] = [f | {"filename": name} if isinstance(f, dict) else f for name, f in frames.items()]
    try:
        return _Sheet.model_validate(found)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "its top"
        raise ArtError(
            printable(f"has a fault at {where}: {problem['msg'][:200]}. Export it again.")
        ) from None


class NoSheetError(ArtError):
    """It is JSON of some other sort."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"'{Counter(key for key, _ in pairs).most_common(1)[0][0][:80]}' is there twice")
    return found


def _runs(sheet: _Sheet) -> dict[str, list[_Frame]]:
    frames, tags = sheet.frames, sheet.meta.tags
    names = [re.sub(r"\.[A-Za-z]+$", "", each.filename) for each in frames]
    if not tags and len({re.sub(r"\d+$", "", name) for name in names}) > 1:
        runs = [(f"/{name}", [each]) for name, each in zip(names, frames, strict=True)]
    else:
        frames = _in_order(frames, names)
        runs = [(f"/{tag.name}", _tagged(frames, tag)) for tag in tags] or [("", frames)]
    if len(tags) == 1 and tags_of(words_of(tags[0].name)) is None:  # such as Loop
        return {"": runs[0][1]}
    try:
        return _without_repeats(runs)
    except ValueError as error:
        raise ArtError(printable(f"names two things alike: {error}. Rename one.")) from None


def _in_order(frames: list[_Frame], names: list[str]) -> list[_Frame]:
    """By their numbers, if only those differ, since a tool that sorts keys puts 10 before 2."""
    found = [re.fullmatch(r"(.*?)(\d{1,9})", name) for name in names]
    numbers = [int(each[2]) for each in found if each]
    if len(set(numbers)) < len(frames) or len({each[1] for each in found if each}) > 1:
        return frames
    return [frames[numbers.index(number)] for number in sorted(numbers)]


def _tagged(frames: list[_Frame], tag: _Tag) -> list[_Frame]:
    if not tag.first <= tag.last < len(frames):
        raise ArtError(
            f"tags frames {tag.first} to {tag.last} as '{printable(tag.name)}', but has frames 0 to "
            f"{len(frames) - 1}. Export it again, with its empty frames."
        )
    run = frames[tag.first : tag.last + 1][:: -1 if "reverse" in tag.direction else 1]
    return run + run[-2:0:-1] * ("pingpong" in tag.direction)


def _canvas(run: list[_Frame]) -> tuple[int, int]:
    wholes = [each.whole or each.frame for each in run]
    return max(each.w for each in wholes), max(each.h for each in wholes)


def _cut(pixels: Array, frame: _Frame, size: tuple[int, int]) -> Timed:
    """The frame as it was before it was packed, standing in the middle of a canvas of `size`."""
    box, whole = frame.frame, frame.whole or frame.frame
    width, height = (box.h, box.w) if frame.rotated else (box.w, box.h)
    x, y = (frame.within.x, frame.within.y) if frame.within and frame.whole else (0, 0)
    part = np.rot90(pixels[box.y : box.y + height, box.x : box.x + width], int(frame.rotated))
    if part.shape[:2] != (box.h, box.w) or x + box.w > whole.w or y + box.h > whole.h:
        raise ArtError(f"puts the frame '{printable(frame.filename)}' outside its picture. Export it again.")
    canvas, x, y = np.zeros((*size[::-1], 4), np.uint8), x + (size[0] - whole.w) // 2, y + size[1] - whole.h
    canvas[y : y + box.h, x : x + box.w] = part
    return canvas, frame.duration / 1000
