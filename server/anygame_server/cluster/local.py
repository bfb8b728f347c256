"""Workers on this machine: a child process for each GPU or core."""

from __future__ import annotations

import os
import pickle
import tempfile
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from queue import Empty

import psutil

from anygame_server.backend import Progress
from anygame_server.cluster.tasks import DIED, POLL_SECONDS, Ending, Model, Place, Work, WorkerLost
from anygame_server.pipes import Piped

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
    threads = os.environ.get("OMP_NUM_THREADS", str(max(cores // len(environments), 1)))
    return [partial(Child, own | {"OMP_NUM_THREADS": threads}) for own in environments]


def _gpus() -> list[str]:
    if not find_spec("torch"):
        return []
    import torch

    count = torch.cuda.device_count()
    return (os.environ.get(_VISIBLE) or ",".join(map(str, range(count)))).split(",")[:count]


class Child:
    def __init__(self, environment: dict[str, str]) -> None:
        try:
            self._log = tempfile.TemporaryFile()  # noqa: SIM115
            self._child = Piped("anygame_server.cluster.child", env=environment, stderr=self._log)
        except OSError as error:
            raise WorkerLost(f"A worker did not start: {error.strerror}. Use fewer --workers.") from None

    def prepare(self, model: Model | None, progress: Progress) -> None:
        self._ending(progress)

    def run(self, work: Work, folder: Path, progress: Progress) -> list[str]:
        self._child.send(pickle.dumps((work, folder)))
        return self._ending(progress).result()

    def close(self) -> None:
        family = []
        if self._child.process.poll() is None:
            with suppress(psutil.Error):
                family = psutil.Process(self._child.process.pid).children(recursive=True)
        self._child.kill()
        for process in family:  # such as a sample game that plays for a pair
            with suppress(psutil.Error):
                process.kill()
        self._log.close()

    def _ending(self, progress: Progress) -> Ending:
        heard: Ending | tuple[str, float] | None = "", 0.0
        while isinstance(heard, tuple):
            progress(*heard)
            with suppress(Empty):
                heard = self._child.messages.get(timeout=POLL_SECONDS)
        if heard is None:
            raise WorkerLost(self._last_words())
        return heard

    def _last_words(self) -> str:
        failed = self._child.process.wait() == 1  # as Python does on an exception
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - 1000, 0))
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return f"The worker stopped with: {lines[-1]}" if failed and lines else DIED
