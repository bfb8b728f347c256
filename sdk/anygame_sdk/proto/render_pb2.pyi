from anygame_sdk.proto import clip_pb2 as _clip_pb2
from anygame_sdk.proto import frame_pb2 as _frame_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Blob(_message.Message):
    __slots__ = ["sha256", "size"]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    sha256: str
    size: int
    def __init__(self, sha256: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class BlobState(_message.Message):
    __slots__ = ["complete", "received"]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    complete: bool
    received: int
    def __init__(self, received: _Optional[int] = ..., complete: bool = ...) -> None: ...

class Chunk(_message.Message):
    __slots__ = ["blob", "data", "offset"]
    BLOB_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    blob: Blob
    data: bytes
    offset: int
    def __init__(self, blob: _Optional[_Union[Blob, _Mapping]] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class Draft(_message.Message):
    __slots__ = ["look", "preview"]
    LOOK_FIELD_NUMBER: _ClassVar[int]
    PREVIEW_FIELD_NUMBER: _ClassVar[int]
    look: Blob
    preview: Blob
    def __init__(self, look: _Optional[_Union[Blob, _Mapping]] = ..., preview: _Optional[_Union[Blob, _Mapping]] = ...) -> None: ...

class DrawRequest(_message.Message):
    __slots__ = ["height", "references", "seed", "style", "submission", "width"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    REFERENCES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    height: int
    references: _containers.RepeatedCompositeFieldContainer[Blob]
    seed: int
    style: Style
    submission: Submission
    width: int
    def __init__(self, style: _Optional[_Union[Style, _Mapping]] = ..., references: _Optional[_Iterable[_Union[Blob, _Mapping]]] = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., seed: _Optional[int] = ..., submission: _Optional[_Union[Submission, _Mapping]] = ...) -> None: ...

class Example(_message.Message):
    __slots__ = ["clip", "paintings", "target_pictures", "target_video"]
    CLIP_FIELD_NUMBER: _ClassVar[int]
    PAINTINGS_FIELD_NUMBER: _ClassVar[int]
    TARGET_PICTURES_FIELD_NUMBER: _ClassVar[int]
    TARGET_VIDEO_FIELD_NUMBER: _ClassVar[int]
    clip: Blob
    paintings: _containers.RepeatedCompositeFieldContainer[Painting]
    target_pictures: _containers.RepeatedCompositeFieldContainer[Blob]
    target_video: Blob
    def __init__(self, clip: _Optional[_Union[Blob, _Mapping]] = ..., target_video: _Optional[_Union[Blob, _Mapping]] = ..., target_pictures: _Optional[_Iterable[_Union[Blob, _Mapping]]] = ..., paintings: _Optional[_Iterable[_Union[Painting, _Mapping]]] = ...) -> None: ...

class FetchRequest(_message.Message):
    __slots__ = ["blob", "offset"]
    BLOB_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    blob: Blob
    offset: int
    def __init__(self, blob: _Optional[_Union[Blob, _Mapping]] = ..., offset: _Optional[int] = ...) -> None: ...

class FitRequest(_message.Message):
    __slots__ = ["anchor", "base_file", "base_name", "config", "examples", "submission"]
    ANCHOR_FIELD_NUMBER: _ClassVar[int]
    BASE_FILE_FIELD_NUMBER: _ClassVar[int]
    BASE_NAME_FIELD_NUMBER: _ClassVar[int]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    anchor: Blob
    base_file: Blob
    base_name: str
    config: str
    examples: _containers.RepeatedCompositeFieldContainer[Example]
    submission: Submission
    def __init__(self, examples: _Optional[_Iterable[_Union[Example, _Mapping]]] = ..., anchor: _Optional[_Union[Blob, _Mapping]] = ..., config: _Optional[str] = ..., base_name: _Optional[str] = ..., base_file: _Optional[_Union[Blob, _Mapping]] = ..., submission: _Optional[_Union[Submission, _Mapping]] = ...) -> None: ...

class Job(_message.Message):
    __slots__ = ["draft", "error", "expired", "frames", "id", "label", "notes", "product", "progress", "results", "reused", "seconds_left", "seconds_worked", "stage", "state", "submitted", "title"]
    class Product(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    EXPIRED_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_FIELD_NUMBER: _ClassVar[int]
    PRODUCT_LOOK: Job.Product
    PRODUCT_MP4: Job.Product
    PRODUCT_PICTURE: Job.Product
    PRODUCT_PNGS: Job.Product
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    REUSED_FIELD_NUMBER: _ClassVar[int]
    SECONDS_LEFT_FIELD_NUMBER: _ClassVar[int]
    SECONDS_WORKED_FIELD_NUMBER: _ClassVar[int]
    STAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_CANCELLED: Job.State
    STATE_DONE: Job.State
    STATE_FAILED: Job.State
    STATE_FIELD_NUMBER: _ClassVar[int]
    STATE_QUEUED: Job.State
    STATE_RUNNING: Job.State
    SUBMITTED_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    draft: Draft
    error: str
    expired: bool
    frames: _containers.RepeatedScalarFieldContainer[int]
    id: str
    label: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    product: Job.Product
    progress: float
    results: _containers.RepeatedCompositeFieldContainer[Blob]
    reused: bool
    seconds_left: float
    seconds_worked: float
    stage: str
    state: Job.State
    submitted: float
    title: str
    def __init__(self, id: _Optional[str] = ..., title: _Optional[str] = ..., state: _Optional[_Union[Job.State, str]] = ..., stage: _Optional[str] = ..., progress: _Optional[float] = ..., notes: _Optional[_Iterable[str]] = ..., error: _Optional[str] = ..., results: _Optional[_Iterable[_Union[Blob, _Mapping]]] = ..., draft: _Optional[_Union[Draft, _Mapping]] = ..., frames: _Optional[_Iterable[int]] = ..., product: _Optional[_Union[Job.Product, str]] = ..., label: _Optional[str] = ..., submitted: _Optional[float] = ..., seconds_worked: _Optional[float] = ..., seconds_left: _Optional[float] = ..., reused: bool = ..., expired: bool = ...) -> None: ...

class JobId(_message.Message):
    __slots__ = ["id"]
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class ListJobsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListJobsResponse(_message.Message):
    __slots__ = ["jobs"]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    jobs: _containers.RepeatedCompositeFieldContainer[Job]
    def __init__(self, jobs: _Optional[_Iterable[_Union[Job, _Mapping]]] = ...) -> None: ...

class LiveChange(_message.Message):
    __slots__ = ["stream", "style"]
    STREAM_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    stream: str
    style: Style
    def __init__(self, stream: _Optional[str] = ..., style: _Optional[_Union[Style, _Mapping]] = ...) -> None: ...

class LiveFrame(_message.Message):
    __slots__ = ["forget_pieces", "frame", "pieces", "sequence", "spooled", "strokes", "unchanged"]
    FORGET_PIECES_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    PIECES_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SPOOLED_FIELD_NUMBER: _ClassVar[int]
    STROKES_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    forget_pieces: bool
    frame: _frame_pb2.Frame
    pieces: _containers.RepeatedCompositeFieldContainer[_clip_pb2.Piece]
    sequence: int
    spooled: Spooled
    strokes: _containers.RepeatedCompositeFieldContainer[_clip_pb2.Strokes]
    unchanged: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, sequence: _Optional[int] = ..., frame: _Optional[_Union[_frame_pb2.Frame, _Mapping]] = ..., unchanged: _Optional[_Iterable[str]] = ..., spooled: _Optional[_Union[Spooled, _Mapping]] = ..., strokes: _Optional[_Iterable[_Union[_clip_pb2.Strokes, _Mapping]]] = ..., pieces: _Optional[_Iterable[_Union[_clip_pb2.Piece, _Mapping]]] = ..., forget_pieces: bool = ...) -> None: ...

class LiveOpen(_message.Message):
    __slots__ = ["raw_pictures", "spool_token", "style"]
    RAW_PICTURES_FIELD_NUMBER: _ClassVar[int]
    SPOOL_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    raw_pictures: bool
    spool_token: bytes
    style: Style
    def __init__(self, style: _Optional[_Union[Style, _Mapping]] = ..., raw_pictures: bool = ..., spool_token: _Optional[bytes] = ...) -> None: ...

class LivePicture(_message.Message):
    __slots__ = ["has_hud", "pixels", "render_seconds", "sequence", "spool_offset", "waited_seconds"]
    HAS_HUD_FIELD_NUMBER: _ClassVar[int]
    PIXELS_FIELD_NUMBER: _ClassVar[int]
    RENDER_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SPOOL_OFFSET_FIELD_NUMBER: _ClassVar[int]
    WAITED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    has_hud: bool
    pixels: _frame_pb2.Pixels
    render_seconds: float
    sequence: int
    spool_offset: int
    waited_seconds: float
    def __init__(self, sequence: _Optional[int] = ..., pixels: _Optional[_Union[_frame_pb2.Pixels, _Mapping]] = ..., render_seconds: _Optional[float] = ..., waited_seconds: _Optional[float] = ..., spool_offset: _Optional[int] = ..., has_hud: bool = ...) -> None: ...

class LiveReady(_message.Message):
    __slots__ = ["drawing", "frame_spool", "looks", "passes", "picture_spool", "stream"]
    DRAWING_FIELD_NUMBER: _ClassVar[int]
    FRAME_SPOOL_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    PASSES_FIELD_NUMBER: _ClassVar[int]
    PICTURE_SPOOL_FIELD_NUMBER: _ClassVar[int]
    STREAM_FIELD_NUMBER: _ClassVar[int]
    drawing: bool
    frame_spool: str
    looks: _containers.RepeatedScalarFieldContainer[str]
    passes: _containers.RepeatedScalarFieldContainer[str]
    picture_spool: str
    stream: str
    def __init__(self, passes: _Optional[_Iterable[str]] = ..., looks: _Optional[_Iterable[str]] = ..., stream: _Optional[str] = ..., frame_spool: _Optional[str] = ..., picture_spool: _Optional[str] = ..., drawing: bool = ...) -> None: ...

class LiveRequest(_message.Message):
    __slots__ = ["frame", "open", "spools_opened"]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    SPOOLS_OPENED_FIELD_NUMBER: _ClassVar[int]
    frame: LiveFrame
    open: LiveOpen
    spools_opened: bool
    def __init__(self, open: _Optional[_Union[LiveOpen, _Mapping]] = ..., frame: _Optional[_Union[LiveFrame, _Mapping]] = ..., spools_opened: bool = ...) -> None: ...

class LiveResponse(_message.Message):
    __slots__ = ["notes", "picture", "ready"]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    notes: _containers.RepeatedScalarFieldContainer[str]
    picture: LivePicture
    ready: LiveReady
    def __init__(self, ready: _Optional[_Union[LiveReady, _Mapping]] = ..., picture: _Optional[_Union[LivePicture, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Painting(_message.Message):
    __slots__ = ["frame", "picture"]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    frame: int
    picture: Blob
    def __init__(self, frame: _Optional[int] = ..., picture: _Optional[_Union[Blob, _Mapping]] = ...) -> None: ...

class RestyleRequest(_message.Message):
    __slots__ = ["clip", "keyframes", "output", "style", "submission"]
    class Output(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CLIP_FIELD_NUMBER: _ClassVar[int]
    KEYFRAMES_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_MP4: RestyleRequest.Output
    OUTPUT_PNGS: RestyleRequest.Output
    STYLE_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    clip: Blob
    keyframes: int
    output: RestyleRequest.Output
    style: Style
    submission: Submission
    def __init__(self, clip: _Optional[_Union[Blob, _Mapping]] = ..., style: _Optional[_Union[Style, _Mapping]] = ..., output: _Optional[_Union[RestyleRequest.Output, str]] = ..., keyframes: _Optional[int] = ..., submission: _Optional[_Union[Submission, _Mapping]] = ...) -> None: ...

class Setting(_message.Message):
    __slots__ = ["name", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class Spooled(_message.Message):
    __slots__ = ["offset", "passes"]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PASSES_FIELD_NUMBER: _ClassVar[int]
    offset: int
    passes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, offset: _Optional[int] = ..., passes: _Optional[_Iterable[str]] = ...) -> None: ...

class Style(_message.Message):
    __slots__ = ["anchor", "backend", "caption", "config", "descriptions", "look_file", "look_name", "model", "prompt", "settings"]
    ANCHOR_FIELD_NUMBER: _ClassVar[int]
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    CAPTION_FIELD_NUMBER: _ClassVar[int]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTIONS_FIELD_NUMBER: _ClassVar[int]
    LOOK_FILE_FIELD_NUMBER: _ClassVar[int]
    LOOK_NAME_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    anchor: Blob
    backend: str
    caption: str
    config: str
    descriptions: _containers.RepeatedCompositeFieldContainer[Setting]
    look_file: Blob
    look_name: str
    model: str
    prompt: str
    settings: _containers.RepeatedCompositeFieldContainer[Setting]
    def __init__(self, backend: _Optional[str] = ..., look_name: _Optional[str] = ..., look_file: _Optional[_Union[Blob, _Mapping]] = ..., prompt: _Optional[str] = ..., anchor: _Optional[_Union[Blob, _Mapping]] = ..., config: _Optional[str] = ..., caption: _Optional[str] = ..., model: _Optional[str] = ..., settings: _Optional[_Iterable[_Union[Setting, _Mapping]]] = ..., descriptions: _Optional[_Iterable[_Union[Setting, _Mapping]]] = ...) -> None: ...

class Submission(_message.Message):
    __slots__ = ["fresh", "id", "label"]
    FRESH_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    fresh: bool
    id: str
    label: str
    def __init__(self, id: _Optional[str] = ..., label: _Optional[str] = ..., fresh: bool = ...) -> None: ...
