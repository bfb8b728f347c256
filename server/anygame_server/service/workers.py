"""Where a lane's jobs run: in a process of their own, or in the server's."""

from __future__ import annotations

import math
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from anygame_sdk.proto.render_pb2 import Job
from anygame_server.pipes import Piped
from anygame_server.service import logs, registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.work import Ending, Hear, Order, Reporter, perform

_NICENESS = 10  # about a tenth of a busy core
_POLL_SECONDS = 0.2


class Worker(Protocol):
    is_warm: bool  # it has run a job, and holds what that loaded

    def run(self, order: Order, hear: Hear, wanted: Callable[[], bool]) -> Ending: ...

    def prepare(self) -> None:
        """Get ready for a first job."""

    def unload(self) -> None: ...

    def give_way(self) -> None:
        """Leave the processor to live streams. Any thread may call this, or `close`."""

    def close(self) -> None: ...


class InServer:
    """For an embedded server, which is one command's child already and has no other job to protect."""

    is_warm = False

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def run(self, order: Order, hear: Hear, wanted: Callable[[], bool]) -> Ending:
        return perform(order, self._blobs, Reporter(hear))

    def unload(self) -> None:
        """What it loaded goes with the server."""

    prepare = give_way = close = unload


class InChild:
    """Runs `worker.py` from its first job on. A cancelled job has `grace` seconds to stop by itself."""

    def __init__(self, folder: Path, grace: float, is_live: Callable[[], bool]) -> None:
        self.is_warm = False
        self._folder, self._grace, self._is_live = folder, grace, is_live
        self._child: Piped | None = None
        self._lock, self._closed = threading.RLock(), False

    def run(self, order: Order, hear: Hear, wanted: Callable[[], bool]) -> Ending:
        with self._lock:
            if self._closed:
                return Ending(Job(state=Job.STATE_CANCELLED))
            child = self._child if self._child and self._child.process.poll() is None else self._start()
        self.is_warm, deadline = True, math.inf
        child.send((order, registry.BACKENDS))
        while time.monotonic() < deadline:
            with suppress(queue.Empty):
                message = child.messages.get(timeout=_POLL_SECONDS)
                if isinstance(message, Ending):
                    return message
                if message is None:
                    job = Job(state=Job.STATE_FAILED, error=_cause(child.process.wait()))
                    return Ending(job, spoiled=True, crashed=True)
                child.send(hear(message))
            if not wanted():
                deadline = min(deadline, time.monotonic() + self._grace)
        return Ending(Job(state=Job.STATE_CANCELLED), spoiled=True)

    def prepare(self) -> None:
        with self._lock:
            self._start("--prepare")

    def unload(self) -> None:
        with self._lock:
            if self._child:
                self._child.kill()
            self._child, self.is_warm = None, False

    def give_way(self) -> None:
        with self._lock:
            if self._child:
                _lower_priority(self._child.process.pid)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.unload()

    def _start(self, *options: str) -> Piped:
        self.unload()
        self._child = Piped("anygame_server.service.worker", str(self._folder), *options)
        logs.event("worker_started", pid=self._child.process.pid)
        if self._is_live():
            self.give_way()
        return self._child


def _lower_priority(pid: int) -> None:
    import psutil

    with suppress(OSError, psutil.Error):  # it has died
        if sys.platform == "win32":
            psutil.Process(pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:  # by group, because on Linux a process's priority is only its first thread's
            os.setpriority(os.PRIO_PGRP, pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)


def _cause(status: int) -> str:
    if status == -getattr(signal, "SIGKILL", 9):
        return (
            "The job's process was killed, most likely because memory ran out. "
            "Lower the game's window size or the backend's --set size, or use a shorter clip."
        )
    how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return (
        f"The backend crashed ({how}). The server's log says where. "
        "If memory ran out, lower the game's window size or the backend's --set size, or use a shorter clip."
    )
