"""A Godot preview's speed: python tests/benchmarks/godot_preview.py [--passes] [PROJECT [OPTIONS]].

It gives CPU times after the first 60 frames, and `agr preview` gives the frame rates, which need a quiet
machine. The baseline is --passes, with which a 2D game is captured as it is without pygame.
PROJECT is by default a swarm of 60 enemies that draw themselves, and OPTIONS are `agr preview`'s.
"""

import sys
import time
from pathlib import Path

import psutil

if "--passes" in sys.argv:
    sys.argv.remove("--passes")
    sys.modules["pygame"] = None

from anygame_cli import main
from anygame_sdk.play.godot.run import GodotRun

WARM_UP = 60  # frames
marks = []


def engine_seconds():
    """Those of the game's own thread, and of the others, which do a GPU's work where there is none."""
    engine = psutil.Process().children(recursive=True)[-1]
    own, *others = (thread.user_time + thread.system_time for thread in engine.threads())
    return own, sum(others)


def take(run, shot, sink, real=GodotRun._take):
    real(run, shot, sink)
    is_end = len(marks) == WARM_UP or run.stopped
    marks.append((run.frames, time.process_time(), *(engine_seconds() if is_end else (0, 0))))


GodotRun._take = take
project, *options = sys.argv[1:] or [str(Path(__file__).with_name("godot_swarm"))]
sys.argv[1:] = "preview", project, "--headless", "--frames", "300", "--renderer", "compatibility", *options
try:
    main()
finally:
    drawn, ours, its, others = (end - start for start, end in zip(marks[WARM_UP], marks[-1], strict=True))
    captured = len(marks) - 1 - WARM_UP
    print(f"{drawn} frames drawn, {captured} captured")
    print(
        f"engine: {1000 * its / drawn:.1f} CPU ms a frame, and {1000 * others / drawn:.1f} on other threads"
    )
    print(f"agr: {1000 * ours / captured:.1f} CPU ms a captured frame")
