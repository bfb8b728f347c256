"""A local worker's process. If its parent is killed, it ends at its next word of progress."""

from __future__ import annotations

import os
import pickle
from contextlib import suppress
from functools import partial

from anygame_server.cluster.tasks import Ending


def main() -> None:
    with open(os.dup(0), "rb") as orders, open(os.dup(1), "wb") as reports, suppress(EOFError):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # what a library prints must not pass for a report

        def report(message: object) -> None:
            reports.write(pickle.dumps(message))
            reports.flush()

        report(Ending())
        while True:
            work, folder = pickle.load(orders)
            report(Ending.of(partial(work, folder, lambda stage, share: report((stage, share)))))


if __name__ == "__main__":
    main()
