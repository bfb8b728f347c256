"""How near a look comes to the finished pass, on play that fitting never saw, and what a frame costs.

python tests/benchmarks/look_quality.py [LOOK]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from anygame_samples.finished import FinishedPass
from anygame_sdk import open_clip
from anygame_server.backend import Options
from anygame_server.looks.backend import open_live

SEED = 2  # storybook is fitted on seed 1
SKIP = {"tower_defense": 100, "survivor": 40, "kart": 25}
FRAMES, EVERY = 300, 15


def psnr(errors):
    return 10 * np.log10(255**2 / np.concatenate(errors).mean())


def measure(clip, look):
    renderer, seconds, afresh = open_live(Options(look=look)), [], []
    errors = {(name, part): [] for name in ("look", "raw") for part in ("frame", "boxes")}
    with FinishedPass(scale=2) as finished:
        for frame in clip:
            for name in renderer.passes & frame.stored.keys():
                frame.stored[name]  # decoded outside the timing
            start = time.perf_counter()
            picture = renderer.render(frame)
            seconds.append(time.perf_counter() - start)
            if frame.index % EVERY == 0:
                renderer._painter._last = None  # nothing to reuse
                start = time.perf_counter()
                renderer.render(frame)
                afresh.append(time.perf_counter() - start)
                truth = np.asarray(Image.fromarray(finished.render(frame)).reduce(2), float)
                boxes = np.zeros(truth.shape[:2], bool)
                for x, y, width, height in (entity.box for entity in frame.entities):
                    boxes[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = True
                for name, shown in (("look", picture), ("raw", frame.passes["color"])):
                    squared = ((shown - truth) ** 2).mean(axis=-1)
                    errors[name, "frame"].append(squared.ravel())
                    errors[name, "boxes"].append(squared[boxes])
    scores = "  ".join(f"{name} {part} {psnr(values):.1f} dB" for (name, part), values in errors.items())
    return f"{scores}  median {1000 * np.median(seconds):.1f} ms, afresh {1000 * np.median(afresh):.1f} ms"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for sample, skip in SKIP.items():
            path = Path(folder) / f"{sample}.agr"
            options = f"--headless --seed {SEED} --frames {FRAMES} -- --skip {skip}".split()
            record = [sys.executable, "-m", "anygame_sdk.cli", "record", sample, "-o", path, *options]
            subprocess.run(record, check=True, stdout=subprocess.DEVNULL)
            with open_clip(path) as clip:
                print(f"{sample:14}", measure(clip, Path(sys.argv[1]) if sys.argv[1:] else None))
