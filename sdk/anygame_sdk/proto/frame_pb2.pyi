from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Camera(_message.Message):
    __slots__ = ["offset_x", "offset_y", "panes", "projection", "velocity_x", "velocity_y", "view", "view_rate"]
    OFFSET_X_FIELD_NUMBER: _ClassVar[int]
    OFFSET_Y_FIELD_NUMBER: _ClassVar[int]
    PANES_FIELD_NUMBER: _ClassVar[int]
    PROJECTION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_X_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_Y_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    VIEW_RATE_FIELD_NUMBER: _ClassVar[int]
    offset_x: float
    offset_y: float
    panes: _containers.RepeatedCompositeFieldContainer[Pane]
    projection: _containers.RepeatedScalarFieldContainer[float]
    velocity_x: float
    velocity_y: float
    view: _containers.RepeatedScalarFieldContainer[float]
    view_rate: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, offset_x: _Optional[float] = ..., offset_y: _Optional[float] = ..., view: _Optional[_Iterable[float]] = ..., projection: _Optional[_Iterable[float]] = ..., velocity_x: _Optional[float] = ..., velocity_y: _Optional[float] = ..., view_rate: _Optional[_Iterable[float]] = ..., panes: _Optional[_Iterable[_Union[Pane, _Mapping]]] = ...) -> None: ...

class Entities(_message.Message):
    __slots__ = ["age", "appearance", "box", "color", "distance", "flip", "heading", "height", "id", "kind", "opacity", "order", "position", "rotation", "size", "state", "state_age", "team", "tint", "velocity", "visible"]
    AGE_FIELD_NUMBER: _ClassVar[int]
    APPEARANCE_FIELD_NUMBER: _ClassVar[int]
    BOX_FIELD_NUMBER: _ClassVar[int]
    COLOR_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    FLIP_FIELD_NUMBER: _ClassVar[int]
    HEADING_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    OPACITY_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    STATE_AGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TINT_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    VISIBLE_FIELD_NUMBER: _ClassVar[int]
    age: _containers.RepeatedScalarFieldContainer[float]
    appearance: _containers.RepeatedScalarFieldContainer[int]
    box: _containers.RepeatedScalarFieldContainer[int]
    color: _containers.RepeatedScalarFieldContainer[int]
    distance: _containers.RepeatedScalarFieldContainer[float]
    flip: _containers.RepeatedScalarFieldContainer[bool]
    heading: _containers.RepeatedScalarFieldContainer[float]
    height: _containers.RepeatedScalarFieldContainer[float]
    id: _containers.RepeatedScalarFieldContainer[int]
    kind: _containers.RepeatedScalarFieldContainer[int]
    opacity: _containers.RepeatedScalarFieldContainer[float]
    order: _containers.RepeatedScalarFieldContainer[int]
    position: _containers.RepeatedScalarFieldContainer[float]
    rotation: _containers.RepeatedScalarFieldContainer[float]
    size: _containers.RepeatedScalarFieldContainer[float]
    state: _containers.RepeatedScalarFieldContainer[int]
    state_age: _containers.RepeatedScalarFieldContainer[float]
    team: _containers.RepeatedScalarFieldContainer[int]
    tint: _containers.RepeatedScalarFieldContainer[int]
    velocity: _containers.RepeatedScalarFieldContainer[float]
    visible: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, id: _Optional[_Iterable[int]] = ..., kind: _Optional[_Iterable[int]] = ..., box: _Optional[_Iterable[int]] = ..., order: _Optional[_Iterable[int]] = ..., position: _Optional[_Iterable[float]] = ..., size: _Optional[_Iterable[float]] = ..., heading: _Optional[_Iterable[float]] = ..., flip: _Optional[_Iterable[bool]] = ..., height: _Optional[_Iterable[float]] = ..., velocity: _Optional[_Iterable[float]] = ..., distance: _Optional[_Iterable[float]] = ..., visible: _Optional[_Iterable[float]] = ..., color: _Optional[_Iterable[int]] = ..., tint: _Optional[_Iterable[int]] = ..., opacity: _Optional[_Iterable[float]] = ..., rotation: _Optional[_Iterable[float]] = ..., state: _Optional[_Iterable[int]] = ..., state_age: _Optional[_Iterable[float]] = ..., age: _Optional[_Iterable[float]] = ..., team: _Optional[_Iterable[int]] = ..., appearance: _Optional[_Iterable[int]] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ["camera", "entities", "height", "index", "kinds", "materials", "passes", "time", "title", "width"]
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    PASSES_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    camera: Camera
    entities: bytes
    height: int
    index: int
    kinds: _containers.RepeatedScalarFieldContainer[str]
    materials: _containers.RepeatedCompositeFieldContainer[Material]
    passes: _containers.RepeatedCompositeFieldContainer[Pass]
    time: float
    title: str
    width: int
    def __init__(self, index: _Optional[int] = ..., time: _Optional[float] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., passes: _Optional[_Iterable[_Union[Pass, _Mapping]]] = ..., entities: _Optional[bytes] = ..., camera: _Optional[_Union[Camera, _Mapping]] = ..., kinds: _Optional[_Iterable[str]] = ..., materials: _Optional[_Iterable[_Union[Material, _Mapping]]] = ..., title: _Optional[str] = ...) -> None: ...

class Material(_message.Message):
    __slots__ = ["color", "name"]
    COLOR_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    color: _containers.RepeatedScalarFieldContainer[int]
    name: str
    def __init__(self, name: _Optional[str] = ..., color: _Optional[_Iterable[int]] = ...) -> None: ...

class Pane(_message.Message):
    __slots__ = ["height", "offset_x", "offset_y", "width", "x", "y"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_X_FIELD_NUMBER: _ClassVar[int]
    OFFSET_Y_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    height: int
    offset_x: float
    offset_y: float
    width: int
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., offset_x: _Optional[float] = ..., offset_y: _Optional[float] = ...) -> None: ...

class Pass(_message.Message):
    __slots__ = ["name", "pixels"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PIXELS_FIELD_NUMBER: _ClassVar[int]
    name: str
    pixels: Pixels
    def __init__(self, name: _Optional[str] = ..., pixels: _Optional[_Union[Pixels, _Mapping]] = ...) -> None: ...

class Pixels(_message.Message):
    __slots__ = ["data", "encoding", "height", "width"]
    class Encoding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    DATA_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    ENCODING_RAW: Pixels.Encoding
    ENCODING_ZSTD: Pixels.Encoding
    ENCODING_ZSTD_BYTE_PLANES: Pixels.Encoding
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    encoding: Pixels.Encoding
    height: int
    width: int
    def __init__(self, width: _Optional[int] = ..., height: _Optional[int] = ..., encoding: _Optional[_Union[Pixels.Encoding, str]] = ..., data: _Optional[bytes] = ...) -> None: ...
