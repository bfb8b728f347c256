"""A backend for worker processes. A prompt or a frame's title sets its mood. Its note has its process."""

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
        if self._mood == "stillborn" or options.config.descriptions.get("mood") == "stillborn":
            ctypes.string_at(0)

    def render(self, frame):
        self._progress(f"Painting in process {os.getpid()}", 0.5)
        match frame.title or self._mood:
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
            case "asleep":
                time.sleep(600)
            case "broken":
                raise RuntimeError("CUDA error: device-side assert triggered")
            case "until":
                while not Path(self._file).exists():
                    self._progress(f"Painting in process {os.getpid()}", 0.5)
                    time.sleep(0.01)
        return super().render(frame)

    def take_notes(self):
        notes, self._notes = self._notes, []
        return notes


MOODY = Backend(open_offline=Moody, open_live=Moody)
#: `agr` with this backend, for `python -c`.
MOODY_AGR = f"""if True:
    import sys
    sys.path.append({str(Path(__file__).parent.parent)!r})
    from anygame_cli import main
    from anygame_server.service.registry import BACKENDS
    from support.moody import MOODY
    BACKENDS["moody"] = MOODY
    main()"""
