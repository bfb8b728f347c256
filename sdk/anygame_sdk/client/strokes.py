"""A drawing on a Live stream. Each picture or backdrop goes once, and the server holds it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from google.protobuf.message import DecodeError

from anygame_sdk.clip.drawings import LastPieces, decode_tables, encode_piece, encode_table, new_pieces
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.clip.structure import check_structure
from anygame_sdk.frame import Array
from anygame_sdk.frame.drawing import LastLayers, WrappedPasses
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.proto.clip_pb2 import Piece
from anygame_sdk.proto.render_pb2 import LiveFrame

MAX_HELD_BYTES = 64 << 20  # of compressed pieces, for one stream
MAX_SENT_BYTES = 32 << 20  # of strokes and pieces, in one frame
_OVERHEAD_BYTES = 1024  # of a parsed piece


class StrokeSender:
    """Keeps count of what the server holds, and has it start afresh before that is too much."""

    def __init__(self) -> None:
        self._held: set[str] = set()
        self._bytes = 0

    def encode(self, tables: Sequence[StrokeTable]) -> LiveFrame:
        """A message with only the drawing, or an empty one if that is past the limits."""
        message = _encoded(tables, self._held)
        if self._bytes + _cost(message.pieces) > MAX_HELD_BYTES:
            message = _encoded(tables, set())
            message.forget_pieces = True
        if message.ByteSize() > MAX_SENT_BYTES or _cost(message.pieces) > MAX_HELD_BYTES:
            return LiveFrame()
        try:
            check_structure(message.SerializeToString(), message.DESCRIPTOR)
        except DecodeError:
            return LiveFrame()
        return message

    def sent(self, message: LiveFrame) -> None:
        if message.forget_pieces:
            self._held, self._bytes = set(), 0
        self._held.update(piece.hash.hex() for piece in message.pieces)
        self._bytes += _cost(message.pieces)


class StrokeReceiver:
    def __init__(self) -> None:
        self._held: dict[bytes, Piece] = {}
        self._bytes = 0
        self._last_pieces: LastPieces = {}
        self._last_layers: LastLayers = {}

    def decode(self, message: LiveFrame, passes: Mapping[str, Array], materials: int) -> WrappedPasses:
        """The `passes`, with the message's strokes."""
        if message.forget_pieces:
            self._held, self._bytes, self._last_pieces = {}, 0, {}
        self._bytes += _cost(message.pieces)
        if self._bytes > MAX_HELD_BYTES:
            raise FrameError(f"its stream's pictures come to over {MAX_HELD_BYTES >> 20} MB")
        for piece in message.pieces:  # copied, since a part of a message keeps all of it in memory
            self._held.setdefault(piece.hash, Piece.FromString(piece.SerializeToString()))
        tables = decode_tables(message.strokes, materials, self._held.get, self._last_pieces)
        if len(tables) < len(message.strokes):
            raise FrameError("its strokes refer to a picture that this stream has not carried")
        return _ReceivedPasses(passes, tables, self._last_layers)


class _ReceivedPasses(WrappedPasses):
    def __init__(self, passes: Mapping[str, Array], tables: Sequence[StrokeTable], last: LastLayers) -> None:
        super().__init__(passes)
        self._tables, self.last_layers = tables, last

    def tables(self) -> Sequence[StrokeTable]:
        return self._tables


def _encoded(tables: Sequence[StrokeTable], held: set[str]) -> LiveFrame:
    message, added = LiveFrame(), set[str]()

    def is_new(hash: str) -> bool:
        if new := hash not in held and hash not in added:
            added.add(hash)
        return new

    message.pieces.extend(encode_piece(piece).piece for piece in new_pieces(tables, is_new))
    for table in tables:
        encode_table(table, message.strokes.add())
    return message


def _cost(pieces: Sequence[Piece]) -> int:
    return sum(piece.ByteSize() + _OVERHEAD_BYTES for piece in pieces)
