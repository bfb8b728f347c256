"""A backend for worker processes. Its prompt says how it behaves, and its note which process ran it."""

import ctypes
import os
import signal
import time
from pathlib import Path

from anygame_server.backend import Backend
from anygame_server.service.passthrough import Passthrough

_jobs = []


class Moody(Passthrough):
    def __init__(self, options):
        self._progress = options.progress
        self._mood, _, self._file = options.prompt.partition(" ")
        self._notes = [f"process {os.getpid()}"]
        _jobs.append(self._mood)
        print("a backend may print")

    def render(self, frame):
        self._progress(f"Painting in process {os.getpid()}", 0.5)
        match self._mood:
            case "segfault":
                ctypes.string_at(0)
            case "killed":
                os.kill(os.getpid(), signal.SIGKILL)
            case "greedy":
                bytearray(1 << 60)
            case "jealous" if len(_jobs) > 1:  # as if an earlier job's model had its memory
                raise RuntimeError("CUDA out of memory")
            case "stuck":
                ctypes.PyDLL(None).sleep(600)  # with the interpreter's lock
            case "until":
                while not Path(self._file).exists():
                    self._progress(f"Painting in process {os.getpid()}", 0.5)
                    time.sleep(0.01)
        return super().render(frame)

    def take_notes(self):
        notes, self._notes = self._notes, []
        return notes


MOODY = Backend(open_offline=Moody, open_live=Moody)
