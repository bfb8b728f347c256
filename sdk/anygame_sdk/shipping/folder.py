"""Lays a pygame game out as a folder that plays with only its `requirements.txt`."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Mapping
from importlib.metadata import packages_distributions
from pathlib import Path

from anygame_sdk.play.game import Game
from anygame_sdk.play.shipped import GAME_FOLDER
from anygame_sdk.shipping.game_files import GameFiles
from anygame_sdk.shipping.imports import Code
from anygame_sdk.shipping.sdk_files import sdk_files

MAIN, REQUIREMENTS = "main.py", "requirements.txt"

_MAIN = '''\
"""Plays the game in its look. It needs Python 3.11 or later, and: pip install -r requirements.txt"""

import os

from anygame_sdk.play.shipped import play

if __name__ == "__main__":
    play(os.path.dirname(__file__), {arguments})
'''
#: pygbag fetches the packages that this file lists and imports.
_WEB_MAIN = '''\
# /// script
# dependencies = {requirements}
# ///
"""Plays the game in its look, in a browser. Build the page with: pygbag --build ."""

import asyncio
import os

import numpy
import PIL
import pygame

from anygame_sdk.play.shipped import play_in_browser

FOLDER = os.path.dirname(os.path.abspath(__file__))


async def main():
    await play_in_browser(FOLDER, {arguments})


asyncio.run(main())
'''


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    """Their contents only, so that no link or permission goes along."""
    for key, file in files.items():
        (folder / key).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / key)


def lay_out(
    game: Game, files: GameFiles, sdk: Code, requirements: list[str], folder: Path, web: bool
) -> None:
    """All but the look."""
    copy_files(files.packed, folder / GAME_FOLDER)
    copy_files(sdk_files(sdk), folder)
    arguments = ", ".join(map(ascii, filter(None, (files.start, files.directory, game.module))))
    arguments += f", empty={files.empty!a}" if files.empty else ""
    listed = str(requirements).replace("'", '"')
    main = (_WEB_MAIN if web else _MAIN).format(arguments=arguments, requirements=listed)
    (folder / MAIN).write_text(main, "utf-8")
    (folder / REQUIREMENTS).write_text("\n".join(requirements) + "\n", "utf-8")


def requirements_of(files: GameFiles, is_3d: bool) -> tuple[list[str], list[str]]:
    """The packages to install, and the modules that the game imports but this Python has in no package."""
    packages = packages_distributions()
    own = {part.removesuffix(".py") for key in files.packed for part in key.split("/")}
    modules = files.code.libraries - sys.stdlib_module_names - own - {"anygame_sdk", "__main__"}
    modules |= {"moderngl", "onnxruntime"} if is_3d else set()  # NumPy alone is too slow for a moving camera
    is_ce = "pygame-ce" in _names(packages, "pygame") and "pgzero" not in modules  # which brings the other
    found = ["pygame-ce" if is_ce else "pygame", "numpy", "pillow"]
    found += sorted(name for module in modules - {"pygame"} for name in _names(packages, module)[:1])
    return [*dict.fromkeys(found)], sorted(modules - packages.keys())


def _names(packages: Mapping[str, list[str]], module: str) -> list[str]:
    return [name.lower().replace("_", "-") for name in packages.get(module, ())]
