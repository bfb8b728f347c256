"""Running the checks side by side, so that one that crashes or hangs spoils only its own line."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from anygame_sdk.doctor import Command, Finding, Status
from anygame_sdk.doctor.fixes import install, pip

PATIENCE_SECONDS = 180  # a first import can be slow, while it is compiled and scanned for viruses


class Check(NamedTuple):
    name: str
    function: str  # as MODULE:NAME. It returns a Finding
    failure: Status  # what it means if that raises, crashes or hangs
    commands: Sequence[Command] = ()  # and the likely fix then
    arguments: Sequence[str] = ()


def usual_checks(server: str | None) -> list[Check]:
    def again(*words: str) -> list[Command]:
        return [pip("install", "--force-reinstall", *words)]

    packages, machine = f"{__package__}.packages", f"{__package__}.machine"
    one_pygame = [pip("uninstall", "pygame-ce", "pygame"), pip("install", "pygame-ce")]
    rendering = again("grpcio", "onnxruntime", "scipy") if server is None else again("grpcio")
    return [
        Check("Python", f"{packages}:python", "problem", again("packaging")),
        Check("pygame", f"{packages}:pygame", "problem", one_pygame),
        Check("OpenGL", f"{machine}:opengl", "optional", [*again("moderngl"), *install("opengl")]),
        Check("Video", f"{machine}:video", "problem", again("--only-binary", "av", "av")),
        Check("Godot", f"{machine}:godot", "optional", install("godot")),
        Check("GPU", f"{__package__}.gpu:gpu", "optional", again("torch")),
        Check("Extras", f"{packages}:extras", "optional"),
        Check("Server", f"{machine}:server", "problem", rendering, [] if server is None else [server]),
    ]


def run_checks(checks: Sequence[Check], seconds: float = PATIENCE_SECONDS) -> Iterator[tuple[str, Finding]]:
    """Each check's name and finding, in order, as soon as it is known."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        deadline, started = time.monotonic() + seconds, []
        for number, check in enumerate(checks):
            answer = folder / f"{number}.json"  # not a pipe, which a check's own children would hold open
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", str(__package__), str(answer), check.function, *check.arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            started.append((check, process, answer))
        for check, process, answer in started:
            try:
                fault = f"The check crashed (status {process.wait(max(deadline - time.monotonic(), 0))})."
            except subprocess.TimeoutExpired:
                fault = f"The check gave no answer in {seconds:g} seconds. If the machine is busy, try again."
            found = json.loads(answer.read_bytes()) if answer.exists() else fault
            failed = isinstance(found, str)
            yield check.name, Finding(check.failure, found, check.commands) if failed else Finding(*found)
