"""Fuzzes the clip and look readers, and renders whatever they accept. Prints each kind of fault once."""

import argparse
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
from support.fuzzing import fuzz_clip, fuzz_look


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=["clip", "look"])
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--look", help="a bundled look to render clips in, in place of the tests' small one")
    args = parser.parse_args()
    fuzz = fuzz_clip if args.reader == "clip" else fuzz_look
    options = {"look": args.look} if args.look else {}
    outcomes, faults, slowest = Counter(), Counter(), (0.0, 0)
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(args.first, args.first + args.cases):
            started = time.process_time()
            try:
                outcomes["accepted" if fuzz(seed, Path(folder), **options) else "refused"] += 1
            except Exception as error:
                ours = [
                    at for at in traceback.extract_tb(error.__traceback__) if "site-packages" not in at[0]
                ]
                kind = f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"
                if not faults[kind]:
                    print(f"seed {seed}: {kind}: {str(error)[:200]!r}", flush=True)
                faults[kind] += 1
            slowest = max(slowest, (time.process_time() - started, seed))
    print(f"{dict(outcomes)}, {faults.total()} faults; slowest: seed {slowest[1]}, {slowest[0]:.2f} CPU s")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
