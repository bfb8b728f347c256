"""The `.look` file: safetensors with a JSON manifest. Pictures are WebP bytes held as uint8 tensors."""

from __future__ import annotations

import io
import json
import math
import zlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from PIL import Image
from safetensors import SafetensorError, safe_open

from anygame_sdk.errors import LookError
from anygame_sdk.file_limits import LOOK
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.format.art import packing
from anygame_sdk.looks.format.manifest import (
    VERSION,
    CalibrationEntry,
    Manifest,
    MaterialEntry,
    MuralEntry,
    SubjectEntry,
)
from anygame_sdk.looks.format.migration import migrated
from anygame_sdk.looks.look import Look, Mural, Subject
from anygame_sdk.looks.scenery.calibration import calibrate
from anygame_sdk.looks.scenery.network import SHAPES
from anygame_sdk.looks.stored import SUBJECT_FIELDS, assemble, damaged, opened
from anygame_sdk.outputs import whole_file

MAX_BYTES = LOOK.max_bytes
MAX_PIXELS = 128 << 20
MAX_PICTURE_PIXELS = 16 << 20
MAX_SCENERY_PIXELS = 48 << 20  # all but the subjects, which are decoded only when they play
_MAX_HEADER_BYTES = 1 << 20
_MAX_TENSORS = 512
_MAX_WEIGHT = 100  # a fitted network's are under 1
_KEY = "anygame.look"
_MAX_SIDE = 16383  # WebP's limit
_FALLBACK_QUALITY = 95  # for a look that would be too large without loss
_DAMAGE = (
    OSError,
    AttributeError,
    SafetensorError,
    KeyError,
    TypeError,
    ValueError,
    RecursionError,
    Image.DecompressionBombError,
)


def save_look(look: Look, path: Path, *, quick: bool = False, quality: int | None = None) -> None:
    """Write `look` to `path`. Pictures lose nothing, unless given a WebP `quality` from 0 to 100.

    A `quick` file is written sooner, and is larger.
    """
    murals = [piece for mural in look.murals for piece in _pieces(mural)]
    entries = [_entry(subject) for subject in look.subjects.values()]
    pictures = {
        f"subjects.{i}": _atlas(subject.sheet, entry.columns or entry.phases)
        for i, (subject, entry) in enumerate(zip(look.subjects.values(), entries, strict=True))
    }
    pictures |= {f"materials.{i}": material.tile for i, material in enumerate(look.materials.values())}
    pictures |= {n: p for n, p in (("sky", look.sky), ("backdrop", look.backdrop)) if p is not None}
    for i, mural in enumerate(murals):
        pictures |= {f"murals.{i}": mural.picture, f"layouts.{i}": mural.layout}
    if limit := _limit_passed({name: picture.shape[:2] for name, picture in pictures.items()}):
        raise _too_large(limit)

    def encode(name: str) -> Array:
        return _encode(pictures[name], None if name.startswith("layouts") else quality, quick)

    with ThreadPoolExecutor(4) as pool:
        tensors = dict(zip(pictures, pool.map(encode, pictures), strict=True))
    tensors |= {
        f"network.{name}": np.ascontiguousarray(weight, np.float32) for name, weight in look.network.items()
    }
    tensors |= packing.packed(look.art) if look.art else {}
    manifest = Manifest(
        version=VERSION,
        name=look.name,
        origin=look.origin,
        finish=look.finish,
        period=look.period,
        subjects=entries,
        materials=[
            MaterialEntry(name=m.name, features=m.features.tolist(), borrowed=m.borrowed)
            for m in look.materials.values()
        ],
        murals=[MuralEntry(corner=m.corner, names=m.names) for m in murals],
        calibration=CalibrationEntry(**asdict(calibrate(look))),
        checksum=_checksum(tensors),
    )
    data = safetensors.numpy.save(tensors, {_KEY: manifest.model_dump_json()})
    if len(data) <= MAX_BYTES:
        with whole_file(path) as scratch:
            scratch.write_bytes(data)
    elif quality is None:
        save_look(look, path, quick=quick, quality=_FALLBACK_QUALITY)
    else:
        raise _too_large(f"{MAX_BYTES >> 20} MB")


def save_with_art(source: Path, art: UserArt, path: Path) -> None:
    """Write the look at `source` to `path`, with `art` over any that it has. No picture is encoded again."""
    art = art.over(load_look(source).art)
    with safe_open(source, "numpy") as file:
        header = migrated(json.loads(file.metadata()[_KEY]))
    tensors = safetensors.numpy.load_file(source) | packing.packed(art)
    header |= {"version": VERSION, "checksum": _checksum(tensors)}
    data = safetensors.numpy.save(tensors, {_KEY: json.dumps(header)})
    if len(data) > MAX_BYTES:
        raise LookError(f"With your art, the look is over the limit of {MAX_BYTES >> 20} MB. Remove some.")
    with whole_file(path) as scratch:
        scratch.write_bytes(data)


def _entry(subject: Subject) -> SubjectEntry:
    facings, phases, side = subject.sheet.shape[:3]
    return SubjectEntry(
        **{name: getattr(subject, name) for name in (*SUBJECT_FIELDS, "color", "fullness")},
        facings=facings,
        phases=phases,
        columns=math.isqrt(facings * phases) if max(facings, phases) * side > _MAX_SIDE else None,
    )


def _atlas(sheet: Array, columns: int) -> Array:
    side = sheet.shape[2]
    cells = sheet.reshape(-1, side, side, 4)
    if spare := -len(cells) % columns:
        cells = np.concatenate([cells, np.zeros_like(cells[:spare])])
    return cells.reshape(-1, columns, side, side, 4).swapaxes(1, 2).reshape(-1, columns * side, 4)


def _pieces(mural: Mural) -> Iterator[Mural]:
    """The mural in parts that WebP can hold."""
    for y in range(0, mural.layout.shape[0], _MAX_SIDE):
        for x in range(0, mural.layout.shape[1], _MAX_SIDE):
            part, corner = (
                np.s_[y : y + _MAX_SIDE, x : x + _MAX_SIDE],
                (mural.corner[0] + x, mural.corner[1] + y),
            )
            yield replace(mural, corner=corner, picture=mural.picture[part], layout=mural.layout[part])


def _encode(picture: Array, quality: int | None, quick: bool) -> Array:
    settings: dict[str, Any] = {"quality": quality, "method": 0 if quick else 4}
    if quality is None:  # then `quality` is the effort, and more of it than this gains little
        settings = {"lossless": True, "quality": 0 if quick else 20, "method": 0 if quick else 1}
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "WEBP", **settings)
    return np.frombuffer(buffer.getvalue(), np.uint8)


def load_look(path: Path) -> Look:
    """The look in the file at `path`, of any version. Raises LookError."""
    try:
        return assemble(*read_parts(path))
    except _DAMAGE as error:
        raise damaged(error) from None


def read_parts(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    """The manifest and the tensors of the file at `path`, checked for `assemble`. Raises LookError."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LookError(f"The look is over the limit of {MAX_BYTES >> 20} MB. Is it the right file?")
        with path.open("rb") as start:
            if int.from_bytes(start.read(8), "little") > _MAX_HEADER_BYTES:
                raise ValueError("its header is too large")
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})[_KEY])
            if header["version"] > VERSION:
                raise LookError(
                    f"The look has format version {header['version']}. Upgrade anygame to read it."
                )
            if len(names := file.keys()) > _MAX_TENSORS:
                raise ValueError("it has too many parts")
            manifest = Manifest.model_validate(migrated(header))
            tensors = {name: file.get_tensor(name) for name in names}
        _check(manifest, tensors)
        if packing.INDEX in tensors or packing.PIXELS in tensors:
            tensors[packing.INDEX] = packing.checked_index(tensors)
        return manifest.model_dump(), tensors
    except _DAMAGE as error:
        raise damaged(error) from None


def _check(manifest: Manifest, tensors: dict[str, Array]) -> None:
    if manifest.checksum not in (None, _checksum(tensors)):
        raise ValueError("its checksum is wrong")
    for name, shape in SHAPES.items():
        weight = tensors[f"network.{name}"]
        if (weight.shape, weight.dtype) != (shape, np.float32) or not (abs(weight) <= _MAX_WEIGHT).all():
            raise ValueError(f"bad weights for {name}")
    others = {packing.INDEX, packing.PIXELS, *(f"network.{name}" for name in SHAPES)}
    sizes = {name: opened(data).size for name, data in tensors.items() if name not in others}
    if limit := _limit_passed(sizes, lazy=manifest.checksum is not None):
        raise ValueError(f"it is over the limit of {limit}")
    for i, entry in enumerate(manifest.subjects):
        columns, size = entry.columns or entry.phases, sizes[f"subjects.{i}"]
        side, rows = size[0] // columns, math.ceil(entry.facings * entry.phases / columns)
        if size != (columns * side, rows * side):
            raise ValueError(f"the sheet of {entry.name} does not match its poses")


def _limit_passed(sizes: Mapping[str, tuple[int, ...]], *, lazy: bool = True) -> str | None:
    """The first limit that pictures of these sizes are over, in words. `lazy` subjects are not scenery."""
    areas = {name: math.prod(size) for name, size in sizes.items()}
    scenery = sum(area for name, area in areas.items() if not (lazy and name.startswith("subjects.")))
    for found, limit, where in (
        (max(areas.values(), default=0), MAX_PICTURE_PIXELS, "one picture"),
        (scenery, MAX_SCENERY_PIXELS, "its scenery"),
        (sum(areas.values()), MAX_PIXELS, "all"),
    ):
        if found > limit:
            return f"{limit >> 20} million pixels in {where}"
    return None


def _checksum(tensors: dict[str, Array]) -> int:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].data, total)
    return total


def _too_large(limit: str) -> LookError:
    return LookError(
        f"The look would be over the limit of {limit}. Fit it on a smaller clip, or fewer kinds."
    )
