"""Skips tests that need OpenGL on a machine that has none."""

import functools
import os
import subprocess
import sys

import pytest

_PROBE = "from anygame_sdk.gl import open_window; open_window((8, 8))"


def require_opengl():
    """Returns moderngl. CI installs OpenGL, so there its absence is a failure."""
    moderngl = pytest.importorskip("moderngl")
    if (problem := _problem()) and not os.environ.get("CI"):
        pytest.skip(problem, allow_module_level=True)
    return moderngl


@functools.cache
def _problem():
    environment = os.environ | {"AGR_HEADLESS": "1", "SDL_VIDEODRIVER": "dummy"}
    probe = subprocess.run([sys.executable, "-c", _PROBE], env=environment, capture_output=True, text=True)
    return probe.stderr.strip().splitlines()[-1] if probe.returncode else None
