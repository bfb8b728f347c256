"""Rewrites the copy's scripts so that each `draw_*` call also reports itself, through pen.gd.

`draw_rect(...)` becomes `Pen.on(7, self, enemy).draw_rect(...)`, and a call of a function that draws goes
between `Pen.enter(8)` and `Pen.leave()`. No line moves, and each argument is still worked out once.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from anygame_sdk.sources.godot.gdscript import Statement, enums_of, is_call, masked, statements
from anygame_sdk.sources.godot.naming import naming_edits

_PEN = 'preload("res://addons/anygame/pen.gd")'
_NEWER = {"draw_ellipse", "draw_ellipse_arc"}  # before Godot 4.6, a node may have its own of these names
_TEXTS = {
    "draw_char",
    *(f"draw{lines}_string{edge}" for lines in ("", "_multiline") for edge in ("", "_outline")),
}
_SHAPES = (
    "rect circle arc line dashed_line polyline polyline_colors multiline multiline_colors colored_polygon"
)
_OTHERS = (
    "polygon primitive style_box texture texture_rect texture_rect_region set_transform set_transform_matrix"
)
_REPORTED = {f"draw_{name}" for name in f"{_SHAPES} {_OTHERS}".split()} | _NEWER | _TEXTS
_CALL = re.compile(r"(?<![\w.$%/\"])((?:[^\W\d]\w*\.)*)([^\W\d]\w*)\(")
_OWN_ITEM = re.compile(r"\s*get_canvas_item\(\)\s*,")
#: A script that has one of these draws in a way that cannot be followed.
_UNFOLLOWED = re.compile(
    r"\b(?:get_canvas_item|NOTIFICATION_DRAW|draw_(?:mesh|multimesh|animation_slice|char_outline|\w+_texture_rect_region))\b"
)
_STRICT = re.compile(r"^gdscript/warnings/unsafe_method_access\s*=\s*2", re.MULTILINE)
_MAX_BYTES = 1 << 20
_MAX_LINES = 100_000
_MAX_VARIABLES = 2


@dataclass(frozen=True)
class Line:
    """A statement that draws, or that calls a function which does."""

    script: str
    holder: str  # its class, or else its file's name
    statement: Statement
    body: tuple[Statement, ...]  # all those of its function
    variables: tuple[str, ...]  # those whose values it reports
    enums: Mapping[str, Mapping[int, str]]  # its script's

    def enum_for(self, variable: str, key: str) -> Mapping[int, str] | None:
        """The one that is named after a dictionary's key, and after its list if several are: `EnemyType`."""
        word = key.lower().rpartition("_")[2]
        named = {
            name.lower().removesuffix(word): own
            for name, own in self.enums.items()
            if name.lower().endswith(word)
        }
        makers = [
            each.code
            for each in self.body
            if each.start < self.statement.start and re.match(rf"(?:for|var)\s+{variable}\b", each.code)
        ]
        function = self.statement.function.name if self.statement.function else ""
        around = " ".join([variable, key, function, *makers[-1:]])
        return next(
            (own for name, own in named.items() if name and name[:4] in around.lower()), named.get("")
        )


@dataclass
class _Script:
    name: str
    source: str
    statements: list[Statement]


def rewrite(files: Mapping[str, bytes], settings: str) -> tuple[dict[str, bytes], list[Line]]:
    """The scripts that change, and their lines by number. `settings` is the text of project.godot."""
    scripts = [script for name, data in files.items() if (script := _read(name, data))]
    defined = {name.decode() for data in files.values() for name in re.findall(rb"\bfunc\s+(draw_\w+)", data)}
    reported = _REPORTED - (_NEWER & defined)
    drawing = _drawing_functions(scripts, reported)
    quiet = '@warning_ignore("unsafe_method_access") ' if _STRICT.search(settings) else ""
    changed: dict[str, bytes] = {}
    lines: list[Line] = []
    for script in scripts:
        own: list[Line] = []
        edits = list(_edits(script, reported, defined, drawing, quiet, len(lines), own))
        if _UNFOLLOWED.search(masked(_edited(script.source, edits))) or len(lines) + len(own) > _MAX_LINES:
            edits, own = [], []
        if edits := [*edits, *naming_edits(script.statements)]:
            changed[script.name] = _edited(script.source, edits).encode()
            lines += own
    return changed, lines


def _edited(source: str, edits: list[tuple[int, int, str]]) -> str:
    parts, place = list[str](), 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        parts += source[place:start], text
        place = end
    return "".join([*parts, source[place:]])


def _read(name: str, data: bytes) -> _Script | None:
    if len(data) > _MAX_BYTES:
        return None
    try:
        source = data.decode("utf-8-sig")
        return _Script(name, source, statements(masked(source)))
    except ValueError:
        return None


def _drawing_functions(scripts: list[_Script], reported: set[str]) -> set[str]:
    """The names of those that draw, by themselves or through others."""
    callers: dict[str, set[str]] = {}
    for script in scripts:
        for statement in script.statements:
            if statement.function and "func" not in re.findall(r"\w+", statement.code):
                for call in _CALL.finditer(statement.code):
                    callers.setdefault(call[2], set()).add(statement.function.name)
    found: set[str] = set()
    queue = list(reported)
    while queue:
        new = callers.get(queue.pop(), set()) - found
        found |= new
        queue += new
    return found


def _edits(
    script: _Script, reported: set[str], defined: set[str], drawing: set[str], quiet: str, count: int,
    lines: list[Line],
) -> Iterator[tuple[int, int, str]]:  # fmt: skip
    """What to put in place of each span of the source. It adds to `lines`, which follow `count` others."""
    named = next((s.code.split()[1] for s in script.statements if re.match(r"class_name\s+\w", s.code)), "")
    named = named or "".join(
        map(str.capitalize, re.findall(r"[A-Z]?[a-z]+", PurePosixPath(script.name).stem))
    )
    enums = enums_of(script.statements)
    bodies = [tuple(body) for function, body in groupby(script.statements, lambda s: s.function) if function]
    for body, index in [(each, n) for each in bodies for n in range(len(each))]:
        statement = body[index]
        function, code, at = statement.function, statement.code, statement.start
        assert function is not None
        for call in _CALL.finditer(code):
            receiver, name = call[1][:-1], call[2]
            is_whole = call.start() == 0 and is_call(code, call.end() - 1)
            if name in reported:
                is_own = name in defined and not (is_whole and receiver[:1].islower())
                is_own = is_own and not (is_whole and not receiver and not function.is_static)
                if is_own or receiver.startswith("super") or (not receiver and function.is_static):
                    continue
                if not is_whole and (quiet or not re.search(r"\bfunc\b", code[: call.start()])):
                    continue
            elif name not in drawing or not is_whole or receiver.startswith("super"):
                continue
            variables = _variables(statement, body[:index]) if is_whole else ()
            head = ", ".join([str(count + len(lines)), *variables])
            lines.append(Line(script.name, function.holder or named, statement, body, variables, enums))
            start, end = at + call.start(), at + call.end()
            if name not in reported:
                yield start, start, f"{_PEN}.enter({head}); "
                yield at + len(code), at + len(code), f"; {_PEN}.leave()"
                continue
            number, _, values = head.partition(", ")
            on_font = name in _TEXTS and receiver and _OWN_ITEM.match(code, call.end())
            target = "self" if on_font or not receiver else receiver
            pen = f"{quiet}{_PEN}.on({', '.join(filter(None, [number, target, values]))}).{name}("
            yield (start, at + on_font.end(), f"{pen}{receiver},") if on_font else (start, end, pen)


def _variables(statement: Statement, before: tuple[Statement, ...]) -> tuple[str, ...]:
    """Those that may hold the thing that it draws: first what its loops go over, then what it reads from."""
    assert statement.function is not None
    texts, read = [statement.code], set(re.findall(r"(?<![\w.])\w+", statement.code))
    loops: list[str] = []
    for earlier in reversed(before):
        found = re.match(r"(var|for)\s+(\w+)", earlier.code)
        if found and found[2] in read and found[2] in statement.variables:
            texts.append(earlier.code[found.end() :])
            read.update(re.findall(r"(?<![\w.])\w+", texts[-1]))
            if is_element(earlier.code) or (found[1] == "for" and not is_count(earlier.code)):
                loops.append(found[2])
    holders = re.findall(r"(?<![\w.])(\w+)(?:\.\w|\[\s*&?\")", " ".join(texts))
    plain = {
        typed[1]
        for earlier in before
        if (typed := re.match(r"var\s+(\w+)[\s:=]+(?:Vector|Rect|Color)", earlier.code))
    }
    likely = [name for name in holders if name in statement.variables and name not in plain]
    likely.sort(key=lambda name: name not in statement.function.parameters)  # type: ignore[union-attr]
    return tuple(dict.fromkeys(loops + likely))[:_MAX_VARIABLES]


def is_element(code: str) -> re.Match[str] | None:
    """Matches `var enemy = enemies[i]`, with those three names as its groups."""
    return re.fullmatch(r"var\s+(\w+)[^=]*=\s*(?:\w+\.)*(\w+)\[\s*([a-z_]\w*)\s*\](?:\s+as\s+\w+)?", code)


def is_count(code: str) -> bool:
    """Whether a `for` goes over numbers."""
    return bool(
        re.match(r"for\s+(?:\w+\s*:\s*int\b|(?:_|_?[ijkxy])\s)", code)
        or re.search(r"\sin\s+(?:range\(|\d|len\(|int\(|.*\.size\(\)$)", code)
    )
