"""Chooses which of the maker's files a shipped game carries."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from tempfile import gettempdir

from anygame_sdk.config import FILE_NAME
from anygame_sdk.game_code import is_game_code
from anygame_sdk.looks.art.values import FOLDER_NAME
from anygame_sdk.play import pgzero
from anygame_sdk.play.game import Game
from anygame_sdk.play.shipped import import_folder
from anygame_sdk.shipping import ShipError
from anygame_sdk.shipping.destination import LISTING
from anygame_sdk.shipping.imports import Code, called, follow, module_files
from anygame_sdk.shipping.private_files import SECRET, private_contents, private_name

MAX_FILES = 20_000
MAX_BYTES = 2 << 30

_PYTHON = (".py", ".pyw")
_LOADERS = ("import_module", "__import__", "spec_from_file_location", "run_path", "run_module", "exec")
_CACHES = ("__pycache__", ".ds_store", "thumbs.db", "desktop.ini")
#: Names that are left out unless the game's code has them.
_WORK = re.compile(
    r"\..*|build|dist|node_modules|tests?|agr-demo|agr-out|agents\.md|claude\.md|requirements.*\.txt|pyproject\.toml"
    r"|.*(~|\.(pyc|log|bak|orig|tmp|spec|lock|egg-info|ipynb|zip|7z|rar|tar|gz|apk|exe|dmg|mp4|mov|mkv|webm"
    r"|psd|xcf|kra|blend1?|ase|aseprite|pdf|docx?|xlsx?|pptx?|odt))"
)
_CROWDED = ("desktop", "downloads", "documents")


@dataclass
class GameFiles:
    """Paths are relative to `root`, with forward slashes."""

    root: Path
    start: str  # the script, or the module's file
    directory: str  # the working directory
    code: Code
    packed: dict[str, Path] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason. A folder stands for its files
    empty: list[str] = field(default_factory=list)  # folders that the game names, as for its saves
    notes: list[str] = field(default_factory=list)


def choose_files(
    game: Game, *, apart: Sequence[Path] = (), include: Sequence[str] = (), exclude: Sequence[str] = ()
) -> GameFiles:
    """The game's folder, less what is private or only its maker's.

    `apart` are the real paths of the output, and then of what ships as the look.
    """
    home, own = import_folder(game.source, game.module), game.source.parent
    is_installed = bool(game.module) and not is_game_code({"__name__": "", "__file__": str(game.source)})
    code = _code_of(game, home, is_installed)
    if apart and any(file.resolve().is_relative_to(apart[0]) for file in code.trees):
        raise ShipError(f"{apart[0]} holds the game's own code. Name a new folder, such as dist.")
    names, root = _Names(code), home
    if not is_installed:
        if names.lead_out_of(home) or home.parent in code.folders:
            root = home.parent
        nearest = (each for each in (game.folder, home.parent) if each in home.parents)
        root = min(root, next((each for each in nearest if names.lead_into(each, but=home)), root))
    is_used = game.folder == own or (game.folder == root and names.lead_into(root, but=home))
    start, directory = (path.relative_to(root) for path in (game.source, game.folder if is_used else home))
    files = GameFiles(root, start.as_posix(), directory.as_posix(), code)
    is_crowded = own.name.casefold() in _CROWDED or own in (Path.home(), Path(gettempdir()).resolve())
    is_crowded |= is_installed and own == home
    try:
        _Chooser(files, None if is_crowded else own, names, apart, include, exclude).choose()
    except OSError as error:
        raise ShipError(
            f"Cannot read {error.filename}: {error.strerror}. Mend it, or --exclude it."
        ) from None
    if names.loads_code and not is_installed:  # what it loads by name needs its libraries too
        scripts = (path for key, path in files.packed.items() if key.endswith(_PYTHON))
        files.code = follow(scripts, [home, *sorted(code.folders)])
    if any(called(node) == "Session" and "look=" in ast.unparse(node) for node in code.nodes()):
        files.notes.append("The look that the game gives its Session is not used. Give it to --look.")
    return files


def _code_of(game: Game, home: Path, is_installed: bool) -> Code:
    """What lies beside an installed package is a library, and no part of the game."""
    starts = [game.source, *(module_files(game.module.partition(":")[0], home) if game.module else ())]
    if is_installed:
        return follow(starts, [home], lambda module: f"{module}.".startswith(f"{game.package}."))
    code = follow(starts, [home])
    if any(getattr(node, "attr", "") == "path" and ast.unparse(node) == "sys.path" for node in code.nodes()):
        has = _Names(code).has
        inner = [path for path in home.iterdir() if has(path.name) and path.is_dir()]
        code = follow(starts, [home, *inner, home.parent])  # the usual additions to it
    if game.module is None and pgzero.lacks_import(game.source):
        code.outside.add("pgzero.runner")
    return code


class _Names:
    """What the strings in a game's code say about its files."""

    def __init__(self, code: Code) -> None:
        nodes = list(code.nodes())
        texts = (getattr(node, "value", None) for node in nodes if isinstance(node, ast.Constant))
        self._paths = {
            text.replace("\\", "/") for text in texts if isinstance(text, str) and 0 < len(text) < 200
        }
        self._parts = {part.casefold() for path in self._paths for part in path.split("/")}
        self.loads_code = any(called(node) in _LOADERS for node in nodes)

    def has(self, name: str) -> bool:
        """Whether a string holds the name of a file or folder, or a pattern for its type."""
        suffix = os.path.splitext(name)[1].casefold()
        return name.casefold() in self._parts or (bool(suffix) and f"*{suffix}" in self._parts)

    def uses(self, path: Path) -> bool:
        """As `has`, but a folder needs more than its name, since "Music" may only be a word in a menu."""
        if path.name.casefold() not in self._parts or not path.is_dir():
            return path.name.casefold() in self._parts
        if any(f"/{path.name}/".casefold() in f"/{each}".casefold() for each in self._paths):
            return True
        return any(self.uses(inner) for inner in path.iterdir() if not inner.is_symlink())

    def lead_into(self, folder: Path, but: Path) -> bool:
        """Whether they name something in `folder` that the game's own folder lacks."""
        firsts = {path.removeprefix("./").partition("/")[0] for path in self._paths} - {
            "",
            ".",
            "..",
            but.name,
        }
        return any(
            os.path.exists(folder / name) and not os.path.exists(but / name) and self.uses(folder / name)
            for name in firsts
        )

    def lead_out_of(self, folder: Path) -> bool:
        return any(path.startswith("../") and os.path.isfile(folder / path) for path in self._paths)


@dataclass
class _Chooser:
    files: GameFiles
    own: Path | None  # the folder in which everything is the game's. Elsewhere, only what it names is
    names: _Names
    apart: Sequence[Path]
    include: Sequence[str]
    exclude: Sequence[str]

    def choose(self) -> None:
        files, found, size = self.files, dict[str, Path](), 0
        for key, path in self._walk(files.root, is_used=False, above={files.root.resolve()}):
            found[key], size = path, size + path.stat().st_size
            if len(found) > MAX_FILES or size > MAX_BYTES:
                raise ShipError(
                    f"{files.root} is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 30} GB. Give "
                    "the game a folder of its own, or leave some out with --exclude."
                )
        for key, path in found.items():
            is_linked = path.stat().st_nlink > 1
            reason = (is_linked and self._private.get(_identity(path))) or private_contents(path)
            if reason and not (reason == SECRET and key in self.include):
                self._leave(key, path, reason)
            else:
                files.packed[key] = path
        for file in files.code.trees:
            if (key := self._key(file)) not in files.packed and not _matches(key, self.exclude):
                reason = next(why for out, why in files.left_out.items() if f"{key}/".startswith(f"{out}/"))
                raise ShipError(
                    f"The game needs {key}, which is left out: {reason}. Players can read all that is "
                    f"shipped. Mend that, or pack it as it is with --include {key}"
                )
        if files.start not in files.packed:
            raise ShipError(f"--exclude leaves out {files.start}, which starts the game.")

    def _walk(self, folder: Path, is_used: bool, above: set[Path]) -> Iterator[tuple[str, Path]]:
        for path in sorted(folder.iterdir()):
            key, real = self._key(path), Path(os.path.realpath(path))
            is_own = is_used or path in self._code or (self.own and path.is_relative_to(self.own))
            if path.name.casefold() in _CACHES or not (
                is_own or self._is_asked(key) or self.names.uses(path)
            ):
                continue
            if reason := "a link to itself" if real in above else self._reason(key, path, real):
                self._leave(key, path, reason)
            elif path.is_dir():
                is_whole = is_used or self.names.uses(path) or _matches(key, self.include)
                is_empty = True
                for found in self._walk(path, is_whole, above | {real}):
                    is_empty = False
                    yield found
                self.files.empty += [key] * (is_empty and is_whole)
            else:
                yield key, path

    def _reason(self, key: str, path: Path, real: Path) -> str:
        """Why a file or folder is left out, going by its name and place, or ""."""
        is_folder, name = path.is_dir(), path.name.casefold()
        if not (is_folder or path.is_file()):
            return "a broken link, or not a plain file"
        if _matches(key, self.exclude):
            return "--exclude"
        ours = set(self.files.root.resolve().parts)
        private = private_name([path.name, *(part for part in real.parts if part not in ours)])
        if private and not (private == SECRET and key in self.include):  # only its very name will do
            return private
        if real in self.apart or (is_folder and (path / LISTING).is_file()):
            return "shipped as the look" if real in self.apart[1:] else "a shipped game"
        if self._is_asked(key):
            return ""
        if not real.is_relative_to(self.files.root.resolve()):
            return "a link that leads out of the game's folder"
        if path in self._code:
            return ""
        if name in (FILE_NAME, FOLDER_NAME) and not self.names.has(name):
            return "read ahead, and not needed in play"
        if name.endswith(".look") or any((path / mark).exists() for mark in ("pyvenv.cfg", "conda-meta")):
            return "a Python environment" if is_folder else "a look that was not chosen"
        if name.endswith(_PYTHON) and not (self.names.loads_code or self.names.has(name)):
            return "the game does not import it"
        return "the game does not name it" if _WORK.fullmatch(name) and not self.names.has(name) else ""

    def _is_asked(self, key: str) -> bool:
        return _matches(key, self.include) or any(glob.startswith(f"{key}/") for glob in self.include)

    def _leave(self, key: str, path: Path, reason: str) -> None:
        self.files.left_out[key] = reason
        if (reason == SECRET or reason.startswith("a link that")) and self.names.has(path.name):
            self.files.notes.append(
                f"The game names {key}, which is left out: {reason}. To pack it, give --include {key}"
            )

    def _key(self, path: Path) -> str:
        return path.relative_to(self.files.root).as_posix()

    @cached_property
    def _private(self) -> dict[tuple[int, int], str]:
        """Why each file with a private name is left out, by device and inode, for its hard links."""
        named = (
            (self.files.root / key, why)
            for key, why in self.files.left_out.items()
            if private_name([Path(key).name])
        )
        return {
            _identity(file): why for path, why in named for file in (path, *path.rglob("*")) if file.is_file()
        }

    @cached_property
    def _code(self) -> set[Path]:
        """The files that the game imports, and their folders."""
        return {path for file in self.files.code.trees for path in (file, *file.parents)}


def _matches(key: str, globs: Sequence[str]) -> bool:
    """A glob matches a path, its last part, or a folder that it is in."""
    path = PurePosixPath(key)
    names = [name for each in (path, *path.parents[:-1]) for name in (str(each), each.name)]
    return any(name == glob or fnmatchcase(name, glob) for glob in globs for name in names)


def _identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino
