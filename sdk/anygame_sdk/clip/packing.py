"""Turning frames into a clip's records, several at a time."""

from __future__ import annotations

import threading
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from anygame_sdk.clip.codec import encode_frame, storable
from anygame_sdk.clip.drawings import encode_piece, encode_table, new_pieces
from anygame_sdk.clip.origins import OriginWriter
from anygame_sdk.clip.pixels import encode_pixels
from anygame_sdk.clip.shown import ShownFrame
from anygame_sdk.frame import STORED_PASSES, Array, Frame
from anygame_sdk.proto import clip_pb2, frame_pb2
from anygame_sdk.recent import Recent

_REMEMBERED = 1 << 16  # hashes
_THREADS = 2  # much of the work lets go of the interpreter lock, so two frames overlap


class Packer:
    """Reads, and so rasterises, each frame's passes, and compresses them.

    An executor would not do: its threads keep a finished game from exiting.
    """

    def __init__(self, config: str) -> None:
        self._origins = OriginWriter(config)
        self._jobs: SimpleQueue[tuple[Frame, Future[list[clip_pb2.ClipRecord]]] | None] = SimpleQueue()
        self._shared: dict[str, tuple[Array, frame_pb2.Pass]] = {}
        self._turn = threading.Lock()  # what a frame may store depends on those before, so they take turns
        self._memory: dict[str, Any] = {}
        self._stored: Recent[str, bool] = Recent(_REMEMBERED)
        self._threads = [
            threading.Thread(target=self._run, name="anygame-clip-packer", daemon=True)
            for _ in range(_THREADS)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, frame: Frame) -> Future[list[clip_pb2.ClipRecord]]:
        """The frame's record to come, then one for each picture or backdrop that is new in it."""
        record: Future[list[clip_pb2.ClipRecord]] = Future()
        self._jobs.put((frame, record))
        return record

    def close(self) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join()

    def _run(self) -> None:
        while self._pack_next():
            pass

    def _pack_next(self) -> bool:
        """False once there are no more frames."""
        job = None
        try:
            with self._turn:
                if (job := self._jobs.get()) is None:
                    return False
                shown = ShownFrame(job[0], self._memory)
                pieces = list(new_pieces(shown.tables, self._is_new))
                record = clip_pb2.ClipRecord()
                for table in shown.tables:
                    record.strokes.add(marks=self._origins.marks(table, shown.frame.kinds, record))
            job[1].set_result([self._pack(shown, record), *map(encode_piece, pieces)])
        except Exception as error:
            assert job is not None
            job[1].set_exception(error)
        return True

    def _is_new(self, hash: str) -> bool:
        """Whether the clip lacks a piece, which it then has."""
        if new := not self._stored.get(hash):
            self._stored.put(hash, True)
        return new

    def _pack(self, shown: ShownFrame, record: clip_pb2.ClipRecord) -> clip_pb2.ClipRecord:
        arrays = shown.passes(STORED_PASSES)
        encode_frame(shown.frame, record.frame, (), shown.appearances())
        record.frame.passes.extend(self._pass(name, array, shown.frame) for name, array in arrays.items())
        for table, out in zip(shown.tables, record.strokes, strict=True):
            encode_table(table, out)
        return record

    def _pass(self, name: str, array: Array, frame: Frame) -> frame_pb2.Pass:
        """Frames share one read-only array for a pass that has not changed, and it is compressed once."""
        last = self._shared.get(name)
        if last is not None and last[0] is array:
            return last[1]
        packed = frame_pb2.Pass(name=name)
        encode_pixels(storable(name, array, frame), STORED_PASSES[name], packed.pixels)
        if not array.flags.writeable:
            self._shared[name] = array, packed
        return packed
