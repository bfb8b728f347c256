"""A Godot project, and the private copy of it that is played.

Godot writes into any project that it opens (`.godot/`, `.import`, `.uid`), so it never sees the real one.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from anygame_sdk.errors import CaptureError
from anygame_sdk.folders import cache_folder, config_folder
from anygame_sdk.lexicon import LEXICON
from anygame_sdk.messages import note
from anygame_sdk.private import private_folder, write_private
from anygame_sdk.sources.godot.engine import Engine
from anygame_sdk.sources.godot.rewriting import Line, rewrite

SAMPLES = {"godot_2d": "meadow", "godot_3d": "island"}
SETTINGS = "project.godot"
ADDON = "addons/anygame"

_PACKAGE = Path(__file__).parent
_STATE = ".godot"
_MANIFEST = f"{_STATE}/anygame.json"  # the size and date of each file that was copied and imported
_CONTENTS = f"{_STATE}/anygame-copy.json"  # the same for the copy's own files, before a game changes any
_NOT_FOR_GAMES = (".agr", ".look", ".mp4", ".part", ".pyc")
_TEXT = (".gd", ".tscn", ".tres", ".gdshader", ".godot")
_NOT_IMPORTED = (*_TEXT, ".toml", ".md", ".txt", ".json", ".cfg", ".uid", ".py")
_NEEDS_THE_EDITOR = re.compile(rb"\bclass_name\s|uid://")
_OWN_CHANCE = re.compile(rb"\brandomize\(\)|RandomNumberGenerator\.new\(\)")
_OWN_ITEMS = re.compile(rb"\bcanvas_item_create\(")

Listing = dict[str, list[int]]


@dataclass(frozen=True)
class Project:
    name: str
    folder: Path
    is_sample: bool = False
    args: tuple[str, ...] = ()  # for the game itself

    @property
    def source(self) -> Path:
        return self.folder / SETTINGS

    @property
    def config_files(self) -> list[Path]:
        return [self.folder / "agr.toml"]

    def check(self) -> None:
        """Refuse what the engine would fail on, or wait on with a dialog."""
        settings = self.source.read_text(encoding="utf-8-sig", errors="replace")
        if re.search(r"^config_version\s*=\s*[0-4]\s*$", settings, re.MULTILINE):
            raise CaptureError(f"{self.folder} is a Godot 3 project. Convert it by opening it in Godot 4.")
        if not re.search(r'^\s*run/main_scene\s*=\s*"[^"]', settings, re.MULTILINE):
            raise CaptureError(
                f"{self.source} names no main scene. Set one under Project Settings > Application > Run."
            )

    def scripts_with_own_chance(self) -> list[str]:
        """Those whose random numbers a seed does not settle."""
        return self._scripts_with(_OWN_CHANCE)

    def draws_without_nodes(self) -> bool:
        """Whether it makes canvas items straight in the RenderingServer."""
        return any(not name.startswith("addons/") for name in self._scripts_with(_OWN_ITEMS))

    def _scripts_with(self, pattern: re.Pattern[bytes]) -> list[str]:
        scripts = (name for name in _files(self.folder) if name.endswith(".gd"))
        return [name for name in scripts if pattern.search((self.folder / name).read_bytes())]


def find_project(name: str) -> Project | None:
    """The Godot project that `name` stands for, if any: a folder, its project.godot, or a sample."""
    path = Path(name).expanduser()
    folder = path.parent if path.name == SETTINGS else path
    if os.path.isfile(folder / SETTINGS):
        return Project(folder.resolve().name, folder.resolve())
    if (sample := name.lower().replace("-", "_")) in SAMPLES:
        return Project(sample, Path(str(files("anygame_samples"))) / "godot" / SAMPLES[sample], True)
    if path.suffix in (".tscn", ".gd") or (os.path.isdir(path) and any(path.glob("*.tscn"))):
        raise CaptureError(
            f"{name} is only a part of a Godot project. Give the folder that holds {SETTINGS}."
        )
    return None


def private_copy(project: Project, engine: Engine) -> Path:
    """A folder in the cache with the project as it is now, imported, and with the addon."""
    key = hashlib.sha256(os.fsencode(f"{project.folder} {engine}")).hexdigest()[:16]
    copy = cache_folder().absolute() / "godot" / key
    try:
        private_folder(copy.parent)
        keep_saves(project, copy)  # of a run that was killed
        listing, known = _listing(project.folder), _read_listing(copy / _MANIFEST)
        changed = [name for name in listing if known.get(name) != listing[name] or not (copy / name).exists()]
        if changed or listing != known:
            (copy / _CONTENTS).unlink(missing_ok=True)
            _update(project.folder, copy, changed, known.keys() - listing.keys(), afresh=not known)
            if _needs_import([copy / name for name in changed]):
                _import(copy, engine)
            (copy / _STATE).mkdir(exist_ok=True)
            write_private(copy / _MANIFEST, json.dumps(listing))
            _note_contents(copy)
        shutil.copytree(_addon(), copy / ADDON, dirs_exist_ok=True, copy_function=_copy_if_changed)
        _write_if_changed(copy / ADDON / "lexicon.json", json.dumps(LEXICON["godot"]).encode())
        (copy / ADDON / ".gdignore").touch()
    except OSError as error:
        raise CaptureError(
            f"Cannot copy {error.filename or project.folder} to {copy}: {error.strerror or error}. "
            "Godot plays a copy, to spare the project. Set ANYGAME_CACHE to a folder with room."
        ) from None
    return copy


def rewrite_scripts(project: Project, copy: Path, wanted: bool) -> list[Line]:
    """Have the copy's scripts report what they draw, or else put them back. Returns the lines that do."""
    try:
        names = [name for name in _files(project.folder) if name.endswith(".gd")]
        scripts = {name: (project.folder / name).read_bytes() for name in names}
        settings = project.source.read_text(encoding="utf-8-sig", errors="replace")
        rewritten, lines = rewrite(scripts, settings) if wanted else ({}, [])
        if sum(_write_if_changed(copy / name, rewritten.get(name, scripts[name])) for name in names):
            _note_contents(copy)
    except OSError as error:
        raise CaptureError(f"Cannot copy {error.filename} to {copy}: {error.strerror or error}.") from None
    return lines


def keep_saves(project: Project, copy: Path) -> None:
    """Copy what the game wrote to `res://`, such as an edited level, out of the cache, and say where to."""
    before = _read_listing(copy / _CONTENTS)
    saved = [name for name, stamp in _listing(copy).items() if before and stamp != before.get(name)]
    if saved := [name for name in saved if not name.startswith(f"{ADDON}/")]:
        private_folder(parent := config_folder() / "godot-saves")
        kept = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=parent))
        for name in saved:
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(copy / name, kept / name)
        note(f"What the game wrote to res:// is kept in {kept}. To use it, copy it into {project.folder}.")
    if saved or (not before and (copy / _MANIFEST).exists()):
        _note_contents(copy)


def _addon() -> Path:
    """A wheel carries it in this package, and a checkout beside it."""
    return _PACKAGE / "addon" if (_PACKAGE / "addon").is_dir() else _PACKAGE.parents[2] / "godot" / ADDON


def _files(folder: Path) -> Iterator[str]:
    """What a game can load, through links too. Godot ignores hidden files, and so do we."""
    seen = {os.path.realpath(cache_folder() / "godot")}
    for place, folders, names in os.walk(folder, followlinks=True):
        if os.path.realpath(place) in seen or "pyvenv.cfg" in names:
            folders.clear()
            continue
        seen.add(os.path.realpath(place))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(place, name)
            if (
                (name == ".gdignore" or not name.startswith("."))
                and path.suffix not in _NOT_FOR_GAMES
                and path.is_file()
            ):
                yield path.relative_to(folder).as_posix()


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _listing(folder: Path) -> Listing:
    return {name: _stamp(folder / name) for name in _files(folder)}


def _note_contents(copy: Path) -> None:
    write_private(copy / _CONTENTS, json.dumps(_listing(copy)))


def _read_listing(path: Path) -> Listing:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _update(folder: Path, copy: Path, changed: list[str], gone: set[str], afresh: bool) -> None:
    if afresh:  # new, or left half made
        shutil.rmtree(copy, ignore_errors=True)
        if (folder / _STATE).is_dir():  # what the editor has already imported, and a C# project's build
            skipped = shutil.ignore_patterns("editor", "shader_cache", "exported")
            shutil.copytree(folder / _STATE, copy / _STATE, ignore=skipped, copy_function=shutil.copyfile)
    elif (folder / _STATE / "mono").is_dir():
        shutil.copytree(folder / _STATE / "mono", copy / _STATE / "mono", dirs_exist_ok=True)
    (copy / _MANIFEST).unlink(missing_ok=True)
    for name in gone:
        (copy / name).unlink(missing_ok=True)
    for name in changed:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, copy / name)


def _copy_if_changed(source: str, target: str) -> None:
    _write_if_changed(Path(target), Path(source).read_bytes())


def _write_if_changed(target: Path, data: bytes) -> bool:
    """Another run of the same project may be reading it."""
    if changed := not target.exists() or target.read_bytes() != data:
        target.write_bytes(data)
    return changed


def _needs_import(paths: list[Path]) -> bool:
    """Only the editor converts assets, and lists named classes and UIDs."""
    return any(path.suffix not in _NOT_IMPORTED for path in paths) or any(
        _NEEDS_THE_EDITOR.search(path.read_bytes()) for path in paths if path.suffix in _TEXT
    )


def _import(copy: Path, engine: Engine) -> None:
    note("Importing the project's assets. This is done again only when they change.")
    command = [str(engine.path), "--headless", "--import", "--path", str(copy)]
    # The editor would open its language server and debugger to every user. A taken port keeps them shut.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command += ["--lsp-port", port, "--dap-port", port]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        last = "\n".join(done.stderr.decode(errors="replace").splitlines()[-10:])
        raise CaptureError(
            f"{engine} could not import the project. Check that it opens in the editor.\n{last}"
        )
