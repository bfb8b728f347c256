"""Entities to and from columns, which cost a fraction of a message for each entity."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, repeat
from operator import attrgetter
from typing import Any

from google.protobuf.message import DecodeError

from anygame_sdk.clip.pixels import FrameError, compress, decompress
from anygame_sdk.frame import MAX_ENTITIES, STATES, Entity, Rgb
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
    "state": 1,
    "state_age": 1,
    "age": 1,
    "team": 1,
    "appearance": 1,
}
#: The columns that may be left out, and what each entity then has.
_ABSENT = {"rotation": None, "state": "idle", "state_age": 0.0, "age": 0.0, "team": None, "appearance": 0}
_STATE_NUMBERS = {state: number for number, state in enumerate(STATES)}
_OLD_SECONDS = 60.0  # before the first frame, when an entity of unknown age is taken to have appeared
_REAL = {"position", "size", "heading", "height", "velocity", "distance", "visible", "opacity", "rotation"}
_REAL |= {"state_age", "age"}
NO_ROTATION = (0.0, 0.0, 0.0, 0.0)
#: No number in a frame is further from zero than this, nor is any in a box further than the second.
MAX_NUMBER, MAX_BOX = 1e12, 10**9
_MAX_PICKS = 256  # finding each one may read the whole column
_MAX_BYTES = MAX_ENTITIES * 288
_LIMITS = dict.fromkeys(_REAL, MAX_NUMBER) | {"box": MAX_BOX}
_fields_of = attrgetter(*_WIDTHS)

#: From an entity's id to the game time at which it was first seen.
FirstSight = Callable[[int], float]


def within(numbers: Sequence[float], limit: float = MAX_NUMBER) -> bool:
    """Whether all are finite, and none is further from zero than `limit`."""
    return math.hypot(*numbers) <= limit or all(abs(number) <= limit for number in numbers)


def tamed(numbers: Sequence[float], limit: float = MAX_NUMBER) -> Sequence[float]:
    """Within `limit`, with 0 for NaN and infinity: a slip in a game's sums should not end its recording."""
    if within(numbers, limit):
        return numbers
    return [max(-limit, min(number, limit)) if math.isfinite(number) else 0 for number in numbers]


def encode_entities(
    entities: Sequence[Entity], kinds: Mapping[str, int], appearances: Sequence[int] = ()
) -> bytes:
    """`appearances`, if given, take the place of the entities' own."""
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
    if unknown := set(columns["state"]).difference(STATES):
        raise FrameError(f"an entity's state is {unknown.pop()!r:.60}, not one of {', '.join(STATES)}")
    columns["state"] = list(map(_STATE_NUMBERS.__getitem__, columns["state"]))
    if any(teams := columns.pop("team")):
        columns["team"] = _converted([team and tuple(team) for team in teams], _team_number)
    columns["appearance"] = appearances or columns["appearance"]
    if not any(columns["appearance"]):
        del columns["appearance"]
    message = Entities()
    for name, column in columns.items():
        values = column if _WIDTHS[name] == 1 else list(chain.from_iterable(column))
        values = tamed(values, _LIMITS[name]) if name in _LIMITS else values
        _check_column(name, values, len(entities))
        getattr(message, name).extend(values)
    return compress(message.SerializeToString())


def parse_entities(data: bytes) -> Entities:
    try:
        return Entities.FromString(decompress(data, _MAX_BYTES).tobytes() if data else b"")
    except DecodeError:
        raise FrameError("its entities are corrupt") from None


def decode_entities(
    data: bytes, kinds: Sequence[str], time: float, per_kind: int, first_sight: FirstSight | None
) -> tuple[Entity, ...]:
    """Of a crowd, the first `per_kind` of each kind are enough. `first_sight` stands in for ages."""
    message = parse_entities(data)
    count = len(message.id)
    check_count(count)
    picks = _firsts(message.kind[:], per_kind) if count > 4 * per_kind else None
    absent = {name: repeat(value) for name, value in _ABSENT.items() if not getattr(message, name)}
    columns: dict[str, Any] = {
        name: absent.get(name) or _column(message, name, count, picks) for name in _WIDTHS
    }
    if max(columns["kind"], default=-1) >= len(kinds):
        raise FrameError("an entity has a kind that the frame does not list")
    columns["kind"] = map(kinds.__getitem__, columns["kind"])
    if message.rotation:
        columns["rotation"] = (None if q == NO_ROTATION else q for q in columns["rotation"])
    if message.state:
        if max(columns["state"], default=0) >= len(STATES):
            raise FrameError("an entity has a state that is not known")
        columns["state"] = map(STATES.__getitem__, columns["state"])
    if message.team:
        columns["team"] = _converted(columns["team"], _team_color)
    entities = tuple(map(Entity, *columns.values()))
    if not message.state:
        _work_out_states(entities, time, first_sight)
    return entities


def _work_out_states(entities: Iterable[Entity], time: float, first_sight: FirstSight | None) -> None:
    """For an older clip or client. One frame cannot say when a state began, but a flash is always recent."""
    for entity in entities:
        entity.age = max(time - (first_sight(entity.id) if first_sight else -_OLD_SECONDS), 0.0)
        if entity.tint[3]:
            entity.state = "hurt"
        else:
            entity.state, entity.state_age = "move" if any(entity.velocity) else "idle", entity.age


def _converted(column: Sequence[Any], convert: Callable[[Any], Any]) -> list[Any]:
    """For a column with few different values."""
    return list(map({value: convert(value) for value in set(column)}.__getitem__, column))


def _team_number(team: Rgb | None) -> int:
    if team is None:
        return 0
    red, green, blue = team
    return int.from_bytes(bytes([1, red, green, blue]))


def _team_color(number: int) -> Rgb | None:
    return (number >> 16 & 255, number >> 8 & 255, number & 255) if number else None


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
