"""Styled frames a second and latency of `agr preview`, at a sample's start and in mid-game."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from machine import AGR, describe

MID_GAME = {"tower_defense": 110, "survivor": 54, "kart": 20}  # seconds of play to skip
FIGURES = ("game_fps", "styled_fps", "dropped", "latency_p95_ms")


def measure(sample, seconds, skip):
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        options = [
            "--headless",
            f"--seconds={seconds}",
            f"--stats={stats}",
            "--",
            "--autopilot",
            f"--skip={skip}",
        ]
        result = subprocess.run([*AGR, "preview", sample, *options], capture_output=True, text=True)
        if result.returncode:
            raise SystemExit(result.stderr)
        return json.loads(stats.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", nargs="?", default="tower_defense", choices=MID_GAME)
    parser.add_argument("--seconds", type=float, default=10, help="the length of each run")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    print(describe())
    print(f"{args.sample}, headless, real time: median (lowest-highest) of {args.runs} x {args.seconds:g} s")
    for skip in (0, MID_GAME[args.sample]):
        runs = [measure(args.sample, args.seconds, skip) for _ in range(args.runs)]
        cells = []
        for name in FIGURES:
            values = [float("nan") if run[name] is None else run[name] for run in runs]
            cells.append(f"{name} {statistics.median(values):.1f} ({min(values):.1f}-{max(values):.1f})")
        print(f"from {skip:3} s: " + ", ".join(cells))


if __name__ == "__main__":
    main()
