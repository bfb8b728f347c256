"""Reading the names that game programmers give things."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Generic, Self, TypeVar

_V = TypeVar("_V")
_MAX_SEEN = 5000


class NameTable(Generic[_V]):
    """A table that a user keyed by name. An entry spelled exactly wins; otherwise case does not matter."""

    def __init__(self, entries: Mapping[str, _V]) -> None:
        self.entries = entries
        self.used: set[str] = set()  # the entries that have matched
        self.seen: set[str] = set()  # the names that it was asked for
        self._folded = {_folded(entry): entry for entry in reversed(list(entries))}

    def __bool__(self) -> bool:
        return bool(self.entries)

    def find(self, *names: str) -> str | None:
        """The entry for the first of `names` that has one. Those for the others count as used too."""
        found = None
        for name in reversed(names) if self.entries else ():
            if len(self.seen) < _MAX_SEEN:
                self.seen.add(name)
            entry = name if name in self.entries else self._folded.get(_folded(name))
            if entry is not None:
                self.used.add(found := entry)
        return found

    def get(self, *names: str) -> _V | None:
        entry = self.find(*names)
        return None if entry is None else self.entries[entry]

    def rival(self, entry: str) -> str | None:
        """The entry that took the names which this one would have matched."""
        return min((used for used in self.used if _folded(used) == _folded(entry)), default=None)

    def absorb(self, other: Self) -> None:
        self.used |= other.used
        self.seen |= other.seen


def with_class(kind: str) -> tuple[str, str]:
    """A kind such as `Enemy.fast`, and the class that it was split from."""
    return kind, kind.partition(".")[0]


def nearest(name: str, names: Iterable[str]) -> list[str]:
    """Up to three of `names` that are spelled like `name`, or all of them if they are so few."""
    spellings = {_folded(each): each for each in sorted(names, reverse=True) if each}
    near = difflib.get_close_matches(_folded(name)[:200], spellings, cutoff=0.5 * (len(spellings) > 3))
    return [spellings[each] for each in near]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def split_words(name: str) -> list[str]:
    """The lower-case words of a name in any case style, such as `FastEnemy.big_boss`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", unaccented(name))]


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))


def drawable(text: str) -> str:
    """Text for Pillow's own font, which draws any letter beyond ASCII as an empty box."""
    return unaccented(text).encode("ascii", "backslashreplace").decode()


def printable(text: str) -> str:
    """Text from a file or a server, with the characters that would steer a terminal spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
