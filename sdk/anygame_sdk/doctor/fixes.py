"""The commands that install things, on this platform and into this Python."""

from __future__ import annotations

import os
import platform
import shutil
import sys
from contextlib import suppress
from importlib.util import find_spec

from anygame_sdk.doctor import Command

_INSTALLERS = {
    "debian": "sudo apt install",
    "fedora": "sudo dnf install",
    "arch": "sudo pacman -S",
    "suse": "sudo zypper install",
    "darwin": "brew install",
}
_PACKAGES = {
    "opengl": {
        "debian": "libegl1 libgl1 libgl1-mesa-dri",
        "fedora": "mesa-libEGL mesa-libGL mesa-dri-drivers",
        "arch": "libglvnd mesa",
        "suse": "Mesa-libEGL1 Mesa-libGL1 Mesa-dri",
    },
    "xvfb": {
        "debian": "xvfb xauth",
        "fedora": "xorg-x11-server-Xvfb",
        "arch": "xorg-server-xvfb",
        "suse": "xvfb-run",
    },
    # Debian's and Ubuntu's own Godot is too old.
    "godot": {"fedora": "godot", "arch": "godot", "darwin": "--cask godot"},
}


def pip(verb: str, *words: str) -> Command:
    """A bare `pip` may belong to another Python."""
    python = "python" if _is_this_python(shutil.which("python")) else sys.executable
    if not find_spec("pip") and shutil.which("uv"):
        return ["uv", "pip", verb, "--python", sys.executable, *words]
    return [python, "-m", "pip", verb, *["-y"] * (verb == "uninstall"), *words]


def install(part: str) -> list[Command]:
    """The system's command for "opengl", "xvfb" or "godot", if it has one."""
    for family in _families():
        if packages := _PACKAGES[part].get(family):
            words = f"{_INSTALLERS[family]} {packages}".split()
            return [words if shutil.which("sudo") else [word for word in words if word != "sudo"]]
    return []


def _families() -> list[str]:
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        return [release["ID"], *release.get("ID_LIKE", "").split()]
    return [sys.platform]


def _is_this_python(path: str | None) -> bool:
    """By its folder: every virtual environment's Python is a link to the same file."""
    if path is None or not os.path.samefile(os.path.dirname(path) or ".", os.path.dirname(sys.executable)):
        return False
    return os.path.samefile(path, sys.executable)
