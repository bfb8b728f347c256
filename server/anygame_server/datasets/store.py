"""A paired set on disk: `dataset.json`, and a folder for each pair that is there whole or not at all."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError, model_validator

from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Array
from anygame_sdk.outputs import scratch_in, whole_file
from anygame_sdk.video import open_pictures, write_pictures

VERSION = 1
FPS = 24
HEADER_FILE = "dataset.json"

Split = Literal["train", "validation"]
_Model = TypeVar("_Model", bound=BaseModel)


class DatasetError(AnygameError):
    """A paired set cannot be read or built."""


class Pair(BaseModel):
    """What `pair.json` holds."""

    model_config = ConfigDict(frozen=True)

    index: int
    source: str  # games, blockouts or footage
    game: str  # no game has pairs in both splits
    split: Split
    caption: str
    anchored_caption: str = ""  # for when the first target frame is given as a picture
    details: dict[str, Any] = {}  # how it was made

    @model_validator(mode="before")
    @classmethod
    def _one_caption_may_serve_both(cls, fields: Any) -> Any:
        return {"anchored_caption": fields.get("caption")} | fields if isinstance(fields, dict) else fields


class _Header(BaseModel):
    version: int = VERSION
    frames: PositiveInt
    size: tuple[PositiveInt, PositiveInt]
    fps: PositiveInt = FPS
    recipe: dict[str, Any] = {}


class Dataset:
    """Every video in it has `frames` pictures of `size`. Processes may add different pairs at once."""

    def __init__(self, folder: Path, header: _Header) -> None:
        self.folder = folder
        self.frames, self.size, self.fps, self.recipe = header.frames, header.size, header.fps, header.recipe

    def has(self, index: int) -> bool:
        """Whether a pair has been made, or found to be impossible."""
        return self._place(index).is_dir() or self._place(index).with_suffix(".skipped").exists()

    def skip(self, index: int, reason: str) -> None:
        with whole_file(self._place(index).with_suffix(".skipped")) as scratch:
            scratch.write_text(reason, encoding="utf-8")

    def skipped(self) -> list[str]:
        """The reason for each pair that could not be made."""
        return [path.read_text(encoding="utf-8") for path in sorted(self.folder.glob("pairs/*.skipped"))]

    def workspace(self, index: int) -> AbstractContextManager[Path]:
        """An empty folder for making a pair in."""
        return _scratch(self._place(index).with_name(f"work-{index}"))

    @contextmanager
    def receiving(self, index: int) -> Iterator[Path]:
        """An empty folder for `loose_pairs`. If the block succeeds, the pair moves in here."""
        place = self._place(index)
        with _scratch(place) as folder:
            yield folder
            for made in folder.glob(f"pairs/{place.name}*"):
                made.replace(place.with_name(made.name))

    def pairs(self, split: Split | None = None) -> list[Pair]:
        places = sorted(self.folder.glob("pairs/[0-9]*/"))
        pairs = [_read(Pair, place / "pair.json") for place in places]
        return [pair for pair in pairs if split in (None, pair.split)]

    def video(self, pair: Pair, name: str) -> Array:
        """One of a pair's videos, as uint8 (frames, height, width, 3)."""
        place = self._place(pair.index)
        pictures = open_pictures(place / name if (place / name).is_dir() else place / f"{name}.mp4")
        if len(pictures) != self.frames or pictures[0].shape[1::-1] != self.size:
            raise DatasetError(
                f"{pictures.path} is not {self.frames} frames of {self.size[0]}x{self.size[1]}. "
                f"Delete {place} and build the set again."
            )
        return np.stack(pictures[:])

    def digest(self, pair: Pair) -> str:
        """A hash of a pair's files, which changes whenever they do."""
        digest = hashlib.sha256()
        for path in sorted(path for path in self._place(pair.index).rglob("[!.]*") if path.is_file()):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def add(self, pair: Pair, videos: Mapping[str, Iterable[Array]], *, lossless: bool = False) -> None:
        """Write a pair's uint8 RGB videos, one after another. `lossless` stores PNGs in place of mp4s."""
        place, times = self._place(pair.index), [index / self.fps for index in range(self.frames)]
        with _scratch(place) as scratch:
            for name, pictures in videos.items():
                write_pictures(scratch / (name if lossless else f"{name}.mp4"), self._sized(pictures), times)
            (scratch / "pair.json").write_text(pair.model_dump_json(indent=2) + "\n", encoding="utf-8")
            scratch.rename(place)

    def _place(self, index: int) -> Path:
        return self.folder / "pairs" / f"{index:06d}"

    def _sized(self, pictures: Iterable[Array]) -> Iterator[Array]:
        for picture in pictures:
            if picture.shape[1::-1] != self.size:
                raise DatasetError(f"A picture of {picture.shape[1::-1]} does not suit a set of {self.size}.")
            yield picture


@contextmanager
def _scratch(place: Path) -> Iterator[Path]:
    """An empty folder that can be renamed to `place`."""
    try:
        with scratch_in(place.parent) as scratch:
            (scratch / place.name).mkdir()
            yield scratch / place.name
    except OSError as error:
        raise DatasetError(f"Cannot write in {place.parent}: {error.strerror}.") from None


def create_dataset(
    folder: str | Path,
    *,
    frames: int,
    size: tuple[int, int],
    recipe: Mapping[str, Any] | None = None,
    among_others: bool = False,
) -> Dataset:
    """Start a set, or reopen one that was started with the same settings. `recipe` must suit JSON.

    A new set needs an empty folder or, with `among_others`, one with no `pairs`. Nothing is ever replaced.
    """
    folder = Path(folder)
    header = _Header(frames=frames, size=size, recipe=json.loads(json.dumps(recipe or {})))
    if (folder / HEADER_FILE).exists():
        found = _header(folder)
        old, new = (each.model_dump(exclude={"recipe"}) | each.recipe for each in (found, header))
        if changed := [name for name in old | new if old.get(name) != new.get(name)]:
            raise DatasetError(
                f"{folder} was started with other settings ({', '.join(changed)}); they are in its "
                f"{HEADER_FILE}. Repeat those to resume it, or choose another folder."
            )
    elif folder.is_file() or any(folder.glob("pairs" if among_others else "[!.]*")):
        raise DatasetError(f"{folder} already holds something else. Name a new or empty folder.")
    else:
        with whole_file(folder / HEADER_FILE) as scratch:
            scratch.write_text(header.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return Dataset(folder, header)


def loose_pairs(folder: Path, frames: int, size: tuple[int, int]) -> Dataset:
    """Somewhere to make a pair that a set is `receiving`."""
    return Dataset(folder, _Header(frames=frames, size=size))


def open_dataset(folder: str | Path) -> Dataset:
    folder = Path(folder)
    if not (folder / HEADER_FILE).is_file():
        raise DatasetError(
            f"{folder} is not a paired set: it has no {HEADER_FILE}. Make one with `agr dataset`."
        )
    return Dataset(folder, _header(folder))


def _header(folder: Path) -> _Header:
    if (version := _read(_Version, folder / HEADER_FILE).version) > VERSION:
        raise DatasetError(
            f"{folder} is a version {version} set, and this anygame reads version {VERSION}. Upgrade anygame."
        )
    return _read(_Header, folder / HEADER_FILE)


class _Version(BaseModel):
    version: int


def _read(model: type[_Model], path: Path) -> _Model:
    try:
        return model.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        reason = error.strerror
    except ValidationError as error:
        first = error.errors()[0]
        reason = " ".join([*map(str, first["loc"]), first["msg"].lower()])
    raise DatasetError(f"Cannot read {path}: {reason}. Mend it, or delete its folder and build that again.")
