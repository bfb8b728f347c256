"""Reads as much of GDScript as it takes to find its statements, and the variables that they can see."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TEXT = re.compile(
    r'''#[^\n]*|"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'''',
    re.S,
)
_BREAKS = re.compile(r"[(\[{]|[)\]}]|\\\r?\n|[\n;]|:(?!=)")
_ANNOTATIONS = re.compile(r"(?:@\w+(?:\([^()]*\))?\s*)*")
_HEADS = re.compile(r"(?:if|elif|else|while|for|match|class|(?:static\s+)?func)\b")
_TYPED_LOOP = re.compile(r"for\s+\w+\s*$")
_DECLARES = re.compile(r"(?:static\s+)?(?:var|const)\b")
_FUNCTION = re.compile(r"(static\s+)?func\s+(\w+)\s*\((.*)\)", re.S)
_NESTED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_MAX_DEPTH = 50


@dataclass(frozen=True)
class Function:
    holder: str  # its inner class, or else empty
    name: str
    parameters: tuple[str, ...]
    is_static: bool


@dataclass(frozen=True)
class Statement:
    start: int
    code: str  # masked, and without a block's colon
    function: Function | None
    blocks: tuple[int, ...]  # where each block around it starts, outermost first
    variables: frozenset[str]  # those that can be read here without running any code


def masked(source: str) -> str:
    """The same length, with comments blank and strings holding only blanks, unless they are one word."""

    def blank(found: re.Match[str]) -> str:
        text = found[0]
        if text[0] == "#":
            return " " * len(text)
        return text if re.fullmatch(r'"\w+"', text) else '"' + " " * (len(text) - 2) + '"'

    return _TEXT.sub(blank, source)


def statements(code: str) -> list[Statement]:
    """Those of masked source. Raises ValueError if its brackets do not match."""
    pieces = list(_pieces(code))
    found: list[Statement] = []
    members: dict[str, set[str]] = {}
    stack: list[tuple[float, int, str, Function | None, set[str]]] = [(-1, -1, "", None, set())]
    for indent, start, text, opens in pieces:
        while stack[-1][0] >= indent:
            stack.pop()
        if len(stack) > _MAX_DEPTH:
            raise ValueError("too deep")
        _, _, holder, function, variables = stack[-1]
        seen = frozenset(
            variables | (members.get(holder, set()) if function and not function.is_static else set())
        )
        found.append(Statement(start, text, function, tuple(block[1] for block in stack[1:]), seen))
        inner = set(variables)
        if declared := re.match(r"var\s+(\w+)", text):
            if function:
                variables.add(declared[1])
            elif not opens and not re.search(r"\b[gs]et\b\s*[=:]", text):
                members.setdefault(holder, set()).add(declared[1])
        elif named := re.match(r"class\s+(\w+)", text):
            holder = named[1]
        elif looped := re.match(r"for\s+(\w+)", text):
            inner.add(looped[1])
        elif not function and (head := _FUNCTION.match(text)):
            function = Function(holder, head[2], _parameters(head[3]), bool(head[1]))
            inner = set(function.parameters)
        if opens:
            stack.append((indent, start, holder, function, inner))
    return found


def enums_of(found: list[Statement]) -> dict[str, dict[int, str]]:
    """Each named enum's members, by value."""
    enums: dict[str, dict[int, str]] = {}
    for statement in found:
        if declared := re.match(r"enum\s+(\w+)\s*\{(.*)\}", statement.code, re.S):
            members, value = enums.setdefault(declared[1], {}), -1
            for name, given in re.findall(r"(\w+)\s*(?:=\s*(-?\d{1,9})\s*)?(?:,|$)", declared[2].strip()):
                members[value := int(given) if given else value + 1] = name
    return enums


def is_call(code: str, bracket: int) -> bool:
    """Whether the bracket at that place is closed by the last character."""
    depth = 0
    for index in range(bracket, len(code)):
        depth += (code[index] in "([{") - (code[index] in ")]}")
        if not depth:
            return index == len(code) - 1
    return False


def _parameters(text: str) -> tuple[str, ...]:
    while (flat := _NESTED.sub("", text)) != text:
        text = flat
    return tuple(re.findall(r"(?:^|,)\s*(\w+)", text))


def _pieces(code: str) -> Iterator[tuple[float, int, str, bool]]:
    """Each statement's indent, start and text, and whether it opens a block. One after a colon is deeper."""
    depth = start = 0
    indent: float | None = None
    for mark in _BREAKS.finditer(code + "\n"):
        sign = mark[0][0]
        depth += (sign in "([{") - (sign in ")]}")
        if depth < 0:
            raise ValueError("unmatched bracket")
        if depth or sign not in "\n;:":
            continue
        whole = code[start : mark.start()]
        lead = len(whole) - len(whole.lstrip())
        skipped = _ANNOTATIONS.match(whole, lead)
        begin = skipped.end() if skipped else lead
        text = whole[begin:].rstrip()
        if sign == ":" and _is_type(text, code, mark.end()):
            continue
        indent = lead if indent is None else indent
        if text:
            yield indent, start + begin, text, sign == ":"
        start, indent = mark.end(), None if sign == "\n" else indent + (sign == ":") / 64
    if depth:
        raise ValueError("unclosed bracket")


def _is_type(text: str, code: str, after: int) -> bool:
    """Whether the colon after `text` begins a type, and not a block."""
    if _HEADS.match(text):
        return bool(_TYPED_LOOP.match(text))
    ends_line = not code[after : code.find("\n", after) % (len(code) + 1)].strip()
    return bool(_DECLARES.match(text)) and not ends_line and not re.search(r"\bfunc\b", text)
