from anygame_sdk.proto import frame_pb2 as _frame_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClipEnd(_message.Message):
    __slots__ = ["advice", "frames"]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    advice: str
    frames: int
    def __init__(self, frames: _Optional[int] = ..., advice: _Optional[str] = ...) -> None: ...

class ClipHeader(_message.Message):
    __slots__ = ["config", "game", "version"]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    config: str
    game: str
    version: int
    def __init__(self, version: _Optional[int] = ..., game: _Optional[str] = ..., config: _Optional[str] = ...) -> None: ...

class ClipRecord(_message.Message):
    __slots__ = ["crc32", "end", "frame", "header", "mark", "origins", "piece", "sound", "strokes"]
    CRC32_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    MARK_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    PIECE_FIELD_NUMBER: _ClassVar[int]
    SOUND_FIELD_NUMBER: _ClassVar[int]
    STROKES_FIELD_NUMBER: _ClassVar[int]
    crc32: int
    end: ClipEnd
    frame: _frame_pb2.Frame
    header: ClipHeader
    mark: int
    origins: _containers.RepeatedCompositeFieldContainer[Origin]
    piece: Piece
    sound: Sound
    strokes: _containers.RepeatedCompositeFieldContainer[Strokes]
    def __init__(self, mark: _Optional[int] = ..., crc32: _Optional[int] = ..., header: _Optional[_Union[ClipHeader, _Mapping]] = ..., frame: _Optional[_Union[_frame_pb2.Frame, _Mapping]] = ..., sound: _Optional[_Union[Sound, _Mapping]] = ..., end: _Optional[_Union[ClipEnd, _Mapping]] = ..., piece: _Optional[_Union[Piece, _Mapping]] = ..., strokes: _Optional[_Iterable[_Union[Strokes, _Mapping]]] = ..., origins: _Optional[_Iterable[_Union[Origin, _Mapping]]] = ...) -> None: ...

class Evidence(_message.Message):
    __slots__ = ["hint", "name", "namer", "names", "signs"]
    HINT_FIELD_NUMBER: _ClassVar[int]
    NAMER_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIGNS_FIELD_NUMBER: _ClassVar[int]
    hint: str
    name: str
    namer: str
    names: _containers.RepeatedScalarFieldContainer[str]
    signs: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., names: _Optional[_Iterable[str]] = ..., signs: _Optional[_Iterable[str]] = ..., namer: _Optional[str] = ..., hint: _Optional[str] = ...) -> None: ...

class Origin(_message.Message):
    __slots__ = ["evidence", "functions", "group", "line", "names", "number", "traits"]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    evidence: Evidence
    functions: _containers.RepeatedScalarFieldContainer[str]
    group: int
    line: int
    names: _containers.RepeatedScalarFieldContainer[str]
    number: int
    traits: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, number: _Optional[int] = ..., evidence: _Optional[_Union[Evidence, _Mapping]] = ..., names: _Optional[_Iterable[str]] = ..., functions: _Optional[_Iterable[str]] = ..., line: _Optional[int] = ..., group: _Optional[int] = ..., traits: _Optional[_Iterable[str]] = ...) -> None: ...

class Piece(_message.Message):
    __slots__ = ["backdrop", "hash", "pixels", "tiles"]
    BACKDROP_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    PIXELS_FIELD_NUMBER: _ClassVar[int]
    TILES_FIELD_NUMBER: _ClassVar[int]
    backdrop: Strokes
    hash: bytes
    pixels: _frame_pb2.Pixels
    tiles: Tiles
    def __init__(self, hash: _Optional[bytes] = ..., pixels: _Optional[_Union[_frame_pb2.Pixels, _Mapping]] = ..., tiles: _Optional[_Union[Tiles, _Mapping]] = ..., backdrop: _Optional[_Union[Strokes, _Mapping]] = ...) -> None: ...

class Sound(_message.Message):
    __slots__ = ["channels", "sample_rate", "samples", "time"]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_RATE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    channels: int
    sample_rate: int
    samples: bytes
    time: float
    def __init__(self, time: _Optional[float] = ..., sample_rate: _Optional[int] = ..., channels: _Optional[int] = ..., samples: _Optional[bytes] = ...) -> None: ...

class Strokes(_message.Message):
    __slots__ = ["layers", "marks", "numbers", "pieces", "rows", "words"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    MARKS_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    PIECES_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    layers: _containers.RepeatedScalarFieldContainer[str]
    marks: bytes
    numbers: bytes
    pieces: bytes
    rows: bytes
    words: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, layers: _Optional[_Iterable[str]] = ..., rows: _Optional[bytes] = ..., numbers: _Optional[bytes] = ..., pieces: _Optional[bytes] = ..., words: _Optional[_Iterable[str]] = ..., marks: _Optional[bytes] = ...) -> None: ...

class Tiles(_message.Message):
    __slots__ = ["corners", "height", "pieces", "width"]
    CORNERS_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    PIECES_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    corners: bytes
    height: int
    pieces: bytes
    width: int
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., corners: _Optional[bytes] = ..., pieces: _Optional[bytes] = ...) -> None: ...
