"""Finds the user's files by what they are for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import Literal

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.art.naming import Tags, bare, key_of, plainest, readings, words_of
from anygame_sdk.looks.art.values import UserArt

#: `scenery` is a pack's tile or background. It is kept whole, and may play a kind too.
Purpose = Literal["sprite", "material", "backdrop", "decoration", "hud", "icon", "scenery"]

_FOLDERS: dict[str, Purpose] = {
    **dict.fromkeys(("materials", "material"), "material"),
    **dict.fromkeys(("decoration", "decorations"), "decoration"),
    "hud": "hud",
}
_BACKDROPS = frozenset(("backdrop", "backdrops", "background", "backgrounds", "bg"))
_TILES = frozenset(("tile", "tiles", "tileset", "terrain", "texture", "textures"))
_PANELS = ("panel", "button", "plate")
_EFFECTS = ("spark", "burst")
#: The name of a picture for the game's small shapes: their colours, and maybe their longer side.
_SHAPE = re.compile(r"shapes/((?:[0-9a-f]{6}[-_. ])*[0-9a-f]{6})(?:[-_. ]([0-9]{1,3}))?", re.IGNORECASE)
_PACK = 30  # a folder with pictures of this many different things is a pack
#: Words that a pack adds to the name of a tile, and of the same tile with its top edge.
_INNER, _UPPER = {"center", "centre", "liquid", "wall", "floor", *_TILES}, {"mid", "top"}
_PACK_TILES = {"wall": ("brick", "stone"), "ledge": ("grass", "dirt")}

_ROLE_TILES: Mapping[str, tuple[str, ...]] = {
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
        return "icon" if purpose == "hud" and key_of(bare(rest)) not in _PANELS else purpose
    if _SHAPE.fullmatch(bare(path)) or (folder.casefold() == "effects" and key_of(bare(rest)) in _EFFECTS):
        return "icon"
    *folders, words = (words_of(bare(part)) for part in path.split("/"))
    if (
        not rest
        and words
        and words[0] in _BACKDROPS
        and (_is_title(path) or all(map(str.isdecimal, words[1:])))
    ):
        return "backdrop"
    if any(folder in (["ui"], ["gui"], ["hud"]) for folder in folders):
        return "icon"
    shelves = set(folders[-1] if folders else ())
    named = shelves if shelves == {"sprites"} else {*shelves, *words}  # where a kind may be named Background
    return "scenery" if shelves & _TILES or named & _BACKDROPS else "sprite"


def _is_title(path: str) -> bool:
    return words_of(bare(path))[1:] == ["title"]


class ArtIndex:
    """Of `paths` within a folder."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths: dict[Purpose, list[str]] = defaultdict(list)
        self._found: dict[tuple[Purpose, str], dict[str, Tags]] = defaultdict(dict)
        self.figures: dict[tuple[str, ...], Found] = defaultdict(list)  # by the words of each one's name
        for path in paths:
            self.paths[purpose := purpose_of(path)].append(path)
            is_figure = purpose in ("sprite", "scenery")
            for words, tags in readings(path if is_figure else path.partition("/")[2] or path):
                self._found["sprite" if is_figure else purpose, "".join(words)].setdefault(path, tags)
            if is_figure:
                words, tags = plainest(path)
                self.figures[words].append((path, tags))
        self.is_pack = len(self.figures) >= _PACK
        #: The words of each tile's name, if it is a pack's.
        self._tiles = {
            path: {word for word in words_of(bare(path.rpartition("/")[2])) if not word.isdecimal()}
            for path in sorted(self.paths["scenery"], key=rank)
            if self.is_pack
        }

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
        own = [path for path, tags in self.find("material", name) if not tags.view]
        wanted = set(words_of(name))
        near = [path for path, words in self._tiles.items() if words - (_INNER - wanted) == wanted]
        return min(own, key=rank) if own else max(near, key=lambda path: len(self._tiles[path]), default="")

    def names_for(self, role: str) -> tuple[str, ...]:
        """Of the tiles that serve any material of a role, the likeliest first."""
        return _PACK_TILES.get(role, ()) * self.is_pack + _ROLE_TILES.get(role, ())

    def tile_for(self, role: str) -> str:
        return next(filter(None, map(self.tile, self.names_for(role))), "")

    @property
    def role_tiles(self) -> list[str]:
        """Those named for a role, which also paint shapes that have no material."""
        return [
            path
            for names in _ROLE_TILES.values()
            for name in names
            for path, _ in self.find("material", name)
        ]

    def edge_of(self, tile: str) -> str:
        """The path of the strip that runs along the top of a tile, or ""."""
        found = self.find("material", bare(tile.rpartition("/")[2]))
        own, name = (
            [path for path, tags in found if tags.view == "top"],
            self._tiles.get(tile, set()) - _INNER,
        )
        near = (
            path for path, words in self._tiles.items() if name and words > name and words - name <= _UPPER
        )
        return min(own, key=rank) if own else next(near, "")

    @cached_property
    def backdrops(self) -> list[str]:
        """The farthest first."""
        paths = sorted(filterfalse(_is_title, self.paths["backdrop"]), key=rank)
        numbered = {plainest(path)[1].number or 0: path for path in paths[::-1]}
        return [numbered[number] for number in sorted(numbered)]

    @cached_property
    def title(self) -> str:
        """The backdrop of screens that have only words and buttons, or ""."""
        return min(filter(_is_title, self.paths["backdrop"]), key=rank, default="")

    @cached_property
    def shapes(self) -> dict[Rgb, list[tuple[int, str]]]:
        """By colour, the pictures for shapes that are no entities, each with the side that it is for or 0."""
        found = defaultdict(list)
        for path in sorted(self.paths["icon"], key=rank):
            if match := _SHAPE.fullmatch(bare(path)):
                for red, green, blue in map(bytes.fromhex, re.findall(r"[^\W_]{6}", match[1])):
                    found[red, green, blue].append((int(match[2] or 0), path))
        return dict(found)

    @property
    def spare_backdrops(self) -> list[str]:
        """A pack's, of which one may suit the game."""
        named = ((path, set(words_of(path))) for path in self._tiles)
        return [path for path, words in named if words & _BACKDROPS]


def rank(path: str) -> tuple[int, bool, str]:
    """Of files that say the same, the least plays: the one in the fewest folders, and a bitmap."""
    return path.count("/"), path.lower().endswith(".svg"), path


@lru_cache(maxsize=2)
def index_of(art: UserArt) -> ArtIndex:
    return ArtIndex(path for path in art.files if not path.startswith("./"))
