"""The folder that is shipped to. Only the files of an earlier shipment there are replaced."""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from anygame_sdk.outputs import OutputError, claim, whole_folder

#: It lists what a shipment wrote, so that the next can remove it and spare what players have saved since.
LISTING = ".anygame-shipped.json"
VERSION = 1


@contextmanager
def destination(
    folder: Path, planned: Iterable[str], inputs: Sequence[str | Path | None], overwrite: bool
) -> Iterator[Path]:
    """A folder to fill, whose files take their places only if the block succeeds.

    `planned` are globs for what it may write. None of `inputs` may be within `folder`.
    """
    real = Path(os.path.realpath(folder))
    for path in filter(None, inputs):
        if os.path.exists(path) and Path(os.path.realpath(path)).is_relative_to(real):
            raise OutputError(f"{folder} holds {path}, which is an input. Name a new folder, such as dist.")
    earlier = _listed(real)
    if not (overwrite or earlier) and any(real.glob("[!.]*")):
        raise OutputError(
            f"{folder} holds other files. Name a new folder, or ship among them with --overwrite."
        )
    names = sorted({LISTING, *planned, *map(glob.escape, earlier)})
    for parent in {str(parent) for name in names for parent in PurePosixPath(name).parents[:-1]}:
        if link := next(filter(Path.is_symlink, real.glob(parent)), None):
            raise OutputError(f"{link} is a link, and nothing is shipped through one. Name a new folder.")
    with claim(folder, overwrite=overwrite, names=names), whole_folder(folder) as scratch:
        yield scratch
        files = sorted(file.relative_to(scratch).as_posix() for file in scratch.rglob("*") if file.is_file())
        (scratch / LISTING).write_text(json.dumps({"version": VERSION, "files": files}, indent=0), "utf-8")


def _listed(folder: Path) -> list[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        paths = map(Path, json.loads((folder / LISTING).read_bytes())["files"])
        return [path.as_posix() for path in paths if path.parts and not (path.anchor or ".." in path.parts)]
    return []
