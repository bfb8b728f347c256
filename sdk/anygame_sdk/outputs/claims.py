"""The rule: what a command may replace, decided before its work starts and again when it ends."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from anygame_sdk.outputs import ledger
from anygame_sdk.outputs.paths import OutputError, explained, real, refuse_inputs, refuse_wrong_type
from anygame_sdk.outputs.scratch import scratch_in

#: Whether an existing file is an earlier recording of the kind that is to be written.
IsRecording = Callable[[Path], bool]

_held: dict[Path, Claim] = {}
_holding = threading.RLock()


@dataclass
class Claim:
    """Outputs that this process is writing. All paths are real ones."""

    overwrite: bool
    names: Sequence[str] | None  # globs for the files in a claimed folder
    recordings: dict[Path, Path] = field(default_factory=dict)  # where each one's new take goes
    started: bool = False  # older recordings have made way
    starting: threading.Lock = field(default_factory=threading.Lock)
    replaceable: dict[Path, ledger.Stamp] = field(default_factory=dict)  # as each file was when it was judged
    foreign: set[Path] = field(default_factory=set)  # those that only `overwrite` made replaceable
    diversions: list[str] = field(default_factory=list)  # where results went that could not take their place
    thread: int = field(default_factory=threading.get_ident)

    def changed(self, files: Iterable[Path]) -> list[Path]:
        """Those that someone has made or edited since the claim, and which must therefore stay."""
        stamps = stamps_of(files)
        return list(ledger.not_ours({f: it for f, it in stamps.items() if it != self.replaceable.get(f)}))

    def wrote(self, digests: Mapping[Path, bytes]) -> None:
        stamps = stamps_of(digests)
        self.replaceable |= stamps
        self.foreign -= stamps.keys()
        ledger.remember({file: (stamp, digests[file]) for file, stamp in stamps.items()})

    def place_of(self, recording: Path) -> Path:
        """Where a take is: under a numbered name, if the older one could not be moved."""
        return self.recordings.get(real(recording), recording)

    def raise_diversions(self) -> None:
        """The end of the claim does this too, so that no script goes on with the older file."""
        diversions, self.diversions = self.diversions, []
        if diversions:
            raise OutputError("\n".join(diversions))


@contextmanager
def claim(
    *outputs: str | Path | None,
    inputs: Sequence[str | Path | None] = (),
    overwrite: bool = False,
    names: Sequence[str] | None = None,
    recordings: Mapping[Path, IsRecording] | None = None,
) -> Iterator[Claim]:
    """Refuse now what could not be written later, and keep other commands off these paths.

    Each output is a file, or with `names` a folder in which those globs match what we may write or remove.
    `recordings` are further files, for `growing_file`. An input is refused even with `overwrite`.
    A path that this thread has claimed already stays under that claim.
    """
    recordings = recordings or {}
    typed = [*(path for path in outputs if path is not None), *recordings]
    if len(set(map(real, typed))) < len(typed):
        raise OutputError(f"{typed[-1]} is named for two outputs. Give each a file of its own.")
    mine, taken = Claim(overwrite, names), list[Path]()
    try:
        for path in typed:
            refuse_inputs(path, *inputs)
        for path in typed:
            is_recording = recordings.get(Path(path))
            with explained(path):
                if not (is_recording and _is_device(real(path))) and _take(path, mine):
                    taken.append(real(path))
                    _judge(path, mine, inputs, is_recording)
        yield mine
    except BaseException:
        for diversion in mine.diversions:
            tell(diversion)
        raise
    finally:
        with _holding:
            ledger.unlock(taken)
            for path in taken:
                del _held[path]
    mine.raise_diversions()


def claim_on(path: Path) -> Claim | None:
    """The claim that covers a real path, if it is a user's output."""
    with _holding:
        if path in _held:
            return _held[path]
        for folder in filter(_held.__contains__, path.parents):
            inside = path.relative_to(folder)
            if any(
                inside.match(n) and len(inside.parts) == n.count("/") + 1 for n in _held[folder].names or ()
            ):
                return _held[folder]
    return None


def all_ours(folder: Path, names: Iterable[str]) -> bool:
    """Whether we wrote every file that these globs match, and nobody has changed one."""
    with explained(folder):
        return not ledger.not_ours(stamps_of(files_in(real(folder), names)))


def tell(news: str) -> None:
    with suppress(OSError, ValueError):  # the terminal may have closed, and the files matter more
        print(f"agr: {news}", file=sys.stderr, flush=True)


def files_in(folder: Path, names: Iterable[str]) -> list[Path]:
    return sorted({file for name in names for file in folder.glob(name) if not file.is_dir()})


def stamps_of(files: Iterable[Path]) -> dict[Path, ledger.Stamp]:
    return {file: stamp for file in files if (stamp := ledger.stamp_of(file))}


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


def _take(typed: str | Path, mine: Claim) -> bool:
    """Lock a path. False if this thread holds it already."""
    path = real(typed)
    with _holding:
        if path in _held and _held[path].thread == mine.thread:
            return False
        if holder := os.getpid() if path in _held else ledger.lock(path):
            raise OutputError(
                f"{typed} is being written by another command or game (process {holder}). "
                "Wait for that to end, or choose another name."
            )
        _held[path] = mine
    return True


def _judge(
    typed: str | Path, mine: Claim, inputs: Collection[str | Path | None], is_recording: IsRecording | None
) -> None:
    path = real(typed)
    refuse_wrong_type(typed, is_folder=mine.names is not None)
    folder = path.parent if mine.names is None else path
    with scratch_in(next(filter(Path.exists, (folder, *folder.parents)))):
        pass  # so it is writable, and free of what killed runs left
    stamps = stamps_of([path] if mine.names is None else files_in(path, mine.names))
    shown = {file: Path(typed) / file.relative_to(path) for file in stamps}
    for name in shown.values():
        refuse_inputs(name, *inputs)
    if is_recording:
        mine.recordings[path] = path
        other = "already exists, and is not an earlier recording"
        reasons = {file: other for file in stamps if not is_recording(file)}
    else:
        reasons = ledger.not_ours(stamps)
    if reasons and not mine.overwrite:
        file, reason = next(iter(reasons.items()))
        more = f" (and so for {len(reasons) - 1} more there)" * (len(reasons) > 1)
        raise OutputError(
            f"{shown[file]} {reason}{more}. Choose another output, or replace it with --overwrite "
            "(in Python, overwrite=True)."
        )
    mine.foreign |= reasons.keys()
    if mine.overwrite or not is_recording:
        mine.replaceable |= stamps
