"""Writing a clip as play goes on."""

from __future__ import annotations

import errno
import io
import os
import queue
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from mcap.writer import Writer

from anygame_sdk.clip.codec import encode_config
from anygame_sdk.clip.packing import Packer
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.clip.records import MAX_RECORD_BYTES, VERSION, looks_like_clip, seal
from anygame_sdk.clip.sound import encode_stretch
from anygame_sdk.config import Config
from anygame_sdk.errors import ClipError
from anygame_sdk.frame import Frame
from anygame_sdk.frame.sound import Stretch
from anygame_sdk.outputs import OutputError, growing_file
from anygame_sdk.proto import clip_pb2, frame_pb2

_QUEUED_FRAMES = 5  # bounds both the memory held and what a kill can lose

_Job = Future[list[clip_pb2.ClipRecord]] | Iterable[Stretch] | None  # a frame, some sound, or the end


def is_clip(path: Path) -> bool:
    with path.open("rb") as file:
        return looks_like_clip(file)


class ClipWriter:
    """Appends frames to a clip on threads of its own. Each reaches the file as soon as it is encoded.

    A file that is already at `path` stays until the first frame has been written. A claim on `path`
    decides what becomes of it then; without one it is replaced.
    """

    def __init__(self, path: str | Path, *, config: Config, game: str = "") -> None:
        self.path = Path(path)
        self.advice = ""  # capture's, which is stored when the clip is closed
        _check_writable(self.path)
        game = game.encode(errors="replace").decode()  # a file's name need not be valid Unicode
        game = PureWindowsPath(game).name  # no folders, by either system's separator
        header = clip_pb2.ClipHeader(version=VERSION, game=game, config=encode_config(config))
        self._file = _ClipFile(self.path, header)
        self._queue: queue.Queue[_Job] = queue.Queue(_QUEUED_FRAMES)
        self._packer = Packer(header.config)
        self._failure: str | None = None
        self._reported = False
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="anygame-clip", daemon=True)
        self._thread.start()

    def write(self, frame: Frame) -> None:
        """Queue a frame, waiting only if the disk or the encoder is several frames behind."""
        self._raise_failure()
        if self._closed:
            raise ClipError(f"{self.path} is closed, so no more frames can be added.")
        self._queue.put(self._packer.submit(frame))

    def write_sound(self, stretches: Iterable[Stretch]) -> None:
        """Queue some sound, which is read on the clip's thread. Stretches must come in order of time."""
        if not self._closed:
            self._queue.put(stretches)

    def close(self) -> None:
        """Finish the clip. Raises a failure that `write` has not raised already."""
        if not self._closed:
            self._queue.put(None)
            self._closed = True
        self._thread.join()
        if not self._reported:
            self._raise_failure()

    def __enter__(self) -> ClipWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _raise_failure(self) -> None:
        if self._failure:
            self._reported = True
            raise ClipError(self._failure)

    def _run(self) -> None:
        while (record := self._queue.get()) is not None:
            if not self._failure:  # after one, go on emptying the queue so that nobody waits on it
                self._store(record)
        if not self._failure:
            self._store(None)
        self._file.close()
        self._packer.close()

    def _store(self, record: _Job) -> None:
        try:
            if record is None:
                self._file.finish(self.advice)
            elif isinstance(record, Future):
                self._file.add(*record.result())
            else:
                self._file.add_sound(record)
        except Exception as error:
            kept = self._file.frames
            outcome = f"The first {kept} frames are intact." if kept else "Nothing was recorded."
            self._failure = f"Cannot write {self.path}: {_reason(error, kept)}. {outcome}"


class _ClipFile:
    def __init__(self, path: Path, header: clip_pb2.ClipHeader) -> None:
        self.frames = 0
        self._path = Path(os.path.realpath(path))
        self._disk: BinaryIO | None = None
        self._closing = ExitStack()
        self._pending = _Pending()
        self._mcap = Writer(self._pending, use_chunking=False)  # type: ignore[arg-type]
        self._mcap.start(library="anygame")
        schema = self._mcap.register_schema(clip_pb2.ClipRecord.DESCRIPTOR.full_name, "protobuf", _schema())
        self._channel = self._mcap.register_channel("/clip", "protobuf", schema)
        self._nanoseconds = 0
        self._append(clip_pb2.ClipRecord(header=header))

    def add(self, record: clip_pb2.ClipRecord, *pieces: clip_pb2.ClipRecord) -> None:
        self._nanoseconds = max(self._nanoseconds, round(record.frame.time * 1e9))
        for each in (record, *pieces):
            self._append(each)
        self._flush()
        self.frames += 1

    def add_sound(self, stretches: Iterable[Stretch]) -> None:
        for stretch in stretches:
            self._append(encode_stretch(stretch))
            if self.frames:  # else it waits for the first
                self._flush()

    def finish(self, advice: str) -> None:
        if self.frames:
            self._append(clip_pb2.ClipRecord(end=clip_pb2.ClipEnd(frames=self.frames, advice=advice)))
            self._mcap.finish()
            self._flush()

    def close(self) -> None:
        with suppress(OutputError):  # only a flush that has already failed can fail here
            self._closing.close()

    def _append(self, record: clip_pb2.ClipRecord) -> None:
        data = seal(record)
        if len(data) > MAX_RECORD_BYTES:
            raise FrameError(f"it is over {MAX_RECORD_BYTES >> 20} MB when compressed")
        self._mcap.add_message(self._channel, self._nanoseconds, data, self._nanoseconds, self.frames)

    def _flush(self) -> None:
        data = self._pending.take()
        if self._disk is None:
            self._disk = self._closing.enter_context(growing_file(self._path, start=data))
        else:
            self._disk.write(data)
        self._disk.flush()


class _Pending:
    """The stream that mcap writes to, so that nothing touches the disk until a frame is whole."""

    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._taken = 0

    def write(self, data: bytes) -> None:
        self._buffer.write(data)

    def tell(self) -> int:
        return self._taken + self._buffer.tell()

    def take(self) -> bytes:
        data, self._buffer = self._buffer.getvalue(), io.BytesIO()
        self._taken += len(data)
        return data


def _schema() -> bytes:
    """The message definitions, so that any MCAP tool can show a clip."""
    files = FileDescriptorSet()
    for module in (frame_pb2, clip_pb2):
        module.DESCRIPTOR.CopyToProto(files.file.add())
    return files.SerializeToString()


def _check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise ClipError(f"Cannot write {path}: it is a folder. Name a file, such as {path / 'run.agr'}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise ClipError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def _reason(error: BaseException, index: int) -> str:
    if isinstance(error, OutputError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, FrameError):
        return f"frame {index} cannot be stored, because {error}"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"the disk is full ({error.strerror}). Free some space or record to another disk"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"frame {index} failed with {type(error).__name__}: {error}"
