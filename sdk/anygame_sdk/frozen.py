"""A frozen game has no Python to run its embedded server, so a second copy of it becomes the server."""

from __future__ import annotations

import importlib
import os
import sys
import traceback

#: Python's arguments for the server. A frozen program is given them too, and finds them in `sys.argv`.
SERVER_ARGUMENTS = ["-P", "-m", "anygame_server"]


def freeze_support() -> None:
    """If this program was started as the embedded server, be it and never return.

    A PyInstaller build calls it by itself. With another freezer, call it first thing in the main script.
    """
    if sys.argv[1:-1] != SERVER_ARGUMENTS:
        return
    del sys.argv[1:-1]
    try:
        importlib.import_module("anygame_server.__main__").main()
    except Exception:  # a windowed program would show it in a dialog, and wait
        sys.exit(traceback.format_exc())


def take_stdin() -> int:
    """For a child that waits on its parent's pipe. On Windows, libraries hang on loading while another
    thread waits on the standard input itself."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return lifeline
