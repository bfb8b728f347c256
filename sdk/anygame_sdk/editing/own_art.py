"""Where in the folder of art a user's picture goes, and what makes way for it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path, PurePath

from anygame_sdk.config import Config
from anygame_sdk.errors import LookError
from anygame_sdk.looks.art.index import ArtIndex
from anygame_sdk.looks.art.naming import GRID, key_of, stem_for
from anygame_sdk.looks.art.values import BITMAP_SUFFIXES
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.format.art import ArtReader
from anygame_sdk.names import printable, with_class

SUFFIXES = (".svg", *BITMAP_SUFFIXES)
_BACKDROP = "backdrop"


def place_for(name: str, filename: str, cast: Cast) -> str:
    """The path within the folder of the picture for a kind or material. Only `filename`'s tags are used."""
    given = PurePath(filename)
    if (suffix := given.suffix.lower()) not in SUFFIXES:
        raise LookError(
            f"{printable(filename)} is no picture. Give a file that ends in {', '.join(SUFFIXES)}."
        )
    stem = stem_for(name).encode()[:160].decode(errors="ignore")
    if name in cast.kinds:
        sheet = GRID.search(given.stem)
        return f"{stem}.{sheet[0]}{suffix}" if sheet else stem + suffix
    if name not in cast.materials:
        raise LookError(
            f"'{printable(name)}' is no kind or material of this clip, so no picture can play it."
        )
    return _BACKDROP + suffix if cast.materials[name].role == "backdrop" else f"materials/{stem}{suffix}"


def files_for(name: str, paths: Iterable[str], cast: Cast) -> list[str]:
    """Those of a folder's `paths` whose names say that they play this kind or material, and no other."""
    index = ArtIndex(path for path in paths if not path.startswith("./"))
    if name in cast.kinds:
        rivals = {key_of(each) for kind in cast.kinds for each in with_class(kind)}
        return [path for path, _ in index.find("sprite", name, rivals)]
    if cast.materials[name].role == "backdrop":
        return index.paths["backdrop"]
    return [path for path, tags in index.find("material", name) if not tags.view]


def staged(data: bytes, filename: str, place: str, folder: Path) -> Path:
    """`data` as a file in an empty `folder`. Raises LookError unless it can be read as art."""
    (file := folder / place).parent.mkdir(exist_ok=True)
    file.write_bytes(data)
    for problem in ArtReader([folder]).read(Config()).problems:
        raise LookError(problem.replace(printable(place), printable(filename), 1))
    return file
