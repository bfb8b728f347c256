"""Reads a folder of art, and the files that `agr.toml` names. Only what has changed is read again."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from anygame_sdk.config import Config
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.index import Purpose, purpose_of
from anygame_sdk.looks.art.naming import GRID, tags_of, words_of
from anygame_sdk.looks.art.values import (
    BITMAP_SUFFIXES,
    PICTURE_SUFFIXES,
    ArtFile,
    Glyph,
    UserArt,
    names_file,
)
from anygame_sdk.looks.format.art import limits
from anygame_sdk.looks.format.art.backgrounds import without_background
from anygame_sdk.looks.format.art.limits import ArtError
from anygame_sdk.names import printable

_FONT_SUFFIXES = (".ttf", ".otf")
_EDITORS = (
    ".ase",
    ".aseprite",
    ".psd",
    ".xcf",
    ".kra",
    ".ai",
    ".tif",
    ".tiff",
    ".tga",
    ".svgz",
    ".avif",
    ".heic",
)


class Source(NamedTuple):
    """A file as it is now. It is another once the file is saved again."""

    path: Path
    purpose: Purpose
    stamp: tuple[int, ...]


class Listing(NamedTuple):
    sources: dict[str, Source]  # by key of `UserArt.files`
    named: dict[str, tuple[str, ...]]
    problems: tuple[str, ...]


class _Read(NamedTuple):
    files: dict[str, ArtFile]  # by what follows the file's own path in their keys
    font: dict[str, Glyph]
    problem: str = ""
    sheets: tuple[Source, ...] = ()  # the pictures that a JSON file cuts up


class ArtReader:
    """For the first of `folders` that exists. Paths in an `agr.toml` from a clip start at `home`."""

    def __init__(self, folders: Sequence[Path], home: Path | None = None) -> None:
        self._folders, self._home = folders, home
        self._read: dict[Source, _Read] = {}
        self._last: tuple[Listing, UserArt] | None = None

    @property
    def listing(self) -> Listing | None:
        """What was last read."""
        return self._last[0] if self._last else None

    def forget(self) -> None:
        """What was last read could not be put to use, so it is to count as unread."""
        self._last = None

    def list(self, config: Config) -> Listing:
        """What there is to read. It is equal for as long as no file changes, and opens none."""
        folder = next(filter(os.path.isdir, self._folders), None)
        sources, problems = dict[str, Source](), []
        for key, path in _walk(folder) if folder else ():
            key = printable(key)  # a name may be in no encoding
            suffix = path.suffix.lower()
            if len(sources) >= limits.MAX_FILES:
                problems.append(f"{folder} has over {limits.MAX_FILES:,} pictures. Name a folder within it.")
                break
            if suffix in (*PICTURE_SUFFIXES, *_FONT_SUFFIXES) and (source := _source(path, purpose_of(key))):
                sources[key] = source
            elif suffix in _EDITORS and "/" not in key and not any(_beside(path, limit=1)):
                problems.append(
                    f"{printable(key)} is in a format that is not read. Export it as a PNG or SVG."
                )
        named = {}
        tables: dict[Purpose, dict[str, str]] = {
            "sprite": config.casting.kinds,
            "material": config.casting.materials,
        }
        for purpose, table in tables.items():
            for typed in filter(names_file, table.values()):
                try:
                    found = self._named(typed, purpose, config, folder)
                except ArtError as error:
                    found = {}
                    problems.append(f"agr.toml names {printable(typed)}, {error}")
                sources |= found
                named[typed] = tuple(found)
        return Listing(sources, named, tuple(dict.fromkeys(problems)))

    def read(self, config: Config) -> UserArt:
        """The same object for as long as no file changes. A file that is spoiled keeps its last picture."""
        listing = self.list(config)
        if self._last and self._last[0] == listing:
            return self._last[1]
        before, self._read = self._read, {}
        good = {source[:2]: read for source, read in before.items()}
        files, font = dict[str, ArtFile](), dict[str, Glyph]()
        problems, room = [*listing.problems], limits.MAX_TOTAL_PIXELS
        cut_up: set[Path] = set()
        for key, source in sorted(listing.sources.items(), key=lambda each: _turn(each[0])):
            is_spare_font = font and key.lower().endswith(_FONT_SUFFIXES)
            if is_spare_font or (source.path in cut_up and not key.startswith("./")):
                continue
            if room < 0:
                problems.append(
                    f"The art is over the limit of {limits.MAX_TOTAL_PIXELS >> 20} million pixels, so "
                    f"{printable(key)} and the files after it are left out. Remove those that are not needed."
                )
                break
            read = before.get(source)
            is_lacking = read is not None and read.problem and source.path.suffix.lower() == ".json"
            if read is None or is_lacking or any(_source(*sheet[:2]) != sheet for sheet in read.sheets):
                read = _read(source, key)
            if read.problem:
                read = good.get(source[:2], read)._replace(problem=read.problem, sheets=read.sheets)
                problems.append(f"{printable(key.removeprefix('./'))} {read.problem}")
            self._read[source], font = read, font or read.font
            files |= {key + rest: file for rest, file in read.files.items()}
            cut_up.update(sheet.path for sheet in read.sheets)
            room -= sum(map(_pixels, read.files.values()))
        named = {
            typed: tuple(path for key in keys for path in files if path == key or path.startswith(f"{key}/"))
            for typed, keys in listing.named.items()
        }
        self._last = listing, UserArt(files, named, font, tuple(dict.fromkeys(problems)))
        return self._last[1]

    def _named(self, typed: str, purpose: Purpose, config: Config, folder: Path | None) -> dict[str, Source]:
        """The file, and those beside it that add a state or a view to its name."""
        relative = typed.strip().replace("\\", "/")
        if "\0" in relative or not relative.lower().endswith(PICTURE_SUFFIXES):
            raise ArtError(f"which is no picture. Name a file that ends in {', '.join(PICTURE_SUFFIXES)}.")
        if config.folder is None and (relative[0] in "/~" or ":" in relative or ".." in relative.split("/")):
            raise ArtError("but a clip may name only files in its own folder. Pass --config agr.toml.")
        starts = [start for start in (config.folder or self._home, folder) if start]
        paths = (start / os.path.expanduser(relative) for start in starts)
        if (source := next(filter(None, (_source(path, purpose) for path in paths)), None)) is None:
            raise ArtError(f"but there is no such file in {' or '.join(map(str, starts))}.")
        parent, dotted = relative[: relative.rfind("/") + 1], f"{source.path.stem}."
        others = (path for path in _beside(source.path) if path.stem.startswith(dotted))
        found = {
            f"./{parent}{path.name}": _source(path, purpose) for path in others if _is_variant(path, dotted)
        }
        return {f"./{relative}": source} | {key: each for key, each in found.items() if each}


def _turn(key: str) -> tuple[bool, bool, int, str]:
    """What was asked for is read first, and a sheet's JSON before its picture."""
    return not key.startswith("./"), not key.lower().endswith(".json"), key.count("/"), key


def _walk(folder: Path) -> Iterator[tuple[str, Path]]:
    """Its files, but for hidden ones. Links to folders are not followed."""

    def paths() -> Iterator[Path]:
        for parent, folders, names in os.walk(folder):
            is_deep = len(Path(parent).parts) - len(folder.parts) >= limits.MAX_DEPTH
            folders[:] = sorted(name for name in folders if not (is_deep or name.startswith((".", "__"))))
            yield Path(parent)
            yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))

    return ((path.relative_to(folder).as_posix(), path) for path in islice(paths(), limits.MAX_ENTRIES))


def _beside(path: Path, limit: int = limits.MAX_CELS) -> Iterator[Path]:
    """The pictures in its folder whose names begin as its own does."""
    with suppress(OSError):
        names = (name for name in sorted(os.listdir(path.parent)) if name.startswith(path.stem))
        yield from islice((path.with_name(n) for n in names if n.lower().endswith(PICTURE_SUFFIXES)), limit)


def _is_variant(path: Path, dotted: str) -> bool:
    tags = tags_of(words_of(GRID.sub("", path.stem.removeprefix(dotted))))
    return tags is not None and any(tags[:3])


def _source(path: Path, purpose: Purpose) -> Source | None:
    """None unless it is a plain file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    stamp = found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino
    return Source(path, purpose, stamp) if stat.S_ISREG(found.st_mode) else None


def _read(source: Source, key: str) -> _Read:
    from anygame_sdk.looks.format.art import bitmaps, fonts, sheets, svg  # a game with no art loads none

    path, purpose, suffix = source.path, source.purpose, source.path.suffix.lower()
    opened: list[Source] = []

    def open_picture(stated: str) -> Array:
        """Only one beside the sheet: the path that a sheet states may be of another machine."""
        names = [PureWindowsPath(stated).name] if stated else [path.stem + end for end in BITMAP_SUFFIXES]
        opened.extend(islice(filter(None, (_source(path.parent / name, purpose) for name in names)), 1))
        if not opened:
            raise ArtError(f"is for the picture {printable(names[0])}, which is not beside it.")
        try:
            return without_background(bitmaps.decoded(_data(opened[0], limits.MAX_BYTES), first=True)[0][0])
        except ArtError as error:
            raise ArtError(f"is for the picture {printable(opened[0].path.name)}, which {error}") from None

    try:
        data = _data(source, limits.MAX_TEXT_BYTES if suffix in (".svg", ".json") else limits.MAX_BYTES)
        if suffix == ".svg":
            return _Read({"": svg.read_svg(data, purpose)}, {})
        if suffix == ".json":
            return _Read(sheets.read_sheet(data, open_picture), {}, sheets=tuple(opened))
        if suffix in _FONT_SUFFIXES:
            return _Read({}, fonts.read_font(data))
        return _Read({"": bitmaps.read_bitmap(data, path.stem, purpose)}, {})
    except ImportError:  # a frozen game leaves SciPy out
        return _Read({}, {}, "cannot be read here. Pack the art into a .look file, and play that.")
    except ArtError as error:
        is_aside = isinstance(error, sheets.NoSheetError) and "/" in key and not key.startswith("./")
        return _Read({}, {}, "" if is_aside else str(error), tuple(opened))


def _data(source: Source, limit: int) -> bytes:
    if source.stamp[0] > limit:
        raise ArtError(f"is over the limit of {limit >> 20} MB. Save it smaller.")
    try:
        with source.path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise ArtError(f"cannot be opened: {error.strerror}.") from None


def _pixels(file: ArtFile) -> int:
    return sum(layer.pixels.size // 4 + 256 for cel in file.cels for layer in cel.layers)
