"""Workers on this machine: a child process for each GPU or core."""

from __future__ import annotations

import os
from functools import partial
from importlib.util import find_spec

import psutil

from anygame_server.cluster.batch_job import REMEDY, Place
from anygame_server.runner.workers import ChildWorker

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
    return [
        partial(ChildWorker, REMEDY, env=own | {"OMP_NUM_THREADS": threads}, quiet=True)
        for own in environments
    ]


def _gpus() -> list[str]:
    if not find_spec("torch"):
        return []
    import torch

    count = torch.cuda.device_count()
    return (os.environ.get(_VISIBLE) or ",".join(map(str, range(count)))).split(",")[:count]
