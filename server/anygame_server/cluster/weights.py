"""Folders of weights are too large to send, so a cluster's worker checks that its own copy is the same."""

from __future__ import annotations

import hashlib
import os
import platform
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from anygame_sdk.errors import ServerError
from anygame_server.cluster.file_chunks import files_in

_BLOCK_BYTES = 64 << 10
_BLOCKS = 64  # of each file. One of up to 4 MB is read whole


def fingerprints(names: Iterable[str]) -> dict[str, str]:
    """One for each name that is a folder here. The rest are hub ids, or paths that only the cluster has."""
    return {name: _fingerprint(Path(name)) for name in names if os.path.isdir(name)}


def require_weights(wanted: Mapping[str, str]) -> None:
    found = fingerprints(wanted)
    for name in wanted:
        if found.get(name) != wanted[name]:
            has = "other files in" if name in found else "no"
            raise ServerError(
                f"The worker on {platform.node()} has {has} {name}. Folders of weights are not sent: "
                "copy it to that path on every machine, or use a shared disk or a hub id."
            )


@lru_cache
def _fingerprint(folder: Path) -> str:
    """A hash of each tensor file's name and size and of blocks all through it, since H3 is 146 GB."""
    digest = hashlib.sha256()
    files = (path for path in files_in(folder) if path.suffix == ".safetensors")
    for name, path in sorted((path.relative_to(folder).as_posix(), path) for path in files):
        size = path.stat().st_size
        digest.update(ascii((name, size)).encode())
        with path.open("rb") as file:
            for offset in range(0, size, max(size // _BLOCKS, _BLOCK_BYTES)):
                file.seek(offset)
                digest.update(file.read(_BLOCK_BYTES))
    return digest.hexdigest()
