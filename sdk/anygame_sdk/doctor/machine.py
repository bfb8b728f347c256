"""Checks that try OpenGL, the video codecs, Godot and a render server."""

from __future__ import annotations

import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from anygame_sdk.doctor import Finding
from anygame_sdk.doctor.fixes import install, pip
from anygame_sdk.doctor.packages import unmet
from anygame_sdk.errors import CaptureError, ServerError

_NEEDS_OPENGL = "3D games in moderngl and the kart sample need it."
_COLOR = (200, 60, 30)
_SERVER_SECONDS = 10


def opengl() -> Finding:
    if wanted := unmet("gl"):
        return Finding("optional", f"moderngl is not installed. {_NEEDS_OPENGL}", [pip("install", *wanted)])
    import moderngl

    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        context = moderngl.create_context(require=330, standalone=True, **settings)
    except Exception as error:  # moderngl raises plain Exceptions
        commands = install("opengl")
        advice = "" if commands else " Install your graphics card's driver."
        return Finding("optional", f"OpenGL 3.3 does not start ({error}). {_NEEDS_OPENGL}{advice}", commands)
    return Finding("ok", f"{context.info['GL_VERSION'].split()[0]} on {context.info['GL_RENDERER']}")


def video() -> Finding:
    import av
    import numpy as np

    from anygame_sdk.video import open_pictures, write_pictures

    av.Codec("aac", "w")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "trial.mp4")
        write_pictures(path, np.full((2, 16, 16, 3), _COLOR, np.uint8), [0, 0.1])
        if not np.allclose(open_pictures(path)[1], _COLOR, atol=8):
            raise ValueError("a colour came back from an mp4 changed")
    return Finding("ok", f"PyAV {av.__version__} writes and reads H.264, and has AAC")


def godot() -> Finding:
    from anygame_sdk.sources.godot.engine import find_engine

    try:
        engine = find_engine()
    except CaptureError as error:
        return Finding("optional", f"{error} Only Godot games need it.", install("godot"))
    detail = f"{engine} at {engine.path}"
    if sys.platform == "linux" and not shutil.which("xvfb-run"):
        return Finding("optional", f"{detail}. Recording it with --headless needs xvfb-run.", install("xvfb"))
    return Finding("ok", detail)


def server(address: str | None = None) -> Finding:
    """That a server at `address` lets this user in, or else that an embedded one paints a frame."""
    from anygame_sdk.client.address import Address
    from anygame_sdk.client.channel import check_server
    from anygame_sdk.client.invites import joined

    if address is None:
        _paint_a_frame()
    try:
        if address is not None:
            check_server(Address.parse(address), _SERVER_SECONDS)
            return Finding("ok", f"{address} answers, and lets you in")
        others = [f"To check the one that you joined: agr doctor --server {each}" for each in joined()]
    except ServerError as error:
        return Finding("problem", str(error))
    return Finding("ok", "\n".join(["The embedded server painted a frame", *others]))


def _paint_a_frame() -> None:
    from anygame_sdk.client import LiveClient
    from anygame_sdk.config import Config
    from anygame_sdk.frame import Frame

    with LiveClient(config=Config()) as client:
        while client.latest() is None:
            if fault := client.error or client.trouble:
                raise ServerError(fault)
            client.submit(Frame(0, 0.0, (64, 64), {}))
            time.sleep(0.05)
