"""How well and how fast a video is imported, scored against the clip that it was made from.

python tests/benchmarks/video_import.py run.agr ... [--start 200] [--frames 240] [--crf 30]
"""

import argparse
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import anygame_sdk.video.blockout  # noqa: F401  (loaded before the clock starts)
from anygame_sdk import open_clip

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.videos import encode

PLAIN = 0.5  # an entity must be found when this much of it shows


def centres(entities):
    return np.array([(x + w / 2, y + h / 2) for x, y, w, h in (e.box for e in entities)]).reshape(-1, 2)


def matches(true, found):
    """Pairs whose centres are within half of the true box, or 4 pixels."""
    away = cdist(centres(true), centres(found))
    reach = np.array([max(*e.box[2:], 8) / 2 for e in true]).reshape(-1, 1)
    pairs = zip(*linear_sum_assignment(np.where(away <= reach, away, 1000)), strict=True)
    return [(true[i], found[j], away[i, j]) for i, j in pairs if away[i, j] <= reach[i, 0]]


def score(truth, imported):
    tally, errors, ids, kinds, drift = Counter(), [], {}, defaultdict(Counter), []
    for true, found in zip(truth, imported, strict=True):
        pairs = matches(true.entities, found.entities)
        plain = [pair for pair in pairs if pair[0].visible >= PLAIN]
        tally.update(found=len(found.entities), right=len(pairs), recalled=len(plain))
        tally.update(plain=sum(e.visible >= PLAIN for e in true.entities))
        for one, other, away in plain:
            errors.append(away)
            kinds[other.kind][one.kind] += 1
            tally["switches"] += ids.get(one.id, other.id) != other.id
            ids[one.id] = other.id
        drift.append(np.subtract(true.camera.offset, found.camera.offset))
    return {
        "precision": tally["right"] / max(tally["found"], 1),
        "recall": tally["recalled"] / max(tally["plain"], 1),
        "kind purity": sum(max(each.values()) for each in kinds.values()) / max(tally["recalled"], 1),
        "mean px": np.mean(errors),
        "switches/1000": 1000 * tally["switches"] / max(tally["recalled"], 1),
        "camera px": np.abs(drift - drift[0]).max(),
    }


def measure(truth, video):
    start = time.process_time()
    with open_clip(video) as imported:
        speed = len(imported) / (time.process_time() - start)
        return {**score(truth, imported), "frames/CPU s": speed}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--frames", type=int, default=240, help="how many to take from each clip")
    parser.add_argument("--start", type=int, default=200, help="the first of them")
    parser.add_argument("--crf", type=int, default=30, help="x264 quality: 23 is usual, 30 is poor")
    arguments = parser.parse_args()
    for path in arguments.clips:
        with open_clip(path) as clip, tempfile.TemporaryDirectory() as folder:
            truth = clip[arguments.start :][: arguments.frames]
            times = [frame.time - truth[0].time for frame in truth]
            for name in ("primitive", "final"):
                pictures = (frame.passes[name] for frame in truth)
                video = encode(Path(folder, "in.mp4"), pictures, times, crf=arguments.crf)
                figures = measure(truth, video)
                print(path.stem, name, *(f"{key} {value:.3g}" for key, value in figures.items()), sep=", ")


if __name__ == "__main__":
    main()
