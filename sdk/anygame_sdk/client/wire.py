"""Frames and pictures to and from the messages of one Live stream, with or without spools."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from anygame_sdk.client.spool import Spool
from anygame_sdk.client.strokes import StrokeReceiver, StrokeSender
from anygame_sdk.clip.codec import check_pass, decode_frame, encode_frame, storable
from anygame_sdk.clip.pixels import PICTURE, FrameError, check_size, decode_pixels, encode_pixels, shape_of
from anygame_sdk.clip.shown import ShownFrame
from anygame_sdk.frame import STORED_PASSES, Array, Frame
from anygame_sdk.frame.cutouts import CUT_FROM
from anygame_sdk.proto.clip_pb2 import Strokes
from anygame_sdk.proto.render_pb2 import LiveFrame, LivePicture, Spooled


class FrameSender:
    """Sends what a clip would store of a frame, and its strokes only to a backend that reads the `drawing`.

    A pass that is read-only, and the very array that went last time, is not sent again.
    """

    def __init__(self, spool: Spool | None, *, drawing: bool = False) -> None:
        self._strokes = StrokeSender() if drawing else None
        self._memory: dict[str, Any] = {}
        self._spool = spool
        self._sent: dict[str, Array] = {}

    def encode(self, frame: Frame, out: LiveFrame, passes: Collection[str]) -> None:
        """Fill `out`, which must then be sent unless this raises."""
        shown = ShownFrame(frame, self._memory, strokes=self._strokes is not None)
        if self._strokes:
            out.MergeFrom(self._strokes.encode(shown.tables))
            passes = _with_cutouts(passes, out.strokes)
        arrays = shown.passes(passes)
        changed = {name: array for name, array in arrays.items() if array is not self._sent.get(name)}
        for name in arrays.keys() - changed:
            storable(name, arrays[name], frame)  # it must suit this frame too
            out.unchanged.append(name)
        lost = self._strokes and shown.tables and not out.strokes
        appearances = [0] * len(frame.entities) if lost else shown.appearances()
        inline = () if self._spooled(frame, changed, out) else changed
        encode_frame(replace(frame, stored=arrays), out.frame, inline, appearances)
        if self._strokes:
            self._strokes.sent(out)
        self._sent = {name: array for name, array in arrays.items() if not array.flags.writeable}

    def _spooled(self, frame: Frame, arrays: dict[str, Array], out: LiveFrame) -> bool:
        if self._spool is None or "target" in arrays:  # a target has a size of its own
            return False
        offset = self._spool.write([storable(name, array, frame) for name, array in arrays.items()])
        if offset is not None:
            out.spooled.CopyFrom(Spooled(offset=offset, passes=arrays))
        return offset is not None


class FrameReceiver:
    """Must be given every frame of the stream, in order. Its passes are read-only, as frames share them."""

    def __init__(self, spool: Spool | None, *, drawing: bool = False) -> None:
        self._strokes = StrokeReceiver() if drawing else None
        self._spool = spool
        self._received: dict[str, Array] = {}

    def decode(self, message: LiveFrame, passes: Collection[str]) -> Frame:
        frame = decode_frame(message.frame)
        if self._strokes:
            passes = _with_cutouts(passes, message.strokes)
        arrays = {name: frame.stored[name] for name in passes if name in frame.stored}
        if message.HasField("spooled"):
            arrays |= self._unspool(message.spooled, frame, passes)
        for name in set(message.unchanged) & set(passes):
            if name not in self._received:
                raise FrameError(f"its {name} pass is unchanged from a frame that did not have one")
            arrays[name] = self._received[name]
        for name, array in arrays.items():
            check_pass(name, array, frame)
            array.flags.writeable = False
        frame.stored = self._received = arrays
        if self._strokes:
            frame.stored = self._strokes.decode(message, arrays, len(frame.materials))
        return frame

    def _unspool(self, spooled: Spooled, frame: Frame, passes: Collection[str]) -> dict[str, Array]:
        if self._spool is None:
            raise FrameError("it is in a spool, and this stream has none")
        if len(STORED_PASSES.keys() & spooled.passes) < len(spooled.passes):
            raise FrameError("it spools a pass that is unknown, or one pass twice")
        arrays, offset = {}, spooled.offset
        for name in spooled.passes:
            dtype, shape = np.dtype(STORED_PASSES[name][0]), shape_of(frame.size, STORED_PASSES[name])
            size = dtype.itemsize * int(np.prod(shape))
            if name in passes:
                arrays[name] = self._spool.read(offset, size).view(dtype).reshape(shape)
            offset += size
        return arrays


def _with_cutouts(passes: Collection[str], strokes: Sequence[Strokes]) -> set[str]:
    """Also the passes from which the layers without strokes are cut out."""
    lacking = set(CUT_FROM).difference(*(table.layers for table in strokes))
    return set(passes).union(*(CUT_FROM[layer] for layer in lacking))


def encode_picture(picture: Array, out: LivePicture, spool: Spool | None, *, raw: bool) -> None:
    offset = None if spool is None else spool.write([picture])
    if offset is None:
        encode_pixels(picture, PICTURE, out.pixels, raw=raw)
    else:
        out.spool_offset = offset
        out.pixels.height, out.pixels.width = picture.shape[:2]


def decode_picture(message: LivePicture, spool: Spool | None) -> Array:
    if spool is None or not message.HasField("spool_offset"):
        return decode_pixels(message.pixels, PICTURE)
    width, height = message.pixels.width, message.pixels.height
    check_size(width, height)
    return spool.read(message.spool_offset, width * height * 3).reshape(height, width, 3)
