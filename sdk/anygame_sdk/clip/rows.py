"""Entities as fixed rows: larger than a clip's columns, and a quarter of the work for a game to write."""

from __future__ import annotations

import struct
from collections.abc import Sequence

import numpy as np

from anygame_sdk.clip.entities import MAX_BOX, MAX_NUMBER, NO_ROTATION, check_count
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.frame import Array, Entity

#: position, size, velocity, rotation, heading, height, distance, visible, opacity;
#: box, order; id, kind; color, tint; flip.
_ROW = struct.Struct("<18d 5q 2I 7B ?")
_CHECKED = np.dtype(
    [("reals", "<f8", 18), ("box", "<i8", 4), ("", "V8"), ("id", "<u4"), ("kind", "<u4"), ("", "V8")]
)
ROW_BYTES = _ROW.size


def encode_rows(entities: Sequence[Entity], kinds: Sequence[str]) -> bytearray:
    check_count(len(entities))
    numbers = {kind: number for number, kind in enumerate(kinds)}
    pack, data = _ROW.pack, bytearray()
    try:
        for e in entities:  # unpacking into names is far quicker than * in the call
            px, py, pz = e.position
            sx, sy, sz = e.size
            vx, vy, vz = e.velocity
            qx, qy, qz, qw = NO_ROTATION if e.rotation is None else e.rotation
            x, y, w, h = e.box
            r, g, b = e.color
            tr, tg, tb, ta = e.tint
            data += pack(
                px, py, pz, sx, sy, sz, vx, vy, vz, qx, qy, qz, qw, e.heading, e.height, e.distance,
                e.visible, e.opacity, x, y, w, h, e.order, e.id, numbers[e.kind], r, g, b, tr, tg, tb, ta,
                e.flip,
            )  # fmt: skip
    except (struct.error, TypeError, ValueError) as error:
        raise FrameError(f"one of its entities has a field of the wrong type or range ({error})") from None
    rows = np.frombuffer(data, _CHECKED)
    if not _tame(rows):
        rows["reals"] = np.nan_to_num(rows["reals"], posinf=0.0, neginf=0.0).clip(-MAX_NUMBER, MAX_NUMBER)
        rows["box"] = rows["box"].clip(-MAX_BOX, MAX_BOX)
    _check_names(rows, kinds)
    return data


def decode_rows(data: Array, kinds: Sequence[str]) -> tuple[Entity, ...]:
    rows = data.view(_CHECKED)
    if not _tame(rows):
        raise FrameError("an entity has a number that is not finite, or is too far from zero")
    _check_names(rows, kinds)
    return tuple([
        Entity(
            id_, kinds[kind], (x, y, w, h), order, (px, py, pz), (sx, sy, sz), heading, flip, height,
            (vx, vy, vz), distance, visible, (r, g, b), (tr, tg, tb, ta), opacity,
            (qx, qy, qz, qw) if qw or qx or qy or qz else None,
        )
        for (
            px, py, pz, sx, sy, sz, vx, vy, vz, qx, qy, qz, qw, heading, height, distance, visible, opacity,
            x, y, w, h, order, id_, kind, r, g, b, tr, tg, tb, ta, flip,
        ) in _ROW.iter_unpack(data.data)
    ])  # fmt: skip


def _tame(rows: Array) -> bool:
    return all(
        np.abs(rows[name], dtype=float).max(initial=0) <= limit
        for name, limit in (("reals", MAX_NUMBER), ("box", MAX_BOX))
    )


def _check_names(rows: Array, kinds: Sequence[str]) -> None:
    if not rows["id"].all():
        raise FrameError("an entity has the id 0, which means none")
    if (rows["kind"] >= len(kinds)).any():
        raise FrameError("an entity has a kind that the frame does not list")
