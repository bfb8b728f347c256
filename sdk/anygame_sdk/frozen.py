"""Finding the embedded server, and becoming it in a frozen program that has no Python to start."""

from __future__ import annotations

import runpy
import sys
import traceback

from anygame_sdk.errors import ServerError

#: The entry point group in which a package names the module that runs as the embedded server.
SERVER_GROUP = "anygame.server"
_PYTHON_OPTIONS = ["-P", "-m"]


def server_arguments() -> list[str]:
    """Python's arguments for the embedded server, before its folder."""
    from importlib.metadata import entry_points  # slow to import, and a game with a look never needs it

    for entry in entry_points(group=SERVER_GROUP, name="embedded"):
        return [*_PYTHON_OPTIONS, entry.module]
    raise ServerError(
        "No render server is installed beside this program. Install anygame again with pip, "
        "or name a running server with --server. A frozen build has none, and plays looks only."
    )


def freeze_support() -> None:
    """If this program was started as the embedded server, be it and never return.

    Only a frozen program that packs the server needs it. Call it first thing in the main script.
    """
    if sys.argv[1:-2] != _PYTHON_OPTIONS or sys.argv[1:-1] != server_arguments():
        return
    module, sys.argv[1:] = sys.argv[-2], sys.argv[-1:]
    try:
        runpy.run_module(module, run_name="__main__")
    except Exception:  # a windowed program would show it in a dialog, and wait
        sys.exit(traceback.format_exc())
    sys.exit()
