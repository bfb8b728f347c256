"""Finds the user's files by what they are for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Literal

from anygame_sdk.looks.art.naming import Tags, bare, key_of, plainest, readings, words_of
from anygame_sdk.looks.art.values import UserArt

Purpose = Literal["sprite", "material", "backdrop", "decoration", "hud"]

_FOLDERS: dict[str, Purpose] = {
    **dict.fromkeys(("materials", "material"), "material"),
    **dict.fromkeys(("decoration", "decorations"), "decoration"),
    "hud": "hud",
}
_BACKDROPS = ("backdrop", "background")

#: The names of the tiles that serve any material of a role, the likeliest first.
ROLE_TILES: Mapping[str, tuple[str, ...]] = {
    "ground": ("floor", "ground"),
    "floor": ("floor", "ground"),
    "path": ("path", "road"),
    "wall": ("wall",),
    "ledge": ("ledge", "platform", "ground", "wall"),
    "liquid": ("liquid",),
    "hazard": ("hazard",),
}

#: Files, each with what its name says after the name that it was found by.
Found = list[tuple[str, Tags]]


def purpose_of(path: str) -> Purpose:
    """What the file at `path` within the folder is for."""
    folder, _, rest = path.partition("/")
    if rest and (purpose := _FOLDERS.get(folder.casefold())):
        return purpose
    words = words_of(bare(path))
    is_backdrop = not rest and words and words[0] in _BACKDROPS and all(map(str.isdecimal, words[1:]))
    return "backdrop" if is_backdrop else "sprite"


class ArtIndex:
    """Of `paths` within a folder."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths: dict[Purpose, list[str]] = defaultdict(list)
        self._found: dict[tuple[Purpose, str], dict[str, Tags]] = defaultdict(dict)
        for path in paths:
            self.paths[purpose := purpose_of(path)].append(path)
            for words, tags in readings(path if purpose == "sprite" else path.rpartition("/")[2]):
                self._found[purpose, "".join(words)].setdefault(path, tags)

    def find(self, purpose: Purpose, name: str, rivals: Container[str] = ()) -> Found:
        """The files for `name`, but for those of a longer name whose key is among `rivals`."""
        key = key_of(name)
        return [
            (path, tags)
            for path, tags in self._found.get((purpose, key), {}).items()
            if not any(
                len(other := "".join(words)) > len(key) and other.startswith(key) and other in rivals
                for words, _ in (readings(path) if rivals else ())
            )
        ]

    def for_kind(self, kind: str, rivals: Container[str] = ()) -> Found:
        """`Enemy.fast` has its own files, or else those of `Enemy`."""
        while not (found := self.find("sprite", kind, rivals)) and "." in kind:
            kind = kind.rpartition(".")[0]
        return found

    def tile(self, name: str) -> str:
        """The path of the material's tile of that name, or ""."""
        return min(
            (path for path, tags in self.find("material", name) if not tags.view), key=rank, default=""
        )

    def tile_for(self, role: str) -> str:
        return next(filter(None, map(self.tile, ROLE_TILES.get(role, ()))), "")

    def edge_of(self, tile: str) -> str:
        """The path of the strip that runs along the top of a tile, or ""."""
        found = self.find("material", bare(tile.rpartition("/")[2]))
        return min((path for path, tags in found if tags.view == "top"), key=rank, default="")

    @property
    def backdrops(self) -> list[str]:
        """The farthest first."""
        numbered = {
            plainest(path)[1].number or 0: path for path in sorted(self.paths["backdrop"], key=rank)[::-1]
        }
        return [numbered[number] for number in sorted(numbered)]


def rank(path: str) -> tuple[int, bool, str]:
    """Of files that say the same, the least plays: the one in the fewest folders, and a bitmap."""
    return path.count("/"), path.lower().endswith(".svg"), path


@lru_cache(maxsize=2)
def index_of(art: UserArt) -> ArtIndex:
    return ArtIndex(path for path in art.files if not path.startswith("./"))
