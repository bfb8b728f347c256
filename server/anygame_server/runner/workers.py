"""What a worker must do, and the two kinds on this machine. `cluster.remote` has the one for Ray."""

from __future__ import annotations

import math
import os
import pickle
import queue
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol

import psutil

from anygame_sdk.proto.render_pb2 import Job
from anygame_server.runner.pipes import PipedProcess
from anygame_server.runner.work import Ended, Hear, Outcome, Reporter, RequiredModel, Work, worker_died

POLL_SECONDS = 0.2
_NICENESS = 10  # about a tenth of a busy core


class Worker(Protocol):
    """While a method waits on another process it keeps calling `hear`, which can cancel it."""

    def prepare(self, model: RequiredModel | None, hear: Hear) -> Outcome:
        """Wait until it can take a job. A refusal means that its machine cannot run this model."""

    def run(self, work: Work, folder: Path, hear: Hear) -> Outcome: ...

    def close(self) -> None: ...


class InProcessWorker:
    """Runs jobs on the caller's thread, where there is no other job to protect from a crash."""

    def prepare(self, model: RequiredModel | None, hear: Hear) -> Outcome:
        return Outcome(Ended.DONE)

    def run(self, work: Work, folder: Path, hear: Hear) -> Outcome:
        return Outcome.of(partial(work, folder, Reporter(hear)))

    def close(self) -> None:
        """What it loaded goes with the process."""


class ChildWorker:
    """A child process, which starts at once. The thread that makes one must outlive it.

    Args:
        remedy: What the user can do if memory ran out, starting in lower case.
        grace: The seconds that a cancelled job has to stop by itself, before the process is killed.
        env: Variables to add to its environment.
        preload: Modules that it imports before its first job.
        quiet: Keep what it prints out of this process's stderr.
    """

    def __init__(
        self,
        remedy: str,
        *,
        grace: float = 0,
        env: Mapping[str, str] = {},
        preload: Sequence[str] = (),
        quiet: bool = False,
    ) -> None:
        self._remedy, self._grace = remedy, grace
        try:
            self._log = tempfile.TemporaryFile() if quiet else None  # noqa: SIM115
            self._child = PipedProcess(f"{__package__}.child", *preload, env=env, stderr=self._log)
        except OSError as error:
            cause = f"A worker did not start: {error.strerror}. If memory ran out, {remedy}."
            raise worker_died(cause) from None
        self.pid: int = self._child.process.pid

    @property
    def is_alive(self) -> bool:
        return self._child.process.poll() is None

    def prepare(self, model: RequiredModel | None, hear: Hear) -> Outcome:
        return self.run(_do_nothing, Path(), hear)

    def run(self, work: Work, folder: Path, hear: Hear) -> Outcome:
        return self._exchange(work, folder, hear)

    def call(self, function: Callable[[], object], hear: Hear) -> Outcome:
        """Less than a job: it has no folder, and reports nothing."""
        return self._exchange(function, None, hear)

    def _exchange(self, work: object, folder: Path | None, hear: Hear) -> Outcome:
        self._child.send(pickle.dumps((work, folder)))
        deadline = math.inf
        while time.monotonic() < deadline:
            with suppress(queue.Empty):
                message = self._child.messages.get(timeout=POLL_SECONDS)
                if isinstance(message, Outcome):
                    return message
                if message is None:
                    return Outcome(Ended.DIED, error=self._cause_of_death())
                self._child.send(hear(message))
            if not hear(Job()):
                deadline = min(deadline, time.monotonic() + self._grace)
        self.close()
        return Outcome(Ended.CANCELLED)

    def lower_priority(self) -> None:
        with suppress(OSError, psutil.Error):  # it has died
            if sys.platform == "win32":
                psutil.Process(self.pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
            else:  # by group, because on Linux a process's priority is only its first thread's
                os.setpriority(os.PRIO_PGRP, self.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)

    def close(self) -> None:
        descendants = []
        if self.is_alive:
            with suppress(psutil.Error):
                descendants = psutil.Process(self.pid).children(recursive=True)
        self._child.kill()
        for process in descendants:  # such as a sample game that plays for a pair
            with suppress(psutil.Error):
                process.kill()
        if self._log:
            self._log.close()

    def _cause_of_death(self) -> str:
        status, remedy = self._child.process.wait(), self._remedy
        if status == -getattr(signal, "SIGKILL", 9):
            cause = f"It was killed, most likely because memory ran out. {remedy[0].upper()}{remedy[1:]}."
            return f"The worker died. {cause}"
        if status == 1 and self._log:  # as Python exits on an exception
            self._log.seek(max(self._log.seek(0, os.SEEK_END) - 1000, 0))
            if lines := self._log.read().decode(errors="replace").strip().splitlines():
                return f"The worker stopped with: {lines[-1]}"
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        where = "" if self._log else " The server's log says where."
        return f"The worker died. It crashed ({how}).{where} If memory ran out, {remedy}."


def _do_nothing(folder: Path, reporter: Reporter) -> None:
    pass
