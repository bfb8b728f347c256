"""A local worker's process."""

from __future__ import annotations

import pickle
from functools import partial

from anygame_server.cluster.tasks import Ending
from anygame_server.pipes import parent_pipes


def main() -> None:
    receive, send = parent_pipes()
    send(Ending())
    while True:
        work, folder = pickle.loads(receive())  # here, since it imports the work's modules
        send(Ending.of(partial(work, folder, lambda stage, share: send((stage, share)))))


if __name__ == "__main__":
    main()
