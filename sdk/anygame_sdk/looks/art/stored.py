"""Makes UserArt of the two tensors that `looks.format` has checked. A shipped game carries this."""

from __future__ import annotations

import io
import json
import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.looks.art.values import ArtFile, Cel, Glyph, Joint, Layer, UserArt
from anygame_sdk.names import printable

INDEX, PIXELS = "art.index", "art.pixels"


def stored_art(tensors: Mapping[str, Array]) -> UserArt:
    """Raises ValueError if the pixels are damaged."""
    index = json.loads(tensors[INDEX].tobytes())
    try:
        stream = io.BytesIO(zlib.decompressobj().decompress(tensors[PIXELS].tobytes(), byte_count(index) + 1))
    except zlib.error as error:
        raise ValueError(error) from None

    def take(entry: dict[str, Any], *channels: int) -> Array:
        shape = *entry.pop("size")[::-1], *channels
        return np.frombuffer(stream.read(math.prod(shape)), np.uint8).reshape(shape)

    def cel(entry: dict[str, Any]) -> Cel:
        return Cel(tuple(Layer(take(each, 4), **_values(each)) for each in entry["layers"]), entry["seconds"])

    def file(entry: dict[str, Any]) -> ArtFile:
        cels, limbs = tuple(map(cel, entry.pop("cels"))), entry.pop("limbs", ())
        return ArtFile(cels=cels, limbs=tuple(Joint(**limb) for limb in limbs), **_values(entry))

    return UserArt(
        {path: file(entry) for path, entry in index["files"].items()},
        _values(index.get("named", {})),
        {letter: Glyph(take(each), **_values(each)) for letter, each in index.get("font", {}).items()},
        tuple(map(printable, index.get("problems", ()))),
    )


def byte_count(index: Mapping[str, Any]) -> int:
    """Of all the pixels that an index describes."""
    layers = (layer for file in index["files"].values() for cel in file["cels"] for layer in cel["layers"])
    glyphs = index.get("font", {}).values()
    return sum(4 * math.prod(each["size"]) for each in layers) + sum(math.prod(e["size"]) for e in glyphs)


def tuples(value: Any) -> Any:
    """With JSON's lists as tuples."""
    return tuple(map(tuples, value)) if isinstance(value, list) else value


def _values(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuples(value) for name, value in entry.items()}
