"""Refusing a message that would swell when parsed: two bytes on the wire can be a hundred in memory.

In an honest message the bulk lies in `bytes` fields, which cost their own size. The rest is its structure.
"""

from __future__ import annotations

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError

MAX_STRUCTURE_BYTES = 8 << 20
_MIN_FIELD_BYTES = 48  # what any field counts as, which also bounds the time taken here
_UNREAD_BYTES = 1 << 20  # a message this small cannot swell enough to matter
_UNOPENED_BYTES = 1 << 10  # a part this small counts whole
_VARINT, _DELIMITED, _FIXED_BYTES = 0, 2, {1: 8, 5: 4}


def check_structure(data: bytes, descriptor: Descriptor) -> None:
    """Raise DecodeError if `data`, as a message of that type, has too much structure or is cut short."""
    if len(data) > _UNREAD_BYTES:
        _spend(data, 0, len(data), descriptor, MAX_STRUCTURE_BYTES)


def _spend(data: bytes, at: int, end: int, descriptor: Descriptor, allowed: int) -> int:
    """What is left of `allowed` after the message between those offsets."""
    fields = dict(descriptor.fields_by_number)
    while at < end:
        tag, at = _varint(data, at)
        size, cost = 0, _MIN_FIELD_BYTES
        if tag & 7 in _FIXED_BYTES:
            size = _FIXED_BYTES[tag & 7]
        elif tag & 7 == _VARINT:
            _, at = _varint(data, at)
        elif tag & 7 == _DELIMITED:
            size, at = _varint(data, at)
            field = fields.get(tag >> 3)
            if field and field.message_type and size > _UNOPENED_BYTES:
                allowed = _spend(data, at, at + size, field.message_type, allowed)
            elif field and field.type != FieldDescriptor.TYPE_BYTES:
                cost = max(cost, size)
        else:
            raise DecodeError("it has a field of no known type")
        at, allowed = at + size, allowed - cost
        if allowed < 0:
            raise DecodeError(f"it holds over {MAX_STRUCTURE_BYTES >> 20} MB besides pixels and files")
    return allowed


def _varint(data: bytes, at: int) -> tuple[int, int]:
    if at < len(data) and data[at] < 0x80:
        return data[at], at + 1
    value = 0
    for count, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, at + count + 1
    raise DecodeError("it is cut short")
