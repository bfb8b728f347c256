"""Moving files to and from a server, named by the hash of their content."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.errors import ServerError
from anygame_sdk.file_limits import UPLOAD
from anygame_sdk.proto.render_pb2 import Blob, Chunk, FetchRequest

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2_grpc import RenderStub

CHUNK_BYTES = 1 << 20
ANSWER_SECONDS = 15  # for calls that ask no work of the server


def blob_of(path: Path) -> Blob:
    with path.open("rb") as file:
        return Blob(sha256=hashlib.file_digest(file, "sha256").hexdigest(), size=file.tell())


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ServerError(f"Cannot read {path}: {error.strerror}.") from None


def upload(stub: RenderStub, path: Path, on_share: Callable[[float], None] = lambda share: None) -> Blob:
    """Send as much of a file as the server lacks."""
    with reading(path):
        UPLOAD.check(path)
        blob = blob_of(path)
        if not (held := stub.FindBlob(blob, timeout=ANSWER_SECONDS)).complete:
            stub.Upload(_chunks(path, blob, held.received, on_share))
    return blob


def download(
    stub: RenderStub, blob: Blob, file: BufferedIOBase, on_size: Callable[[int], None] = lambda size: None
) -> None:
    """Add as much of a blob as `file` lacks, and check the whole."""
    for chunk in stub.Fetch(FetchRequest(blob=blob, offset=file.seek(0, os.SEEK_END))):
        file.write(chunk.data)
        if file.tell() > blob.size:
            break
        on_size(file.tell())
    file.seek(0)
    if hashlib.file_digest(file, "sha256").hexdigest() != blob.sha256:
        raise ServerError("The result was damaged on the server or on its way. Run it again with --fresh.")


def _chunks(path: Path, blob: Blob, start: int, on_share: Callable[[float], None]) -> Iterator[Chunk]:
    """Only the bytes that were hashed: a clip may still be growing. There is always a first chunk."""
    with path.open("rb") as file:
        file.seek(start)
        for offset in range(start, max(blob.size, start + 1), CHUNK_BYTES):
            on_share(offset / max(blob.size, 1))
            data = file.read(min(CHUNK_BYTES, blob.size - offset))
            yield Chunk(blob=blob if offset == start else None, offset=offset, data=data)
