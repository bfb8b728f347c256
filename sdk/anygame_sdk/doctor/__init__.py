"""Checks of what this machine has. Each runs in a process of its own, since a broken library can crash."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

#: "optional" is a part that recording and the look backend can do without.
Status = Literal["ok", "optional", "problem"]
Command = Sequence[str]


class Finding(NamedTuple):
    status: Status
    detail: str
    commands: Sequence[Command] = ()  # the fix, to be run in this order
