"""A worker process: `python -m anygame_server.service.worker STORE [--prepare]`. It ends with its server.

Each report waits for the server's answer, which is how a job is paused or cancelled between two steps.
"""

from __future__ import annotations

import gc
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from anygame_server.pipes import parent_pipes
from anygame_server.service import logs, registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.work import Reporter, perform

_REPORT_SECONDS = 0.1


def main() -> None:
    receive, send = parent_pipes()
    blobs = Blobs(Path(sys.argv[1]), durable=True)

    if "--prepare" in sys.argv:
        import_module("anygame_server.service.restyle")
        registry.bundled_looks(registry.DEFAULT)

    def ask(message: object) -> Any:
        send(message)
        return receive()

    with logs.to_stderr("warning"):
        while True:
            order, backends = receive()
            registry.BACKENDS.update(backends)
            send(perform(order, blobs, Reporter(ask, _REPORT_SECONDS)))
            gc.collect()  # cycles hold the job's renderer


if __name__ == "__main__":
    main()
