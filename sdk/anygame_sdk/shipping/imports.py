"""Follows the imports of Python files, without running them."""

from __future__ import annotations

import ast
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from anygame_sdk.shipping import ShipError


@dataclass
class Code:
    """Some files and all that they import."""

    trees: dict[Path, ast.Module] = field(default_factory=dict)
    #: Imports that are not among them. `from a import b` gives both `a` and `a.b`.
    outside: set[str] = field(default_factory=set)
    folders: set[Path] = field(default_factory=set)  # those in which an import was found

    @property
    def libraries(self) -> set[str]:
        return {name.partition(".")[0] for name in self.outside}

    def nodes(self) -> Iterator[ast.AST]:
        return (node for tree in self.trees.values() for node in ast.walk(tree))


def follow(
    files: Iterable[Path], folders: Sequence[Path], wanted: Callable[[str], bool] = lambda module: True
) -> Code:
    """`files`, and the `wanted` modules in `folders` that they import anywhere, even within a function."""
    code, waiting, find = Code(), list(files), cache(module_files)
    while waiting:
        if (file := waiting.pop()) in code.trees:
            continue
        code.trees[file] = parse(file)
        for level, name in _imports(code.trees[file]):
            if level:
                home = file.parents[level - 1]
                folder = next((folder for folder in folders if home.is_relative_to(folder)), home)
                name = ".".join([*home.relative_to(folder).parts, name]).strip(".")
            if holder := next((folder for folder in folders if wanted(name) and find(name, folder)), None):
                waiting += find(name, holder)
                code.folders.add(holder)
            elif not level:
                code.outside.add(name)
    return code


def parse(file: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # running it gives them
            return ast.parse(file.read_bytes(), str(file))
    except (SyntaxError, ValueError) as error:
        raise ShipError(f"{file} is not valid Python: {error}. Mend it, or remove it.") from None
    except OSError as error:
        raise ShipError(f"Cannot read {file}: {error.strerror}.") from None


def module_files(name: str, folder: Path) -> list[Path]:
    """What importing `name` from `folder` runs: each package on the way, and the module."""
    found = []
    for part in name.split("."):
        folder /= part
        module = Path(f"{folder}.py")
        is_folder = folder.is_dir() and _is_spelled_so(folder)
        if is_folder and (folder / "__init__.py").is_file():
            found.append(folder / "__init__.py")
        elif module.is_file() and _is_spelled_so(module):
            found.append(module)
        if not is_folder:
            break
    return found


def _is_spelled_so(path: Path) -> bool:
    """The disks of Windows and macOS find choices.py for the class `Choices`, and Python does not."""
    return not path.name or path.name in os.listdir(path.parent)


def called(node: ast.AST) -> str:
    """The name of what a call calls, without what comes before its dot. Any other node gives ""."""
    target = getattr(node, "func", None)
    return getattr(target, "id", "") or getattr(target, "attr", "")


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each with its number of leading dots."""
    waiting: list[ast.AST] = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                waiting += node.orelse
            case ast.Import():
                yield from ((0, alias.name) for alias in node.names)
            case ast.ImportFrom():
                names = [f"{node.module or ''}.{alias.name}" for alias in node.names if alias.name != "*"]
                yield from ((node.level, name.strip(".")) for name in (node.module or "", *names))
            case ast.Assign(value=ast.Call(func=ast.Name(id="on_demand"), keywords=modules)):
                yield from ((1, str(getattr(each.value, "value", ""))) for each in modules)
            case _:
                waiting += (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr))
