"""What is remembered from frame to frame: ids, kinds, materials and their colours."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from anygame_sdk.sources.swatch import Swatch

FORGET_SECONDS = 10.0  # for owners whose death cannot be seen
_NAMES = (int, str, np.integer)


def key_of(owner: object) -> Hashable:
    """Numbers and strings name an entity by value, and anything else by identity."""
    return ("value", owner) if isinstance(owner, _NAMES) else id(owner)


@dataclass
class Member:
    id: int
    owner: Callable[[], object]
    seen: float
    swatch: Swatch = field(default_factory=Swatch)
    visible: float = 1.0  # when last measured


class Roster:
    def __init__(self) -> None:
        self._members: dict[Hashable, Member] = {}
        self._ids = count(1)

    def member(self, owner: object, time: float) -> Member:
        key = key_of(owner)
        member = self._members.get(key)
        if member is None or member.owner() is None:  # a dead object's address is soon reused
            member = self._members[key] = Member(next(self._ids), _hold(owner), time)
        member.seen = time
        return member

    def sweep(self, time: float) -> None:
        self._members = {
            key: member
            for key, member in self._members.items()
            if member.owner() is not None
            and (isinstance(member.owner, weakref.ref) or time - member.seen < FORGET_SECONDS)
        }


def _hold(owner: object) -> Callable[[], object]:
    try:
        return weakref.ref(owner)
    except TypeError:
        return lambda: owner
