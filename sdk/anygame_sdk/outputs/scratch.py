"""Places for unfinished work. What a killed process left is removed by the next to come that way."""

from __future__ import annotations

import os
import platform
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from anygame_sdk.outputs.paths import real

# A name tells its machine and process, since others may be at work in the same folder.
_PREFIX = f".anygame-{zlib.crc32(os.fsencode(platform.node())):08x}"
_NAME = re.compile(re.escape(_PREFIX) + r"\.([0-9]{1,9})\.[0-9a-f]{8}\.part")


def scratch_beside(path: Path) -> Path:
    """An unused hidden name on the same disk as `path`, so that renaming it is one step."""
    _sweep(path.parent)
    return path.parent / f"{_PREFIX}.{os.getpid()}.{os.urandom(4).hex()}.part"


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    """An empty folder that only its owner can open, which lasts as long as the block."""
    folder = scratch_beside(parent / "scratch")
    try:
        folder.mkdir(0o700, parents=True)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def scratch_for(output: Path) -> AbstractContextManager[Path]:
    """A scratch folder on the disk of a file or folder, which need not exist yet."""
    return scratch_in(output if output.is_dir() else real(output).parent)


def start_time(pid: int) -> float | None:
    """When a process of this machine began, or None if it has ended."""
    import psutil  # `agr doctor` writes files where packages may be broken

    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else float(process.create_time())
    except psutil.NoSuchProcess:
        return None
    except psutil.AccessDenied:
        return 0.0


def _sweep(folder: Path) -> None:
    with suppress(OSError):
        for found in filter(None, map(_NAME.fullmatch, os.listdir(folder))):
            if start_time(int(found[1])) is None:
                shutil.rmtree(folder / found[0], ignore_errors=True)
                with suppress(OSError):  # it was a folder, or is another user's
                    (folder / found[0]).unlink()
