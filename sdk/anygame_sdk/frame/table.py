"""Strokes as rows of numbers. A crowd costs little to note and to store until someone reads it."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anygame_sdk.frame.evidence import Origin
from anygame_sdk.frame.picture import Picture, digest
from anygame_sdk.frame.values import Array

FORMS = ("rect", "ellipse", "arc", "circle", "polygon", "line", "picture", "text", "backdrop")
RECT, ELLIPSE, ARC, CIRCLE, POLYGON, LINE, PICTURE, TEXT, BACKDROP = range(len(FORMS))
CLIPPED, MOVED, SMOOTH, FLIPPED, BODY = 1, 2, 4, 8, 16  # a row's flags

#: clip.proto says what each field means.
ROW = np.dtype([
    ("form", "u1"), ("flags", "u1"), ("layer", "u1"), ("blend", "u1"), ("color", "u1", 3), ("alpha", "u1"),
    ("entity", "<u4"), ("material", "<i4"), ("box", "<i4", 4), ("piece", "<u4"), ("count", "<u4"),
])  # fmt: skip
PACKED_ROW = struct.Struct("<8B I i 4i 2I")


@dataclass(frozen=True, eq=False)
class StrokeTable:
    """All the strokes of some layers, or some of the strokes of a backdrop."""

    layers: tuple[str, ...]  # those that it describes in full; none for a backdrop
    rows: Array  # of ROW
    numbers: Array  # float64: each row's `count` of them in turn
    pieces: Sequence[Picture | StrokeTable] = ()  # what rows refer to
    words: Sequence[str] = ()  # for each row of text in turn
    origins: Sequence[Origin | None] = ()
    marks: Array | None = None  # for each row: its place in `origins`, and its owner's number or 0

    @cached_property
    def hash(self) -> str:
        names = [len(self.rows), *(piece.hash for piece in self.pieces), *(w.encode() for w in self.words)]
        return digest(repr(names).encode(), self.rows.tobytes(), self.numbers.tobytes())

    def with_materials(self, new_indices: Array) -> StrokeTable:
        """The same strokes, with material `n` now `new_indices[n]`."""
        rows = self.rows.copy()
        named = rows["material"] >= 0
        rows["material"][named] = new_indices[rows["material"][named]]
        pieces = [p.with_materials(new_indices) if isinstance(p, StrokeTable) else p for p in self.pieces]
        return replace(self, rows=rows, pieces=pieces)
