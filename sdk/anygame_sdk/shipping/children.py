"""Runs a child process for a stage of shipping."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

PYTHON = sys.executable, "-P", "-m"
LOG = "log.txt"  # in the child's folder: all that it printed

_TAIL = 12  # lines
_GRACE_SECONDS = 10


def run_child(
    command: Sequence[str | Path],
    folder: Path,
    tick: Callable[[float], None],
    environment: Mapping[str, str],
) -> str | None:
    """None if it succeeds, or else the end of what it printed. `tick` gets its seconds, and may raise."""
    log, began = folder / LOG, time.monotonic()
    paths = os.pathsep.join(map(os.path.abspath, filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep))))
    with log.open("wb") as output:
        child = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", "PYTHONPATH": paths, **environment},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        while child.poll() is None:
            tick(time.monotonic() - began)
            time.sleep(0.1)
    finally:
        child.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
        child.kill()
    return "\n".join(log.read_text("utf-8", "replace").splitlines()[-_TAIL:]) if child.wait() else None
