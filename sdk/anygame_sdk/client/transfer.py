"""Moving files to and from a server, named by the hash of their content."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import Blob, Chunk, FetchRequest

if TYPE_CHECKING:
    from anygame_sdk.proto.render_pb2_grpc import RenderStub

CHUNK_BYTES = 1 << 20
MAX_BLOB_BYTES = 64 << 30
ANSWER_SECONDS = 15  # for calls that ask no work of the server


def blob_of(path: Path) -> Blob:
    with path.open("rb") as file:
        return Blob(sha256=hashlib.file_digest(file, "sha256").hexdigest(), size=file.tell())


def upload(stub: RenderStub, path: Path, on_share: Callable[[float], None] = lambda share: None) -> Blob:
    """Send a file, unless the server has it already."""
    try:
        if path.stat().st_size > MAX_BLOB_BYTES:
            raise ServerError(f"{path} is over the limit of {MAX_BLOB_BYTES >> 30} GB. Use a shorter clip.")
        blob = blob_of(path)
        if not stub.FindBlob(blob, timeout=ANSWER_SECONDS).complete:
            stub.Upload(_chunks(path, blob, on_share))
    except OSError as error:
        raise ServerError(f"Cannot read {path}: {error.strerror}.") from None
    return blob


def download(stub: RenderStub, blob: Blob, path: Path) -> None:
    with path.open("wb") as file:
        for chunk in stub.Fetch(FetchRequest(blob=blob)):
            file.write(chunk.data)
    if blob_of(path) != blob:
        raise ServerError("The result was damaged on its way from the server. Try again.")


def _chunks(path: Path, blob: Blob, on_share: Callable[[float], None]) -> Iterator[Chunk]:
    """Only the bytes that were hashed: a clip may still be growing."""
    with path.open("rb") as file:
        for offset in range(0, max(blob.size, 1), CHUNK_BYTES):
            on_share(offset / max(blob.size, 1))
            data = file.read(min(CHUNK_BYTES, blob.size - offset))
            yield Chunk(blob=None if offset else blob, offset=offset, data=data)
