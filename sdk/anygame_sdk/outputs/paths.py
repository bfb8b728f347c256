"""The names of outputs, and whether one is also an input."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from anygame_sdk.errors import AnygameError

FRAME_FILES = "[0-9]" * 6 + ".png"  # a glob
_NUMBERED_PICTURE = re.compile(r".*[0-9]\.(png|jpe?g|webp|bmp)", re.IGNORECASE)
_INPUT_SUFFIX = ".input.txt"


class OutputError(AnygameError):
    """An output cannot be written."""


def frame_file(index: int) -> str:
    return f"{index:06d}.png"


def real(path: str | Path) -> Path:
    """Where a write would land. The system itself finds nothing at `run.agr/` or `absent/../run.agr`."""
    return Path(os.path.realpath(path))


def numbered(*paths: Path) -> list[Path]:
    """run.1.agr for run.agr, and so on, with the first number that is free for all of `paths`."""
    choices = ([_with_number(path, number) for path in paths] for number in count(1))
    return next(choice for choice in choices if not any(map(os.path.lexists, choice)))


def _with_number(path: Path, number: int) -> Path:
    suffix = _INPUT_SUFFIX if path.name.endswith(_INPUT_SUFFIX) else path.suffix
    return path.parent / f"{path.name.removesuffix(suffix)}.{number}{suffix}"


def refuse_inputs(output: str | Path, *inputs: str | Path | None) -> None:
    """Raise if writing `output` would destroy one of `inputs`, under whatever name.

    Either may be a folder of frames, and the other one of those frames.
    """
    written = real(output)
    for source in filter(None, inputs):
        read = real(source)
        if not (os.path.exists(read) and os.path.exists(written)):
            continue
        if read.samefile(written) or (_NUMBERED_PICTURE.fullmatch(written.name) and _holds(read, written)):
            raise OutputError(f"{output} is also an input, and would be overwritten. Choose another output.")
        if read.match(FRAME_FILES) and _holds(written, read):
            raise OutputError(f"{source} is an input, and would be overwritten. Choose another output.")


def _holds(folder: Path, file: Path) -> bool:
    return file.parent.samefile(folder)


def refuse_wrong_type(path: str | Path, *, is_folder: bool) -> None:
    found = real(path)
    if is_folder and found.exists() and not found.is_dir():
        raise OutputError(f"Cannot write into {path}: it is a file. Name a folder.")
    if not is_folder and found.exists() and not found.is_file():
        raise OutputError(f"Cannot write {path}: it is a folder or a device. Name a file.")


@contextmanager
def explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise OutputError(f"Cannot write {path}: {reason}. Choose a writable place with room.") from error
