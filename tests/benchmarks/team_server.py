"""`agr serve --team` on loopback, for the benchmarks of a shared server."""

import os
import re
import subprocess
from contextlib import contextmanager

import psutil
from machine import AGR

from anygame_sdk.client.address import Address


def family(process):
    return [process, *process.children(recursive=True)]


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in family(process))


@contextmanager
def team_server(folder):
    """Yields the process and its address. Its files are in `folder`, and this process has its token."""
    os.environ.update(ANYGAME_CONFIG=str(folder / "config"), ANYGAME_CACHE=str(folder / "cache"))
    command = [*AGR, "serve", "--team", "--host", "127.0.0.1", "--port", "0"]
    with (
        (folder / "server.log").open("w") as log,
        psutil.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            if not (found := re.search(r"127\.0\.0\.1:\d+", process.stdout.readline())):
                raise SystemExit((folder / "server.log").read_text())
            yield process, Address.parse(found[0])
        finally:
            process.terminate()
