"""A game's agr.toml and folder of art, changed in steps that can be undone. Nothing of the user's is lost."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from anygame_sdk.config import Config, load_config, parse_config
from anygame_sdk.config.reading import BOM, encoding_of
from anygame_sdk.config.writing import Entry, edited, value_in
from anygame_sdk.errors import ConfigError
from anygame_sdk.outputs import explained, whole_file
from anygame_sdk.outputs.paths import numbered

#: The folder, within the art's, for files that were replaced. No art is read from a name that begins so.
REPLACED = "__replaced"


@dataclass(frozen=True)
class Change:
    label: str
    values: Mapping[Entry, str] = field(default_factory=dict)  # an empty one removes its entry
    put_aside: Sequence[Path] = ()  # files of art
    bring: Mapping[Path, Path] = field(default_factory=dict)  # by where it goes, a file to move there
    expected: Mapping[Entry, str] = field(default_factory=dict)  # what the entries must be until then
    texts: tuple[str | None, str | None] | None = None  # if the file is just the first, it becomes the second


class GameFiles:
    """`blank` is what the agr.toml starts as, while there is none. `check` raises to refuse a new one."""

    def __init__(self, config: Path, art: Path, blank: str, check: Callable[[Config], None]) -> None:
        self.config, self.art, self._blank, self._check = config, art, blank, check
        self.undoing: list[Change] = []  # the next is the last
        self.redoing: list[Change] = []

    def read(self) -> Config:
        return load_config(self.config) if self.config.exists() else self._parsed(None)

    def make(self, change: Change) -> None:
        if way_back := self._apply(change):
            self.undoing.append(way_back)
            self.redoing.clear()

    def undo(self) -> None:
        self._move(self.undoing, self.redoing)

    def redo(self) -> None:
        self._move(self.redoing, self.undoing)

    def _move(self, source: list[Change], target: list[Change]) -> None:
        """A step that the user has overruled by hand is dropped, so that those before it can be reached."""
        if source:
            config = self.read()
            for entry, value in source[-1].expected.items():
                if value_in(config, entry) != value:
                    source.pop()
                    raise ConfigError(f"You have changed {entry} in {self.config.name} since, so it stays.")
            target.extend(filter(None, [self._apply(source[-1])]))
            source.pop()

    def _apply(self, change: Change) -> Change | None:
        """Returns the change that reverses it, unless it did nothing."""
        config, before = self.read(), self._text()
        old = {entry: value_in(config, entry) for entry in change.values}
        if change.texts and change.texts[0] == before:
            after = change.texts[1]
        elif old == change.values:
            after = before
        else:
            after = edited(self._blank if before is None else before, change.values, str(self.config))
        if after != before:
            self._check(self._parsed(after))
            self._write(before, after)
        bring = {
            place: file for place, file in change.bring.items() if file.is_file()
        }  # unless deleted since
        kept = {path: self._put_aside(path) for path in {*change.put_aside, *bring} if path.is_file()}
        for place, file in bring.items():
            with explained(place):
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, place)
        if after == before and not (kept or bring):
            return None
        return Change(change.label, old, [*bring], kept, change.values, (after, before))

    def _text(self) -> str | None:
        """With its own line endings, and any byte order mark."""
        return (data := self._data()).decode(encoding_of(data)) if self.config.exists() else None

    def _data(self) -> bytes:
        return self.config.read_bytes() if self.config.exists() else b""

    def _parsed(self, text: str | None) -> Config:
        if text is None:
            return parse_config(self._blank)
        return replace(parse_config(text.removeprefix(BOM), str(self.config)), folder=self.config.parent)

    def _write(self, before: str | None, after: str | None) -> None:
        if self._text() != before:
            raise ConfigError(f"{self.config} was saved by something else just now. Try again.")
        if before is not None and not os.access(self.config, os.W_OK):
            raise ConfigError(f"{self.config} is read-only. Make it writable, and try again.")
        if after is None:
            return self.config.unlink()
        with whole_file(self.config) as scratch:
            scratch.write_bytes(after.encode(encoding_of(self._data())))
            if before is not None:
                shutil.copymode(self.config, scratch)

    def _put_aside(self, path: Path) -> Path:
        place = self.art / REPLACED / path.relative_to(self.art)
        with explained(place):
            place.parent.mkdir(parents=True, exist_ok=True)
            return path.rename(numbered(place)[0] if os.path.lexists(place) else place)
