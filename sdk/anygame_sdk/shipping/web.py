"""Makes a game's copy give way to the browser in each frame, as pygbag needs. Every line keeps its number.

A `while` loop that shows frames or reads events awaits `next_frame` before each turn. Its function becomes
`async`, and so do that function's callers. Calls are matched to functions by name and number of arguments.
"""

from __future__ import annotations

import ast
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from pathlib import Path
from tokenize import detect_encoding
from typing import NamedTuple

from anygame_sdk.play.shipped import NEXT_FRAME, RESULT_OF
from anygame_sdk.shipping import ShipError
from anygame_sdk.shipping.imports import called

_PACING = (
    "display.flip",
    "display.update",
    "event.get",
    "event.poll",
    "event.wait",
    ".tick",
    ".tick_busy_loop",
)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.GeneratorExp, ast.ClassDef)
_FIX = (
    "A browser needs it to wait for each frame. Move the loop into a plain function that the script calls, "
    "or write it with `await asyncio.sleep(0)` as pygbag describes."
)


class _Scope(NamedTuple):
    file: Path
    node: ast.AST
    owner: ast.AST | None  # the class, if it is a method


def awaiting(trees: Mapping[Path, ast.Module], start: Path) -> dict[Path, bytes]:
    """The new text of each file that must change. Raises ShipError where Python allows no `await`."""
    game, edits = _Calls(trees, start), defaultdict[Path, list[tuple[int, int, str]]](list)

    if not game.waiting:
        raise ShipError(
            f"{start} has no `while` loop of its own that shows its frames, so it cannot be made to wait for "
            "a browser. Write one, or ship it without --web."
        )

    def surround(file: Path, node: ast.expr, before: str, after: str) -> None:
        edits[file] += [(node.lineno, node.col_offset, before)]
        edits[file] += [(node.end_lineno or 0, node.end_col_offset or 0, after)]

    for scope in game.waiting:
        file, node, _ = scope
        if isinstance(node, ast.FunctionDef):
            edits[file].append((node.lineno, node.col_offset, "async "))
        for inner in game.nodes[scope]:
            if game.is_frame_loop(scope, inner) and isinstance(inner, ast.While):
                surround(file, inner.test, f" await {NEXT_FRAME}() and (", ")")
            elif _runs_asyncio(inner) and isinstance(inner, ast.Call):
                surround(file, inner.func, "(await (", f" and {RESULT_OF})")
                surround(file, inner, "", ")")
            elif isinstance(inner, ast.Call) and game.must_wait(scope, inner):
                surround(file, inner, f"(await {RESULT_OF}(", "))")
    return {file: _edited(file, changes) for file, changes in edits.items()}


class _Calls:
    """Who calls whom in a game, and which scopes must be able to `await`."""

    def __init__(self, trees: Mapping[Path, ast.Module], start: Path) -> None:
        self.nodes: dict[_Scope, list[ast.AST]] = {}
        self._named = defaultdict[str, list[_Scope]](list)
        for file, tree in trees.items():
            self._read(_Scope(file, tree, None), is_run=file == start)
        self._pacing: set[_Scope] = set()
        while new := [
            s for s in self.nodes.keys() - self._pacing if any(self._paces(s, n) for n in self.nodes[s])
        ]:
            self._pacing.update(new)
        self.waiting: set[_Scope] = set()
        while new := [scope for scope in self.nodes if scope not in self.waiting and self._waits(scope)]:
            self.waiting.update(new)
        for scope in filter(self.waiting.__contains__, self.nodes):
            if obstacle := self._obstacle(scope, start):
                line = next(getattr(n, "lineno", 1) for n in self.nodes[scope] if self._waits_at(scope, n))
                raise ShipError(f"{scope.file}, line {line}: a loop of the game runs {obstacle}. {_FIX}")

    def is_frame_loop(self, scope: _Scope, node: ast.AST) -> bool:
        """One that awaits nothing yet."""
        inner = list(_within(node)) if isinstance(node, ast.While) else []
        return any(self._paces(scope, n) for n in inner) and not any(isinstance(n, ast.Await) for n in inner)

    def must_wait(self, scope: _Scope, node: ast.AST) -> bool:
        targets = self._targets(scope, node)
        return any(each in self.waiting and isinstance(each.node, ast.FunctionDef) for each in targets)

    def _read(self, scope: _Scope, is_run: bool) -> None:
        self.nodes[scope] = list(_within(scope.node, is_run))
        for node in self.nodes[scope]:
            if isinstance(node, _SCOPES):
                inner = _Scope(scope.file, node, scope.node if isinstance(scope.node, ast.ClassDef) else None)
                name = getattr(node, "name", "")
                if isinstance(node, ast.FunctionDef):
                    self._named[getattr(inner.owner, "name", name) if name == "__init__" else name].append(
                        inner
                    )
                self._read(inner, is_run)

    def _targets(self, scope: _Scope, node: ast.AST) -> list[_Scope]:
        if not isinstance(node, ast.Call):
            return []
        found = [each for each in self._named.get(called(node), ()) if _accepts(each, node)]
        if isinstance(node.func, ast.Name):
            return [
                each for each in found if each.owner is None or getattr(each.node, "name", "") == "__init__"
            ]
        return [] if ast.unparse(node.func).startswith(("pygame.", "asyncio.")) else found

    def _paces(self, scope: _Scope, node: ast.AST) -> bool:
        is_direct = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(_PACING)
        return is_direct or not self._pacing.isdisjoint(self._targets(scope, node))

    def _waits(self, scope: _Scope) -> bool:
        return any(self._waits_at(scope, node) for node in self.nodes[scope])

    def _waits_at(self, scope: _Scope, node: ast.AST) -> bool:
        return _runs_asyncio(node) or self.is_frame_loop(scope, node) or self.must_wait(scope, node)

    def _obstacle(self, scope: _Scope, start: Path) -> str:
        node = scope.node
        if isinstance(node, ast.AsyncFunctionDef) or (isinstance(node, ast.Module) and scope.file == start):
            return ""
        if not isinstance(node, ast.FunctionDef):
            return (
                "as this file is imported" if isinstance(node, ast.Module | ast.ClassDef) else "in a callback"
            )
        if node.name.startswith("__") and node.name.endswith("__"):
            return f"within {node.name}"
        if any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in self.nodes[scope]):
            return f"in the generator {node.name}"
        if {*map(ast.unparse, node.decorator_list)} - {"staticmethod", "classmethod"}:
            return f"in {node.name}, which has a decorator"
        return f"in {node.name}, which is used as a callback" if self._is_passed(node.name) else ""

    def _is_passed(self, name: str) -> bool:
        """Whether a function is handed on uncalled. A name that a variable has too says nothing."""
        nodes = [node for nodes in self.nodes.values() for node in nodes]
        spared = {id(getattr(node, "func", None)) for node in nodes}
        spared |= {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        uses = [
            node for node in nodes if name in (getattr(node, field, None) for field in ("id", "attr", "arg"))
        ]
        is_variable = any(not isinstance(getattr(use, "ctx", None), ast.Load) for use in uses)
        return not is_variable and any(id(use) not in spared for use in uses)


def _within(node: ast.AST, is_run: bool = True) -> Iterator[ast.AST]:
    """The nodes of one scope, outermost first. A file that is only imported skips its `__main__` block."""
    for inner in ast.iter_child_nodes(node):
        if is_run or not (isinstance(inner, ast.If) and ast.unparse(inner.test) == "__name__ == '__main__'"):
            yield inner
            if not isinstance(inner, _SCOPES):
                yield from _within(inner, is_run)


def _accepts(scope: _Scope, call: ast.Call) -> bool:
    """Whether the number of arguments suits, with or without `self`."""
    assert isinstance(scope.node, ast.FunctionDef)
    taken = scope.node.args
    if taken.vararg or taken.kwarg or call.keywords or any(isinstance(a, ast.Starred) for a in call.args):
        return True
    most = len(taken.posonlyargs) + len(taken.args)
    is_bound = scope.owner is not None and "staticmethod" not in map(ast.unparse, scope.node.decorator_list)
    has_self = [getattr(each, "id", "") for each in call.args[:1]] == ["self"]
    counts = {len(call.args) + is_bound, len(call.args) + (is_bound and not has_self)}
    return any(most - len(taken.defaults) <= count <= most for count in counts)


def _runs_asyncio(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "asyncio.run"


def _edited(file: Path, insertions: list[tuple[int, int, str]]) -> bytes:
    """Columns count UTF-8's bytes. Of two insertions at one place, the earlier ends up first."""
    data = file.read_bytes()
    lines = decode_source(data).encode().split(b"\n")
    for line, column, text in sorted(insertions, key=lambda each: each[:2])[::-1]:
        lines[line - 1] = lines[line - 1][:column] + text.encode() + lines[line - 1][column:]
    return b"\n".join(lines).decode().encode(detect_encoding(io.BytesIO(data).readline)[0])
