"""Finding a clip's pictures and backdrops by hash, and giving frames their strokes on first use."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO
from weakref import WeakValueDictionary

import numpy as np

from anygame_sdk.clip import records
from anygame_sdk.clip.drawings import LastPieces, decode_tables
from anygame_sdk.clip.origins import OriginReader, decode_marks, with_marks
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.drawing import LastLayers, WrappedPasses
from anygame_sdk.frame.evidence import Origin
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.proto.clip_pb2 import Piece, Strokes
from anygame_sdk.recent import Recent

_CACHED_BYTES = 16 << 20
_OVERHEAD_BYTES = 1024  # of a parsed message


class Pieces:
    """A clip file's pieces. Each costs 32 bytes until it is read."""

    def __init__(self, file: BinaryIO) -> None:
        self.lock = threading.RLock()  # for whoever reads the file
        self.last_layers: LastLayers = {}
        self.last_pieces: LastPieces = {}
        self.origins = OriginReader()
        self._file = file
        self._places = array("q")  # the start of its hash, its offset and its length, for each
        self._sorted: tuple[Array, Array] | None = None
        self._read: Recent[bytes, tuple[Piece, int]] = Recent(_CACHED_BYTES)
        self._kept: dict[bytes, tuple[Piece, int]] = {}  # once the file is closed
        self._waiting: WeakValueDictionary[int, _RecordedPasses] = WeakValueDictionary()

    def note(self, found: records.Found) -> None:
        self._places.extend((_start(found.record.piece.hash), found.offset, found.length))

    def attach(self, frame: Frame, strokes: Sequence[Strokes]) -> Frame:
        """Give a freshly decoded frame the strokes from its record."""
        if strokes:
            frame.stored = passes = _RecordedPasses(frame, strokes, self)
            self._waiting[id(passes)] = passes
        return frame

    def close(self) -> None:
        """Close the file, after reading what the frames that are still in use will need."""
        with self.lock:
            unread = [each for passes in list(self._waiting.values()) if (each := passes.unread)]
            lists = [table.pieces for strokes, _ in unread for table in strokes]
            kept: dict[bytes, tuple[Piece, int]] = {}
            with self._file, suppress(OSError):
                while lists:
                    hashes = lists.pop()
                    for key in {hashes[at : at + 16] for at in range(0, len(hashes), 16)}.difference(kept):
                        if found := self.find(key):
                            kept[key] = found
                            lists += [found[0].backdrop.pieces, found[0].tiles.pieces]
            self._kept, self._read = kept, Recent(0)

    def find(self, key: bytes) -> tuple[Piece, int] | None:
        """The piece and its length in the file, unless it was lost."""
        if self._file.closed:
            return self._kept.get(key)
        if known := self._read.get(key):
            return known
        if self._sorted is None:
            places = np.array(self._places).reshape(-1, 3)
            order = np.argsort(places[:, 0], kind="stable")
            self._sorted, self._places = (places[order, 0], places[order, 1:]), array("q")
        starts, spans = self._sorted
        if (at := int(starts.searchsorted(_start(key)))) == len(starts) or starts[at] != _start(key):
            return None
        offset, length = spans[at].tolist()
        record = records.read_record(self._file, offset, length)
        if record is None or record.piece.hash != key:
            return None
        self._read.put(key, (record.piece, length), length + _OVERHEAD_BYTES)
        return record.piece, length


def _start(key: bytes) -> int:
    return int.from_bytes(key[:8], "little", signed=True)


class _RecordedPasses(WrappedPasses):
    def __init__(self, frame: Frame, strokes: Sequence[Strokes], pieces: Pieces) -> None:
        super().__init__(frame.stored)
        self.last_layers = pieces.last_layers
        self._index, self._materials = frame.index, len(frame.materials)
        self.unread: tuple[Sequence[Strokes], Pieces] | None = strokes, pieces
        self._tables: Sequence[StrokeTable] = ()
        self._fault = ""

    def tables(self) -> Sequence[StrokeTable]:
        if unread := self.unread:
            with unread[1].lock:
                if self.unread:
                    self._decode(*unread)
        if self._fault:
            raise FrameError(f"The drawing of frame {self._index} {self._fault}.")
        return self._tables

    def origins(self) -> Sequence[Origin]:
        if unread := self.unread:
            with suppress(FrameError):  # its tables say what is wrong
                marked = [each.marks for each in unread[0][: len(LAYERS)] if each.marks]
                return [o for marks in marked for o in decode_marks(marks, unread[1].origins.all)[0] if o]
        return super().origins()

    def _decode(self, strokes: Sequence[Strokes], pieces: Pieces) -> None:
        held: dict[bytes, Piece] = {}
        room = records.MAX_RECORD_BYTES

        def find(key: bytes) -> Piece | None:
            nonlocal room
            if key not in held and (found := pieces.find(key)):
                held[key], room = found[0], room - found[1]
                if room < 0:
                    raise FrameError(f"its pictures come to over {records.MAX_RECORD_BYTES >> 20} MB")
            return held.get(key)

        try:
            tables = decode_tables(strokes, self._materials, find, pieces.last_pieces)
            pairs = zip(tables, strokes, strict=False)
            self._tables = [with_marks(table, each.marks, pieces.origins.all) for table, each in pairs]
        except FrameError as error:
            self._fault = f"is malformed: {error}"
        except OSError as error:
            self._fault = f"cannot be read: {error.strerror}"
        self.unread = None

    def __getstate__(self) -> dict[str, Any]:
        """A copy for another process cannot go back to the file."""
        self.tables()
        return vars(self) | {"last_layers": None}
