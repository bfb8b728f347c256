"""Rasterising and compressing in a child process, for games whose frames are slow to pack.

pygame draws with the interpreter lock held, so on a thread that work fits only into the game's sleep.
"""

from __future__ import annotations

import subprocess
import sys
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import NoReturn

from anygame_sdk.capture import parcels
from anygame_sdk.capture.stored import Latest, Stored
from anygame_sdk.capture.worker import Worker
from anygame_sdk.clip.packing import PassPacker
from anygame_sdk.frame import Frame, Material
from anygame_sdk.pipes import Piped, parent_pipes
from anygame_sdk.proto import frame_pb2

_ALLOWED_SECONDS = 0.012  # to pack a frame, with waits for the lock
_PATIENCE_SECONDS = 0.4  # spent beyond that before a child is worth its start and its memory
_ANSWER_SECONDS = 3


class Darkroom(PassPacker):
    """Packs here until that proves slow, then in a child, and here again if the child fails.

    The bytes are the same either way.
    """

    def __init__(self) -> None:
        super().__init__()
        self._excess = 0.0
        self._child: Piped | None = None
        self._sender = parcels.Sender()
        self._courier = Worker()  # a write to a child that has hung would never return
        self._ready = False
        self._barred = hasattr(sys, "frozen") or not Path(sys.executable or "").name.startswith("python")

    def pack(self, frame: Frame, out: frame_pb2.Frame) -> None:
        if not isinstance(frame.stored, Stored) or self._barred:
            super().pack(frame, out)
        elif packed := self._from_child(frame.stored, frame.materials):
            out.MergeFromString(packed)
        else:
            began = perf_counter()
            super().pack(frame, out)
            self._excess = max(0.0, self._excess + perf_counter() - began - _ALLOWED_SECONDS)

    def close(self) -> None:
        self._barred = True
        if self._child is not None:
            self._child.kill()
        self._courier.stop()

    def _from_child(self, stored: Stored, materials: tuple[Material, ...]) -> bytes | None:
        try:
            if self._child is None:
                if self._excess >= _PATIENCE_SECONDS:
                    self._child = Piped(__name__, beside_game=True, stderr=subprocess.DEVNULL)
                return None
            if self._ready:
                self._courier.start(partial(self._child.send, (self._sender.wrap(stored.scene), materials)))
            elif self._child.messages.empty():
                return None
            answer = self._child.messages.get(timeout=_ANSWER_SECONDS)
        except Exception:  # whatever it was, this frame and the rest can still be packed here
            answer = None
        self._ready = True
        if answer is None:
            self.close()
        return answer


def _give_up(error: Exception) -> NoReturn:
    raise error


def main() -> None:
    receive, send = parent_pipes()
    packer, latest = PassPacker(), Latest()
    send(b"")  # ready
    while True:
        parcel, materials = receive()
        stored, out = Stored(parcels.unwrap(parcel), _give_up, latest), frame_pb2.Frame()
        packer.pack(Frame(0, 0.0, stored.size, stored, materials=materials), out)
        send(out.SerializeToString())


if __name__ == "__main__":
    main()
