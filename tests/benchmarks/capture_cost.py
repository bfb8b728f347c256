"""What recording costs a game, beside Rerun logging the same passes and beside pygame-screen-record.

    pip install rerun-sdk pygame-screen-record    # the baselines; each is left out if missing
    python tests/benchmarks/capture_cost.py [--games games.json] [--only NAME]... [--tools anygame,rerun]

Without --games it plays the 2D samples, pygame's aliens, and crowds of 100 to 1,000 entities. games.json
lists {"name", "cwd", "game": [words as for `agr record`], "input": file or null, "seed", "frames"}, and
optionally "path": folders to import from.
"""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from machine import describe

HERE = Path(__file__).resolve().parent
TOOLS = {"anygame": "anygame_sdk", "rerun": "rerun", "screen-record": "pygame_screen_record"}
OWN_GAMES = [
    {"name": "tower_defense", "game": ["tower_defense"], "frames": 1200},
    {"name": "survivor", "game": ["survivor"], "frames": 1200},
    {"name": "aliens", "game": ["-m", "pygame.examples.aliens"], "frames": 200},
    *(
        {"name": f"{count} {sort}", "game": [str(HERE / "crowd_game.py"), sort, str(count)], "frames": 200}
        for sort in ("sprites", "objects")
        for count in (100, 250, 500, 1000)
    ),
]


def play(game, tool, folder):
    """Milliseconds and bytes for each frame of one run, in a process of its own."""
    result = Path(folder, "result.json")
    result.unlink(missing_ok=True)
    command = [sys.executable, str(HERE / "capture_cost_run.py"), json.dumps(game), tool, folder]
    environment = os.environ | {"PYTHONHASHSEED": "0", "AGR_HEADLESS": "1"}
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    subprocess.run(command, cwd=game.get("cwd"), env=environment, stdout=subprocess.DEVNULL, check=True)
    return json.loads(result.read_text())


def measure(game, tools):
    with tempfile.TemporaryDirectory() as folder:
        alone = play(game, "none", folder)
        costs = {}
        for tool in tools:  # anygame comes first: Rerun logs the passes of its clip
            run = play(game, tool, folder)
            costs[tool] = [run[key] - alone[key] for key in ("thread_ms", "thread_cpu_ms", "cpu_ms", "mb_s")]
    return alone, costs


def cells(costs):
    return " | ".join(" / ".join(f"{value:.2f}" for value in cost) for cost in costs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=Path)
    parser.add_argument("--only", action="append")
    parser.add_argument("--tools", default=",".join(TOOLS))
    options = parser.parse_args()
    games = json.loads(options.games.read_text()) if options.games else OWN_GAMES
    tools = [tool for tool in options.tools.split(",") if importlib.util.find_spec(TOOLS[tool])]
    print(describe())
    print("Added to each frame: ms on the game's thread / its CPU ms / all CPU ms / MB a second\n")
    print(f"| Game | Size | Its own ms | {' | '.join(tools)} |")
    rows = []
    for game in games:
        if not options.only or game["name"] in options.only:
            alone, costs = measure(game, tools)
            rows.append(list(costs.values()))
            line = f"| {game['name']} | {alone['size']} | {alone['thread_ms']:.2f} | {cells(rows[-1])} |"
            print(line, flush=True)
    for name, share in (("median", 50), ("90th percentile", 90)):
        print(f"| {name} of {len(rows)} | | | {cells(np.percentile(rows, share, axis=0))} |")


if __name__ == "__main__":
    main()
