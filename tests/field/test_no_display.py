"""OpenGL on a machine with no display. The real loader is pointed at files that are not there."""

import sys

import pytest

from anygame_sdk import open_clip
from support.opengl import require_opengl
from support.playing import ENVIRONMENT, agr

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux draws through EGL")
require_opengl()


def record_the_kart(folder, **variables):
    environment = {k: v for k, v in ENVIRONMENT.items() if "DISPLAY" not in k and not k.startswith("SDL_")}
    options = ["-o", "a.agr", "--headless", "--seed", 1, "--frames", 2]
    return agr(folder, "record", "kart", *options, env=environment | variables)


def test_with_egl_a_3d_game_records(tmp_path):
    done = record_the_kart(tmp_path)
    assert done.returncode == 0, done.stderr
    with open_clip(tmp_path / "a.agr") as clip:
        assert len(clip) == 2 and clip[1].passes["instance"].any()


@pytest.mark.parametrize("absent", ["GLCONTEXT_LINUX_LIBEGL", "__EGL_VENDOR_LIBRARY_FILENAMES"])
def test_without_egl_or_its_driver_the_packages_are_named(tmp_path, absent):
    done = record_the_kart(tmp_path, **{absent: str(tmp_path / "absent")})
    assert done.returncode == 1 and not (tmp_path / "a.agr").exists()
    assert "install libegl1 libgl1 libgl1-mesa-dri" in done.stderr and "Traceback" not in done.stderr
