"""Starting and stopping the engine."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from anygame_sdk.errors import CaptureError
from anygame_sdk.sources.godot.engine import Engine
from anygame_sdk.sources.godot.project import ADDON

FPS = 60
RENDERERS = {"compatibility": "gl_compatibility", "forward+": "forward_plus", "mobile": "mobile"}

_GRACE_SECONDS = 10.0
_VIRTUAL_SCREEN = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24")
_WITHOUT_TMPDIR = ("env", "-u", "TMPDIR")  # xvfb-run fails on one with a space in it


def screen_for(headless: bool) -> tuple[list[str], list[str]]:
    """What goes before the engine's command, and after. Godot's own --headless would draw nothing."""
    has_display = sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))
    )
    if not headless:
        if not has_display:
            raise CaptureError("There is no display to open the game's window on. Add --headless.")
        return [], []
    silent = ["--audio-driver", "Dummy", "--windowed", "--disable-vsync"]
    if sys.platform == "linux" and shutil.which(_VIRTUAL_SCREEN[0]):
        return [*_WITHOUT_TMPDIR, *_VIRTUAL_SCREEN], [*silent, "--display-driver", "x11"]
    if not has_display:
        raise CaptureError(
            "Godot draws only to a display, so --headless needs a virtual one here. Install xvfb and xauth, "
            "as with: apt install xvfb xauth"
        )
    return [], [*silent, "--position", "-20000,-20000"]


@contextmanager
def running(
    engine: Engine, copy: Path, environment: dict[str, str], *, headless: bool, fixed_step: bool,
    renderer: str | None, args: Sequence[str],
) -> Iterator[subprocess.Popen[bytes]]:  # fmt: skip
    """The game, which quits once the bridge closes. If it has not soon after the block, it is killed."""
    before, after = screen_for(headless)
    command = [*before, str(engine.path), "--no-header", "--path", str(copy), *after]
    command += ["--script", f"res://{ADDON}/boot.gd", "--render-thread", "safe"]
    command += ["--fixed-fps", str(FPS)] if fixed_step else []
    command += ["--rendering-method", RENDERERS[renderer]] if renderer else []
    process = subprocess.Popen(
        [*command, "--", *args],
        stdin=subprocess.DEVNULL,
        env=os.environ | environment | ({"AGR_HEADLESS": "1"} if headless else {}),
        start_new_session=True,  # Ctrl-C is for us, and then the game leaves in its own way
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same, on Windows
    )
    try:
        yield process
    finally:
        try:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
        finally:
            _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.terminate() if child.name() == "Xvfb" else child.kill()  # Xvfb has a lock to remove
        process.kill()
        process.wait()
