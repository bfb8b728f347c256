"""Origins to and from a clip's messages. Each is stored once, and strokes refer to it by number."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from anygame_sdk.clip.drawings import MAX_STROKES
from anygame_sdk.clip.pixels import FrameError, compress, decompress
from anygame_sdk.frame import Array
from anygame_sdk.frame.evidence import Evidence, Origin
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.names import with_class
from anygame_sdk.proto import clip_pb2
from anygame_sdk.recent import Recent

MAX_BYTES = 4 << 20  # of a clip's origins. Past this, new ones are left out
MAX_NAMES = 128  # in one list
MAX_LETTERS = 200
_OVERHEAD_BYTES = 64  # counted for each, which bounds their number
_REMEMBERED = 1 << 14


class OriginWriter:
    """Is given a clip's tables in turn. `config` is the text of its agr.toml."""

    def __init__(self, config: str) -> None:
        self._config, self._room = config.casefold(), MAX_BYTES
        self._recent: Recent[Origin, int] = Recent(_REMEMBERED)
        self._numbers: dict[bytes, int] = {}

    def marks(self, table: StrokeTable, kinds: Collection[str], record: clip_pb2.ClipRecord) -> bytes:
        """The table's marks as they are stored. The origins that are new are added to `record`."""
        if table.marks is None:
            return b""
        numbers = np.array([self._number(origin, kinds, record) for origin in table.origins], "<u4")
        return compress(numbers[table.marks[:, 0]].tobytes() + table.marks[:, 1].astype("<u4").tobytes())

    def _number(self, origin: Origin | None, kinds: Collection[str], record: clip_pb2.ClipRecord) -> int:
        if origin is None:
            return 0
        if (number := self._recent.get(origin)) is None:

            def is_public(name: str) -> bool:
                """What follows a kind's dot is an attribute's value, so the clip must have it already."""
                listed = "." not in name or name.casefold() in self._config
                return listed or any(f"{kind}.".startswith(f"{name}.") for kind in kinds)

            message = _encode(origin, is_public)
            if not (number := self._numbers.get(data := message.SerializeToString(), 0)):
                message.number = len(self._numbers) + 1
                if (cost := _cost(message)) <= self._room:
                    self._room, number = self._room - cost, self._numbers.setdefault(data, message.number)
                    record.origins.append(message)
            self._recent.put(origin, number)
        return number


class OriginReader:
    def __init__(self) -> None:
        self.all: dict[int, Origin] = {}  # by number
        self._room = MAX_BYTES

    def add(self, message: clip_pb2.Origin) -> None:
        self._room -= _cost(message)
        if self._room < 0:
            raise FrameError(f"the clip's evidence comes to over {MAX_BYTES >> 20} MB")
        own = message.evidence
        lists = own.names, own.signs, message.names, message.functions, message.traits, [own.name, own.namer]
        if any(len(each) > MAX_NAMES or max(map(len, each), default=0) > MAX_LETTERS for each in lists):
            raise FrameError("its evidence has too many names, or one that is too long")
        if own.hint not in ("", *LAYERS) or not message.number or message.number in self.all:
            raise FrameError("its evidence has a layer that is not known, or no number of its own")
        evidence = Evidence(own.name, tuple(own.names), frozenset(own.signs), own.namer, own.hint or None)
        self.all[message.number] = Origin(
            evidence, tuple(message.names), tuple(message.functions), message.line, message.group,
            frozenset(message.traits),
        )  # fmt: skip


def decode_marks(data: bytes, known: Mapping[int, Origin]) -> tuple[list[Origin | None], Array]:
    """A table's `origins` and `marks`. An origin whose record was lost is None."""
    packed = decompress(data, 8 * MAX_STROKES)
    if packed.size % 8:
        raise FrameError("its strokes' marks are cut short")
    numbers, owners = packed.view("<u4").reshape(2, -1)
    used, places = np.unique(numbers, return_inverse=True)
    return [known.get(number) for number in used.tolist()], np.stack([places, owners], 1)


def with_marks(table: StrokeTable, data: bytes, known: Mapping[int, Origin]) -> StrokeTable:
    if not data:
        return table
    origins, marks = decode_marks(data, known)
    if len(marks) != len(table.rows):
        raise FrameError("its strokes and their marks differ in number")
    return replace(table, origins=origins, marks=marks)


def _cost(message: clip_pb2.Origin) -> int:
    return message.ByteSize() + _OVERHEAD_BYTES


def _encode(origin: Origin, is_public: Callable[[str], bool]) -> clip_pb2.Origin:
    own = origin.evidence
    name, namer = _tamed([own.name if is_public(own.name) else with_class(own.name)[1], own.namer])
    evidence = clip_pb2.Evidence(
        name=name, names=_tamed(filter(is_public, own.names)), signs=_tamed(sorted(own.signs)), namer=namer,
        hint=own.hint,
    )  # fmt: skip
    return clip_pb2.Origin(
        evidence=evidence, names=_tamed(filter(is_public, origin.names)), functions=_tamed(origin.functions),
        line=origin.line, group=origin.group, traits=sorted(origin.traits),
    )  # fmt: skip


def _tamed(names: Iterable[str]) -> list[str]:
    return [name[:MAX_LETTERS].encode(errors="replace").decode() for name in names][:MAX_NAMES]
