"""What a case of gpu.py is given: folders, its turn on the GPU, and a clock for the stages of its work."""

import time
from contextlib import contextmanager
from importlib import import_module

import torch
from filelock import FileLock

from anygame_server.devices import gpu_memory

_held = []  # until the process ends, and so frees its memory


class Skipped(Exception):
    """This machine cannot run the case."""


class Bench:
    def __init__(self, device, tiny, root, name, clip):
        self.device, self.tiny, self.clip, self.on_gpu = device, tiny, clip, device.type == "cuda"
        self.folder, self._root = root / name, root
        self.folder.mkdir()
        self.stages, self.notes = {}, []
        self._stage, self._since = None, 0.0

    def shared(self, name, make):
        """A folder that the first case to want it fills."""
        folder = self._root / "shared" / name
        with FileLock(self._root / f"{name}.lock"):
            if not folder.exists():
                folder.mkdir(parents=True)
                make(folder)
        return folder

    def tiny_model(self, name):
        return self.shared(name, import_module(f"support.tiny_{name}").settings)

    def has(self, gigabytes):
        return gpu_memory(self.device) >= gigabytes * 1e9

    @contextmanager
    def measured(self, limit=None):
        """Waits for the GPU, and keeps it until the process ends. `limit` is a smaller card's GB."""
        if self.on_gpu and not self.tiny:
            _held.append(FileLock(self._root / "turn.lock").acquire())
            if limit:
                torch.cuda.set_per_process_memory_fraction(limit * 1e9 / gpu_memory(self.device))
                self.notes.append(f"within {limit} GB")
        self.report("starting")
        try:
            yield
        finally:
            self.report(None)

    def now(self):
        if self.on_gpu:
            torch.cuda.synchronize()
        return time.perf_counter()

    def report(self, stage, share=0.0):
        """The product's progress callback. Two reports of one stage enclose a step."""
        now = self.now()
        if self._stage:
            figures = self.stages.setdefault(self._stage, {"seconds": 0.0, "peak": 0, "reserved": 0})
            figures["seconds"] += now - self._since
            if stage == self._stage:
                figures["step"] = now - self._since
            if self.on_gpu:
                figures["peak"] = max(figures["peak"], torch.cuda.max_memory_allocated())
                figures["reserved"] = max(figures["reserved"], torch.cuda.max_memory_reserved())
        if self.on_gpu:
            torch.cuda.reset_peak_memory_stats()
        self._stage, self._since = stage, now

    def compare(self, ours, theirs, other, most=4.0):
        """Two uint8 results, which may differ by rounding."""
        difference = abs(ours.astype(float) - theirs).mean()
        self.notes.append(f"{difference:.2f} levels of 255 from {other}")
        assert difference <= most, self.notes[-1]
