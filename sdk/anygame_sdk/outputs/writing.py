"""Putting a result in its place: whole or not at all, and never over what its claim protects."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from anygame_sdk.outputs.claims import Claim, claim_on, files_in, stamps_of, tell
from anygame_sdk.outputs.ledger import digest_of
from anygame_sdk.outputs.paths import FRAME_FILES, explained, numbered, real, refuse_wrong_type
from anygame_sdk.outputs.scratch import scratch_beside, scratch_in

_RETRY_SECONDS = (0.05, 0.15, 0.3, 0.5)  # a virus scanner or a thumbnailer soon lets go
_OLDER = "older"  # numbered: a subfolder for files that would be taken for part of a result

_Moves = Sequence[tuple[Path, Path]]


@contextmanager
def whole_file(path: str | Path, *, expendable: bool = False) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the block succeeds.

    If a claimed path cannot be replaced by then, the file gets a numbered name, unless it is `expendable`.
    """
    final = real(path)
    with explained(path), _scratch_file(path) as scratch:
        yield scratch
        if (held := claim_on(final)) is None:
            return _move_patiently([(scratch, final)])
        digest = digest_of(scratch)
        if obstacle := _replace(held, [(scratch, final)], [final]):
            if expendable:
                return None
            final = scratch.replace(*numbered(final))
            held.diversions.append(f"{obstacle} The new result is saved as {final}.")
        held.wrote({final: digest})


@contextmanager
def whole_folder(path: str | Path) -> Iterator[Path]:
    """A folder to fill. Only if the block succeeds, its files replace those that the claim on `path` names.

    If they cannot by then, they go to a folder with a numbered name. With no claim, they replace frames.
    """
    final = real(path)
    with explained(path):
        refuse_wrong_type(path, is_folder=True)
        is_new = not final.exists()
        try:
            with scratch_in(final) as scratch:
                (made := scratch / "new").mkdir()
                yield made
                _fill(final, made)
        finally:
            if is_new:
                with suppress(OSError):  # it is empty only after a failure
                    final.rmdir()


@contextmanager
def growing_file(path: str | Path, *, private: bool = False, start: bytes = b"") -> Iterator[BinaryIO]:
    """A file to write as play goes on. It takes the place of `path` on entry, so enter at the first frame.

    It holds `start` before anything older makes way. If `private`, only its owner can ever read it.
    """
    final = real(path)
    with explained(path):
        if final.is_file() or not final.exists():  # never rename over a device or a pipe
            with _scratch_file(path, 0o600 if private else 0o666) as scratch:
                scratch.write_bytes(start)
                held = claim_on(final)
                final, start = scratch.replace(_make_way(held, final) if held else final), b""
        with final.open("ab") as file:
            file.write(start)
            yield file


@contextmanager
def _scratch_file(path: str | Path, mode: int = 0o666) -> Iterator[Path]:
    refuse_wrong_type(path, is_folder=False)
    real(path).parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_beside(real(path))
    try:
        scratch.touch(mode, exist_ok=False)
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def _fill(folder: Path, made: Path) -> None:
    held = claim_on(folder)
    new = {folder / file.relative_to(made): file for file in files_in(made, ["**/*"])}
    named = files_in(folder, [FRAME_FILES] if held is None else held.names or ())
    old = sorted({*named, *(file for file in stamps_of(new) if not file.is_dir())})
    kept = [file for file in old if held and file in held.foreign and file not in new]
    older = {parent: numbered(parent / _OLDER)[0] for parent in {file.parent for file in kept}}
    away = {file: made.with_name(f"old-{number}") for number, file in enumerate(old)}
    away |= {file: older[file.parent] / file.name for file in kept}
    moves = [*away.items(), *((file, place) for place, file in new.items())]
    if held is None:
        return _move_patiently(moves)
    digests = {place.relative_to(folder): digest_of(file) for place, file in new.items()}
    if obstacle := _replace(held, moves, old):
        try:
            folder = made.replace(*numbered(folder))
        except OSError:  # the folder is a disk of its own, or its parent is closed to us
            folder = made.replace(*numbered(folder / "new"))
        held.diversions.append(f"{obstacle} The new result is saved in {folder}.")
    else:
        for place in older.values():
            tell(f"Files that would have been taken for part of the new result are now in {place}.")
    held.wrote({folder / name: digest for name, digest in digests.items()})


def _replace(held: Claim, moves: _Moves, old: Sequence[Path]) -> str | None:
    """Make the moves that replace the `old` files, or else say why not."""
    if changed := held.changed(old):
        return f"{changed[0]} was made or changed by something else meanwhile, so it is left alone."
    try:
        _move_patiently(moves)
    except OSError as error:
        blocked = next((file for file in old if str(file) in (error.filename, error.filename2)), moves[-1][1])
        return f"{blocked} cannot be replaced ({error.strerror or error}). Another program may have it open."
    return None


def _make_way(held: Claim, path: Path) -> Path:
    """Give a claim's older recordings one number, all at once. Returns where the new take of `path` goes."""
    with held.starting:
        if not held.started:
            held.started = True
            spare = dict(zip(held.recordings, numbered(*held.recordings), strict=True))
            older = stamps_of(held.recordings)
            try:
                _move([(file, spare[file]) for file in older])  # with no retries, which would stall the game
            except OSError as error:
                held.recordings = spare
                names = " and ".join(map(str, spare.values()))
                tell(f"The older recording cannot be moved ({error.strerror}), so this take is {names}.")
            else:
                for file, stamp in older.items():
                    if stamp == held.replaceable.get(file):
                        spare[file].unlink()
                    else:
                        tell(f"The older {file.name} is kept as {spare[file].name}.")
        return held.place_of(path)


def _move_patiently(moves: _Moves) -> None:
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):  # how Windows refuses to move an open file
            return _move(moves)
        time.sleep(seconds)
    _move(moves)


def _move(moves: _Moves) -> None:
    """All the moves or none: Ctrl-C may come between two, and any one may be refused."""
    try:
        for origin, place in moves:
            place.parent.mkdir(parents=True, exist_ok=True)
            origin.replace(place)
    except BaseException:
        for origin, place in reversed(moves if len(moves) > 1 else ()):
            if not os.path.lexists(origin):
                place.replace(origin)
        raise
