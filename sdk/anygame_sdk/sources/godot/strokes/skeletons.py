"""A line of GDScript as a Python frame that reads the same variables, within the same loops.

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


def of_line(line: Line) -> tuple[CodeType, int]:
    """A code object, and the offset of the call in it."""
    statement, body, depth = line.statement, list[str](), 0
    assert statement.function is not None
    counters: dict[str, int] = {}  # each loop over numbers, by its variable: its place in `body`
    for earlier in line.before:
        if earlier.blocks != statement.blocks[: len(earlier.blocks)]:
            continue
        indent, element = " " * depth, is_element(earlier.code)
        if (loop := _LOOP.match(earlier.code)) and earlier.start in statement.blocks and depth < _MAX_LOOPS:
            counted = ["range", *["len"] * bool(re.search(r"\b(size|len)\(", loop[2]))] * is_count(
                earlier.code
            )
            counters |= {loop[1]: len(body)} if counted else {}
            body.append(f"{indent}for {plain(loop[1])} in {_reads(loop[2], *counted)}:")
            depth += 1
        elif element and element[3] in counters and len(counters) == 1:  # as if it went over the things
            place = counters.pop(element[3])
            body[place] = (
                f"{body[place].partition('for ')[0]}for {plain(element[1])} in {_reads(element[2])}:"
            )
        elif assigned := _ASSIGNMENT.match(earlier.code):
            body.append(
                f"{indent}{plain(assigned[1] or assigned[2])} = {_reads(assigned[3], assigned[2] or '')}"
            )
    callee, _, arguments = statement.code.partition("(")
    receiver = callee.rpartition(".")[0] if not callee.rpartition(".")[2].startswith("draw_") else ""
    body.append(f"{' ' * depth}draw(surface, {_reads(f'{receiver}, {arguments}')})")
    function = statement.function
    parameters = ["self"] * (not function.is_static) + [plain(name) for name in function.parameters]
    return compiled(line.holder, function.name, parameters, body)


def compiled(holder: str, function: str, parameters: list[str], body: list[str]) -> tuple[CodeType, int]:
    """The method's code, and the offset of its last call."""
    head = [
        f"class {plain(holder or 'Node')}:",
        f" def {plain(function)}({', '.join(dict.fromkeys(parameters))}):",
    ]
    code = compile("\n".join(head + [f"  {line}" for line in body]), "<GDScript>", "exec")
    for _ in head:
        code = next(constant for constant in code.co_consts if isinstance(constant, CodeType))
    return code, max(each.offset for each in dis.get_instructions(code) if each.opname == "CALL")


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
