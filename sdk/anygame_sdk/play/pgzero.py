"""Pygame Zero scripts that import nothing of it, and are meant for `pgzrun game.py`."""

from __future__ import annotations

import ast
import importlib
import sys
from pathlib import Path
from types import ModuleType

from anygame_sdk.errors import CaptureError

_GIVEN = {"screen", "keyboard", "Actor"}  # among the names that Pygame Zero puts into a script


def lacks_import(script: Path) -> bool:
    """Whether it defines `draw`, has no loop and no `pgzrun`, and uses a name that only Pygame Zero gives."""
    try:
        tree = ast.parse(script.read_bytes())
    except (SyntaxError, ValueError):  # running it will say so
        return False
    if not any(isinstance(node, ast.FunctionDef) and node.name == "draw" for node in tree.body):
        return False
    used, defined = set[str](), set[str]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name)
    return "pgzrun" not in defined and bool(used & _GIVEN - defined) and not ("draw" in used or _shows(tree))


def run(script: Path) -> None:
    """As `pgzrun` does, without its restart in another Python on macOS."""
    try:
        runner = importlib.import_module("pgzero.runner")
    except ModuleNotFoundError as error:
        raise CaptureError(
            f"{script.name} is a Pygame Zero game, but this Python lacks {error.name}. "
            "Install it with: pip install --no-deps pgzero"
        ) from None
    module = sys.modules[script.stem] = ModuleType(script.stem)
    module.__file__ = str(script)
    runner.prepare_mod(module)
    module.__name__, module.__file__ = script.stem, str(script)  # it has copied in those of its own module
    exec(compile(script.read_bytes(), script, "exec", dont_inherit=True), vars(module))
    runner.run_mod(module)


def _shows(tree: ast.Module) -> bool:
    """Whether it uses `pygame.display.flip` or `update`, as a game with its own loop does."""
    return any(
        isinstance(node, ast.Attribute)
        and node.attr in ("flip", "update")
        and ast.unparse(node.value).endswith("display")
        for node in ast.walk(tree)
    )
