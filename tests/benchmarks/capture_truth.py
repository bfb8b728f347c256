"""Entity precision, recall and id switches on the games that know their own actors.

python tests/benchmarks/capture_truth.py [--seeds 5] [GAME ...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from machine import describe

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import truth


def row(name, scores):
    whole = truth.Score(sum(score.matched for score in scores))
    for score in scores:
        whole.false += score.false
        whole.missed += score.missed
        whole.switches += score.switches
    sightings, camera = whole.matched + len(whole.missed), max(score.camera_error for score in scores)
    shares = f"{whole.precision:.1%} | {whole.recall:.1%}"
    return f"| {name} | {sightings:,} | {shares} | {len(whole.switches)} | {camera:g} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", default=truth.names())
    parser.add_argument("--seeds", type=int, default=1, help="how many different plays of each game")
    options = parser.parse_args()
    print(describe(), "\n")
    print("| Game | True boxes | Precision | Recall | Id switches | Camera error (px) |\n" + "|---" * 6 + "|")
    everything = []
    with tempfile.TemporaryDirectory() as folder:
        for name in options.games:
            scores = [truth.grade(name, folder, seed) for seed in range(options.seeds)]
            everything += scores
            print(row(name, scores), flush=True)
    print(row("all", everything))


if __name__ == "__main__":
    main()
