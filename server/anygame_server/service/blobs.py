"""Uploads and results, stored under the hash of their content. A file's date is that of its last use."""

from __future__ import annotations

import os
import re
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from anygame_sdk.client.transfer import CHUNK_BYTES, blob_of
from anygame_sdk.errors import ServerError
from anygame_sdk.file_limits import UPLOAD
from anygame_sdk.outputs import scratch_in
from anygame_sdk.private import private_folder
from anygame_sdk.proto.render_pb2 import Blob, BlobState, Chunk

MAX_BRIEF = 6  # files: the look and the preview of three drafts
_NAME = re.compile(r"[0-9a-f]{64}(?:\.([0-9]+)\.part)?")


class StoredBlob(NamedTuple):
    path: Path
    size: int  # an unfinished upload counts in full
    used: float


class Blobs:
    """A server and its workers each have one on a folder. With `durable`, files outlast a power cut."""

    def __init__(self, folder: Path, *, durable: bool = False) -> None:
        self.store, self.durable = folder, durable
        self._folder = private_folder(folder / "blobs")
        self._brief, self._scratch = self._folder / "brief", self._folder / "scratch"
        self._brief.mkdir(parents=True, exist_ok=True)
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._locking = threading.Lock()

    def has(self, blob: Blob) -> bool:
        try:
            os.utime(place := self._place(blob))
            return place.stat().st_size == blob.size
        except FileNotFoundError:
            return False

    def state(self, blob: Blob) -> BlobState:
        if self.has(blob):
            return BlobState(received=blob.size, complete=True)
        with suppress(FileNotFoundError):
            return BlobState(received=self._part(blob).stat().st_size)
        return BlobState()

    def path(self, blob: Blob) -> Path:
        try:
            os.utime(place := self._place(blob))
        except FileNotFoundError:
            raise ServerError(
                f"The server has no file with the hash {blob.sha256[:12]}. Upload it first."
            ) from None
        return place

    def scratch(self) -> AbstractContextManager[Path]:
        """A folder, for the block, for a job's files on their way to `keep`."""
        return scratch_in(self._scratch)

    def clear_scratch(self) -> None:
        """Remove what the jobs of a killed server left."""
        shutil.rmtree(self._scratch, ignore_errors=True)

    def keep(self, file: Path, blob: Blob | None = None) -> Blob:
        """Move a finished file into the store. Give `blob` if it is known."""
        blob = blob or blob_of(file)
        if self.durable:
            with file.open("r+b") as written:
                os.fsync(written.fileno())
        os.utime(file)
        try:
            os.replace(file, self._place(blob))  # even over its like, which a failing disk may have damaged
        except PermissionError:  # Windows, while that one is open
            if not self.has(blob):
                raise
        return blob

    def keep_briefly(self, file: Path) -> Blob:
        """Move in a file that can only be fetched, and only until MAX_BRIEF more have come."""
        blob = blob_of(file)
        with suppress(PermissionError):  # Windows, while a client fetches one
            os.replace(file, place := self._brief / blob.sha256)
            os.utime(place, ns=(time.time_ns(),) * 2)  # the system's own dates are milliseconds apart
            for old in sorted(self._brief.iterdir(), key=lambda it: it.stat().st_mtime_ns)[:-MAX_BRIEF]:
                old.unlink()
        return blob

    def receive(self, chunks: Iterator[Chunk], reserve: Callable[[int], None]) -> Blob:
        """What arrives is kept, so that a broken upload can go on. `reserve` takes a new one's size."""
        first = next(chunks, Chunk())
        blob = first.blob
        if not (state := self.state(blob)).complete:
            self._check_room(blob, state.received)
            if not self._part(blob).exists():
                reserve(blob.size)
        offset = first.offset
        for chunk in chain([first], chunks):
            if chunk.offset != offset or (offset := offset + len(chunk.data)) > blob.size:
                raise ServerError("An upload's chunks must be in order and add up to its size.")
            self._append(blob, chunk)
        if offset < blob.size:
            raise ServerError("An upload's chunks must be in order and add up to its size.")
        return blob

    def send(self, blob: Blob, offset: int) -> Iterator[Chunk]:
        brief = self._brief / self._place(blob).name
        with (brief if brief.exists() else self.path(blob)).open("rb") as file:
            file.seek(min(offset, UPLOAD.max_bytes))
            while data := file.read(CHUNK_BYTES):
                yield Chunk(offset=file.tell() - len(data), data=data)

    def stored(self) -> Iterator[StoredBlob]:
        for path in self._folder.iterdir():
            if name := _NAME.fullmatch(path.name):
                with suppress(FileNotFoundError):  # an upload has just ended
                    status = path.stat()
                    yield StoredBlob(path, int(name[1] or status.st_size), status.st_mtime)

    def _append(self, blob: Blob, chunk: Chunk) -> None:
        """Two may upload one file at once, such as a client and its own broken call."""
        with self._locking:
            lock = self._locks.setdefault(blob.sha256, threading.Lock())
        with lock:
            if self.has(blob):
                return
            with (part := self._part(blob)).open("ab") as file:
                if chunk.offset > file.tell():
                    raise ServerError("An upload must go on from what the server holds. Try again.")
                file.write(chunk.data[file.tell() - chunk.offset :])
                if file.tell() < blob.size:
                    return
            if blob_of(part) != blob:
                part.unlink()
                raise ServerError("An upload does not match its hash. Did the file change? Try again.")
            self.keep(part, blob)

    def _place(self, blob: Blob) -> Path:
        if not re.fullmatch(r"[0-9a-f]{64}", blob.sha256):
            raise ServerError("A file must be named by its SHA-256, as 64 lower-case hex digits.")
        return self._folder / blob.sha256

    def _part(self, blob: Blob) -> Path:
        return self._place(blob).with_suffix(f".{blob.size}.part")

    def _check_room(self, blob: Blob, received: int) -> None:
        if blob.size > UPLOAD.max_bytes:
            raise ServerError(f"An upload is over the limit of {UPLOAD}. Use a shorter clip.")
        if blob.size - received > shutil.disk_usage(self._folder).free:
            raise ServerError(
                f"The server's disk has no room for {blob.size >> 20} MB. "
                "Free some space, or set ANYGAME_CACHE to a folder on another disk."
            )
