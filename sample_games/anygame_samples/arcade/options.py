"""The command line that every sample takes."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from dataclasses import dataclass

from anygame_samples.arcade import FPS

MAX_SKIP_SECONDS = 600


@dataclass(frozen=True)
class SampleOptions:
    autopilot: bool
    skip_steps: int
    track: int = 0


def parse_options(
    name: str, description: str | None, arguments: Sequence[str] | None = None, *, tracks: bool = False
) -> SampleOptions:
    parser = argparse.ArgumentParser(prog=f"python -m anygame_samples.{name}", description=description)
    driver = parser.add_mutually_exclusive_group()
    driver.add_argument("--autopilot", action="store_true", help="let a bot play (the default when headless)")
    driver.add_argument("--manual", action="store_true", help="take keys and clicks, even when headless")
    parser.add_argument(
        "--skip", type=_seconds, default=0.0, metavar="SECONDS", help="start after this much autopilot play"
    )
    parser.set_defaults(track=0)
    if tracks:
        parser.add_argument(
            "--track", type=_track, metavar="N", help="0 is the usual one; each other has its own shape"
        )
    given = parser.parse_args(arguments)
    headless = os.environ.get("AGR_HEADLESS") == "1"
    autopilot = given.autopilot or (headless and not given.manual)
    return SampleOptions(autopilot, round(given.skip * FPS), given.track)


def _track(text: str) -> int:
    if text.isdecimal():
        return int(text)
    raise argparse.ArgumentTypeError(f"give a whole number, 0 or more, not {text!r}")


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= MAX_SKIP_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number of seconds from 0 to {MAX_SKIP_SECONDS}, not {text!r}")
