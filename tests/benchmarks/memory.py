"""Peak memory of `agr record` for N frames against ten times as many."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from machine import AGR, describe

# Runs a command and prints its peak resident size. It is small, as a child inherits its parent's peak.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def measure(sample, frames):
    """Peak memory and the clip's size, in bytes."""
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(folder, "run.agr")
        options = ["--headless", "--seed=1", f"--frames={frames}", f"--output={clip}", "--", "--autopilot"]
        command = [sys.executable, "-c", PEAK, *AGR, "record", sample, *options]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode or f"Recorded {frames} frames" not in result.stderr:
            raise SystemExit(result.stderr)
        return int(result.stdout), clip.stat().st_size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", nargs="?", default="tower_defense")
    parser.add_argument("--frames", type=int, default=600, help="N")
    args = parser.parse_args()
    if os.name != "posix":
        parser.error("this benchmark reads peak memory with getrusage, which needs Linux or macOS")
    print(describe())
    peaks = []
    for frames in (args.frames, 10 * args.frames):
        peak, size = measure(args.sample, frames)
        peaks.append(peak)
        print(f"{args.sample}, {frames:6} frames: peak {peak / 1e6:.1f} MB, clip {size / 1e6:.1f} MB")
    print(f"ten times as long: {peaks[1] / peaks[0] - 1:+.1%} peak memory")


if __name__ == "__main__":
    main()
