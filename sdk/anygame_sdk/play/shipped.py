"""Starts a shipped game: the preview, with no keys, no thread and nothing to read but what is beside it."""

from __future__ import annotations

import ast
import asyncio
import builtins
import json
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import is_dataclass, replace
from functools import partial
from pathlib import Path
from types import CoroutineType
from typing import TYPE_CHECKING, Any

from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError, LookError
from anygame_sdk.messages import Faults, warn
from anygame_sdk.play import current
from anygame_sdk.play.game import Game
from anygame_sdk.sources.pygame import import_pygame

if TYPE_CHECKING:
    from anygame_sdk.play.pipeline import FramePipeline

VERSION = 1
GAME_FOLDER = "game"
SETTINGS, TENSORS, PREPARED = "look/shipped.json", "look/look.npz", "look/prepared.dat"
#: Built-in names, for the `await`s that shipping writes into a game for a browser.
NEXT_FRAME, RESULT_OF = "agr_next_frame", "agr_result_of"

_surroundings = ExitStack()  # never left: the game's threads and exit functions outlast its script


def play(
    folder: str | Path, start: str, directory: str, module: str | None = None, empty: Sequence[str] = ()
) -> None:
    """Run the game that is shipped in `folder`.

    `start` is its script, or the file of its `module`. `directory` is its working directory, and `empty` are
    folders that it expects, which a zip or a build would lose. All are within `GAME_FOLDER`.
    """
    _begin(Path(folder).absolute(), start, directory, module, empty).run()


async def play_in_browser(
    folder: str | Path, start: str, directory: str, module: str | None = None, empty: Sequence[str] = ()
) -> None:
    """As `play`, for a game whose script may `await`."""
    game = _begin(Path(folder).absolute(), start, directory, module, empty)
    vars(builtins).update({NEXT_FRAME: partial(asyncio.sleep, 0, True), RESULT_OF: _result_of})
    code = compile(game.source.read_bytes(), game.source, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
    package = ".".join(game.source.parent.relative_to(game.import_folder).parts)
    if running := eval(code, {"__name__": "__main__", "__file__": str(game.source), "__package__": package}):
        await running


async def _result_of(value: Any) -> Any:
    return await value if isinstance(value, CoroutineType) else value


def game_in(root: Path, start: str, directory: str, module: str | None) -> Game:
    """The game whose files have been copied to `root`."""
    source = root / start
    return Game(module or source.stem, source, module, (), root / directory, import_folder(source, module))


def make_folders(root: Path, names: Sequence[str]) -> None:
    for name in names:
        with suppress(OSError):  # a game may lie where its player cannot write
            (root / name).mkdir(parents=True, exist_ok=True)


def import_folder(source: Path, module: str | None) -> Path:
    """The folder of a script, or the one that holds the outermost package of a `module`."""
    depth = module.partition(":")[0].count(".") + (source.name == "__main__.py") if module else 0
    return source.parents[depth]


def _begin(folder: Path, start: str, directory: str, module: str | None, empty: Sequence[str]) -> Game:
    if current.pipeline is None:  # else `agr record` or `agr preview` is running this
        try:
            current.start(pipeline := _pipeline(folder), _surroundings)
            pipeline.after_frame()
        except (AnygameError, ImportError, OSError, ValueError) as error:
            if "ANYGAME_SCREENSHOT" in os.environ:
                sys.exit(f"The game would be shown unstyled. {error}")
            warn(f"The game is shown unstyled. {error}")
    make_folders(folder / GAME_FOLDER, empty)
    game = replace(game_in(folder / GAME_FOLDER, start, directory, module), args=tuple(sys.argv[1:]))
    _surroundings.enter_context(game.surroundings())
    return game


def _pipeline(folder: Path) -> FramePipeline:
    import_pygame()
    import numpy as np

    from anygame_sdk.looks.casting.stored import stored_choices
    from anygame_sdk.looks.stored import assemble
    from anygame_sdk.play.local_styler import LocalStyler
    from anygame_sdk.play.pipeline import FramePipeline
    from anygame_sdk.play.preview import Preview

    class Styler(LocalStyler):
        def take_notes(self) -> list[str]:
            return []  # they are for the game's maker

    settings = json.loads((folder / SETTINGS).read_bytes())
    if settings["version"] != VERSION:
        raise LookError("Its look was written by another version of anygame. Ship it again.")
    with np.load(folder / TENSORS) as tensors:
        look = assemble(settings["look"], dict(tensors)).with_prepared((folder / PREPARED).read_bytes())
    config, faults = _filled(Config, settings["config"]), Faults()
    choices = settings["cast"] and stored_choices(settings["cast"])
    styler = Styler(
        look, config, threads=settings["threads"], live=True, prompt=settings["prompt"], choices=choices
    )
    pipeline = FramePipeline(config, faults)
    pipeline.quiet = True
    pipeline.show(Preview(styler, None, config, (), faults, keys=False, threads=False))
    if picture := os.environ.get("ANYGAME_SCREENSHOT"):
        _end_with_screenshot(pipeline, Path(picture).absolute(), int(os.environ.get("ANYGAME_FRAMES", 60)))
    return pipeline


def _filled(table: Any, values: dict[str, Any]) -> Any:
    """A Config, or one of its tables, from what `settings_in` made of it."""
    inner = {name: type(each) for name, each in vars(table()).items() if is_dataclass(each)}
    return table(**{name: _filled(inner[name], it) if name in inner else it for name, it in values.items()})


def _end_with_screenshot(pipeline: FramePipeline, file: Path, frames: int) -> None:
    """For checking a build where there is no screen. The exit status is 0 only if the game was styled.

    With no `frames`, the look is loaded and the game is not run.
    """
    from PIL import Image

    preview = pipeline.preview
    assert preview is not None

    def after_frame() -> None:
        preview.keep_screenshot = pipeline.frames >= frames - 2
        if pipeline.frames >= frames:
            if preview.screenshot:
                Image.fromarray(preview.screenshot()).save(file, "PNG")
            is_styled = preview.stats.styled or not frames
            os._exit(0 if is_styled and pipeline.active and not pipeline.faults.messages else 1)

    pipeline.after_frame = after_frame
