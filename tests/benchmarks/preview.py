"""Frame rates, latency and the time from launch to the first picture: raw, and under `agr preview`.

Each sample is played in real time from mid-game. For a window without a desktop, use `xvfb-run` and --window.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from machine import describe

MID_GAME = {"tower_defense": 110, "survivor": 54, "kart": 20}  # seconds of play to skip
LATER = {("survivor", "1280x720"): 61}  # the horde has farther to come, and the knight waits for it
HELD = {"survivor_300": ("survivor", 305)}  # a sample, and how many enemies are kept well inside its view
SIZES = {"640x360": 1, "1280x720": 2}
COLUMNS = ("Sample", "Size", "Played", "Game fps", "Styled fps", "p95 ms", "Same frame", "Launch s")


def play(args, tree, sample, size, seconds):
    """The figures of one run, styled by the code in `tree` unless that is None. 0 seconds is a launch."""
    sample, crowd = HELD.get(sample, (sample, None))
    plan = {"sample": sample, "crowd": crowd, "scale": SIZES[size], "seconds": seconds, "styled": bool(tree)}
    plan["skip"] = LATER.get((sample, size), MID_GAME[sample]) if seconds else 0
    plan["options"] = [f"--look={args.look}"] if args.look else []
    environment = os.environ | (
        {} if args.window else {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    )
    if tree:
        environment["PYTHONPATH"] = os.pathsep.join(str(tree / n) for n in ("sdk", "server", "sample_games"))
    command = [sys.executable, str(Path(__file__).with_name("preview_game.py")), json.dumps(plan)]
    launched = time.time()
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    if result.returncode:
        raise SystemExit(f"{sample} stopped early.\n{result.stderr}")
    figures = json.loads(result.stdout.splitlines()[-1])
    return figures | {"launch": figures["first"] - launched}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", nargs="+", choices=[*MID_GAME, *HELD], default=MID_GAME)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--baseline", type=Path, metavar="FOLDER", help="a checkout of another commit")
    parser.add_argument("--look", metavar="NAME|FILE")
    parser.add_argument("--seconds", type=float, default=4, help="the length of each measured stretch")
    parser.add_argument("--window", action="store_true", help="play in a real window")
    args = parser.parse_args()
    trees = {"raw": None, "styled": Path(__file__).resolve().parents[2]}
    trees |= {"baseline": args.baseline.resolve()} if args.baseline else {}
    print(f"{describe()}\n{'In a window' if args.window else 'Headless'}, {args.seconds:g} s a run\n")
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for size in args.sizes:
        for sample in args.samples:
            for name, tree in trees.items():
                run = play(args, tree, sample, size, args.seconds if tree else args.seconds / 4)
                rates = [
                    f"{run[k]:.0f}" if k in run else "-" for k in ("game_fps", "styled_fps", "latency_p95_ms")
                ]
                same = f"{run['same_frame'] / run['styled_frames']:.0%}" if "same_frame" in run else "-"
                launch = f"{play(args, tree, sample, size, 0)['launch']:.2f}"
                print(f"| {' | '.join([sample, size, name, *rates, same, launch])} |", flush=True)


if __name__ == "__main__":
    main()
