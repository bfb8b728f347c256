"""Turning frames into a clip's records, several at a time."""

from __future__ import annotations

import threading
from concurrent.futures import Future
from queue import SimpleQueue

from anygame_sdk.clip.codec import encode_frame, storable
from anygame_sdk.clip.pixels import encode_pixels
from anygame_sdk.frame import STORED_PASSES, Array, Frame
from anygame_sdk.proto import clip_pb2, frame_pb2

_THREADS = 2  # much of the work lets go of the interpreter lock, so two frames overlap


class Packer:
    """Reads, and so rasterises, each frame's passes, and compresses them.

    An executor would not do: its threads keep a finished game from exiting.
    """

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Frame, Future[clip_pb2.ClipRecord]] | None] = SimpleQueue()
        self._shared: dict[str, tuple[Array, frame_pb2.Pass]] = {}
        self._threads = [
            threading.Thread(target=self._run, name="anygame-clip-packer", daemon=True)
            for _ in range(_THREADS)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, frame: Frame) -> Future[clip_pb2.ClipRecord]:
        record: Future[clip_pb2.ClipRecord] = Future()
        self._jobs.put((frame, record))
        return record

    def close(self) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join()

    def _run(self) -> None:
        for frame, record in iter(self._jobs.get, None):
            try:
                record.set_result(self._pack(frame))
            except Exception as error:
                record.set_exception(error)
            del frame, record

    def _pack(self, frame: Frame) -> clip_pb2.ClipRecord:
        record = clip_pb2.ClipRecord()
        encode_frame(frame, record.frame, passes=())
        for name in STORED_PASSES:
            if (array := frame.stored.get(name)) is not None:
                record.frame.passes.append(self._pass(name, array, frame))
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
