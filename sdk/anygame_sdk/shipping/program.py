"""Builds a shipped folder into a program with PyInstaller, and zips it."""

from __future__ import annotations

import glob
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from anygame_sdk.names import unaccented
from anygame_sdk.play.game import Game
from anygame_sdk.play.shipped import GAME_FOLDER, SETTINGS
from anygame_sdk.shipping import Progress, ShipError
from anygame_sdk.shipping.children import LOG, PYTHON, run_child
from anygame_sdk.shipping.contents import CONTENTS
from anygame_sdk.shipping.folder import MAIN

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")

_USUAL_SECONDS = 40
_ONLY_LOAD = {"ANYGAME_SCREENSHOT": "unused.png", "ANYGAME_FRAMES": "0", "SDL_VIDEODRIVER": "dummy"}
#: Libraries mention these, and play never loads them. A game that imports one keeps it.
_UNUSED = (
    *("PIL.AvifImagePlugin", "PIL._avif", "PIL._imagingcms", "PIL._imagingtk", "PIL.ImageQt", "PIL.ImageTk"),
    *("PIL._imagingft", "numpy.f2py", "numpy.testing"),
    *("IPython", "OpenGL", "cffi", "cv2", "matplotlib", "onnxruntime", "psutil", "pytest", "scipy", "yaml"),
    *("charset_normalizer", "defusedxml", "pkg_resources", "readline", "setuptools", "tkinter", "torch"),
)
#: OpenSSL is only for games that may go online.
_OPENSSL = ("ssl", "_ssl", "_hashlib")
_ONLINE = {"urllib", "http", "smtplib", "socket", "hashlib"}
_PLAYING = {"pygame", "numpy", "PIL", "anygame_sdk", "moderngl", "onnxruntime"}


def program_name(game: Game) -> str:
    """Fit for a file on any system."""
    source = game.source
    stem = source.stem if source.stem not in ("main", "__main__") else source.parent.name
    return re.sub(r"[^\w-]+", "_", unaccented(stem), flags=re.ASCII).strip("_-")[:60] or "game"


def check_pyinstaller() -> None:
    if find_spec("PyInstaller") is None:
        raise ShipError("--exe needs PyInstaller. Install it with: pip install pyinstaller")


def build_program(
    shipped: Path, name: str, imports: Iterable[str], scratch: Path, progress: Progress
) -> Path:
    """Returns the program's folder, in `scratch`. The game stays plain files, so its `imports` are named."""
    imports = sorted(imports)
    libraries = {module.partition(".")[0] for module in imports}
    is_offline = libraries.isdisjoint(_ONLINE) and libraries - sys.stdlib_module_names <= _PLAYING
    unused = [each for each in (*_UNUSED, *_OPENSSL * is_offline) if each.partition(".")[0] not in libraries]
    data = [shipped / GAME_FOLDER, (shipped / SETTINGS).parent]
    places = {folder: folder.name for folder in data} | {
        file: file.parent.relative_to(shipped).as_posix()
        for file in (shipped / "anygame_sdk").rglob("*.*")
        if file.suffix != ".py"
    }
    (hooks := scratch / "hooks").mkdir()
    # It takes the place of the installed hook, which packs every look.
    (hooks / "hook-anygame_sdk.py").write_text(
        f"datas = {[(glob.escape(str(path)), place) for path, place in places.items()]!a}\n"
        f"hiddenimports = {imports!a}\n"
        'warn_on_missing_hiddenimports = False\nmodule_collection_mode = "pyz"\n',
        "utf-8",
    )
    arguments: list[str | Path] = [
        *PYTHON,
        "PyInstaller",
        shipped / MAIN,
        "--name",
        name,
        "--windowed",
        "--noupx",
    ]
    arguments += ["--additional-hooks-dir", hooks, *(f"--exclude-module={each}" for each in unused)]

    def tick(seconds: float) -> None:
        progress("Building the program", seconds / (seconds + _USUAL_SECONDS / 2))

    if (failure := run_child([*arguments, "--log-level=WARN"], scratch, tick, {})) is not None:
        raise ShipError(f"PyInstaller failed:\n{failure}")
    built = scratch / "dist" / name
    if SYSTEM == "macos":
        shutil.rmtree(built)
        built.mkdir()
        built.with_suffix(".app").rename(built / f"{name}.app")
    elif SYSTEM == "linux":  # a wheel's libraries are found where they lie, and not every unzip makes links
        for link in filter(Path.is_symlink, [*(built / "_internal").iterdir()]):
            link.unlink()
    warnings = [
        line for line in (scratch / LOG).read_text("utf-8", "replace").splitlines() if "not found" in line
    ]
    program = built / (f"{name}.app/Contents/MacOS/{name}" if SYSTEM == "macos" else name)
    if (failure := run_child([program], scratch, tick, _ONLY_LOAD)) is not None:
        said = "\n".join([failure, *warnings[:10]]).strip()
        raise ShipError(
            f"The program was built, but cannot load its look.\n{said}\nIf a library was not found, put its "
            "folder on PATH, as activating a conda environment does."
        )
    shutil.copyfile(shipped / CONTENTS, built / CONTENTS)
    return built


def write_zip(program: Path, archive: Path, progress: Progress) -> None:
    """With its folder at the top, and with the permissions and links that a program needs."""
    paths = sorted(path for path in program.rglob("*") if path.is_symlink() or path.is_file())
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as file:
        for count, path in enumerate(paths):
            progress("Zipping", count / len(paths))
            name = path.relative_to(program.parent).as_posix()
            if path.is_symlink():
                link = zipfile.ZipInfo(name)
                link.external_attr = path.lstat().st_mode << 16
                file.writestr(link, os.readlink(path))
            else:
                file.write(path, name)
