"""How well 60 fps is rebuilt from a video model's 24 or 16, if the model's own pictures are perfect."""

import argparse
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pairs
from machine import describe
from scipy import ndimage

from anygame_sdk import open_clip
from anygame_server.restyler.tweening import Painted, mixed, tween
from anygame_server.timeline import Timeline

START, FRAMES = 60, 31


def rebuilt(frames, truths, fps):
    """For each frame that the model does not paint: its place, and its picture by each method."""
    shown = Timeline.of([frame.time for frame in frames], fps).shown.tolist()
    for start, end in pairwise(shown):
        before, after = (Painted(frames[place], truths[place]) for place in (start, end))
        for place in range(start + 1, end):
            share = (place - start) / (end - start)
            nearest, fade = truths[start if share <= 0.5 else end], mixed(truths[start], truths[end], share)
            yield place, {"repeat": nearest, "fade": fade, "ours": tween(frames[place], before, after, share)}


def measure(game, folder, seed, fps):
    path, pictures = pairs.pair(game, folder, seed, pairs.SAMPLES[game][1], START + FRAMES, 1, start=START)
    with open_clip(path) as clip:
        frames = list(clip)
    truths, errors = [pairs.picture(pictures, frame.index) for frame in frames], {}
    started = time.process_time()
    results = list(rebuilt(frames, truths, fps))
    seconds = (time.process_time() - started) / len(results)
    for place, methods in results:
        near = ndimage.maximum_filter(frames[place].passes["instance"] > 0, 9)
        for method, picture in methods.items():
            squares = np.square(picture - truths[place].astype(np.float32))
            errors.setdefault(method, []).append((squares.mean(), squares[near].mean()))
    scores = {method: 10 * np.log10(255**2 / np.mean(rows, axis=0)) for method, rows in errors.items()}
    cells = ", ".join(f"{method} {whole:.1f} / {near:.1f}" for method, (whole, near) in scores.items())
    print(f"{game} from {fps} fps: {cells}; {seconds * 1000:.0f} CPU ms a frame of {frames[0].size}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the clips are kept")
    parser.add_argument("--seed", type=int, default=12)
    arguments = parser.parse_args()
    print(f"{describe()}\nPSNR in dB, of the whole picture / within 4 pixels of an entity")
    for game in pairs.SAMPLES:
        for fps in (24, 16):
            measure(game, arguments.folder, arguments.seed, fps)
