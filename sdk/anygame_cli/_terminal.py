"""Words for the terminal."""

import sys
from collections.abc import Sequence

from anygame_sdk.names import printable as printable
from anygame_sdk.shell import shell_line as shell_line


def say(text: str) -> None:
    print(shown(text), file=sys.stderr)  # the bar makes room for print alone


def shown(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def duration(seconds: float) -> str:
    for unit, size, fewest in (("days", 86400, 2), ("h", 3600, 3), ("min", 60, 1.5)):
        if seconds >= fewest * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
