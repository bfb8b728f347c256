"""Where a lane's jobs run: in a process of their own, or in the server's."""

from __future__ import annotations

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from anygame_sdk.client.embedded import child_environment
from anygame_sdk.proto.render_pb2 import Job
from anygame_server.service import logs, registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.work import Ending, Hear, Order, Reporter, perform

#: A worker's first output, after whatever Python's start-up printed.
GREETING = b"anygame worker\n"
_NICENESS = 10  # about a tenth of a busy core
_POLL_SECONDS = 0.2


class Worker(Protocol):
    is_warm: bool  # it has run a job, and holds what that loaded

    def run(self, order: Order, hear: Hear, wanted: Callable[[], bool]) -> Ending: ...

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

    give_way = close = unload


class InChild:
    """Runs `worker.py` from its first job on. A cancelled job has `grace` seconds to stop by itself."""

    def __init__(self, folder: Path, grace: float, is_live: Callable[[], bool]) -> None:
        self.is_warm = False
        self._folder, self._grace, self._is_live = folder, grace, is_live
        self._process: subprocess.Popen[bytes] | None = None
        self._lock, self._closed = threading.RLock(), False

    def run(self, order: Order, hear: Hear, wanted: Callable[[], bool]) -> Ending:
        with self._lock:
            if self._closed:
                return Ending(Job(state=Job.STATE_CANCELLED))
            process = self._process if self._process and self._process.poll() is None else self._start()
        self.is_warm, last_wanted = True, time.monotonic()
        _send(process, (order, registry.BACKENDS))
        while True:
            if wanted():
                last_wanted = time.monotonic()
            elif time.monotonic() > last_wanted + self._grace:
                return Ending(Job(state=Job.STATE_CANCELLED), spoiled=True)
            with suppress(queue.Empty):
                message = self._messages.get(timeout=_POLL_SECONDS)
                if isinstance(message, Ending):
                    return message
                if message is None:
                    job = Job(state=Job.STATE_FAILED, error=_cause(process.wait()))
                    return Ending(job, spoiled=True, crashed=True)
                _send(process, hear(message))
                last_wanted = time.monotonic()

    def unload(self) -> None:
        with self._lock:
            if process := self._process:
                process.kill()
                process.wait()
                with suppress(OSError):
                    process.stdin.close()  # type: ignore[union-attr]
            self._process, self.is_warm = None, False

    def give_way(self) -> None:
        import psutil

        with self._lock, suppress(OSError, psutil.Error):
            if self._process is None:
                return
            if sys.platform == "win32":
                psutil.Process(self._process.pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
            else:  # by group, because on Linux a process's priority is only its first thread's
                niceness = os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS
                os.setpriority(os.PRIO_PGRP, self._process.pid, niceness)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.unload()

    def _start(self) -> subprocess.Popen[bytes]:
        self.unload()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "anygame_server.service.worker", str(self._folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=child_environment(beside_game=False) | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # the terminal's Ctrl-C is the server's to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._messages: queue.SimpleQueue[Job | Ending | None] = queue.SimpleQueue()
        threading.Thread(target=_read, args=(self._process.stdout, self._messages), daemon=True).start()
        logs.event("worker_started", pid=self._process.pid)
        if self._is_live():
            self.give_way()
        return self._process


def _send(process: Any, message: object) -> None:
    with suppress(OSError, ValueError):  # it has died, which reading tells
        pickle.dump(message, process.stdin)
        process.stdin.flush()


def _read(pipe: Any, messages: queue.SimpleQueue[Job | Ending | None]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        if any(line.endswith(GREETING) for line in pipe):
            while True:
                messages.put(pickle.load(pipe))
    messages.put(None)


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
