"""How far a game's sound is from its picture after long play, and what recording it costs.

    python tests/benchmarks/sound.py [--seconds 300] [--real] [--engine pygame|godot]

A tiny game flashes and beeps twice a second, over music. It is recorded headless and exported, and each
beep in the mp4 is timed against its flash. A frame is 16.7 ms. `--real` uses the real clock, not a seed.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path

import numpy as np
from machine import AGR, describe

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.sound import GODOT_PROJECT, flashing_pygame, lateness, tone, write_wav

FRAMES = 3600


def agr(*words):
    return subprocess.run([*AGR, *map(str, words)], check=True, capture_output=True, text=True).stdout


def sync(folder, engine, seconds, real):
    game = [flashing_pygame(folder)] if engine == "pygame" else [GODOT_PROJECT, "--", "flashing"]
    clip, video = folder / f"{engine}.agr", folder / f"{engine}.mp4"
    agr("record", "-o", clip, "--headless", "--seconds", seconds, *([] if real else ["--seed", 1]), *game)
    agr("export", clip, "--pass", "final", "-o", video)
    late = 1000 * lateness(video)
    print(
        f"{engine}, {'real' if real else 'virtual'} clock, {seconds:g} s: {len(late)} beeps, "
        f"late by {np.median(late):.2f} ms (median), from {late.min():.2f} to {late.max():.2f}; "
        f"{(np.abs(late) > 1000 / 60).sum()} over a frame; the last by {late[-1]:.2f}"
    )


def pygame_cost(folder):
    """Eight busy channels and music, with a new sound every fifth frame, beside the same calls unrecorded."""
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    import pygame

    from anygame_sdk.patches import Patches
    from anygame_sdk.sources.pygame.sound.watch import MixerWatch

    pygame.mixer.init()
    sound = pygame.mixer.Sound(write_wav(folder / "long.wav", tone(2)))

    def play(recorded):
        frame, taken, patches = 0, [], Patches()
        watch = MixerWatch(lambda: frame / 60)
        if recorded:
            watch.install(patches)
            watch.begin(0.0)
        pygame.mixer.music.load(folder / "long.wav")
        pygame.mixer.music.play(-1)
        began = time.thread_time()
        for frame in range(FRAMES):
            if frame % 5 == 0:
                pygame.mixer.Channel(frame % 8).play(sound)
            taken += watch.take(frame / 60)
        taken += watch.finish(FRAMES / 60)
        middle = time.thread_time()
        sum(1 for _ in chain(*taken))
        patches.undo()
        pygame.mixer.stop()
        pygame.mixer.music.stop()
        return [1000 * seconds / FRAMES for seconds in (middle - began, time.thread_time() - middle)]

    (plain, _), (own, mixing) = play(False), play(True)
    print(
        f"pygame, nine voices, CPU ms a frame: {own:.3f} on the game's thread ({plain:.3f} unrecorded), "
        f"and {mixing:.3f} to mix on the clip's"
    )


def godot_cost(folder):
    printed = agr("record", GODOT_PROJECT, "-o", folder / "cost.agr", "--headless", "--seed", 1, "--", "cost")
    median = np.median([int(each) for each in re.findall(r"microseconds (\d+)", printed)])
    print(f"godot, nine voices: {median / 1000:.3f} ms a frame on the game's thread (median)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--engine", choices=["pygame", "godot"], action="append")
    args = parser.parse_args()
    print(describe())
    with tempfile.TemporaryDirectory() as folder:
        for engine in args.engine or ["pygame", "godot"]:
            sync(Path(folder), engine, args.seconds, args.real)
            (pygame_cost if engine == "pygame" else godot_cost)(Path(folder))


if __name__ == "__main__":
    main()
