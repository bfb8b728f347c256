"""What a game says of an entity. A None leaves that field to capture. This imports without pygame."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


class HintValues(NamedTuple):
    """The part that seldom changes, so that many entities and frames share one."""

    kind: str | None = None
    flip: bool | None = None
    height: float | None = None
    tint: tuple[int, int, int, int] | None = None
    opacity: float | None = None
    state: str | None = None  # one of STATES


@dataclass(slots=True)
class Hint:
    values: HintValues
    kind: str | None = None  # that of `values`, after agr.toml
    heading: float | None = None  # the latest
