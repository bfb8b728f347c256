"""A child process that is spoken to in pickles, and that ends with its parent: each side of the pipes."""

from __future__ import annotations

import ctypes
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from anygame_sdk.client.embedded import child_environment, child_python
from anygame_sdk.play.ending import STOP_SIGNALS

_GREETING = b"anygame worker\n"  # the child's first output, after whatever Python's start-up printed
_PR_SET_PDEATHSIG = 1


class PipedProcess:
    """Runs `python -m module`, which calls `parent_pipes`. The thread that starts it must outlive it."""

    def __init__(
        self, module: str, *arguments: str, env: Mapping[str, str] = {}, stderr: IO[bytes] | None = None
    ) -> None:
        self.process: Any = subprocess.Popen(
            [child_python(), "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env={**child_environment(), "PYTHONPATH": os.pathsep.join(sys.path), **env},
            process_group=0,  # the terminal's Ctrl-C is the parent's to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.messages: SimpleQueue[Any] = SimpleQueue()  # None once the child has gone
        Thread(target=self._read, daemon=True).start()

    def send(self, message: object) -> None:
        with suppress(OSError, ValueError):  # it has died, which `messages` tells
            _write(self.process.stdin, message)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()

    def _read(self) -> None:
        with self.process.stdout as pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            if any(line.endswith(_GREETING) for line in pipe):
                while True:
                    self.messages.put(pickle.load(pipe))
        self.messages.put(None)


def parent_pipes() -> tuple[Callable[[], Any], Callable[[object], None]]:
    """In the child: how to wait for the parent's next message, and how to send it one."""
    for name in STOP_SIGNALS:  # a service manager, and Windows' Ctrl-Break, signal the parent's children too
        signal.signal(name, signal.SIG_IGN)
    if sys.platform == "linux":  # even while a backend is stuck with the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    faulthandler.enable()
    inbox: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(os.fdopen(take_stdin(), "rb"), inbox), daemon=True).start()
    outbox = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library may print
    outbox.write(_GREETING)
    return inbox.get, lambda message: _write(outbox, message)


def take_stdin() -> int:
    """Move the standard input to a new descriptor, for a child that waits on its parent's pipe.

    On Windows, libraries hang on loading while another thread waits on the standard input itself.
    """
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return lifeline


def _write(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _listen(pipe: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    try:
        while True:
            inbox.put(pickle.load(pipe))
    finally:
        os._exit(0)
