"""Workers on this machine: a child process for each GPU or core, which is spoken to in pickles on pipes."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, cast

import psutil

from anygame_server.backend import Progress
from anygame_server.cluster.tasks import DIED, POLL_SECONDS, Ending, Model, Place, Work, WorkerLost

MOST_BY_DEFAULT = 8
_BYTES_EACH = 2 << 30
_VISIBLE = "CUDA_VISIBLE_DEVICES"


def places(has_model: bool, wanted: int | None) -> list[Place]:
    """With no GPU, one model is enough to keep every core busy."""
    cores = psutil.cpu_count(logical=False) or 1
    if has_model and (gpus := _gpus()[:wanted]):
        environments = [{_VISIBLE: gpu} for gpu in gpus]
    else:
        room = min(cores, psutil.virtual_memory().available // _BYTES_EACH, MOST_BY_DEFAULT)
        environments = [{}] * (wanted or (1 if has_model else max(room, 1)))
    threads = {"OMP_NUM_THREADS": str(max(cores // len(environments), 1)), "OPENBLAS_NUM_THREADS": "1"}
    return [partial(Child, threads | os.environ | own) for own in environments]


def _gpus() -> list[str]:
    if not find_spec("torch"):
        return []
    import torch

    count = torch.cuda.device_count()
    return (os.environ.get(_VISIBLE) or ",".join(map(str, range(count)))).split(",")[:count]


class Child:
    def __init__(self, environment: dict[str, str]) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "anygame_server.cluster.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            start_new_session=True,  # the terminal's Ctrl-C is the parent's to handle
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._heard: SimpleQueue[Ending | tuple[str, float] | None] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def prepare(self, model: Model | None, progress: Progress) -> None:
        self._ending(progress)

    def run(self, work: Work, folder: Path, progress: Progress) -> list[str]:
        pipe = cast(IO[bytes], self._process.stdin)
        with suppress(OSError):  # it has died, as `_ending` will find
            pickle.dump((work, folder), pipe)
            pipe.flush()
        return self._ending(progress).result()

    def close(self) -> None:
        family = []
        if self._process.poll() is None:
            with suppress(psutil.Error):
                family = psutil.Process(self._process.pid).children(recursive=True)
        self._process.kill()
        for process in family:  # such as a sample game that plays for a pair
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        with suppress(OSError), self._log:
            cast(IO[bytes], self._process.stdin).close()

    def _listen(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError), cast(IO[bytes], self._process.stdout) as pipe:
            while True:
                self._heard.put(pickle.load(pipe))
        self._heard.put(None)

    def _ending(self, progress: Progress) -> Ending:
        heard: Ending | tuple[str, float] | None = "", 0.0
        while isinstance(heard, tuple):
            progress(*heard)
            with suppress(Empty):
                heard = self._heard.get(timeout=POLL_SECONDS)
        if heard is None:
            raise WorkerLost(self._last_words())
        return heard

    def _last_words(self) -> str:
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - 1000, 0))
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return f"The worker stopped with: {lines[-1]}" if lines and self._process.wait() == 1 else DIED
