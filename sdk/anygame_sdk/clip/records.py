"""The records of a clip file: sealing them, and finding the intact ones again.

MCAP's own checksums and index belong to chunks. A chunk is lost whole when the game is killed, and
its index entry stays in memory until the end, so clips have no chunks and each record has a checksum.
"""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from google.protobuf.message import DecodeError

from anygame_sdk.clip.structure import check_structure
from anygame_sdk.proto.clip_pb2 import ClipRecord

VERSION = 2
MAX_RECORD_BYTES = 256 << 20
MCAP_MAGIC = b"\x89MCAP0\r\n"

_MARK = b"\x09\xa9AGRclip\x15"  # ClipRecord.mark, then the tag of ClipRecord.crc32
_SEAL_BYTES = len(_MARK) + 4
_MCAP_MESSAGE = struct.Struct("<BQ22x")  # opcode and length; then channel, sequence and two times
_MCAP_FIELD_BYTES = 22
_SEARCH_BYTES = 1 << 20
_TAIL_BYTES = 1 << 16  # holds the end record, and the MCAP summary after it
_MIN_FAILURE_BYTES = 1 << 14  # finding that a record is damaged takes as long as checking this much


class Found(NamedTuple):
    record: ClipRecord
    offset: int
    length: int
    after_damage: bool  # unreadable bytes lie between the last record and this one


def seal(record: ClipRecord) -> bytes:
    body = record.SerializeToString()
    return _MARK + struct.pack("<I", zlib.crc32(body)) + body


def read_record(file: BinaryIO, offset: int, length: int) -> ClipRecord | None:
    """The record at `offset`, or None when it is not intact."""
    file.seek(offset)
    data = file.read(length)
    if data[:_SEAL_BYTES] != _MARK + struct.pack("<I", zlib.crc32(memoryview(data)[_SEAL_BYTES:])):
        return None
    try:
        check_structure(data, ClipRecord.DESCRIPTOR)
        return ClipRecord.FromString(data)
    except DecodeError:
        return None


def looks_like_clip(file: BinaryIO) -> bool:
    """Whether a record starts near the beginning, so that other large files are refused unread."""
    file.seek(0)
    return _MARK in file.read(8 * _SEARCH_BYTES)


def written_frames(file: BinaryIO) -> int:
    """How many frames the end record counts, or 0 without one. The rest of the file stays unread."""
    start = max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0)
    return max((found.record.end.frames for found in scan(file, start)), default=0)


def scan(file: BinaryIO, start: int = 0) -> Iterator[Found]:
    """Every intact record, in file order.

    Damage costs about one more reading of the file. False records that overlap could cost any number, so
    the scan ends once they have cost two.
    """
    size = os.fstat(file.fileno()).st_size
    patience = 2 * (size - start) + 64 * _SEARCH_BYTES
    expected: int | None = None
    offset = _next_mark(file, start + _MCAP_MESSAGE.size)
    while offset is not None and patience > 0:
        file.seek(offset - _MCAP_MESSAGE.size)
        length = _MCAP_MESSAGE.unpack(file.read(_MCAP_MESSAGE.size))[1] - _MCAP_FIELD_BYTES
        fits = _SEAL_BYTES <= length <= min(MAX_RECORD_BYTES, size - offset)
        record = read_record(file, offset, length) if fits else None
        if record is None:
            patience -= max(length * fits, _MIN_FAILURE_BYTES)
            offset = _next_mark(file, offset + 1)
            continue
        yield Found(record, offset, length, after_damage=expected not in (None, offset))
        expected = offset + length + _MCAP_MESSAGE.size
        offset = _next_mark(file, offset + length)


def _next_mark(file: BinaryIO, start: int) -> int | None:
    span = 64  # in an intact file the mark is this near
    while True:
        file.seek(start)
        block = file.read(span)
        if (at := block.find(_MARK)) >= 0:
            return start + at
        if len(block) < span:
            return None
        start, span = start + span - len(_MARK), min(8 * span, _SEARCH_BYTES)
