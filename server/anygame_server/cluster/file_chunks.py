"""Sending files between machines that share no disk, in chunks of a few megabytes."""

from __future__ import annotations

import hashlib
import io
import os
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path

from anygame_server.runner.work import Work

CHUNK_BYTES = 8 << 20

#: For each piece, its file's place under the root, and the bytes that come next in that file.
FileChunk = list[tuple[str, bytes]]


def files_in(root: Path) -> list[Path]:
    """`root` itself, or what it holds that is not hidden."""
    if not root.is_dir():
        return [root]
    return [file for each in sorted(root.glob("[!.]*")) if each.exists() for file in files_in(each)]


def chunks_of(root: Path) -> Iterator[FileChunk]:
    chunk: FileChunk = []
    room = CHUNK_BYTES
    for path in files_in(root):
        with path.open("rb") as file:
            while True:
                piece = file.read(room)
                chunk.append((path.relative_to(root).as_posix(), piece))
                if room := room - len(piece):
                    break
                yield chunk
                chunk, room = [], CHUNK_BYTES
    if chunk:
        yield chunk


def unpack(chunk: FileChunk, root: Path) -> None:
    for place, piece in chunk:
        for folder in reversed(Path(place).parents[:-1]):  # never `root`, whose loss must not go unseen
            (root / folder).mkdir(exist_ok=True)
        with (root / place).open("ab") as file:
            file.write(piece)


def pickled(work: Work) -> tuple[bytes, dict[str, Path]]:
    """The work without its paths, and those paths by the names that their copies are to have."""
    inputs: dict[str, Path] = {}

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            if not isinstance(value, Path):
                return None
            name = f"{hashlib.sha256(os.fsencode(value.absolute())).hexdigest()[:16]}/{value.name}"
            inputs[name] = value
            return name

    Pickler(data := io.BytesIO()).dump(work)
    return data.getvalue(), inputs


def unpickled(data: bytes, copy_of: Callable[[str], Path]) -> Work:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Path:
            return copy_of(name)

    return Unpickler(io.BytesIO(data)).load()
