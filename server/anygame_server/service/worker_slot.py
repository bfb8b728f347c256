"""A queue's worker, which is started when a job needs it and then kept, with its model, for the next."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from anygame_server import logs
from anygame_server.runner.work import Ended, Outcome, Unfinished
from anygame_server.runner.workers import ChildWorker, InProcessWorker, Worker

_REMEDY = "lower the game's window size or the backend's --set size, or use a shorter clip"


class WorkerSlot:
    """Any thread may use one.

    Args:
        separate: Whether jobs run in a child process. An embedded server is one command's child already.
        grace: The seconds that a cancelled job has to stop by itself.
        is_live: Whether a live stream is open, which a new worker must give way to.
    """

    def __init__(self, separate: bool, grace: float, is_live: Callable[[], bool]) -> None:
        self.is_warm = False  # its child has run a job, and holds what that loaded
        self._separate, self._grace, self._is_live = separate, grace, is_live
        self._child: ChildWorker | None = None
        self._lock, self._closed = threading.RLock(), False

    def worker(self) -> Worker:
        """The worker for the next job."""
        with self._lock:
            if self._closed:
                raise Unfinished(Outcome(Ended.CANCELLED))
            if not self._separate:
                return InProcessWorker()
            child = self._child if self._child and self._child.is_alive else self.start()
            self.is_warm = True
            return child

    def start(self, preload: Sequence[str] = ()) -> ChildWorker:
        with self._lock:
            self.unload()
            self._child = ChildWorker(_REMEDY, grace=self._grace, preload=preload)
            logs.event("worker_started", pid=self._child.pid)
            if self._is_live():
                self.give_way()
            return self._child

    def unload(self, *, only_if_dead: bool = False) -> None:
        with self._lock:
            if self._child and not (only_if_dead and self._child.is_alive):
                self._child.close()
                self._child, self.is_warm = None, False

    def give_way(self) -> None:
        """Leave the processor to live streams."""
        with self._lock:
            if self._child:
                self._child.lower_priority()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.unload()
