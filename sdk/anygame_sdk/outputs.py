"""Writing a command's output whole or not at all."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from anygame_sdk.errors import AnygameError

_FRAME_FILE = re.compile(r"[0-9]{6}\.png")
_NUMBERED_PICTURE = re.compile(r".*[0-9]\.(png|jpe?g|webp|bmp)", re.IGNORECASE)


class OutputError(AnygameError):
    """An output cannot be written."""


def frame_file(index: int) -> str:
    return f"{index:06d}.png"


def scratch_beside(path: Path) -> Path:
    """An unused hidden name on the same disk as `path`, so that renaming it is one step."""
    return path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.part")


def refuse_overwrite(output: str | Path, *inputs: str | Path | None) -> None:
    """Raise if writing `output` would destroy one of `inputs`, under whatever name.

    Either may be a folder of frames, and the other one of those frames.
    """
    written = _real(output)
    for source in filter(None, inputs):
        read = _real(source)
        if not (os.path.exists(read) and os.path.exists(written)):
            continue
        if read.samefile(written) or _is_frame_of(read, written, _NUMBERED_PICTURE):
            raise OutputError(f"{output} is also an input, and would be overwritten. Choose another output.")
        if _is_frame_of(written, read, _FRAME_FILE):
            raise OutputError(f"{source} is an input, and would be overwritten. Choose another output.")


def _real(path: str | Path) -> Path:
    """Where a write would land. The system itself finds nothing at `run.agr/` or `absent/../run.agr`."""
    return Path(os.path.realpath(path))


def _is_frame_of(folder: Path, file: Path, names: re.Pattern[str]) -> bool:
    return bool(names.fullmatch(file.name)) and file.parent.samefile(folder)


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the block succeeds."""
    final = _real(path)
    with _explained(path):
        if final.exists() and not final.is_file():
            raise OutputError(f"Cannot write {path}: it is a folder or a device. Name a file.")
        final.parent.mkdir(parents=True, exist_ok=True)
        scratch = scratch_beside(final)
        try:
            scratch.touch()
            yield scratch
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def growing_file(path: str | Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file to write as play goes on. It takes the place of `path` on entry, so enter at the first frame.

    If `private`, only its owner can read it, from the moment that it exists.
    """
    with whole_file(path) as scratch:
        scratch.chmod(0o600 if private else scratch.stat().st_mode)
    with _explained(path), _real(path).open("ab") as file:
        yield file


@contextmanager
def whole_folder(path: str | Path, frames: re.Pattern[str] = _FRAME_FILE) -> Iterator[Path]:
    """A folder to fill. Its files replace all the `frames` in `path`, and only if the block succeeds."""
    final = _real(path)
    with _explained(path):
        is_new = not final.exists()
        if not is_new and not final.is_dir():
            raise OutputError(f"Cannot write frames into {path}: it is a file. Name a folder or an .mp4.")
        scratch = scratch_beside(final / "frames")
        scratch.mkdir(parents=True)
        try:
            yield scratch
            _swap_frames(scratch, final, frames)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            if is_new:
                with suppress(OSError):  # it is empty only after a failure
                    final.rmdir()


def _swap_frames(source: Path, folder: Path, frames: re.Pattern[str]) -> None:
    """All the moves or none: Ctrl-C may come between two, and Windows will not move an open file."""
    new = set(os.listdir(source))
    old = [it for it in folder.iterdir() if (it.name in new or frames.fullmatch(it.name)) and not it.is_dir()]
    aside = scratch_beside(source / "old")
    aside.mkdir()
    moves = [(file, aside / file.name) for file in old] + [(source / name, folder / name) for name in new]
    try:
        for origin, place in moves:
            origin.replace(place)
    except BaseException:
        for origin, place in reversed(moves):
            if not os.path.lexists(origin):
                place.replace(origin)
        raise


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise OutputError(f"Cannot write {path}: {reason}. Choose a writable place with room.") from None
