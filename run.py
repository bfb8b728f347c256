"""Runs the demo or the tests from a fresh clone, first installing what they need into `.venv*` folders.

python3 run.py demo [SAMPLE] [-o FOLDER]
python3 run.py test
python3 run.py install          # only makes .venv-test, which has the linters too
python3 run.py newest-python    # prints where the newest supported Python is
python3 run.py requirements     # prints those of the base install
"""

from __future__ import annotations

import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent
#: Extras that the main tests go without: one replaces pygame-ce, and the others need a GPU build of torch.
UNTESTED_EXTRAS = ("pygame", "gpu", "lpips")
#: Capture and play, and then enough to use every base dependency.
LOWEST_TESTS = (
    *("tests/sdk/capture", "tests/sdk/play", "tests/samples"),
    *("tests/sdk/sound/test_mixer.py", "tests/sdk/sound/test_games.py"),
    *("tests/field/test_install.py", "tests/field/test_main_path.py", "tests/field/test_help.py"),
    *("tests/sdk/test_video.py", "tests/server/test_team.py", "tests/server/test_operation.py"),
)
#: The newest Python for which the original pygame has wheels.
PYGAME_UNTIL = (3, 13)


class System(NamedTuple):
    """What decides which wheels fit."""

    name: str  # as `platform.system` has it
    machine: str  # what this Python was built for: x64, arm64 or another
    release: tuple[int, ...]  # of macOS, or of Linux's glibc. Empty if there is none, or it is not known
    python: tuple[int, int]


def this_system() -> System:
    name = platform.system()
    machine = sysconfig.get_platform()[4:] if name == "Windows" else platform.machine().lower()
    machine = {"amd64": "x64", "x86_64": "x64", "aarch64": "arm64"}.get(machine, machine)
    library, glibc = platform.libc_ver()
    release = platform.mac_ver()[0] if name == "Darwin" else glibc if library == "glibc" else ""
    numbers = tuple(map(int, re.findall("[0-9]+", release)[:2]))
    known = () if numbers == (10, 16) else numbers  # what any newer macOS tells an old build
    return System(name, machine if sys.maxsize > 2**32 else "32-bit", known, sys.version_info[:2])


def lacking_wheel(system: System) -> str | None:
    """Which dependency has no wheel there, and what to do. `.ci/wheels` holds this against the index."""
    name, machine, release, python = system
    if name not in ("Windows", "Darwin", "Linux") or machine not in ("x64", "arm64"):
        return f"av has no wheel for {machine} Python on {name}. Use a 64-bit one on Windows, macOS or Linux."
    if name == "Windows" and machine == "arm64":
        return "grpcio has no wheel for Windows' Arm Python. Use the x64 Python, which runs there too."
    if name == "Linux" and release < (2, 28):
        return "av or onnxruntime has no wheel for a Linux without glibc 2.28 or newer. Use a newer system."
    newest, where = int(supported_pythons()[-1][2:]), ""
    if name == "Darwin" and release and release[0] < (oldest := 14 if machine == "arm64" else 11):
        return f"av has no wheel for macOS {release[0]} on {machine}. Update to macOS {oldest} or newer."
    if name == "Darwin" and machine == "x64":
        newest, where = 12 if release and release[0] < 13 else 13, " on this Intel Mac"
    if python > (3, newest):
        return f"onnxruntime has no wheel for Python 3.{python[1]}{where}. Use Python 3.11 to 3.{newest}."
    return None


def require_wheels() -> None:
    """One line, in place of the pages that pip would print. `hatch_build.py` calls this too."""
    if (lack := lacking_wheel(this_system())) and not os.environ.get("ANYGAME_TRY_INSTALL"):
        sys.exit(f"anygame cannot be installed: {lack} (To try anyway, set ANYGAME_TRY_INSTALL=1.)")


def project() -> dict[str, Any]:
    import tomllib  # only after the check of Python's version

    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def lowest_versions(*extras: str) -> list[str]:
    """Each requirement of the base install and of `extras`, pinned to its lower bound."""
    wanted = project()["dependencies"] + [it for e in extras for it in project()["optional-dependencies"][e]]
    return [requirement.replace(">=", "==") for requirement in wanted]


def supported_pythons() -> list[str]:
    """The versions that the classifiers name, oldest first."""
    return re.findall(r"Python :: (3\.[0-9]+)", "\n".join(project()["classifiers"]))


def find_python(version: str) -> str | None:
    """A version such as 3.13: this Python, or one from PATH, pyenv, Windows' launcher or uv."""
    probe = ["-c", "import sys; print('%d.%d' % sys.version_info[:2], sys.executable)"]
    environment = os.environ | {"PYENV_VERSION": version, "PYTHONIOENCODING": "utf-8"}
    through_uv = ["uv", "run", "--no-project", "--offline", "--python", version, "python"]
    for command in ([sys.executable], [f"python{version}"], ["py", f"-{version}"], through_uv):
        if shutil.which(command[0]):
            done = subprocess.run([*command, *probe], env=environment, capture_output=True, encoding="utf-8")
            if done.stdout.startswith(f"{version} "):
                return done.stdout.strip().partition(" ")[2]
    if os.environ.get("CI"):
        sys.exit(f"CI tests on Python {version}. Install it.")
    print(f"Python {version} was not found, so it goes untested.", file=sys.stderr)
    return None


def environment(name: str, extras: str, *requirements: str, base: str = sys.executable) -> str:
    """The Python of a virtual environment that has this project, `extras` and `requirements` installed."""
    folder = ROOT / name
    python = str(folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    constraints, stamp = ROOT / "tests" / "constraints.txt", folder / "installed.txt"
    wanted = repr([ROOT, extras, requirements, project(), constraints.read_bytes()]).encode()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        if base == sys.executable:
            require_wheels()
        print(f"Installing anygame[{extras}] into {name} ...", flush=True)
        clear = [] if name == ".venv" else ["--clear"]  # a user may have installed more there
        run(base, "-m", "venv", *clear, str(folder))
        options = ("-q", "--no-compile", "-c", "tests/constraints.txt")  # most modules are never imported
        run(python, "-m", "pip", "install", *options, "-e", f".[{extras}]", *requirements)
        stamp.write_bytes(wanted)
    return python


def run(*command: str, cwd: Path = ROOT) -> None:
    if status := subprocess.call(command, cwd=cwd):
        sys.exit(status)


def demo(arguments: list[str]) -> None:
    has_pygame = any(ROOT.glob(".venv/**/site-packages/pygame-*.dist-info"))  # pygame-ce would overwrite it
    python = environment(".venv", ("pygame" if has_pygame else "pygame-ce") + ",gl" * ("kart" in arguments))
    run(python, "-m", "anygame_cli", "demo", *arguments, cwd=Path.cwd())
    activate = r".venv\Scripts\activate" if os.name == "nt" else "source .venv/bin/activate"
    print(f"To get the agr command, run this in anygame's folder: {activate}")
    if os.name == "nt":
        print("If PowerShell refuses, first run: Set-ExecutionPolicy -Scope Process RemoteSigned")


def test_the_lowest() -> subprocess.CompletedProcess[bytes]:
    """On the oldest Python and the lowest dependencies, with the other pygame and with no torch."""
    oldest = find_python(supported_pythons()[0])
    pins = lowest_versions("pygame") if oldest else []  # they have no wheels for a newer Python
    if not oldest and sys.version_info[:2] > PYGAME_UNTIL:
        return subprocess.CompletedProcess((), 0, b"Not run: pygame has no wheel for this Python.\n")
    python = environment(".venv-pygame", "pygame", "pytest", "pgzero", *pins, base=oldest or sys.executable)
    return subprocess.run([python, "-m", "pytest", "-q", *LOWEST_TESTS], cwd=ROOT, stdout=subprocess.PIPE)


def install() -> str:
    extras = [extra for extra in project()["optional-dependencies"] if extra not in UNTESTED_EXTRAS]
    return environment(".venv-test", ",".join(extras))


def test() -> None:
    with ThreadPoolExecutor() as pool:
        beside = pool.submit(test_the_lowest)
        status = subprocess.call([install(), "-m", "pytest", "-q", "-n2", "--dist=loadfile"], cwd=ROOT)
    print("On pygame and the lowest dependencies:", flush=True)
    sys.stdout.buffer.write(beside.result().stdout)
    sys.exit(status or beside.result().returncode)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit(f"anygame needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the running command's to handle
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # modules are compiled on first use, not on installing
    if arguments[:1] == ["demo"]:
        demo(arguments[1:])
    elif arguments == ["test"]:
        test()
    elif arguments == ["install"]:
        install()
    elif arguments == ["requirements"]:
        print(*project()["dependencies"], sep="\n")
    elif arguments == ["newest-python"]:
        print(find_python(supported_pythons()[-1]) or sys.executable)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
