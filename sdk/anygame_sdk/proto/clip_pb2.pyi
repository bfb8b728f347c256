from anygame_sdk.proto import frame_pb2 as _frame_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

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
    __slots__ = ["crc32", "end", "frame", "header", "mark", "sound"]
    CRC32_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    MARK_FIELD_NUMBER: _ClassVar[int]
    SOUND_FIELD_NUMBER: _ClassVar[int]
    crc32: int
    end: ClipEnd
    frame: _frame_pb2.Frame
    header: ClipHeader
    mark: int
    sound: Sound
    def __init__(self, mark: _Optional[int] = ..., crc32: _Optional[int] = ..., header: _Optional[_Union[ClipHeader, _Mapping]] = ..., frame: _Optional[_Union[_frame_pb2.Frame, _Mapping]] = ..., sound: _Optional[_Union[Sound, _Mapping]] = ..., end: _Optional[_Union[ClipEnd, _Mapping]] = ...) -> None: ...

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
