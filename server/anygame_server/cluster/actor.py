"""What runs in each Ray actor. It lives from job to job, so its model stays loaded."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from threading import Lock

from anygame_sdk.errors import ServerError
from anygame_sdk.extras import require_extra
from anygame_sdk.outputs import scratch_in
from anygame_sdk.proto.render_pb2 import Job
from anygame_server.cluster.file_chunks import FileChunk, chunks_of, files_in, unpack, unpickled
from anygame_server.cluster.weights import require_weights
from anygame_server.runner.work import Outcome, Reporter, report

KEPT_BYTES = 2 << 30  # of earlier jobs' inputs, which a later one may need again
_CLOSING_SECONDS = 2


class WorkerActor:
    """One thread takes a job through `lacks`, `receive`, `run` and `result`. Another may watch or close."""

    def __init__(self, threads: int) -> None:
        os.environ["OMP_NUM_THREADS"] = str(threads)  # Ray would leave one to an actor that holds a GPU
        self._stack = ExitStack()
        self._folder = self._stack.enter_context(scratch_in(Path(tempfile.gettempdir())))
        self._folder.chmod(0o700)
        self._sizes: dict[str, int] = {}  # of whole inputs, the last used at the end
        self._result: Iterator[FileChunk] = iter(())
        self._progress = "", 0.0
        self._busy, self._closed = Lock(), False

    def prepare(self, release: str, weights: Mapping[str, str] | None) -> Outcome:
        """`weights` has the fingerprints of a model's folders, if there is a model."""

        def check() -> None:
            if (own := version("anygame")) != release:
                raise ServerError(f"A worker has anygame {own}. Install {release} on every machine.")
            if weights is not None:
                require_extra("Each machine of the cluster", "diffusion")
                require_weights(weights)

        return Outcome.of(check)

    def lacks(self, names: list[str]) -> list[str]:
        """The inputs that must be sent. Room is made for them."""
        self._sizes |= {name: self._sizes.pop(name) for name in names if name in self._sizes}
        earlier = [name for name in self._sizes if name not in names]
        excess = sum(self._sizes[name] for name in earlier) - KEPT_BYTES
        for name in earlier:
            if excess > 0:
                excess -= self._sizes.pop(name)
                shutil.rmtree(self._copy_of(name).parent)
        missing = [name for name in names if name not in self._sizes]
        for name in missing:
            _emptied(self._copy_of(name).parent)
        return missing

    def receive(self, name: str, chunk: FileChunk) -> None:
        with self._busy:
            place = self._copy_of(name)
            unpack([(f"{place.name}/{part}", piece) for part, piece in chunk], place.parent)

    def run(self, work: bytes, originals: Mapping[str, str]) -> Outcome:
        """`originals` has the user's own path for each input, which messages then give."""

        def retold(text: str) -> str:
            for name, original in originals.items():
                text = text.replace(str(self._copy_of(name)), original)
            return text

        with self._busy:
            report(self._hear)
            for name in originals:
                self._sizes[name] = sum(file.stat().st_size for file in files_in(self._copy_of(name)))
            folder = _emptied(self._folder / "work")
            outcome = Outcome.of(partial(unpickled(work, self._copy_of), folder, Reporter(self._hear)))
        self._result, self._progress = chunks_of(folder), ("", 0.0)
        notes = [retold(note) for note in outcome.result or ()]
        return replace(outcome, result=notes, error=retold(outcome.error))

    def progress(self) -> tuple[str, float]:
        return self._progress

    def result(self) -> FileChunk | None:
        """The next part of what the last job made."""
        return next(self._result, None)

    def close(self) -> None:
        self._closed = True
        self._busy.acquire(timeout=_CLOSING_SECONDS)
        self._stack.close()

    def _hear(self, change: Job) -> bool:
        self._progress = change.stage, change.progress
        return not self._closed

    def _copy_of(self, name: str) -> Path:
        return self._folder / name


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder
