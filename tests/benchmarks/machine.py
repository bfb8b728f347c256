"""What the benchmarks share: the `agr` command, and a description of the hardware."""

import os
import platform
import sys
from pathlib import Path

import psutil

AGR = [sys.executable, "-P", "-m", "anygame_cli"]


def describe():
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import pygame

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    library = "pygame-ce" if getattr(pygame, "IS_CE", False) else "pygame"
    return (
        f"{names[0] if names else platform.processor()}, {cores} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, {library} {pygame.version.ver}"
    )
