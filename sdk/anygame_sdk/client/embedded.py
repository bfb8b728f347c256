"""The embedded server: a child process on loopback that ends with its parent, or with a long job."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from anygame_sdk.client import secret_files
from anygame_sdk.client.address import Address
from anygame_sdk.client.invites import Access
from anygame_sdk.errors import ServerError
from anygame_sdk.folders import cache_folder
from anygame_sdk.frozen import server_arguments
from anygame_sdk.private import private_folder

FOLDER_PREFIX = "anygame-server-"
JOB_PREFIX = f"{FOLDER_PREFIX}job-"
MODELS_FILE = "models.json"
LOG_FILE = "log"
STORE_FILE = "jobs.sqlite"
ACCESS_FILE = "access.json"  # its server's certificate and token, which are new at each start
BORROWED = b"="  # before a port that is another server's
WORTH_SECONDS = 60  # a job that has run this long is finished even if its command dies
KEPT_SECONDS = 14 * 24 * 3600  # for results, uploads and unfinished work since their last use

_MAX_BORROWINGS = 5
_REMOVAL_TRIES = 20

# glibc hands each freed picture back to the system, and every page of the next one then faults.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
# A frozen game may run some of its own code before it becomes the server.
_UNSEEN = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
# On Windows a virtual environment's python.exe is a launcher, which would take the kills and priorities meant
# for the real one, and hold its log open. This is how multiprocessing goes round it.
_HAS_LAUNCHER = sys.platform == "win32" and sys.prefix != sys.base_prefix


class EmbeddedAddress(Address):
    """It brings the access that was found in its server's folder."""

    access: Access


class EmbeddedServer:
    """Starts at once and gets ready in the background. `beside_game` leaves the other cores to the game.

    A `folder` from `job_folder` outlasts it, for as long as it holds a job that nobody has seen the end of.
    """

    def __init__(
        self,
        *,
        beside_game: bool = False,
        models: Mapping[str, object] | None = None,
        folder: Path | None = None,
    ) -> None:
        self._arguments = server_arguments()
        try:
            self.folder = (folder or Path(tempfile.mkdtemp(prefix=FOLDER_PREFIX))).resolve()
        except OSError as error:
            raise ServerError(f"The embedded server has no temporary folder: {error}. Set TMPDIR.") from None
        self.keeps_folder = folder is not None
        self._beside_game, self._models, self._stays = beside_game, models, False
        self._start()

    @cached_property
    def address(self) -> Address:
        """Waits until the server is listening."""
        for _ in range(_MAX_BORROWINGS):  # a borrowed one may be just starting or leaving
            address = EmbeddedAddress("127.0.0.1", self._port())
            if access := stored_access(self.folder):
                address.access = access
                return address
            self.process.communicate()
            self._start()
        raise ServerError(
            f"An older anygame is still working on the job in {self.folder}. Try again when it has finished."
        )

    def restart(self) -> None:
        """After a borrowed server has gone."""
        self.process.communicate()
        del self.address
        self._start()

    def stay(self) -> None:
        """Have it finish its job after `stop`."""
        if not self.keeps_folder:
            raise ServerError(
                f"A job cannot be left running, because {cache_folder()} cannot be written. "
                "Set ANYGAME_CACHE to a folder that can."
            )
        self._stays = True

    def last_words(self) -> str:
        """Why it has gone, as far as can be told."""
        try:
            status = self.process.wait(timeout=2)
            lines = (self.folder / LOG_FILE).read_text("locale", errors="replace").strip().splitlines()
        except (subprocess.TimeoutExpired, OSError):
            return "it does not answer."
        if status < 0 or not lines:
            return "it was killed. If memory ran out, lower the game's window size or use a shorter clip."
        return lines[-1]

    def stop(self) -> None:
        """Prompt even when the server hangs."""
        if self.keeps_folder or self.is_borrowed:  # the server knows best what is worth finishing and keeping
            with suppress(subprocess.TimeoutExpired):
                self.process.communicate(b"stay" * self._stays, timeout=0.2 if self._stays else 5)
            return
        with self.process:  # closes the pipes and reaps it
            self.process.kill()
        for _ in range(_REMOVAL_TRIES):  # on Windows, its workers hold files a moment more
            shutil.rmtree(self.folder, ignore_errors=True)
            if not self.folder.exists():
                break
            time.sleep(0.02)

    def __enter__(self) -> EmbeddedServer:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _port(self) -> int:
        for line in self.process.stdout or ():
            if (port := line.strip().removeprefix(BORROWED)).isdigit():
                self.is_borrowed = line.startswith(BORROWED)
                return int(port)
        raise ServerError(f"The embedded server did not start: {self.last_words()}")

    def _start(self) -> None:
        self.is_borrowed = False  # another server holds the folder, and `address` is that one's
        try:
            private_folder(self.folder)
            if not (self.folder / MODELS_FILE).exists():
                (self.folder / MODELS_FILE).write_text(json.dumps(self._models or {}), "utf-8")
            with (self.folder / LOG_FILE).open("ab") as log:
                self.process: subprocess.Popen[bytes] = subprocess.Popen(
                    [child_python(), *self._arguments, str(self.folder)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    cwd=self.folder.parent,
                    env=child_environment(beside_game=self._beside_game),
                    start_new_session=True,  # the terminal's Ctrl-C is the parent's to handle
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except OSError as error:
            if not self.keeps_folder:
                shutil.rmtree(self.folder, ignore_errors=True)
            raise ServerError(f"Cannot start the embedded server: {error}. Use `agr serve`.") from None


def job_folder(output: str | Path, models: Mapping[str, object]) -> Path | None:
    """Where the job that writes `output` lives, so that the same command finds it. None without a cache."""
    name = hashlib.sha256(json.dumps([os.path.realpath(output), models], sort_keys=True).encode())
    folder = cache_folder() / "jobs" / f"{JOB_PREFIX}{name.hexdigest()[:16]}"
    with suppress(OSError):
        for old in job_folders():
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
    with suppress(OSError):
        private_folder(folder.parent)
        return private_folder(folder)
    return None


def job_folders() -> list[Path]:
    return sorted((cache_folder() / "jobs").glob(f"{JOB_PREFIX}*"))


def stored_access(folder: Path) -> Access | None:
    return secret_files.load(folder / ACCESS_FILE, Access.of, "Delete it, and try again.")


def child_python() -> str:
    """The program to start, with `child_environment`."""
    return str(vars(sys)["_base_executable"]) if _HAS_LAUNCHER else sys.executable


def child_environment(*, beside_game: bool = False) -> dict[str, str]:
    threads = ["OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]
    if beside_game:  # torch reads these too, and fitting needs every core
        threads += ["OMP_NUM_THREADS", "MKL_NUM_THREADS"]
    forced = {**dict.fromkeys(threads, "1"), **_UNSEEN, "PYTHONPATH": _python_path()}
    if _HAS_LAUNCHER:
        forced["__PYVENV_LAUNCHER__"] = sys.executable
    return {**_KEEP_FREED_MEMORY, **os.environ, **forced}


def _python_path() -> str:
    """PYTHONPATH without the game's folders, whose files could shadow the server's modules."""
    games = {Path.cwd(), *(Path(entry).resolve() for entry in sys.path[:1])}
    entries = [Path(entry).resolve() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    return os.pathsep.join(str(e) for e in entries if e not in games or any(e.glob("anygame_*/__init__.py")))
