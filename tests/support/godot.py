"""Running Godot in tests, and frames as its addon would send them."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import numpy as np
import pytest

from anygame_sdk.errors import CaptureError
from anygame_sdk.sources.godot.engine import find_engine
from anygame_sdk.sources.godot.labels import ENTITIES, NAMED
from anygame_sdk.sources.godot.launch import screen_for
from anygame_sdk.sources.godot.shots import ROW

SIZE = (16, 12)


@cache
def _engine():
    try:
        screen_for(headless=True)
        return find_engine()
    except CaptureError as error:
        return str(error)


def need_engine():
    if isinstance(engine := _engine(), str):
        pytest.skip(f"{engine} On Debian, GODOT=$(.ci/godot) sets one up.")
    return engine


@contextmanager
def start_agr(folder, *args, pygame=False, **environment):
    """Without `pygame`, as a Godot user may have it, every scene is captured as passes."""
    main = (
        "import sys; sys.modules['pygame'] = None; " * (not pygame) + "from anygame_cli import main; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", main, *map(str, args)],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def agr(folder, *args, **environment):
    """What a command that must succeed printed. The addon itself may cause no error in the engine."""
    with start_agr(folder, *args, **environment) as process:
        printed = process.communicate(timeout=600)[0]
    assert process.returncode == 0 and "ERROR" not in printed and "no valid id" not in printed, printed
    return printed


def label_plane(labels):
    return np.asarray(labels, "<u4").view(np.uint8).reshape(*np.shape(labels), 4)


def message(is_3d=False, **more_planes):
    """A header, as a dictionary, and a body: one entity of 4x4 pixels on grass."""
    rows = np.zeros(1, ROW)
    rows["id"], rows["paint"], rows["bounds"] = 7, 1, [[-2, -2, 0], [2, 2, 0]]
    rows["model"] = np.eye(4)[:3]
    rows["model"][0, :, 3] = (0, 0, -9) if is_3d else (6, 6, 0)
    material = np.full(SIZE[::-1], NAMED)
    instance = material.copy()
    instance[4:8, 4:8] = ENTITIES + 7
    planes = {"material": material, "instance": instance, "color": instance * 99, "hud": instance << 12}
    header = {"index": 0, "microseconds": 0, "size": SIZE, "kinds": ["Hero"], "materials": ["grass"]}
    if is_3d:
        planes |= dict.fromkeys(("depth", "scenery_depth", "normal"), np.full(SIZE[::-1], 0x822000))
        header["view"] = np.eye(4).ravel().tolist()
        header["projection"] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0]
    pixels = {name: label_plane(plane) for name, plane in (planes | more_planes).items()}
    header["row_bytes"] = rows.nbytes
    header["planes"] = [[name, 5, *plane.shape[1::-1]] for name, plane in pixels.items()]
    body = b"".join([rows.tobytes(), *(plane.tobytes() for plane in pixels.values())])
    return json.loads(json.dumps(header)), body
