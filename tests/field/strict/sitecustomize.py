"""On PYTHONPATH, this makes every Python process refuse what would fail on a plain Windows laptop.

There is no torch, no fork, no Unix socket and no default text encoding, and an open file stays where it is.
"""

import errno
import os
import socket
import sys
import warnings
from contextlib import suppress

sys.modules["torch"] = None
warnings.filterwarnings("error", category=EncodingWarning, module="anygame_|__main__")


def is_open(path, folder):
    with suppress(OSError):
        file = os.stat(path, dir_fd=None if folder == -1 else folder, follow_symlinks=False)
        for descriptor in map(int, os.listdir("/dev/fd")):
            with suppress(OSError):
                if os.path.samestat(file, os.fstat(descriptor)):
                    return "anygame-spool-" not in str(path)  # opened with O_TEMPORARY, which allows it
    return False


def audit(event, arguments):
    if event in ("os.remove", "os.rename"):
        half = len(arguments) // 2
        for path, folder in zip(arguments[:half], arguments[half:], strict=True):
            if is_open(path, folder):
                raise PermissionError(errno.EACCES, "The file is open", path)
    elif event == "os.fork" or (event == "socket.bind" and arguments[0].family == socket.AF_UNIX):
        raise RuntimeError(f"Windows has no {event} like this")


if os.name == "posix":
    sys.addaudithook(audit)
