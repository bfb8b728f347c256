"""Runs every CUDA path with random weights and no network, and prints each stage's time and peak memory.

    python tests/benchmarks/gpu.py [--only WORD...] [--clip CLIP] [--json FILE]
    python tests/benchmarks/gpu.py --tiny                 # tiny models, each compared with its CPU result
    python tests/benchmarks/gpu.py --device cpu --tiny    # the same code, with no GPU

On a GPU each case has a process of its own. Several get ready at once, and take turns to be measured.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import torch
from gpu_bench import Bench, Skipped
from gpu_cases import CASES

OFFLINE = {"HF_HUB_OFFLINE": "1"}
PATIENCE = 900  # seconds for a case, its wait for a turn included


def run_here(name, options, folder):
    bench = Bench(options.device, options.tiny, folder, name, options.clip)
    try:
        CASES[name](bench)
        outcome = "ok"
    except Skipped as reason:
        outcome = f"skipped: {reason}"
    except Exception:
        outcome = f"FAILED\n{traceback.format_exc()}"
    return {"case": name, "outcome": outcome, "stages": bench.stages, "notes": bench.notes}


def run_apart(name, folder):
    command = [sys.executable, *sys.argv, "--child", name, str(folder)]
    try:
        done = subprocess.run(command, capture_output=True, timeout=PATIENCE, env=os.environ | OFFLINE)
        if (path := folder / f"{name}.json").exists():
            return json.loads(path.read_text("utf-8"))
        fault = f"with status {done.returncode}\n{done.stderr.decode(errors='replace')[-3000:]}"
    except subprocess.TimeoutExpired:
        fault = f"after {PATIENCE} s"
    return {"case": name, "outcome": f"FAILED {fault}", "stages": {}, "notes": []}


def results(names, options):
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        if options.device.type == "cpu":
            yield from (run_here(name, options, Path(folder)) for name in names)
        else:
            running = [pool.submit(run_apart, name, Path(folder)) for name in names]
            yield from (each.result() for each in as_completed(running))


def show(result):
    print(f"{result['case']}: {result['outcome']}")
    for name, stage in result["stages"].items():
        step = f"{stage['step']:9.3f} s a step" if "step" in stage else ""
        if stage["seconds"] >= 0.1:
            print(f"    {name:34}{stage['seconds']:8.1f} s{stage['peak'] / 1e9:7.1f} GB{step}")
    for note in result["notes"]:
        print(f"    {note}")
    sys.stdout.flush()


def main(words=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--device", type=torch.device, default="cuda")
    parser.add_argument("--tiny", action="store_true")
    parser.add_argument("--only", nargs="+", metavar="WORD", help=f"parts of these names: {', '.join(CASES)}")
    parser.add_argument("--clip", type=Path, help="for FrameDiffuser's frame rate, in place of plain boxes")
    parser.add_argument("--jobs", type=int, default=4, help="how many cases get ready at once")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args(words)
    if options.child:
        name, folder = options.child
        Path(folder, f"{name}.json").write_text(json.dumps(run_here(name, options, Path(folder))), "utf-8")
        os._exit(0)  # the next turn begins as this process ends
    if options.device.type == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no NVIDIA GPU. Add --device cpu --tiny.")
    names = [name for name in CASES if any(word in name for word in options.only or [""])]
    if not names:
        parser.error(f"No case has such a name. They are: {', '.join(CASES)}.")
    card = torch.cuda.get_device_name() if options.device.type == "cuda" else "CPU"
    print(f"{card}, torch {torch.__version__}, random weights", flush=True)
    started, found = time.monotonic(), []
    for result in results(names, options):
        show(result)
        found.append(result)
        if options.json:
            options.json.write_text(json.dumps(found, indent=1), "utf-8")
    failed = [result["case"] for result in found if result["outcome"].startswith("FAILED")]
    print(f"{len(found)} cases in {time.monotonic() - started:.0f} s. Failed: {', '.join(failed) or 'none'}.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
