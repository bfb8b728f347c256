"""Drawings to and from a clip's messages. Pictures and backdrops are records of their own, found by hash."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from anygame_sdk.clip.entities import MAX_NUMBER
from anygame_sdk.clip.pixels import FrameError, compress, decode_pixels, decompress, encode_pixels
from anygame_sdk.frame import Array, Picture
from anygame_sdk.frame import table as forms
from anygame_sdk.frame.picture import MAX_UNTILED, TILE
from anygame_sdk.frame.strokes import BLENDS, LAYERS
from anygame_sdk.frame.table import ROW, StrokeTable
from anygame_sdk.proto.clip_pb2 import ClipRecord, Piece, Strokes

MAX_STROKES = 1 << 18  # in a frame, with those of its backdrops
MAX_NUMBERS = 1 << 22  # likewise
MAX_PIECES = 1 << 15  # pictures, tiles and backdrops in a frame
MAX_PICTURE_PIXELS = 1 << 26
MAX_WORDS = 1 << 20  # characters in a table
_RGBA = ("uint8", 4)
#: How many numbers a row of each form may have, besides its clip and its own box.
_LEAST, _MOST = (
    np.array([0, 5, 7, 5, 3, 3, 0, 0, 0]),
    np.array([9, 5, 7, 5, MAX_NUMBERS, MAX_NUMBERS, 1, 1, 0]),
)


#: By hash, the pieces of the frame that was decoded last, and how many materials it listed.
LastPieces = dict[bytes, tuple[Picture | StrokeTable, int]]


def new_pieces(
    tables: Iterable[StrokeTable], is_new: Callable[[str], bool]
) -> Iterator[Picture | StrokeTable]:
    """The pictures, tiles and backdrops in `tables` whose hash `is_new`, which must say so only once."""

    def among(pieces: Iterable[Picture | StrokeTable]) -> Iterator[Picture | StrokeTable]:
        for piece in pieces:
            if is_new(piece.hash):
                yield from among(_parts(piece))
                yield piece

    return among(piece for table in tables for piece in table.pieces)


def fits(tables: Sequence[StrokeTable]) -> bool:
    """Whether a reader would take these. If not, a frame is stored with its passes alone."""
    every = [*tables, *(p for table in tables for p in table.pieces if isinstance(p, StrokeTable))]
    pictures = [piece for table in every for piece in table.pieces if isinstance(piece, Picture)]
    return (
        _strokes_in(tables) <= MAX_STROKES
        and sum(len(table.numbers) for table in every) <= MAX_NUMBERS
        and len(every) + sum(1 + len(picture.tiles or ()) for picture in set(pictures)) <= MAX_PIECES
        and all(picture.size[0] * picture.size[1] <= MAX_PICTURE_PIXELS for picture in pictures)
        and all(sum(map(len, table.words)) <= MAX_WORDS for table in every)
    )


def encode_table(table: StrokeTable, out: Strokes) -> None:
    out.layers.extend(table.layers)
    planes = table.rows.view(np.uint8).reshape(-1, ROW.itemsize).T
    out.rows, out.numbers = compress(planes.tobytes()), compress(table.numbers.tobytes())
    out.pieces = bytes.fromhex("".join([piece.hash for piece in table.pieces]))
    out.words.extend(table.words)


def encode_piece(piece: Picture | StrokeTable) -> ClipRecord:
    record = ClipRecord()
    out = record.piece
    out.hash = bytes.fromhex(piece.hash)
    if isinstance(piece, StrokeTable):
        encode_table(piece, out.backdrop)
    elif piece.tiles is None:
        encode_pixels(piece.pixels, _RGBA, out.pixels)
    else:
        out.tiles.width, out.tiles.height = piece.size
        out.tiles.corners = np.array(list(piece.tiles), "<u4").tobytes()
        out.tiles.pieces = bytes.fromhex("".join([tile.hash for tile in piece.tiles.values()]))
    return record


def decode_tables(
    messages: Sequence[Strokes], materials: int, find: Callable[[bytes], Piece | None], last: LastPieces
) -> list[StrokeTable]:
    """A frame's strokes, checked; or none, if `find` lacks one of their pieces.

    `materials` is how many the frame lists. Pixels are unpacked and checked when they are read. Pieces in
    `last` are not decoded again, and it is left with this frame's.
    """
    layers = [layer for message in messages[: len(LAYERS) + 1] for layer in message.layers[: len(LAYERS) + 1]]
    if len(layers) > len(set(layers) & set(LAYERS)) or not all(message.layers for message in messages):
        raise FrameError("its strokes must name their layers, each once")
    decoder = _Decoder(materials, find, last)
    with suppress(_LostPieceError):
        tables = [decoder.table(message) for message in messages]
        if _strokes_in(tables) > MAX_STROKES:
            raise FrameError(f"it has over {MAX_STROKES:,} strokes")
        last.clear()
        last.update((key, (piece, materials)) for key, piece in decoder.made.items())
        return tables
    return []


def _parts(piece: Picture | StrokeTable) -> Iterable[Picture | StrokeTable]:
    return piece.pieces if isinstance(piece, StrokeTable) else (piece.tiles or {}).values()


def _strokes_in(tables: Sequence[StrokeTable]) -> int:
    """A backdrop's strokes count each time that it is drawn."""
    count = 0
    for table in tables:
        backdrops: list[Any] = table.rows["piece"][table.rows["form"] == forms.BACKDROP].tolist()
        count += len(table.rows) + sum(_weight(table.pieces[index]) for index in backdrops)
    return count


def _weight(backdrop: Any) -> int:
    return max(len(backdrop.rows), len(backdrop.numbers) // 16)


class _LostPieceError(Exception):
    pass


class _PackedPicture:
    def __init__(self, piece: Piece) -> None:
        self._piece = piece

    def unpack(self) -> Array:
        rgba = decode_pixels(self._piece.pixels, _RGBA)
        if Picture.of(rgba).hash != self._piece.hash.hex():  # or one clip could poison a cache for others
            raise FrameError("A picture in the clip is malformed: its pixels do not have its hash.")
        return rgba


class _Decoder:
    """Reads one frame's tables within one allowance, so that small messages cannot add up to a huge one."""

    def __init__(self, materials: int, find: Callable[[bytes], Piece | None], last: LastPieces) -> None:
        self._materials, self._find, self._last = materials, find, last
        self._rows, self._numbers, self._references = MAX_STROKES, MAX_NUMBERS, 8 * MAX_PIECES
        self.made: dict[bytes, Picture | StrokeTable] = {}

    def table(
        self, message: Strokes, kinds: tuple[str, ...] = ("pixels", "tiles", "backdrop")
    ) -> StrokeTable:
        planes = decompress(message.rows, self._rows * ROW.itemsize)
        numbers = decompress(message.numbers, self._numbers * 8)
        if planes.size % ROW.itemsize or numbers.size % 8 or sum(map(len, message.words)) > MAX_WORDS:
            raise FrameError("its strokes are cut short, or have too many words")
        rows = np.frombuffer(planes.reshape(ROW.itemsize, -1).T.tobytes(), ROW)
        self._rows, self._numbers = self._rows - len(rows), self._numbers - numbers.size // 8
        pieces = self._pieces(message.pieces, kinds)
        table = StrokeTable(tuple(message.layers), rows, numbers.view("<f8"), pieces, tuple(message.words))
        _check_table(table, self._materials)
        return table

    def _pieces(self, hashes: bytes, kinds: tuple[str, ...]) -> list[Any]:
        self._references -= len(hashes) // 16
        if self._references < 0 or len(hashes) % 16:
            raise FrameError("its strokes refer to too many pictures")
        return [self._piece(hashes[at : at + 16], kinds) for at in range(0, len(hashes), 16)]

    def _piece(self, key: bytes, kinds: tuple[str, ...]) -> Picture | StrokeTable:
        if (piece := self._find(key)) is None:
            raise _LostPieceError
        if (kind := piece.WhichOneof("content")) not in kinds:
            raise FrameError("a backdrop holds a backdrop, or a tile is not plain pixels")
        if key not in self.made:
            if len(self.made) >= MAX_PIECES:
                raise FrameError(f"it has over {MAX_PIECES:,} pictures")
            if key in self._last and self._last[key][1] <= self._materials:
                self.made[key] = self._charged(self._last[key][0], piece)
            else:
                is_table = kind == "backdrop"
                self.made[key] = self.table(piece.backdrop, kinds[:2]) if is_table else self._picture(piece)
        return self.made[key]

    def _charged(self, known: Picture | StrokeTable, piece: Piece) -> Picture | StrokeTable:
        """What was decoded for an earlier frame counts against this one's allowance too."""
        self._pieces(piece.backdrop.pieces or piece.tiles.pieces, ("pixels", "tiles"))
        if isinstance(known, StrokeTable):
            self._rows, self._numbers = self._rows - len(known.rows), self._numbers - len(known.numbers)
            if min(self._rows, self._numbers) < 0:
                raise FrameError("its backdrops have too many strokes")
        return known

    def _picture(self, piece: Piece) -> Picture:
        tiled = piece.HasField("tiles")
        content = piece.tiles if tiled else piece.pixels
        width, height = size = content.width, content.height
        if not 0 < width * height <= (MAX_PICTURE_PIXELS if tiled else MAX_UNTILED):
            raise FrameError(f"a picture is {width}x{height}, which is empty or too large")
        if not tiled:
            return Picture(size, piece.hash.hex(), _PackedPicture(piece))
        parts = self._pieces(piece.tiles.pieces, ("pixels",))
        if len(piece.tiles.corners) != 8 * len(parts):
            raise FrameError("a picture does not say where each of its tiles goes")
        places = map(tuple, np.frombuffer(piece.tiles.corners, "<u4").reshape(-1, 2).tolist())
        tiles: Mapping[Any, Picture] = dict(zip(places, parts, strict=True))
        if any(tile.size != (min(TILE, width - x), min(TILE, height - y)) for (x, y), tile in tiles.items()):
            raise FrameError("a picture has a tile that does not fit its place")
        return Picture.tiled(size, tiles)


def _check_table(table: StrokeTable, materials: int) -> None:
    rows, form = table.rows, table.rows["form"]
    limits = {"form": len(forms.FORMS), "layer": len(LAYERS), "blend": len(BLENDS), "material": materials}
    if any((rows[name] >= limit).any() for name, limit in limits.items()):
        raise FrameError("a stroke has a form, layer, blend or material that is not known")
    boxes = (rows["flags"] & forms.CLIPPED > 0) * 4 + (rows["flags"] & forms.MOVED > 0) * 4
    own = rows["count"].astype(np.int64) - boxes
    wrong = (own < _LEAST[form]) | (own > _MOST[form]) | (form == forms.RECT) & ~np.isin(own, (0, 5, 9))
    if wrong.any() or rows["count"].sum(dtype=np.int64) != len(table.numbers):
        raise FrameError("a stroke has too few or too many numbers")
    if not (np.abs(table.numbers) <= MAX_NUMBER).all() or (rows["box"][:, 2:] < 1).any():
        raise FrameError("a stroke has an empty box, or a number that is not finite or too far from zero")
    refers = form >= forms.PICTURE
    is_table = np.array([isinstance(piece, StrokeTable) for piece in table.pieces], bool)
    pieces = rows["piece"][refers]
    if (pieces >= len(is_table)).any() or (is_table[pieces] != (form[refers] == forms.BACKDROP)).any():
        raise FrameError("a stroke refers to a picture or backdrop that its frame does not list")
    if np.count_nonzero(form == forms.TEXT) != len(table.words):
        raise FrameError("its strokes of text and their words differ in number")
