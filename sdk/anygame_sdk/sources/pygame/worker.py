"""The thread that takes a frame apart while the game sleeps or updates."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue


class CaptureThread:
    """Runs one job at a time. An executor would not do: its thread keeps a finished game from exiting."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], object], threading.Lock] | None] = SimpleQueue()
        self._busy = threading.Lock()  # the latest job's, held until it ends
        self._thread: threading.Thread | None = None
        self._process = os.getpid()

    def start(self, job: Callable[[], object]) -> None:
        """`job` must not raise."""
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="anygame-capture", daemon=True)
            self._thread.start()
        busy = threading.Lock()
        busy.acquire()
        self._jobs.put((job, busy))
        self._busy = busy

    def wait(self) -> bool:
        """Wait for the latest job. False for the job itself, and in a forked child, where it never ends."""
        if threading.current_thread() is self._thread or os.getpid() != self._process:
            return False
        with self._busy:
            return True

    def stop(self) -> None:
        if self.wait() and self._thread is not None:
            self._jobs.put(None)
            self._thread.join()
            self._thread = None

    def _run(self) -> None:
        for job, busy in iter(self._jobs.get, None):
            try:
                job()
            finally:
                del job  # and its frame with it
                busy.release()
