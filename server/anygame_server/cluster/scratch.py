"""Folders for unfinished work. One that a killed process left is removed by the next to come that way."""

from __future__ import annotations

import os
import platform
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    """Its name tells its machine and process, since others may be at work in the same place."""
    prefix = f".anygame-{zlib.crc32(os.fsencode(platform.node())):08x}"
    for other in parent.glob(f"{prefix}.*.part"):
        if (owner := other.name.split(".")[2]).isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(other, ignore_errors=True)
    folder = parent / f"{prefix}.{os.getpid()}.{os.urandom(4).hex()}.part"
    try:
        folder.mkdir(parents=True)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
