"""Art that was finished ahead of play, for one game in one look, under the keys of the caches that hold it.

It is a zip with an entry for each piece: a line of JSON, and then the bytes of the arrays that it names.
"""

from __future__ import annotations

import hashlib
import io
import json
import math
import numbers
import zipfile
import zlib
from collections.abc import Hashable, Mapping
from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any

import numpy as np
from PIL import Image

from anygame_sdk.frame.picture import Picture
from anygame_sdk.looks.draw_list import Bitmap

MAX_BYTES = 3 << 20  # compressed. What comes after that is finished in play


class Prepared:
    """It holds the zip `data`, or if `keeps`, gathers one. `named` are objects that keys may hold."""

    def __init__(
        self, data: bytes = b"", named: Mapping[str, object] | None = None, *, keeps: bool = False
    ) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data)) if data else None
        self._names = {id(value): name for name, value in (named or {}).items()}
        self._kept: dict[str, bytes] = {}
        self._room = MAX_BYTES if keeps else 0

    def __bool__(self) -> bool:
        return self._zip is not None

    def get(self, key: Hashable) -> Any:
        """None if there is no such piece."""
        if self._zip is None or (name := self._name(key)) not in self._zip.NameToInfo:
            return None
        stream = io.BytesIO(zlib.decompress(self._zip.read(name)))
        return _decoded(json.loads(stream.readline()), stream)

    def keep(self, key: Hashable, piece: object) -> None:
        """A piece or a key of a sort that cannot be written is passed over."""
        if self._room > 0 and (name := self._name(key)) and name not in self._kept:
            arrays: list[bytes] = []
            try:
                line = json.dumps(_encoded(piece, arrays))
            except TypeError:
                return
            self._kept[name] = zlib.compress(b"".join([line.encode(), b"\n", *arrays]))
            self._room -= len(self._kept[name]) + 150

    def data(self) -> bytes:
        """The zip of what has been kept."""
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
            for name, data in self._kept.items():
                file.writestr(zipfile.ZipInfo(name), data)
        return buffer.getvalue()

    def _name(self, key: Hashable) -> str:
        try:
            return hashlib.blake2b(repr(self._plain(key)).encode(), digest_size=16).hexdigest()
        except TypeError:
            return ""

    def _plain(self, key: Any) -> object:
        """The same in every run and on every system."""
        if key is None or type(key) in (str, int, bool, bytes):
            return key
        if isinstance(key, tuple):
            return [self._plain(each) for each in key]
        if isinstance(key, numbers.Complex):
            return complex(key)
        if isinstance(key, Picture):
            return key.hash
        if id(key) in self._names:
            return self._names[id(key)]
        if is_dataclass(key):
            return [
                type(key).__name__,
                *(self._plain(getattr(key, f.name)) for f in fields(key) if f.compare),
            ]
        raise TypeError(key)


def _encoded(value: Any, arrays: list[bytes]) -> object:
    if isinstance(value, Bitmap):
        arrays.append(value.pixels.tobytes())
        return {"bitmap": value.pixels.shape, "blend": value.blend}
    if isinstance(value, Image.Image):
        arrays.append(value.tobytes())
        return {"image": value.size, "mode": value.mode}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, list | tuple):
        items, sort = [_encoded(each, arrays) for each in value], type(value)
        return {"items": items, "type": [sort.__module__, sort.__name__]}
    return value.item() if isinstance(value, np.generic) else value


def _decoded(value: Any, stream: io.BytesIO) -> Any:
    match value:
        case {"bitmap": shape, "blend": blend}:
            pixels = np.frombuffer(bytearray(stream.read(math.prod(shape))), np.uint8)
            return Bitmap(pixels.reshape(shape), blend)
        case {"image": (width, height), "mode": mode}:
            return Image.frombytes(
                mode, (width, height), stream.read(width * height * Image.getmodebands(mode))
            )
        case {"complex": parts}:
            return complex(*parts)
        case {"items": items, "type": (module, name)}:
            sort = getattr(import_module(module), name)
            return getattr(sort, "_make", sort)([_decoded(each, stream) for each in items])
    return value


NOTHING = Prepared()
