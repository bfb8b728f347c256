"""Wall time, CPU time and peak memory of restyle, share, inspect, export and eval, as users run them.

`transcode` is ffmpeg (x264, veryfast) on the restyled video, and the last column is each wall time over
that one's. CPU time counts child processes, and memory is the largest process's.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from machine import AGR, describe

HERE = Path(__file__).resolve().parent
GAME = str(HERE / "commands_game.py")
#: What is measured. CLIP is the clip and VIDEO its restyle. A baseline makes a VIDEO of its own.
COMMANDS = {
    "restyle": "restyle CLIP -o VIDEO",
    "transcode": "-v error -i VIDEO -c:v libx264 -preset veryfast again.mp4",
    "share": "share CLIP VIDEO -o preview",
    "inspect": "inspect CLIP",
    "sheet": "inspect CLIP --sheet sheet.png",
    "export-final": "export CLIP --pass final -o final.mp4",
    "export-normal": "export CLIP --pass normal -o normal.mp4",
    "export-folder": "export CLIP --pass depth -o depth",
    "eval": "eval CLIP VIDEO",
}
#: How each clip is recorded, and what a run without --commands measures on it besides the first two.
CLIPS = {
    "tiny": (["--frames=2", "tower_defense"], ["share", "inspect", "export-final"]),  # start-up alone
    "small": (["--seconds=3", "survivor"], ["share", "sheet", "export-folder", "eval"]),
    "720p": (["--seconds=3.4", GAME, "--", "1280", "720", "60"], []),
    "1080p": (["--seconds=2", GAME, "--", "1920", "1080", "200"], [*COMMANDS][2:-1]),
    "long": (["--seconds=30", "tower_defense"], ["inspect", "export-final"]),
    "crowd": (["--seconds=1", GAME, "--", "1280", "720", "5000"], ["inspect", "eval"]),
}
# A small process stands between, since a child's peak memory starts from its parent's.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=sys.stderr).pid, 0)
megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, megabytes)
sys.exit(bool(status))
"""


class Checkout:
    def __init__(self, name, root):
        self.name = name
        paths = (str(root.resolve() / part) for part in ("sdk", "server", "sample_games"))
        self._environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
        self._agr = AGR if (root / "sdk/anygame_cli").is_dir() else [*AGR[:-1], "anygame_sdk.cli"]

    def run(self, words, folder, program=None):
        """Wall seconds, CPU seconds and peak megabytes."""
        command = [sys.executable, "-c", MEASURE, *([program] if program else self._agr), *words]
        result = subprocess.run(command, cwd=folder, env=self._environment, capture_output=True, text=True)
        if result.returncode:
            raise SystemExit(f"{self.name}: {' '.join(words)} failed.\n{result.stderr}")
        return tuple(map(float, result.stdout.split()))


def measure(checkout, name, commands):
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(name).resolve()
        if name in CLIPS:  # each checkout records its own, since an older one may not read a newer clip
            clip = Path(folder, "run.agr")
            checkout.run(["record", "--headless", "--seed=1", f"--output={clip}", *CLIPS[name][0]], folder)
        figures, files = {}, {"CLIP": str(clip), "VIDEO": "restyled.mp4"}
        for command in dict.fromkeys(["restyle", "transcode", *commands]):
            words = [files.get(word, word) for word in COMMANDS[command].split()]
            figures[command] = checkout.run(words, folder, "ffmpeg" if command == "transcode" else None)
    for command, (wall, cpu, peak) in figures.items():
        cells = f"{wall:.2f} | {cpu:.2f} | {peak:.0f} | {wall / figures['transcode'][0]:.1f}"
        print(f"| {Path(name).name} | {command} | {checkout.name} | {cells} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="*", default=[*CLIPS], help=f"clip files, or {', '.join(CLIPS)}")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, help="by default a few for each clip")
    parser.add_argument("--baseline", type=Path, help="another checkout to measure as well")
    args = parser.parse_args()
    if os.name != "posix" or not shutil.which("ffmpeg"):
        parser.error("this benchmark needs Linux or macOS, and ffmpeg on PATH")
    checkouts = [Checkout("this", HERE.parents[1])]
    checkouts += [Checkout("baseline", args.baseline)] if args.baseline else []
    print(describe())
    print("| Clip | Command | Checkout | Wall s | CPU s | Peak MB | Transcodes |\n" + "|---" * 7 + "|")
    for name in args.clips:
        for checkout in checkouts:
            measure(checkout, name, args.commands or (CLIPS[name][1] if name in CLIPS else COMMANDS))


if __name__ == "__main__":
    main()
