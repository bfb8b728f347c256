"""Finding a game from what the user typed, and starting it as Python would."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import importlib.machinery
import importlib.util
import inspect
import itertools
import os
import re
import runpy
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from anygame_sdk.config import FILE_NAME
from anygame_sdk.errors import CaptureError
from anygame_sdk.play import pgzero

SAMPLES = ("tower_defense", "survivor", "kart", "crowd_runner")

_MAX_SOURCES = 200  # files searched for the paths of assets
_MAX_SOURCE_BYTES = 1 << 20
_ASSET = re.compile(r"\.(png|jpe?g|gif|bmp|webp|svg|wav|ogg|mp3|ttf|otf|tmx|json|csv|txt)$", re.IGNORECASE)


@dataclass(frozen=True)
class Game:
    name: str  # what clips call it
    source: Path  # its script, or its module's file
    module: str | None  # "package.module" or "package.module:function"; None for a script
    args: tuple[str, ...]
    folder: Path  # its working directory
    import_folder: Path  # sys.path[0]

    @property
    def package(self) -> str:
        """The top-level package whose code counts as the game's even when installed."""
        name = (self.module or "").partition(":")[0]
        return name if name.startswith("pygame.") else name.partition(".")[0]

    @property
    def is_sample(self) -> bool:
        return self.module in [f"anygame_samples.{sample}" for sample in SAMPLES]

    @property
    def config_files(self) -> list[Path]:
        """Where its `agr.toml` may be: beside the game, else in its working directory."""
        folders = [self.source.parent] if self.is_sample else [self.source.parent, self.folder]
        return [folder / FILE_NAME for folder in folders]

    @contextlib.contextmanager
    def surroundings(self) -> Iterator[None]:
        """The working directory, arguments and import path that `python game.py` would have."""
        argv, path = sys.argv, sys.path[:]
        sys.argv = [str(self.source), *self.args]
        sys.path.insert(0, str(self.import_folder))
        # The game's own queue.py must win over the library module of that name that we happen to have loaded.
        names = {file.stem for file in self.import_folder.glob("*.py")} - {
            "__main__",
            *sys.builtin_module_names,
        }
        shadowed = {name: sys.modules.pop(name) for name in names & sys.modules.keys()}
        gc.freeze()  # nothing is the game's yet, and walking our objects would cost a collection 20 ms
        try:
            with contextlib.chdir(self.folder):
                yield
        finally:
            gc.unfreeze()
            sys.argv, sys.path[:] = argv, path
            sys.modules.update(shadowed)

    def run(self) -> None:
        if self.module is None and pgzero.lacks_import(self.source):
            pgzero.run(self.source)
        elif self.module is None:
            runpy.run_path(str(self.source), run_name="__main__")
        elif ":" not in self.module:
            runpy.run_module(self.module, run_name="__main__", alter_sys=True)
        else:
            module, _, name = self.module.partition(":")
            function = getattr(importlib.import_module(module), name, None)
            if not callable(function):
                raise CaptureError(f"{module} has no function '{name}'. Name the one that starts the game.")
            if inspect.iscoroutine(result := function()):
                asyncio.run(result)


def find_game(name: str, args: Sequence[str] = ()) -> Game:
    """The game that `name` stands for: a script, a folder with a main.py, or a sample."""
    path = Path(name).expanduser()
    sample = name.lower().replace("-", "_")
    scripts = [path, path / "main.py", path / "__main__.py", path / "src" / "main.py"]
    script = next((script.resolve() for script in scripts if os.path.isfile(script)), None)
    if sample in SAMPLES and not path.is_file():
        module = f"anygame_samples.{sample}"
        return Game(sample, _module_file(module), module, tuple(args), Path.cwd(), Path.cwd())
    if script is None:
        raise CaptureError(
            f"There is no game at {name}. Give a Python script, -m MODULE, a Godot project's folder, or a "
            f"sample: {', '.join(SAMPLES)}."
        )
    if script.suffix.lower() not in (".py", ".pyw", ".pyz", ""):
        raise CaptureError(f"{name} is not a Python script. Give the .py file that starts the game.")
    paths = _quoted_paths(script)
    uses_assets = any(_ASSET.search(path) for path in paths)
    usual = [script.parent, Path.cwd()] if uses_assets else [Path.cwd(), script.parent]
    return Game(
        script.stem,
        script,
        None,
        tuple(args),
        _best_folder([*usual, script.parent.parent], paths),
        script.parent,
    )


def find_module(module: str, args: Sequence[str] = ()) -> Game:
    """The game that `python -m module` would run, or `module:function`."""
    source = _module_file(module.partition(":")[0])
    folders = (
        [Path.cwd()] if module.startswith(("pygame.", "anygame_samples.")) else [Path.cwd(), source.parent]
    )
    return Game(module, source, module, tuple(args), _best_folder(folders, _quoted_paths(source)), Path.cwd())


def _module_file(module: str) -> Path:
    """Find a module without running its packages, whose code must not start before capture does."""
    top, *parts = module.split(".")
    sys.path.insert(0, os.getcwd())
    try:
        spec = importlib.util.find_spec(top) if top.isidentifier() else None
    finally:
        del sys.path[0]
    for part in parts:
        folders = spec.submodule_search_locations if spec else None
        spec = importlib.machinery.PathFinder.find_spec(part, list(folders)) if folders else None
    if spec is None:
        advice = "Give a script without -m." if module.endswith(".py") else "Check its name, and install it."
        raise CaptureError(f"There is no module named '{module}' in this Python ({sys.executable}). {advice}")
    if spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations)), "__main__.py")
    return Path(spec.origin or module)


def _quoted_paths(source: Path) -> set[str]:
    """The strings in a game's code that could be relative paths, with `"a", "b"` also read as "a/b"."""
    nearby = itertools.chain([source], source.parent.glob("*.py"), source.parent.glob("*/*.py"))
    paths: set[str] = set()
    for file in itertools.islice(nearby, _MAX_SOURCES):
        with contextlib.suppress(OSError), file.open(encoding="utf-8", errors="replace") as stream:
            text = stream.read(_MAX_SOURCE_BYTES)
            joined = re.sub(r"""['"] ?[,/] ?f?['"]""", "/", text)
            paths.update(re.findall(r"""['"]([\w.{][\w ./{}-]{1,120})['"]""", text + joined))
    return {path for path in paths if path.strip("./")}


def _best_folder(folders: list[Path], paths: set[str]) -> Path:
    """The first of the folders from which most of `paths` lead somewhere."""
    places = paths | {os.path.dirname(path) for path in paths if os.path.dirname(path).strip("./")}
    places = {place for place in places if not place.endswith(".py")}
    return max(folders, key=lambda folder: sum(_is_asset(folder / place) for place in places))


def _is_asset(path: Path) -> bool:
    return os.path.isfile(path) or (os.path.isdir(path) and not any(path.glob("*.py")))
