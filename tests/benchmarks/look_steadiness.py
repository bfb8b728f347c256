"""Whether a look holds still, shimmers under a pan, or drifts. Run look_quality.py on the folder first."""

import argparse
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pairs
from scipy import ndimage
from scoring import score

from anygame_samples.finished import FinishedPass
from anygame_sdk import open_clip
from anygame_server.backend import Options
from anygame_server.look_backend import open_live

SEED, PAN_FRAMES, LATE, EARLY = 3, 24, 4000, 100


def warped_error(frames, pictures):
    """The mean difference between each picture and the last one, carried along the true motion."""
    errors = []
    for last, frame, before, now in zip(frames, frames[1:], pictures, pictures[1:], strict=False):
        moved = frame.passes["motion"].transpose(2, 0, 1)[::-1] * (frame.time - last.time)
        source = np.indices(now.shape[:2]) - moved
        same = ndimage.map_coordinates(last.passes["instance"], source, order=0, cval=-1, output=int)
        carried = [ndimage.map_coordinates(before[..., c].astype(float), source, order=1) for c in range(3)]
        errors.append(np.abs(np.dstack(carried) - now)[same == frame.passes["instance"]].mean())
    return np.mean(errors)


def measure(game, folder):
    look = Options(look=folder / f"{game}-3.look")
    path, pictures = pairs.pair(game, folder, SEED, pairs.SAMPLES[game][1], 60 + PAN_FRAMES, 1, start=60)
    with open_clip(path) as clip:
        frames = list(clip)
        renderer = open_live(look)
        ours = [renderer.render(frame).copy() for frame in frames]
        ratio = warped_error(frames, ours) / warped_error(
            frames, [pairs.picture(pictures, f.index) for f in frames]
        )
        moving = sum(a.camera != b.camera for a, b in pairwise(frames))
        later = (replace(frames[-1], index=99 + i, time=frames[-1].time + i) for i in range(1, 4))
        still = all(np.array_equal(renderer.render(frame), ours[-1]) for frame in later)
    print(f"{game}: still frames identical: {still}; warped error {ratio:.2f}x ({moving} camera moves)")


def drift(game, folder):
    """One stream plays 4,000 frames. Frame 100's moment is then shown again, so that only age differs."""
    path = folder / f"{game}-long.agr"
    if not path.exists():
        pairs.record(game, path, SEED, 0, LATE + 1)
    with open_clip(path) as clip, FinishedPass() as finished:
        renderer, scores = open_live(Options(look=folder / f"{game}-3.look")), []
        again = replace(clip[EARLY], index=LATE + 1, time=clip[LATE].time + 1 / 60)
        for frame in (again if index > LATE else clip[index] for index in range(LATE + 2)):
            shown = renderer.render(frame)
            if frame.index in (EARLY, LATE, LATE + 1):
                scores.append("{:.2f}/{:.2f}".format(*score([(frame, shown, finished.render(frame))])))
        fresh = open_live(Options(look=folder / f"{game}-3.look")).render(clip[LATE])
        scores.append("{:.2f}/{:.2f}".format(*score([(clip[LATE], fresh, finished.render(clip[LATE]))])))
    print("{}: boxes/frame dB at 100 {}, at 4,000 {}; 100 again {}; 4,000 afresh {}".format(game, *scores))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    for game in pairs.SAMPLES:
        measure(game, args.folder)
    for game in ("tower_defense", "survivor"):
        drift(game, args.folder)
