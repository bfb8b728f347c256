"""A picture in a drawing: pixels that never change, known by the hash of their content."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterator, Mapping
from typing import Protocol

import numpy as np

from anygame_sdk.frame.values import MAX_SIDE, Array

TILE = 128  # pixels a side
MAX_UNTILED = 1 << 16  # pixels. A larger picture is tiles, so that a clip stores only those that change

Corner = tuple[int, int]


class PackedPixels(Protocol):
    def unpack(self) -> Array: ...


class Picture:
    """Straight RGBA, all zero wherever it is transparent. Pictures with equal pixels are equal."""

    __slots__ = ("_source", "hash", "size", "tiles")

    def __init__(
        self, size: tuple[int, int], hash: str, source: Array | PackedPixels | None,
        tiles: Mapping[Corner, Picture] | None = None,
    ) -> None:  # fmt: skip
        self.size = size  # width, height
        self.hash = hash  # 32 hexadecimal digits
        self.tiles = tiles  # a large picture's, by their top-left corners; empty ones are left out
        self._source = source

    @classmethod
    def of(cls, rgba: Array) -> Picture:
        """`rgba` is uint8, height x width x 4, and already zero where transparent. It is not copied."""
        size = rgba.shape[1], rgba.shape[0]
        if not is_tiled(size):
            return cls(size, digest(struct.pack("<2I", *size), np.ascontiguousarray(rgba).data), rgba)
        parts = {(x, y): rgba[y : y + TILE, x : x + TILE] for x, y in corners(0, 0, *size)}
        return cls.tiled(size, {corner: cls.of(part) for corner, part in parts.items() if part.any()})

    @classmethod
    def tiled(cls, size: tuple[int, int], tiles: Mapping[Corner, Picture]) -> Picture:
        """A picture of `size` that is transparent but for `tiles`."""
        tiles = dict(sorted(tiles.items()))
        listing = "".join([f"{x},{y},{tile.hash};" for (x, y), tile in tiles.items()])
        return cls(size, digest(struct.pack("<2I", *size), listing.encode()), None, tiles)

    @property
    def pixels(self) -> Array:
        """Read-only uint8, height x width x 4. A clip's are unpacked at each use, so keep what you need."""
        if self._source is None:
            rgba = np.zeros((self.size[1], self.size[0], 4), np.uint8)
            for (x, y), tile in (self.tiles or {}).items():
                rgba[y : y + TILE, x : x + TILE] = tile.pixels
        else:
            rgba = self._source.view() if isinstance(self._source, np.ndarray) else self._source.unpack()
        rgba.flags.writeable = False
        return rgba

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __repr__(self) -> str:
        return f"<Picture {self.size[0]}x{self.size[1]} {self.hash[:8]}>"


def is_tiled(size: tuple[int, int]) -> bool:
    return size[0] * size[1] > MAX_UNTILED or max(size) > MAX_SIDE


def digest(*parts: bytes | memoryview) -> str:
    """The first half of the SHA-256 of `parts`."""
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(part)
    return hasher.hexdigest()[:32]


def corners(left: int, top: int, right: int, bottom: int) -> Iterator[Corner]:
    """The top-left corners of the tiles that an area touches."""
    for y in range(top // TILE * TILE, bottom, TILE):
        for x in range(left // TILE * TILE, right, TILE):
            yield x, y


def words_of(rgba: Array) -> Array:
    """Height x width x 4 bytes as height x width 0xAABBGGRR words."""
    return np.ascontiguousarray(rgba).view("<u4")[..., 0]


def without_hidden_colors(rgba: Array) -> Array:
    """A copy that is all zero wherever it is transparent."""
    words = words_of(rgba)
    return (words * (words >= 1 << 24)).view(np.uint8).reshape(rgba.shape)
