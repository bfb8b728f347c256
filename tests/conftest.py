import gc
import os
import site
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# Tests run side by side, where more threads only spin. With no thread of its own, llvmpipe cannot race.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("LP_NUM_THREADS", "0")
# Container images often turn bytecode off, and each of hundreds of child processes would compile its imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def home_at(folder):
    """The variables that move a home folder, and what programs keep in one, on every system."""
    places = {
        "": ("HOME", "USERPROFILE"),
        "config": ("ANYGAME_CONFIG", "XDG_CONFIG_HOME", "APPDATA", "WIN_PD_OVERRIDE_APPDATA"),
        "data": ("XDG_DATA_HOME", "XDG_STATE_HOME", "LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"),
        "cache": ("ANYGAME_CACHE",),
    }
    return {name: str(Path(folder, place)) for place, names in places.items() for name in names}


# Set on import, for fixtures of a wider scope and for modules that copy the environment. Tests share other
# programs' caches, so that Mesa compiles each shader once, and the checkout keeps what the hub sent.
HOME = TemporaryDirectory(prefix="anygame-tests-", ignore_cleanup_errors=True)
HUB = Path(__file__).parents[1] / ".hub_cache"
os.environ.setdefault("PYTHONUSERBASE", site.getuserbase())
os.environ.update(home_at(HOME.name), XDG_CACHE_HOME=HOME.name, HF_HOME=str(HUB))

if not find_spec("diffusers"):  # these import the `diffusion` extra at their tops
    collect_ignore = [
        *("server/framediffuser", "server/training", "server/restyler/training"),
        *(f"server/restyler/test_{name}.py" for name in ("checks", "h3", "vace")),
    ]


def pytest_addoption(parser):
    parser.addoption("--regenerate", action="store_true", help="Write the reference pictures anew.")


def pytest_unconfigure():
    HOME.cleanup()


@pytest.fixture(scope="session")
def tiny_settings(tmp_path_factory):
    """The settings that run a backend on a tiny model, which is saved once."""

    @cache
    def settings(backend):
        pytest.importorskip("diffusers")
        return import_module(f"support.tiny_{backend}").settings(tmp_path_factory.mktemp(backend))

    return lambda backend: dict(settings(backend))


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright.sync_api")
    from support.chromium import chromium, find_chromium

    if not find_chromium():
        pytest.skip("Chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Each test starts with no accepted licence, saved server or unfinished work."""
    for name, value in home_at(tmp_path_factory.mktemp("home")).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(autouse=True)
def usual_collector():
    """A server in this process raises the collector's threshold, which a game's process never sees."""
    threshold = gc.get_threshold()
    yield
    gc.set_threshold(*threshold)
