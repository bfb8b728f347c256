"""Telling, from a game's source, a reading of the clock that decides when a loop ends."""

from __future__ import annotations

import ast
import functools
import linecache
import warnings
from types import FrameType


def checks_deadline(frame: FrameType) -> bool:
    """Whether the line that reads the clock is such a check, or is in a function that such a check calls."""
    callers = [frame, frame.f_back] if frame.f_back else [frame]
    return any(caller.f_lineno in _deadline_lines(caller.f_code.co_filename) for caller in callers)


@functools.cache
def _deadline_lines(file: str) -> set[int]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python has already given them
            tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError, RecursionError):
        return set()
    checks: list[ast.AST] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise):
            checks.append(node.test)
        elif isinstance(node, ast.While | ast.For):
            tests = [node.test] if isinstance(node, ast.While) else []
            tests += [
                line.test
                for line in node.body
                if isinstance(line, ast.If) and isinstance(line.body[-1], ast.Break | ast.Return)
            ]
            tested = set().union(*map(_names, tests))
            checks += tests
            checks += [
                line
                for line in node.body
                if isinstance(line, ast.Assign) and tested & _names(line.targets[0])
            ]
    return {part.lineno for check in checks for part in ast.walk(check) if isinstance(part, ast.Call)}


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
