"""What the library holds, from the attributes at the top of each drawing's file."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import cast
from xml.etree import ElementTree

from anygame_sdk.looks.look import Role

FOLDER = Path(__file__).parent / "drawings"
#: Those attributes by file name, since opening hundreds of files is slow on a laptop.
INDEX = FOLDER.with_name("index.json")

_ATTRIBUTES = ("viewBox", "data-role", "data-plan", "data-tags", "data-settings")


@dataclass(frozen=True, slots=True)
class Entry:
    """One drawing, in all of its views."""

    name: str
    role: Role  # the likeliest
    plan: str  # how its body moves
    tags: tuple[str, ...]  # its other names, then what it is a sort of, then themes
    settings: tuple[str, ...]  # those that it suits, or ("any",)
    aspects: Mapping[str, float]  # width over height, for "side", "top" or both. It faces right

    @property
    def views(self) -> tuple[str, ...]:
        return tuple(self.aspects)

    @property
    def aspect(self) -> float:
        """Of its side view, if it has one."""
        return next(iter(self.aspects.values()))

    def view_for(self, view: str) -> str:
        """`view`, if it has that one, or else the other."""
        return view if view in self.aspects else self.views[0]

    def file(self, view: str) -> Path:
        return FOLDER / f"{self.name}{'.top' * (view == 'top')}.svg"


def read_headers(known: Mapping[str, list[str]] = MappingProxyType({})) -> dict[str, list[str]]:
    """Each file's attributes. Only files that are not `known` are opened."""
    names = sorted(name for name in os.listdir(FOLDER) if name.endswith(".svg"))
    return {name: known.get(name) or _header(FOLDER / name) for name in names}


def write_index() -> None:
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in read_headers().items())
    INDEX.write_text(f"{{\n{rows}\n}}\n", "utf-8", newline="\n")


def _header(path: Path) -> list[str]:
    root = ElementTree.fromstring(path.read_bytes())
    return [root.get(name, "") for name in _ATTRIBUTES]


def _entries() -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for file, (box, role, plan, tags, settings) in read_headers(json.loads(INDEX.read_bytes())).items():
        name, view = file.partition(".")[0], "top" if file.endswith(".top.svg") else "side"
        _, _, width, height = map(float, box.split())
        first = entries.get(name) or Entry(name, cast(Role, role), plan, (), (), {})  # the side sorts first
        entries[name] = Entry(
            name,
            first.role,
            first.plan,
            tuple(dict.fromkeys([*first.tags, *tags.split()])),
            tuple(dict.fromkeys([*first.settings, *settings.split()])),
            {**first.aspects, view: width / height},
        )
    return entries


LIBRARY: Mapping[str, Entry] = MappingProxyType(_entries())
