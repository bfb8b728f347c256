"""The embedded server: a child process on loopback that ends when its parent does."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from anygame_sdk.client.address import Address
from anygame_sdk.errors import ServerError
from anygame_sdk.frozen import SERVER_ARGUMENTS

FOLDER_PREFIX = "anygame-server-"
MODELS_FILE = "models.json"

# glibc hands each freed picture back to the system, and every page of the next one then faults.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
# Each thread that loads a look would fill an arena of its own. A 1280x720 frame's features take 7.6 MB.
_STAY_SMALL = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": str(8 << 20)}
# Or ONNX Runtime leaves an identifier on each player's machine, and reports to its makers.
_PRIVATE = {"ORT_DISABLE_TELEMETRY": "1"}
# A frozen game may run some of its own code before it becomes the server.
_UNSEEN = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}


class EmbeddedServer:
    """Starts at once and gets ready in the background. `beside_game` leaves the other cores to the game."""

    def __init__(self, *, beside_game: bool, models: Mapping[str, object] | None = None) -> None:
        try:
            self.folder = Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX)).resolve()
        except OSError as error:
            raise ServerError(f"The embedded server has no temporary folder: {error}. Set TMPDIR.") from None
        try:
            (self.folder / MODELS_FILE).write_text(json.dumps(models or {}), "utf-8")
            with (self.folder / "log").open("wb") as log:
                self.process = subprocess.Popen(
                    [sys.executable, *SERVER_ARGUMENTS, str(self.folder)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=self.folder.parent,
                    env=_environment(beside_game),
                    start_new_session=True,  # the terminal's Ctrl-C is the parent's to handle
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except OSError as error:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise ServerError(f"Cannot start the embedded server: {error}. Use `agr serve`.") from None

    @cached_property
    def address(self) -> Address:
        """Waits until the server is listening."""
        for line in self.process.stdout or ():
            if line.strip().isdigit():
                return Address("127.0.0.1", int(line))
        raise ServerError(f"The embedded server did not start: {self.last_words()}")

    def last_words(self) -> str:
        """Why it has gone, as far as can be told."""
        try:
            status = self.process.wait(timeout=2)
            lines = (self.folder / "log").read_text("locale", errors="replace").strip().splitlines()
        except (subprocess.TimeoutExpired, OSError):
            return "it does not answer."
        if status < 0 or not lines:
            return "it was killed. If memory ran out, lower the game's window size or use a shorter clip."
        return lines[-1]

    def stop(self) -> None:
        """Prompt even when the server hangs: it holds nothing that is worth waiting for."""
        with self.process:  # closes the pipes and reaps it
            self.process.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self) -> EmbeddedServer:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _environment(beside_game: bool) -> dict[str, str]:
    threads = ["OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]
    if beside_game:  # torch reads these too, and fitting needs every core
        threads += ["OMP_NUM_THREADS", "MKL_NUM_THREADS"]
    defaults = _KEEP_FREED_MEMORY | _PRIVATE | (_STAY_SMALL if beside_game else {})
    return {**defaults, **os.environ, **dict.fromkeys(threads, "1"), **_UNSEEN, "PYTHONPATH": _python_path()}


def _python_path() -> str:
    """PYTHONPATH without the game's folders, whose files could shadow the server's modules."""
    games = {Path.cwd(), *(Path(entry).resolve() for entry in sys.path[:1])}
    entries = [Path(entry).resolve() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    return os.pathsep.join(str(e) for e in entries if e not in games or any(e.glob("anygame_s*/__init__.py")))
