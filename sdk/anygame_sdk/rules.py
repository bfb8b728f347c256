"""The tables of an `agr.toml` at work: looking names up, and reporting the entries that did nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from anygame_sdk.config import FILE_NAME, Config
from anygame_sdk.names import NameTable, nearest, printable, with_class

#: The tables that steer capture itself, and so cannot change a frame that is already made.
CAPTURE_TABLES = ("[layers]", "[split]")

_SUBJECTS = {
    "[layers]": "class, kind or function that drew",
    "[split]": "class that drew",
    "[kinds]": "kind",
    "[materials]": "material",
    "[heights]": "kind in a 2D game",
    "[descriptions]": "kind or material",
    "[caption] scenery": "kind",
    "[caption] subjects": "kind",
}
_MAX_LINES = 20
_MAX_ATTRIBUTES = 200


class Rules:
    """One run's view of a config. Its tables remember what they were asked."""

    def __init__(self, config: Config) -> None:
        self._lists: dict[str, list[str]] = defaultdict(list)  # by name, the layers that list it
        for layer, names in config.layers:
            for name in dict.fromkeys(names):
                self._lists[name].append(layer)
        self.layers = NameTable({name: layers[-1] for name, layers in self._lists.items()})
        self.split, self.heights = NameTable(config.split), NameTable(config.heights)
        self.kinds, self.materials = NameTable(config.kinds), NameTable(config.materials)
        self._descriptions = NameTable(config.descriptions)
        hints = config.caption
        self._captioned = [NameTable(dict.fromkeys(kinds)) for kinds in (hints.scenery, hints.subjects)]
        tables = self.layers, self.split, self.kinds, self.materials, self.heights, self._descriptions
        self.tables: dict[str, NameTable[Any]] = dict(
            zip(_SUBJECTS, (*tables, *self._captioned), strict=True)
        )
        self.frames = 0  # that it has seen
        self._names: tuple[object, object] = ((), ())
        self._splitting: set[str] = set()  # the [split] entries whose attributes have named a kind
        self._attributes: dict[str, set[str]] = defaultdict(set)  # for the others, what their objects had

    def height_of(self, kind: str) -> float | None:
        """By the name that a kind has after renaming, or else by one that it had before."""
        if not self.heights:
            return None
        earlier = sorted(entry for entry in self.kinds.used if self.kinds.entries[entry] == kind)
        return self.heights.get(*with_class(kind), *earlier)

    def see(self, kinds: tuple[str, ...], materials: tuple[str, ...]) -> None:
        """Note a finished frame's names, which are the ones that descriptions go by."""
        self.frames += 1
        if (kinds, materials) != self._names:
            self._names = kinds, materials
            for name in (*kinds, *materials):
                self._descriptions.find(*with_class(name))
            for name in kinds:
                for table in self._captioned:
                    table.find(*with_class(name))

    def see_split(self, name: str, worked: bool, attributes: Iterable[object]) -> None:
        """Note whether an object of the class `name` had all that [split] asks of it."""
        entry = self.split.find(name)
        if entry is None or entry in self._splitting:
            return
        if worked:
            self._splitting.add(entry)
        elif len(known := self._attributes[entry]) < _MAX_ATTRIBUTES:
            known.update(each for each in attributes if isinstance(each, str))

    def absorb(self, other: Rules) -> None:
        """Count what `other`, of the same config, has seen."""
        self.frames += other.frames
        for title, table in self.tables.items():
            table.absorb(other.tables[title])

    def advice(self, titles: Collection[str] = _SUBJECTS, reasons: Mapping[str, str] | None = None) -> str:
        """A line for each entry of those tables that did nothing. A table in `reasons` says that instead."""
        lines = [
            f"{heading(title, entry)}{(reasons or {}).get(title, problem)}"
            for title in (titles if self.frames else ())
            for entry, problem in self._problems(title)
        ]
        return "\n".join(shortened(lines))

    def _problems(self, title: str) -> Iterator[tuple[str, str]]:
        table, count = self.tables[title], 0
        for entry, value in table.entries.items():
            count += entry not in table.used
            if count > _MAX_LINES + 1:  # finding near names is slow
                return
            if entry in table.used:
                if title == "[layers]" and len(self._lists[entry]) > 1:
                    yield entry, f"is listed under {' and '.join(self._lists[entry])}. Keep one."
                elif title == "[split]" and value and entry in self._attributes.keys() - self._splitting:
                    yield entry, _unsplit(value, self._attributes[entry])
            elif rival := table.rival(entry):
                yield entry, f"differs only in case from {_quoted(rival)}, which is used instead. Keep one."
            else:
                yield entry, f"matched no {_SUBJECTS[title]}.{_suggested(entry, table.seen)}"


def heading(title: str = "", entry: str = "") -> str:
    """How the line about an entry of a table begins. With neither, how every such line does."""
    return f"{FILE_NAME}: {title} {_quoted(entry)} " if title else f"{FILE_NAME}: "


def shortened(lines: list[str]) -> list[str]:
    return [*lines[:_MAX_LINES], f"{heading()}more entries did nothing."] if lines[_MAX_LINES:] else lines


def _unsplit(asked: tuple[str, ...], had: set[str]) -> str:
    names = ", ".join(map(_quoted, asked))
    found = f"needs each of {names} to be an attribute" if asked[1:] else f"has no attribute {names}"
    missing = next((name for name in asked if name not in had), asked[0])
    return f"{found} that holds a word or a whole number.{_suggested(missing, had.difference(asked))}"


def _suggested(name: str, seen: Iterable[str]) -> str:
    near = nearest(name, seen)
    return f" Nearest seen: {', '.join(map(_quoted, near))}." if near else ""


def _quoted(name: str) -> str:
    return f'"{printable(name[:200])}"'
