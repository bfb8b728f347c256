"""The embedded server: `python -m anygame_server FOLDER`. People run `agr serve` instead.

It leaves its token in FOLDER, prints its port, and serves until its standard input closes. The parent holds
the other end of that pipe, so the server learns of its end however it dies. Then it deletes FOLDER, unless
that is a job's.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import sys
from pathlib import Path

from anygame_sdk.client import secret_files
from anygame_sdk.client.address import Address
from anygame_sdk.client.embedded import (
    ACCESS_FILE,
    BORROWED,
    FOLDER_PREFIX,
    JOB_PREFIX,
    MODELS_FILE,
    WORTH_SECONDS,
)
from anygame_sdk.proto.render_pb2 import Job
from anygame_server.runner.pipes import take_stdin
from anygame_server.service.abandoned import sweep
from anygame_server.service.identity import new_keys
from anygame_server.service.jobs import Hosting, Jobs
from anygame_server.service.server import serving
from anygame_server.service.store import StoreTakenError, port_of


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).name.startswith(FOLDER_PREFIX):
        sys.exit("anygame starts this module itself. To run a server, use `agr serve`.")
    folder = Path(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lifeline = take_stdin()
    models, sole = json.loads((folder / MODELS_FILE).read_bytes()), folder.name.startswith(JOB_PREFIX)
    try:
        jobs = Jobs(folder, Hosting(sole=sole))
    except StoreTakenError:
        os.write(1, b"\n%s%d\n" % (BORROWED, port_of(folder) or 1))
        return
    keys = new_keys()
    secret_files.store(folder / ACCESS_FILE, certificate=keys.access.certificate, token=keys.access.token)
    with serving(Address("127.0.0.1", 0), jobs, models, keys=keys) as address:
        try:
            os.write(1, b"\n%d\n" % address.port)  # a windowed program may have no sys.stdout
            os.dup2(2, 1)  # nobody reads the pipe after the port, so a backend that prints would fill it
            sweep(folder)
            told_to_stay = os.read(lifeline, 1)
            if sole and (
                told_to_stay or any(job.seconds_worked >= WORTH_SECONDS for job in jobs.summaries())
            ):
                jobs.wait_until_idle()
        finally:
            _leave(jobs, sole)


def _leave(jobs: Jobs, sole: bool) -> None:
    try:
        kept = sole and any(job.state != Job.STATE_CANCELLED for job in jobs.summaries())
        (jobs.folder / ACCESS_FILE).unlink(missing_ok=True)
        jobs.close()
        if not kept:
            for output in (1, 2):  # both are the log, which Windows would not delete while it is open
                os.dup2(os.open(os.devnull, os.O_WRONLY), output)
            shutil.rmtree(jobs.folder, ignore_errors=True)
    finally:
        os._exit(0)  # without waiting for a backend to finish work that nobody wants


if __name__ == "__main__":
    main()
