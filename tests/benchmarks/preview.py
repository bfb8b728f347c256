"""Frame rates, latency, memory and each stage's CPU time in `agr preview`, for the look and two baselines.

Each sample is played in real time from mid-game. For a window without a desktop, use `xvfb-run` and --window.
"""

import argparse
import importlib.util
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil
from machine import describe
from stopwatch import since

from anygame_sdk.client.embedded import child_environment

MID_GAME = {"tower_defense": 110, "survivor": 54, "kart": 20}  # seconds of play to skip
LATER = {("survivor", "1280x720"): 61}  # the horde has farther to come, and the knight waits for it
HELD = {"survivor_300": ("survivor", 305)}  # a sample, and how many enemies are kept well inside its view
SAMPLES = sorted([*MID_GAME, *HELD], reverse=True)
BACKENDS = ("look", "passthrough", "stylization")
SIZES = {"640x360": 1, "1280x720": 2}
CROWD, SCROLLING = 300, 0.5  # survivor's fewest enemies, and the least share of frames in which it scrolls
ALONE_SECONDS = 2
FOR_EACH_GAME_FRAME = ("game", "capture", "display")
STAGES = (
    *("game", "capture", "pass derivation", "encode", "gRPC", "decode"),
    *("scenery", "network", "sprites", "other rendering", "display"),
)


@contextmanager
def child(script, argument, environment):
    """Yields a function that sends the script a line, if given one, and reads one."""
    command = [sys.executable, str(Path(__file__).with_name(script)), argument]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stderr=log, env=environment, **pipes) as process,
    ):

        def ask(line=None):
            if line is not None:
                print(line, file=process.stdin, flush=True)
            if not (answer := process.stdout.readline().strip()):
                log.seek(0)
                raise SystemExit(f"{script} stopped early.\n{log.read()}")
            return answer

        try:
            yield ask
        except BaseException:
            process.kill()
            raise


def game(args, sample, size, seconds, **plan):
    sample, crowd = HELD.get(sample, (sample, None))
    skip = LATER.get((sample, size), MID_GAME[sample])
    plan |= {"sample": sample, "crowd": crowd, "scale": SIZES[size], "skip": skip, "seconds": seconds}
    headless = {} if args.window else {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    return child("preview_game.py", json.dumps(plan), os.environ | headless)


def drawing_seconds(args, sample, size):
    """What a frame costs the game without anygame, apart from its rules."""
    with game(args, sample, size, ALONE_SECONDS, server=None) as ask:
        ask()
        run = json.loads(ask())
    return (run["seconds"]["game's threads"] - run["seconds"]["rules"]) / run["frames"]


def measure(args, sample, size, backend, drawing):
    options = [f"--backend={backend}", *([f"--look={args.look}"] if args.look else [])]
    with (
        child("preview_server.py", backend, child_environment(beside_game=True)) as ask_server,
        game(args, sample, size, args.seconds, server=ask_server(), options=options) as ask_game,
    ):
        ask_game()
        start, _ = json.loads(ask_server(""))
        psutil.cpu_times_percent()
        run = json.loads(ask_game())
        run["stolen_percent"] = getattr(psutil.cpu_times_percent(), "steal", None)
        end, peak = json.loads(ask_server(""))
    stages = milliseconds(run.pop("seconds"), since(start, end), run["frames"], drawing)
    return {"sample": sample, "size": size, "backend": backend, "server_mb": peak / 1e6, **run, "ms": stages}


def milliseconds(client, server, frames, drawing):
    """Capture is what remains of the game's threads, and gRPC what remains of both processes."""
    pictures = server["pictures"] or math.nan
    seconds = {stage: client.get(stage, 0) + server.get(stage, 0) for stage in STAGES}
    seconds["game"] = client["rules"] + drawing * frames
    seconds["capture"] = client["game's threads"] - client["main"] - drawing * frames
    seconds["gRPC"] = client["process"] + server["process"] - sum(seconds.values())
    return {s: 1000 * seconds[s] / (frames if s in FOR_EACH_GAME_FRAME else pictures) for s in STAGES}


def report(runs):
    rates = {"Game fps": "game_fps", "Styled fps": "styled_fps", "p95 ms": "latency_p95_ms"}
    rates |= {"Server MB": "server_mb", "Stolen CPU %": "stolen_percent"}
    table(runs, {title: [cell(run[key], 0) for run in runs] for title, key in rates.items()})
    print(f"\nCPU ms: {', '.join(FOR_EACH_GAME_FRAME)} for each game frame; the rest for each styled picture")
    table(runs, {stage: [cell(run["ms"][stage], 1) for run in runs] for stage in STAGES})


def cell(value, places):
    return "-" if value is None or math.isnan(value) else f"{value:.{places}f}"


def table(runs, columns):
    columns = {key.title(): [run[key] for run in runs] for key in ("sample", "size", "backend")} | columns
    widths = [max(map(len, [title, *cells])) for title, cells in columns.items()]
    print()
    for row in (columns, ["-" * width for width in widths], *zip(*columns.values(), strict=True)):
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |")


def check_swarms(runs):
    """Whether survivor was as hard as it is meant to be, in every run."""
    hard = True
    print()
    for run in (run for run in runs if run["sample"].startswith("survivor")):
        fewest, usual = min(run["enemies"]), statistics.median(run["enemies"])
        hard &= fewest >= CROWD and run["scrolled"] >= SCROLLING
        print(
            f"{run['sample']}, {run['size']}, {run['backend']}: {usual:.0f} enemies in view "
            f"(never under {fewest}), scrolling in {run['scrolled']:.0%} of frames"
        )
    return hard


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", metavar="SAMPLE", help=f"{', '.join(SAMPLES)}; all by default")
    parser.add_argument("--backends", nargs="+", choices=BACKENDS, default=BACKENDS)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--look", metavar="NAME|FILE")
    parser.add_argument("--seconds", type=float, default=6, help="the length of each measured stretch")
    parser.add_argument("--window", action="store_true", help="play in a real window")
    parser.add_argument("--json", type=Path, help="write the figures here too")
    args = parser.parse_args()
    if unknown := set(args.samples) - set(SAMPLES):
        parser.error(f"{', '.join(unknown)} is not one of {', '.join(SAMPLES)}")
    if "stylization" in args.backends and not importlib.util.find_spec("cv2"):
        parser.error("stylization needs `pip install opencv-python-headless`; or choose other --backends")
    return args


def main():
    args = parse_arguments()
    print(describe())
    print(f"{'In a window' if args.window else 'Headless'}, in real time, {args.seconds:g} s a run")
    runs = []
    for size in args.sizes:
        for sample in args.samples or SAMPLES:
            print(f"playing {sample} at {size}", file=sys.stderr)
            drawing = drawing_seconds(args, sample, size)
            runs += [measure(args, sample, size, backend, drawing) for backend in args.backends]
    report(runs)
    if args.json:
        args.json.write_text(json.dumps(runs, indent=2) + "\n")
    if not check_swarms(runs):
        raise SystemExit(f"survivor must keep {CROWD} enemies in view and scroll. Try fewer --seconds.")


if __name__ == "__main__":
    main()
