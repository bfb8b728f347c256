"""A `ChildWorker`'s process: `python -m anygame_server.runner.child [MODULE_TO_PRELOAD]...`.

Each report waits for the parent's answer, which is how a job is paused or cancelled between two steps.
"""

from __future__ import annotations

import gc
import pickle
import sys
from functools import partial
from importlib import import_module
from typing import Any

from anygame_server import logs
from anygame_server.runner.pipes import parent_pipes
from anygame_server.runner.work import Outcome, Reporter

_REPORT_SECONDS = 0.1


def main() -> None:
    receive, send = parent_pipes()
    for module in sys.argv[1:]:
        import_module(module)

    def ask(message: object) -> Any:
        send(message)
        return receive()

    with logs.to_stderr("warning"):
        while True:
            work, folder = pickle.loads(receive())  # on this thread, since it imports the work's modules
            if folder is None:  # a call, of which a live stream makes one for each frame
                send(Outcome.of(work))
            else:
                send(Outcome.of(partial(work, folder, Reporter(ask, _REPORT_SECONDS))))
                gc.collect()  # cycles hold the job's renderer


if __name__ == "__main__":
    main()
