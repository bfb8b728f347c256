"""Entities to and from columns, which cost a fraction of a message for each entity."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, repeat
from operator import attrgetter
from typing import Any

from google.protobuf.message import DecodeError

from anygame_sdk.clip.pixels import FrameError, compress, decompress
from anygame_sdk.frame import MAX_ENTITIES, Entity
from anygame_sdk.proto.frame_pb2 import Entities

#: The values that each column holds for one entity, in the order of Entity's fields.
_WIDTHS = {
    "id": 1,
    "kind": 1,
    "box": 4,
    "order": 1,
    "position": 3,
    "size": 3,
    "heading": 1,
    "flip": 1,
    "height": 1,
    "velocity": 3,
    "distance": 1,
    "visible": 1,
    "color": 3,
    "tint": 4,
    "opacity": 1,
    "rotation": 4,
}
_REAL = {"position", "size", "heading", "height", "velocity", "distance", "visible", "opacity", "rotation"}
NO_ROTATION = (0.0, 0.0, 0.0, 0.0)
#: No number in a frame is further from zero than this, nor is any in a box further than the second.
MAX_NUMBER, MAX_BOX = 1e12, 10**9
_MAX_PICKS = 256  # finding each one may read the whole column
_MAX_BYTES = MAX_ENTITIES * 256
_LIMITS = dict.fromkeys(_REAL, MAX_NUMBER) | {"box": MAX_BOX}
_fields_of = attrgetter(*_WIDTHS)


def within(numbers: Sequence[float], limit: float = MAX_NUMBER) -> bool:
    """Whether all are finite, and none is further from zero than `limit`."""
    return math.hypot(*numbers) <= limit or all(abs(number) <= limit for number in numbers)


def tamed(numbers: Sequence[float], limit: float = MAX_NUMBER) -> Sequence[float]:
    """Within `limit`, with 0 for NaN and infinity: a slip in a game's sums should not end its recording."""
    if within(numbers, limit):
        return numbers
    return [max(-limit, min(number, limit)) if math.isfinite(number) else 0 for number in numbers]


def encode_entities(entities: Sequence[Entity], kinds: Mapping[str, int]) -> bytes:
    if not entities:
        return b""
    check_count(len(entities))
    columns: dict[str, Sequence[Any]] = dict(
        zip(_WIDTHS, zip(*map(_fields_of, entities), strict=True), strict=True)
    )
    columns["kind"] = [kinds[kind] for kind in columns["kind"]]
    columns["flip"] = list(map(bool, columns["flip"]))
    rotations = columns.pop("rotation")
    if any(rotation is not None for rotation in rotations):
        columns["rotation"] = [NO_ROTATION if rotation is None else rotation for rotation in rotations]
    message = Entities()
    for name, column in columns.items():
        values = column if _WIDTHS[name] == 1 else list(chain.from_iterable(column))
        values = tamed(values, _LIMITS[name]) if name in _LIMITS else values
        _check_column(name, values, len(entities))
        getattr(message, name).extend(values)
    return compress(message.SerializeToString())


def decode_entities(data: bytes, kinds: Sequence[str], per_kind: int = MAX_ENTITIES) -> tuple[Entity, ...]:
    """Of a crowd, the first `per_kind` of each kind are enough."""
    if not data:
        return ()
    try:
        message = Entities.FromString(decompress(data, _MAX_BYTES).tobytes())
    except DecodeError:
        raise FrameError("its entities are corrupt") from None
    count = len(message.id)
    check_count(count)
    picks = _firsts(message.kind[:], per_kind) if count > 4 * per_kind else None
    columns = {name: _column(message, name, count, picks) for name in _WIDTHS if name != "rotation"}
    if max(columns["kind"], default=-1) >= len(kinds):
        raise FrameError("an entity has a kind that the frame does not list")
    columns["kind"] = map(kinds.__getitem__, columns["kind"])
    columns["rotation"] = repeat(None)
    if message.rotation:
        columns["rotation"] = (
            None if q == NO_ROTATION else q for q in _column(message, "rotation", count, picks)
        )
    return tuple(map(Entity, *columns.values()))


def _firsts(kinds: list[int], per_kind: int) -> list[int] | None:
    """Their places, unless they are too many to save any time."""
    places: list[int] = []
    for kind in set(kinds):
        at = -1
        with suppress(ValueError):
            for _ in range(per_kind):
                places.append(at := kinds.index(kind, at + 1))
        if len(places) > min(len(kinds) // 2, _MAX_PICKS):
            return None
    return sorted(places)


def _column(message: Entities, name: str, count: int, picks: list[int] | None) -> Iterable[Any]:
    stored, width = getattr(message, name), _WIDTHS[name]
    values = stored[:] if picks is None else [v for i in picks for v in stored[i * width : (i + 1) * width]]
    _check_column(name, values, count if picks is None else len(picks))
    if name in _LIMITS and not within(values, _LIMITS[name]):
        raise FrameError(f"an entity's {name} is not a finite number within {_LIMITS[name]:,.0f} of zero")
    return values if _WIDTHS[name] == 1 else zip(*[iter(values)] * _WIDTHS[name], strict=True)


def check_count(count: int) -> None:
    if count > MAX_ENTITIES:
        raise FrameError(f"it has {count} entities, and the limit is {MAX_ENTITIES}")


def _check_column(name: str, values: Sequence[Any], count: int) -> None:
    if len(values) != count * _WIDTHS[name]:
        raise FrameError(f"each entity's {name} must have {_WIDTHS[name]} values")
    if name in ("color", "tint") and max(values, default=0) > 255:
        raise FrameError(f"an entity's {name} has a value over 255")
    if name == "id" and 0 in values:
        raise FrameError("an entity has the id 0, which means none")
