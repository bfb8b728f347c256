"""Kill `agr serve` twenty times across ten jobs, and compare each output with an undisturbed server's.

python tests/benchmarks/job_kills.py [--seed N] [--no-fit]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from machine import describe

sys.path.insert(0, str(Path(__file__).parent.parent))
from support.frames import write_clip
from support.kills import contents, noisy_clip, run_with_kills

JOBS, KILLS = 10, 20
STYLES = [{"backend": "passthrough"}, {"look": "storybook"}, {"backend": "passthrough"}, {"look": "ink"}]


def restyling(clip, name, style):
    return lambda client, folder, report: client.restyle(clip, folder / name, on_progress=report, **style)


def fitting(clip, name):
    return lambda client, folder, report: client.fit([clip], folder / name, on_progress=report)


def make_jobs(folder, with_fit):
    jobs = {}
    for number in range(JOBS - with_fit):
        # Those that are killed in work and in download write folders: a quick job may take both kills late.
        name = f"{number}-frames" if number % 3 == 1 else f"{number}.mp4"
        clip = noisy_clip(folder / f"{number}.agr", number, 60, (320, 180))
        jobs[name] = restyling(clip, name, STYLES[number % len(STYLES)])
    if with_fit:
        clip = write_clip(folder / "pairs.agr", 4, entities=1, target=True)
        jobs["fitted.look"] = fitting(clip, "fitted.look")
    return jobs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-fit", action="store_true", help="ten restyles, which need no torch")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["ANYGAME_CACHE"] = os.environ["ANYGAME_CONFIG"] = str(folder / "home")
        jobs = make_jobs(folder, not options.no_fit)
        run_with_kills(folder / "calm", list(jobs.values()), 0, options.seed)
        aimed, found = run_with_kills(folder / "killed", list(jobs.values()), KILLS, options.seed)
        changed = [it for it in jobs if contents(folder / "calm" / it) != contents(folder / "killed" / it)]
    print(describe())
    print(f"Seed {options.seed}: {aimed.total()} kills, timed by {dict(aimed)}, found jobs in {dict(found)}.")
    print(f"{len(jobs)} of {len(jobs)} jobs are done, and {len(jobs) - len(changed)} outputs are identical.")
    sys.exit(f"These differ: {', '.join(changed)}" if changed else 0)


if __name__ == "__main__":
    main()
