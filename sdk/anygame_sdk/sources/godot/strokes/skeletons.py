"""A function of GDScript as Python code that reads the same variables, within the same loops.

Capture learns what a pygame game's line is about from its bytecode. A skeleton lets it read GDScript in the
same way. It holds nothing but names, and it is compiled but never run.
"""

from __future__ import annotations

import dis
import keyword
import re
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from anygame_sdk.sources.godot.gdscript import Statement
from anygame_sdk.sources.godot.rewriting import Line, is_count, is_element

_CHAIN = re.compile(
    r'(?<![\w."])([^\W\d]\w*)((?:\.[^\W\d]\w*|\[\s*&?"\w+"\s*\]|\[\s*[^\W\d]\w*\s*\])*)(\()?', re.A
)
_STEP = re.compile(r'\.(\w+)|\[\s*&?"(\w+)|\[\s*(\w+)')
_ASSIGNMENT = re.compile(r"(?:var\s+(\w+)[^=]*|(\w+)\s*[-+*/]?)=(?!=)(.*)", re.S)
_LOOP = re.compile(r"for\s+(\w+).*?\sin\s(.*)", re.S)
_WORDS = {"true", "false", "null", "and", "or", "not", "if", "else", "in", "is", "as", "func"}
_MAX_LOOPS = 8


@dataclass(slots=True)
class Skeleton:
    """As much of a frame as `Owners.find` reads."""

    f_code: CodeType
    f_lasti: int
    f_locals: dict[str, Any]
    f_globals: dict[str, Any]
    f_back: Skeleton | None = None


def of_function(line: Line) -> dict[int, tuple[CodeType, int]]:
    """The code of the function that `line` is in, and the offset of each statement's call, by its start."""
    body: list[str] = []
    calls: dict[int, int] = {}  # each statement's place in `body`
    loops: list[tuple[Statement, int]] = []  # those that are open, and their places
    literals: set[str] = set()  # variables that hold a list which is written out
    for statement in line.body:
        code = statement.code
        loops = [loop for loop in loops if loop[0].start in statement.blocks]
        indent, element = " " * len(loops), is_element(code)
        counters = {_LOOP.findall(head.code)[0][0]: place for head, place in loops if is_count(head.code)}
        if loop := _LOOP.match(code):
            source = loop[2].strip()
            is_few = source.startswith("[") or source in literals  # as the two sides of a body are
            if len(loops) < (1 if is_few else _MAX_LOOPS):
                counted = ["range"] * (is_few and not _reads(source)[2:]) or _counted(code)
                loops.append((statement, len(body)))
                body += f"{indent}for {plain(loop[1])} in {_reads(source, *counted)}:", f"{indent} pass"
        elif element and list(counters) == [element[3]]:  # as if it went over the things
            place = counters[element[3]]
            if "range" in body[place]:
                head = body[place].partition("for ")[0]
                body[place] = f"{head}for {plain(element[1])} in {_reads(element[2])}:"
        elif assigned := _ASSIGNMENT.match(code):
            name = assigned[1] or assigned[2]
            literals |= {name} if re.match(r"\s*\[\s*[-\d]", assigned[3]) else set()
            body.append(f"{indent}{plain(name)} = {_reads(assigned[3], assigned[2] or '')}")
        if "(" in code:
            callee, _, arguments = code.partition("(")
            receiver, _, method = callee.rpartition(".")
            receiver = "" if method.startswith("draw_") else receiver
            calls[statement.start] = len(body)
            body.append(f"{' ' * len(loops)}draw(surface, {_reads(f'{receiver}, {arguments}')})")
    function = line.statement.function
    assert function is not None
    parameters = ["self"] * (not function.is_static) + [plain(name) for name in function.parameters]
    made, offsets = _compiled(line.holder, function.name, parameters, body)
    return {start: (made, offsets[place]) for start, place in calls.items()}


def compiled(holder: str, function: str, body: list[str]) -> tuple[CodeType, int]:
    """A method's code, and the offset of the call in its last line."""
    code, offsets = _compiled(holder, function, ["self"], body)
    return code, offsets[len(body) - 1]


def _compiled(
    holder: str, function: str, parameters: list[str], body: list[str]
) -> tuple[CodeType, dict[int, int]]:
    """With the offset of each call, by its line in `body`."""
    head = [
        f"class {plain(holder or 'Node')}:",
        f" def {plain(function)}({', '.join(dict.fromkeys(parameters))}):",
    ]
    code = compile("\n".join(head + [f"  {line}" for line in body]), "<GDScript>", "exec")
    for _ in head:
        code = next(constant for constant in code.co_consts if isinstance(constant, CodeType))
    calls = [each for each in dis.get_instructions(code) if each.opname == "CALL"]
    return code, {c.positions.lineno - 3: c.offset for c in calls if c.positions and c.positions.lineno}


def _counted(loop: str) -> list[str]:
    """The built-in functions that Python would count with in this loop."""
    return ["range", *["len"] * bool(re.search(r"\b(size|len)\(", loop))] * is_count(loop)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name that Python takes, and that does not mark a game's main loop."""
    name = re.sub(r"\W|^(?=\d)|^$", "_", name, flags=re.A).lstrip("_") or "it"
    return f"{name}_" * (keyword.iskeyword(name) or name == "tick") or f"n{name}" * name[0].isdigit() or name


def _reads(code: str, *more: str) -> str:
    """A tuple of the variables in an expression, each with the attributes and items that it reads of them."""
    chains = [plain(name) for name in more if name]
    for root, rest, called in _CHAIN.findall(re.sub(r'\.get\(\s*&?"(\w+)"', r".\1 ", code)):
        steps = [f"[{plain(item)}]" if item else f".{plain(a or b)}" for a, b, item in _STEP.findall(rest)]
        is_type = root[0].isupper() and not root.isupper()
        if called:
            steps = steps[:-1]
        if root not in _WORDS and not (called and not rest) and not (is_type and not steps):
            chains.append(plain(root) + "".join(steps))
    return f"({', '.join(chains)},)" if chains else "()"
