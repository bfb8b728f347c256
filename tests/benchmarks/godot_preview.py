"""The CPU time of a preview: python tests/benchmarks/godot_preview.py PROJECT [FRAMES] [--passes].

It gives the engine's and `agr`'s for each frame that was captured, after the first 30.
The baseline is --passes, with which a 2D game is captured as it is without pygame.
"""

import sys
import time

import psutil

if "--passes" in sys.argv:
    sys.argv.remove("--passes")
    sys.modules["pygame"] = None

from anygame_cli import main
from anygame_sdk.play.godot.run import GodotRun

WARM_UP = 30  # frames
marks = []


def engine_seconds():
    children = psutil.Process().children(recursive=True)
    return sum(sum(each.cpu_times()[:2]) for each in children if each.name() != "Xvfb")


def take(run, shot, sink, real=GodotRun._take):
    real(run, shot, sink)
    marks.append(
        (run.frames, time.process_time(), engine_seconds() if len(marks) == WARM_UP or run.stopped else 0)
    )


GodotRun._take = take
frames = sys.argv[2] if sys.argv[2:] else "200"
sys.argv[1:] = "preview", sys.argv[1], "--headless", "--frames", frames, "--renderer", "compatibility"
try:
    main()
finally:
    (first, ours, its), (last, ours_end, its_end) = marks[WARM_UP], marks[-1]
    captured = len(marks) - 1 - WARM_UP
    print(f"{last - first} frames drawn, {captured} captured")
    print(f"engine: {1000 * (its_end - its) / (last - first):.1f} CPU ms a drawn frame")
    print(f"agr: {1000 * (ours_end - ours) / captured:.1f} CPU ms a captured frame")
