"""How near `agr fit` comes to the true art, on play from seeds that fitting never saw."""

import argparse
import subprocess
import time
from functools import partial
from pathlib import Path

import pairs
from machine import AGR, describe
from scoring import CutOuts, played, score

from anygame_sdk import open_clip
from anygame_sdk.clip.frame_choice import choose_frames
from anygame_server.backend import Options
from anygame_server.look_backend import open_live

SOURCES = ("cut-outs", "1", "3", "video")
SCORED_SEEDS = {"aliens": (3, 4, 5, 6), "kart": (4,)}  # otherwise 3. A game of aliens is short
LENDER = "clay"  # storybook would lend the samples' true art for a kind that no painting shows


def measure(game, source, folder):
    path, pictures = pairs.training(game, folder)
    scored = [pairs.scored(game, folder, seed) for seed in SCORED_SEEDS.get(game, [3])]
    with open_clip(path) as clip:
        chosen = choose_frames(clip, 1 if source == "1" else 3, fill=True).frames
        if source == "cut-outs":
            baseline = CutOuts([clip[i] for i in chosen], [pairs.picture(pictures, i) for i in chosen])
            return *score(played(lambda: baseline, scored)), 0.0
    look = folder / f"{game}-{source}.look"
    given = [f"--paint={i}={pictures / f'{i:06}.png'}" for i in chosen]
    given = [f"--target={pictures}"] if source == "video" else given
    start = time.perf_counter()
    with look.with_suffix(".txt").open("w") as log:
        command = [*AGR, "fit", path, *given, f"--look={LENDER}", "-o", look]
        subprocess.run(command, check=True, stdout=log, stderr=log)
    seconds = time.perf_counter() - start
    return *score(played(partial(open_live, Options(look=look)), scored)), seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the clips, their pictures and the looks are kept")
    parser.add_argument("--games", nargs="+", choices=pairs.GAMES, default=pairs.GAMES)
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=SOURCES)
    args = parser.parse_args()
    print(describe(), "\n| Game | From | Boxes, dB | Frame, dB | Fit, s |\n|---|---|---|---|---|")
    for game in args.games:
        for source in args.sources:
            inside, whole, seconds = measure(game, source, args.folder)
            print(f"| {game} | {source} | {inside:.1f} | {whole:.1f} | {seconds:.0f} |", flush=True)
