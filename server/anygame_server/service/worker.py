"""A worker process: `python -m anygame_server.service.worker STORE`. It ends with its server.

Orders come pickled on the standard input. Each report on the standard output waits for the server's answer,
which is how a job is paused or cancelled between two steps.
"""

from __future__ import annotations

import ctypes
import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
from pathlib import Path
from typing import Any

from anygame_sdk.frozen import take_stdin
from anygame_server.service import logs, registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.work import Reporter, perform
from anygame_server.service.workers import GREETING

_REPORT_SECONDS = 0.1
_PR_SET_PDEATHSIG = 1


def main() -> None:
    for name in (signal.SIGINT, signal.SIGTERM):  # a service manager signals the server's children too
        signal.signal(name, signal.SIG_IGN)
    if sys.platform == "linux":  # even while a backend is stuck with the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    faulthandler.enable()
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(take_stdin(), inbox), daemon=True).start()
    outbox = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a backend may print
    outbox.write(GREETING)

    def ask(message: object) -> Any:
        pickle.dump(message, outbox)
        outbox.flush()
        return inbox.get()

    blobs, task = Blobs(Path(sys.argv[1]), durable=True), inbox.get()
    with logs.to_stderr("warning"):
        while True:
            order, backends = task
            registry.BACKENDS.update(backends)
            task = ask(perform(order, blobs, Reporter(ask, _REPORT_SECONDS)))


def _listen(descriptor: int, inbox: queue.SimpleQueue[Any]) -> None:
    pipe = os.fdopen(descriptor, "rb")
    try:
        while True:
            inbox.put(pickle.load(pipe))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
